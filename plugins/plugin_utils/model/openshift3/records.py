"""The names that the cluster needs in DNS, and the name servers that each host uses."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...knowledge.networks import MAX_NAMESERVERS, NIP_DOMAINS
from ...readers.addresses import is_address
from ...readers.dns.message import DnsAnswer
from ..finding import MissingEvidence
from ..host import Host
from .site import Site3

CLUSTER_NAME = "openshift_master_cluster_hostname"
PUBLIC_NAME = "openshift_master_cluster_public_hostname"
APPS_DOMAIN = "openshift_master_default_subdomain"
_EMBEDDED_ADDRESS = re.compile(r"(?:^|[.-])(\d{1,3}([.-])\d{1,3}\2\d{1,3}\2\d{1,3})$")


class NipName(NamedTuple):
    """A name such as app.10.0.0.5.nip.io."""

    address: str
    domain: str

    @property
    def public_example(self) -> str:
        """A name of the same service with a public address. It is only looked up, never connected to."""
        return f"1.1.1.1.{self.domain}"


def nip_name(name: str) -> NipName | None:
    for domain in NIP_DOMAINS:
        found = name.endswith(f".{domain}") and _EMBEDDED_ADDRESS.search(name.removesuffix(f".{domain}"))
        if found and is_address(address := found[1].replace("-", ".")):
            return NipName(address, domain)
    return None


def configured_name(site: Site3, variable: str) -> str:
    """Empty where the inventory sets none."""
    return site.first_master.text(variable).lower().rstrip(".")


def random_name(site: Site3, domain: str) -> str:
    """A name that only a wildcard answers."""
    return f"shiftready-{site.token[:8]}.{domain}"


def lookup_name(site: Site3, name: str) -> str:
    return random_name(site, name[2:]) if name.startswith("*.") else name


def nameservers(site: Site3, host: Host) -> list[str]:
    """Those the host uses now, those its dnsmasq will use, and those the task adds."""
    listed = list(host.facts.resolv_conf.nameservers)[:MAX_NAMESERVERS]
    return list(dict.fromkeys([*listed, *host.facts.upstream_nameservers, *site.requirements.nameservers]))


def server_answers(site: Site3, host: Host) -> dict[str, dict[str, DnsAnswer]]:
    """For each name server, its answer to each name."""
    answers = {server: host.connectivity.answers.get(server, {}) for server in nameservers(site, host)}
    if not all(answers.values()):
        raise MissingEvidence("A name server was not queried.")
    return answers


def is_serving(answers: dict[str, DnsAnswer]) -> bool:
    return any(answer.is_definitive for answer in answers.values())


def is_metadata(answers: dict[str, DnsAnswer]) -> bool:
    return any(answer.code == "metadata" for answer in answers.values())
