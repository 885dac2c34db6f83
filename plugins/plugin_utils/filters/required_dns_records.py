"""The DNS records that an OpenShift 4 cluster needs."""

from __future__ import annotations

from ..jobs.site_options import version_option
from ..knowledge.releases4 import NEWEST, parse_release4
from ..model.openshift4.dns.records import required_records
from ..model.openshift4.site_options import parse_domain, parse_nodes
from ..model.requirements import parse_addresses
from ..option_values import as_list


def required_dns_records(
    domain: object, nodes: object = (), version: object = None, api_address: object = "", ingress_address: object = ""
) -> list[dict[str, str]]:
    release = parse_release4(version_option(version, 4) or f"4.{NEWEST}", "")
    api, ingress = (parse_addresses(str(given))[0] if given else "" for given in (api_address, ingress_address))
    return required_records(parse_domain(domain), parse_nodes(as_list(nodes)), release.minors, api, ingress)
