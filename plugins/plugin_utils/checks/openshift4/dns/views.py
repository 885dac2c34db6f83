"""Judging each name server, and the DNS files, by the same rule."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from ....model.finding import Finding, MissingEvidence
from ....model.openshift4.dns.sources import Answer, DnsSource
from ....model.openshift4.inputs import not_given
from ....model.openshift4.site import Site4
from ....readers.source import Line
from ....wording import listing
from ...severity import softened

_NOT_LOADED = "The name servers answer otherwise for now, so this strikes when the files are next loaded."
_GUESSED = "The zone's name is a guess; give named.conf in shiftready_dns_files to settle it."
_OTHER_SERVERS = (
    "The DNS files have it right, and these are only this host's own name servers. "
    "Set shiftready_nameservers to those of the nodes."
)


def require_views(site: Site4) -> None:
    if site.dns.sources:
        return
    if other := [view.server for view in site.dns.server_sources if view.split_zones]:
        raise MissingEvidence(
            f"{listing(other)} answers this host from another view of BIND than the nodes.",
            fix="Give named.conf in shiftready_dns_files, or ask from the nodes' network with shiftready_vantage.",
        )
    if site.dns.server_sources:
        raise MissingEvidence("No name server answers for the cluster's domain.", "dns.server")
    if site.options.dns_files:
        site.require_files()
        raise MissingEvidence("No DNS file could be read.", "dns.file")
    if site.offline:
        raise not_given("DNS files were", "dns_files")
    site.require_network()
    raise MissingEvidence("There is no name server to ask.", fix="Set shiftready_nameservers.")


def cannot_tell(what: str, view: DnsSource, *answers: Answer) -> Finding:
    """For answers that say neither yes nor no."""
    lines = tuple(line for answer in answers for line in answer.lines)
    if view.is_live:
        fix = "See that the name server answers for it, and run again."
        return Finding("unknown", f"No name server's answer was seen for {what}.", fix, lines)
    fix = "Add the zone and named.conf to shiftready_dns_files, or run online."
    return Finding("unknown", f"The DNS files do not cover {what}.", fix, lines)


def not_looked_up(what: str, locations: Iterable[Line]) -> Finding:
    """For a name that is neither known to resolve nor known not to."""
    fix = "Give its zone in shiftready_dns_files, run online, or write the address."
    return MissingEvidence(f"Nothing tells whether {what} resolves.", evidence=locations, fix=fix).finding


def over_views(site: Site4, rule: Callable[[Site4, DnsSource], Iterable[Finding]]) -> Iterator[Finding]:
    require_views(site)
    servers = [view for view in site.dns.sources if view.is_live]
    live = [finding for view in servers for finding in rule(site, view)]
    filed = [_unless_guessed(site, each) for each in rule(site, site.dns.file_source)] if site.files.dns else []
    if not servers or not site.files.dns:
        yield from live or filed
        return
    files_are_right = {each.status for each in filed} == {"pass"} and not site.dns.node_nameservers
    yield from (softened(each, _OTHER_SERVERS) if files_are_right and each.is_fault else each for each in live)
    for finding in (each for each in filed if each.is_fault):
        is_served = any(each.is_fault for each in live) or not site.dns.node_nameservers
        yield finding if is_served else softened(finding, _NOT_LOADED)


def _unless_guessed(site: Site4, finding: Finding) -> Finding:
    guessed = {source.file for source in site.dns.file_source.doubtful}
    is_guess = finding.status == "fail" and any(line.file in guessed for line in finding.evidence)
    return softened(finding, _GUESSED) if is_guess else finding
