"""Whether the name servers answer, and agree with each other and with the files."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ....knowledge.site4 import API
from ....model.openshift4.dns.name_servers import NameServer, local_name_servers, servers_in_use
from ....model.openshift4.dns.sources import ADDRESS_TYPES, Answer, DnsSource, ServerSource, describe_code
from ....model.openshift4.site import Site4
from ....readers.addresses import canonical_ip, is_loopback
from ....readers.dns.records import is_under
from ....wording import listing
from ...api import SITE4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, unknown, warn
from ..load_balancer.connections import SET_VANTAGE
from .access import denies_nodes
from .sources import require_sources

_FIXES = {
    "SERVFAIL": "Run named-checkzone on the zone and check the server's log. On a forwarder, check its upstream.",
    "REFUSED": "Add the zone to that server, or let the nodes' network query it (allow-query, allow-recursion).",
}


def _servers(site: Site4) -> list[ServerSource]:
    return [source for source in site.dns.server_sources if source.is_serving and not source.split_zones]


def _running_at(site: Site4, address: str) -> NameServer | None:
    is_own = site.network.name_servers and canonical_ip(address) in local_name_servers(site)
    return next(iter(servers_in_use(site)), None) if is_own else None


def _fix(code: str, server: NameServer | None) -> str:
    if server and server.config.changed:
        return f"Restart {server.config.service}: its configuration has changed since it started."
    if server and code not in _FIXES:
        return (
            f"Restart {server.config.service}, which is running but does not answer at that address. "
            "Check its log and the firewall."
        )
    return _FIXES.get(code, "Start it and open port 53 for UDP and TCP, or remove it from the nodes' name servers.")


def _queries_servers(site: Site4) -> bool:
    return site.topology.needs_dns or bool(site.options.nameservers)


@check("dns.server", SITE4, live=True, applies=_queries_servers)
def server(site: Site4) -> Iterator[Finding]:
    """Every name server of the nodes answers for the cluster's domain."""
    site.require_network()
    if not site.dns.server_sources:
        raise MissingEvidence(
            f"There is no name server to query for {site.domain}.",
            fix="List the nodes' name servers (shiftready_nameservers).",
        )
    for source in _servers(site):
        own = " The query came from the server's own host." * (
            is_loopback(source.server) or site.helper_has(source.server)
        )
        decided = (
            q for q, a in source.answers.items() if a.is_definitive and is_under(q.split()[-1], site.known_domain)
        )
        lines = [Line(f"{question}: {source.answers[question]}", host=source.server) for question in islice(decided, 1)]
        yield passed(f"The name server {source.server} answers for the cluster's domain.{own}", lines)
    for source in (source for source in site.dns.server_sources if _replies_from_other_view(source)):
        question, answer = next(item for item in source.answers.items() if item[1].code.isupper())
        claim = f"The name server {source.server} replies to this host, but from another DNS view than the nodes use."
        yield passed(claim, [Line(f"{question}: {answer}", host=source.server)])
    if unasked := [each for each in site.dns.nameservers if not site.network.answers.get(each)]:
        yield unknown(f"No answer from {listing(unasked)} was recorded.")
    for source in site.dns.server_sources:
        if not source.answers or source.is_serving or _replies_from_other_view(source):
            continue
        asked = [
            (key, answer) for key, answer in source.answers.items() if is_under(key.split()[-1], site.known_domain)
        ]
        question, answer = (asked or list(source.answers.items()))[0]
        lines = [Line(f"{question}: {describe_code(answer.code)}", host=source.server)]
        if answer.code == "metadata":
            yield unknown(f"{source.server} is a cloud's metadata address, which is never contacted.")
        elif site.topology.is_private and not site.topology.needs_dns:
            yield unknown(f"{source.server} may answer only inside the private network.", SET_VANTAGE, lines)
        elif (own_server := _running_at(site, source.server)) and _is_explained(site, own_server, answer.code):
            yield unknown(
                f"{source.server} does not answer this host's queries.", evidence=lines, caused_by="dns.access"
            )
        else:
            yield fail_or_warn(
                f"Queries to the name server {source.server} for the cluster's names fail with "
                f"{describe_code(answer.code)}. "
                "Pods query the name servers in no fixed order, so lookups fail or stall even if another server works.",
                _fix(answer.code, own_server),
                [*lines, *_named_in_nmstate(site, source.server)],
                fatal=bool(site.dns.node_nameservers) or not (_servers(site) or site.files.dns),
            )


def _named_in_nmstate(site: Site4, server: str) -> list[Line]:
    states = (host.network for host in site.nodes.of_agent if host.network)
    return [each.location for state in states for each in state.nameservers if str(each) == server]


def _replies_from_other_view(source: ServerSource) -> bool:
    """That view need not have the cluster's zone, so even a refusal shows that the server is up."""
    return bool(source.split_zones and source.answers) and not source.is_silent


def _is_explained(site: Site4, server: NameServer, code: str) -> bool:
    return code != "SERVFAIL" and denies_nodes(site, server)


@check("resolver.loopback", SITE4, applies=lambda site: site.dns.boot_nameservers)
def loopback(site: Site4) -> Iterator[Finding]:
    """The name servers in NMState and in the DHCP and boot files are not loopback addresses."""
    if wrong := [address for address in site.dns.boot_nameservers if is_loopback(address)]:
        yield fail(
            f"The nodes are given the name server {listing(wrong)}, a loopback address that points at the node itself.",
            "Use the name server's address on the nodes' network.",
            [Line(f"name server {address}") for address in wrong],
        )
    given = [Line(f"name server {address}") for address in site.dns.boot_nameservers]
    yield passed("No name server that the nodes are given is a loopback address.", given)


def _compared(site: Site4, sources: list[DnsSource]) -> dict[str, list[Answer]]:
    """The cluster's names that several sources resolve. Other checks report missing records."""
    names = dict.fromkeys(key[2:] for source in _servers(site) for key in source.answers if key.startswith("A "))
    found = {}
    for name in (name for name in names if is_under(name, site.known_domain) or name in site.nodes.names):
        if len(answers := [answer for source in sources if (answer := source.addresses(name)).values]) > 1:
            found[name.replace(site.random_label, "*")] = answers
    return found


def _differences(compared: dict[str, list[Answer]]) -> dict[str, list[Line]]:
    return {
        name: [line for answer in answers for line in answer.lines]
        for name, answers in compared.items()
        if len({frozenset(answer.values) for answer in answers}) > 1
    }


def _agreement(claim: str, compared: dict[str, list[Answer]]) -> Finding:
    return passed(claim, [line for answers in compared.values() for answer in answers for line in answer.lines])


@check("dns.servers_disagree", SITE4, live=True, applies=lambda site: len(_servers(site)) > 1)
def servers_disagree(site: Site4) -> Iterator[Finding]:
    """All name servers return the same addresses."""
    compared = _compared(site, list(_servers(site)))
    yield _agreement("The name servers return the same addresses for the cluster names that they share.", compared)
    if found := _differences(compared):
        yield fail_or_warn(
            f"The name servers return different addresses for {listing(found)}, because of split DNS or a stale copy "
            "of the zone. Nodes may get either answer.",
            "Increment the zone's serial and reload it, or give the nodes only name servers with the same view.",
            [line for lines in found.values() for line in lines],
            fatal=bool(site.dns.node_nameservers) and not _all_lead_to_lb(site, found),
        )


def _all_lead_to_lb(site: Site4, names: dict[str, list[Line]]) -> bool:
    """An internal and an external address may both work."""
    addresses = {address for name in names for address in site.dns.resolve(name.replace("*", site.random_label))}
    calls = [call for call in site.network.calls if call.address in addresses]
    return {call.address for call in calls if call.outcome == "open"} == addresses


@check(
    "dns.differs_from_files", SITE4, live=True, applies=lambda site: site.options.dns_files and _queries_servers(site)
)
def differs_from_files(site: Site4) -> Iterator[Finding]:
    """The name servers return the addresses that are in the DNS files."""
    require_sources(site)
    if not site.files.dns:
        raise MissingEvidence("The DNS files contain no records to compare with the name servers.", "dns.file")
    if not _servers(site) and not any(map(_replies_from_other_view, site.dns.server_sources)):
        raise MissingEvidence("No name server returned answers to compare with the DNS files.", "dns.server")
    for source in _servers(site):
        compared = _compared(site, [source, site.dns.file_source])
        yield _agreement("The name servers and the DNS files agree on the names that both have.", compared)
        if found := _differences(compared):
            yield warn(
                f"{source} and the DNS files have different addresses for {listing(found)}. "
                "The server has not loaded these files, or serves this host a different view.",
                "Increment the serial and reload the server, or provide the files in use (shiftready_dns_files).",
                [line for lines in found.values() for line in lines],
            )


@check("resolver.installer_host", SITE4, live=True, applies=lambda site: site.topology.needs_dns)
def installer_host(site: Site4) -> Iterator[Finding]:
    """The controller or the vantage host resolves the API's name, as the installer must."""
    site.require_network()
    name = site.endpoint(API)
    if not (expected := site.dns.resolve(name)):
        raise MissingEvidence(
            f"{name} does not resolve for the nodes either.", "dns.entrance" if site.dns.sources else "dns.server"
        )
    if (own := site.network.own_lookups.get(name)) is None:
        raise MissingEvidence(f"This host's lookup of {name} returned no result.")
    found = [Line(f"{name}: {listing(own)}")]
    if set(own).intersection(expected):
        yield passed(f"The host that ran the checks resolves {name} to the same address as the nodes.", found)
        return
    asked = [source for source in site.dns.server_sources if source.server in site.network.own_nameservers]
    if not own and asked and not any(source.is_serving or source.split_zones for source in asked):
        raise MissingEvidence(f"This host queries {listing(asked)}, which does not answer for {name}.", "dns.server")
    if any(
        set(own).intersection(source.received(name, *ADDRESS_TYPES).values) for source in asked if source.split_zones
    ):
        yield passed(f"The host that ran the checks resolves {name} through its own BIND view.", found)
    else:
        yield warn(
            f"This host resolves {name} to {listing(own) or 'no address'}, but the nodes get {listing(expected)}. "
            'An installer on this host may time out "waiting for the Kubernetes API", even if the cluster is healthy.',
            _resolver_fix(name, asked),
            [Line(f"nameserver {address}", "/etc/resolv.conf") for address in site.network.own_nameservers],
        )


def _resolver_fix(name: str, asked: list[ServerSource]) -> str:
    if any(source.split_zones for source in asked):
        return f"Add {name} to the BIND view that this host matches, or make this host match the nodes' view."
    if any(source.addresses(name).values for source in asked):
        return "Look for an old line in /etc/hosts, and for another name server that comes first in /etc/resolv.conf."
    return "Point this host's resolver at the cluster's name server, and look for an old line in /etc/hosts."
