"""The NTP servers of an agent-based install, queried from the vantage host."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.clocks import ntp_state, site_time_servers
from ...model.connectivity import ntp_key
from ...model.openshift4.claims import is_from_its_subnet
from ...model.openshift4.site import Site4
from ..api import SITE4, Finding, Line, check, passed, unknown, warn

_FIX = "Start the server and allow 123/udp from the nodes' network, or correct additionalNTPSources."


def _is_beside_the_nodes(site: Site4) -> bool:
    sources = [each.address for each in site.helper_interfaces]
    return any(is_from_its_subnet(site, each, source) for each in site.nodes.all_addresses for source in sources)


@check("time.ntp_sources", SITE4, applies=site_time_servers, live=True)
def ntp_sources(site: Site4) -> Iterator[Finding]:
    """Each NTP server that an agent-based install names answers the vantage host, and is in sync."""
    site.require_network()
    servers, working, broken = site_time_servers(site), list[Line](), list[Line]()
    for server in servers:
        result = site.network.time_queries.get(ntp_key(server), {})
        if site.dns.is_unresolved(server):
            broken.append(Line(f"{server}: the name does not resolve"))
        elif not result:
            yield unknown("The address of an NTP server is not known.", "", [Line(server)], caused_by="dns.server")
        elif result.get("outcome") in ("dropped", "unreachable", "denied") and not _is_beside_the_nodes(site):
            yield unknown(
                "An NTP server does not answer the vantage host. It may serve only the nodes' network.",
                "Run preflight on a machine in that network, or name one as the vantage host (shiftready_vantage).",
                [Line(f"{server}: {result['outcome']}")],
            )
        else:
            state = ntp_state(result)
            (broken if state else working).append(Line(f"{server}: {state or 'answers, and is in sync'}"))
    if broken:
        yield warn(
            "No NTP server of the install provides the time. Unless the hosts have another, their clocks drift, and "
            "the install waits if they differ."
            if len(broken) == len(servers)
            else "Not every NTP server of the install provides the time.",
            _FIX,
            broken,
        )
    yield passed("Each NTP server of the install answers the vantage host.", working)
