"""The names that a host looks up, through its own resolver and at each name server."""

from __future__ import annotations

from contextlib import suppress

from ...model.connectivity import FULL_NAME, lookup_key, query_key
from ...model.derived import once_per_site
from ...model.finding import MissingEvidence
from ...model.host import Host
from ...model.openshift3 import records
from ...model.openshift3.naming import possible_names
from ...model.openshift3.site import Site3
from ...readers.addresses import is_address
from ...readers.dns.message import make_query
from ..facts import Requests
from ..plan import encoded

LOOKUP_WINDOW = 8.0
FULL_NAME_REQUEST: Requests = {FULL_NAME: {"op": "run", "argv": ["hostname", "-f"], "resolves": True}}
# Three tries end inside the window of the flows.
_QUERY = {"op": "exchange", "protocol": "udp", "port": 53, "keep": 4096, "timeout": 1.0, "tries": 3}


@once_per_site
def _names_for_all(site: Site3) -> list[str]:
    names = [name for host in site.with_role("master", "etcd") if host.reached for name in possible_names(host)]
    for variable in (records.CLUSTER_NAME, records.PUBLIC_NAME, records.APPS_DOMAIN):
        with suppress(MissingEvidence):
            if name := records.configured_name(site, variable):
                names.append(records.random_name(site, name) if variable == records.APPS_DOMAIN else name)
    return names + [records.lookup_name(site, name) for name in site.requirements.names]


@once_per_site
def _node_names(site: Site3) -> list[str]:
    return [name for host in site.with_role("node") if host.reached for name in possible_names(host)]


def lookup_requests(site: Site3, host: Host) -> Requests:
    compared = [name for name in (*possible_names(host), *_names_for_all(site)) if not is_address(name)]
    compared += [nip.public_example for name in compared if (nip := records.nip_name(name))]
    looked_up = compared + (_node_names(site) if "master" in host.roles else [])
    requests = dict(FULL_NAME_REQUEST)
    with suppress(MissingEvidence):
        search = host.facts.resolv_conf.search
        looked_up += [f"{records.random_name(site, domain)}." for domain in search]
        # Many servers refuse a name without a dot; the resolver tries it under the search domains.
        queried = [name for name in compared if "." in name]
        queried += [f"{name}.{domain}" for name in compared if "." not in name for domain in search]
        for name in queried or [records.random_name(site, "invalid")]:
            if query := make_query(name):
                for server in records.nameservers(site, host):
                    requests[query_key(server, name)] = {**_QUERY, "address": server, "send": encoded(query)}
    requests |= {lookup_key(name): {"op": "lookup", "name": name} for name in looked_up}
    return {key: {**request, "window": LOOKUP_WINDOW} for key, request in requests.items()}
