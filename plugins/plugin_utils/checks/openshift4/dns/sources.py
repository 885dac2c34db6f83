"""Running one rule on each name server and on the DNS files."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from ....model.finding import Finding, MissingEvidence, unknown
from ....model.openshift4.dns.sources import TYPE_OF_VERSION, Answer, DnsSource
from ....model.openshift4.inputs import not_given
from ....model.openshift4.site import Site4
from ....readers.source import Line
from ....wording import listing
from ...severity import softened

_NOT_LOADED = "The name servers still answer differently, so this applies once the files are next loaded."
_GUESSED = "The zone's name was guessed. To be sure, provide named.conf (shiftready_dns_files)."
_OTHER_SERVERS = (
    "The DNS files are correct, and only this host's own name servers were queried. "
    "List the nodes' name servers (shiftready_nameservers)."
)


def require_sources(site: Site4) -> None:
    if site.dns.sources:
        return
    if other := [source.server for source in site.dns.server_sources if source.split_zones]:
        raise MissingEvidence(
            f"{listing(other)} answers this host from a different BIND view than the nodes.",
            fix="Provide named.conf (shiftready_dns_files), or query from the nodes' network (shiftready_vantage).",
        )
    if site.dns.server_sources:
        raise MissingEvidence("No name server answers for the cluster's domain.", "dns.server")
    if site.options.dns_files:
        site.require_files()
        raise MissingEvidence("No DNS file could be read.", "dns.file")
    if site.offline:
        raise not_given("DNS files were", "dns_files")
    site.require_network()
    raise MissingEvidence(
        "There is no name server to query.", fix="List the nodes' name servers (shiftready_nameservers)."
    )


def record_types(site: Site4) -> str:
    """As in "an A record"."""
    return f"{' and '.join(f'an {TYPE_OF_VERSION[version]}' for version in sorted(site.ip_versions or [4]))} record"


def inconclusive(what: str, source: DnsSource, *answers: Answer) -> Finding:
    """For answers that show neither that a record exists nor that it is missing."""
    lines = [line for answer in answers for line in answer.lines]
    if source.is_live:
        return unknown(f"No name server answered for {what}.", "Check the name server, and run again.", lines)
    fix = "Provide the zone and named.conf (shiftready_dns_files), or run online."
    return unknown(f"The DNS files do not cover {what}.", fix, lines)


def not_looked_up(what: str, locations: Iterable[Line]) -> Finding:
    fix = "Provide its zone (shiftready_dns_files), run online, or use the IP address."
    return unknown(f"It is not known whether {what} resolves.", fix, locations)


def over_sources(site: Site4, rule: Callable[[Site4, DnsSource], Iterable[Finding]]) -> Iterator[Finding]:
    require_sources(site)
    servers = [source for source in site.dns.sources if source.is_live]
    live = [finding for source in servers for finding in rule(site, source)]
    from_files = [_unless_guessed(site, each) for each in rule(site, site.dns.file_source)] if site.files.dns else []
    if not servers or not site.files.dns:
        yield from live or from_files
        return
    files_are_right = {each.status for each in from_files} == {"pass"} and not site.dns.node_nameservers
    yield from (softened(each, _OTHER_SERVERS) if files_are_right and each.is_fault else each for each in live)
    for finding in (each for each in from_files if each.is_fault):
        is_served = any(each.is_fault for each in live) or not site.dns.node_nameservers
        yield finding if is_served else softened(finding, _NOT_LOADED)


def _unless_guessed(site: Site4, finding: Finding) -> Finding:
    guessed = {each.file for each in site.dns.file_source.doubtful}
    is_guess = finding.status == "fail" and any(line.file in guessed for line in finding.evidence)
    return softened(finding, _GUESSED) if is_guess else finding
