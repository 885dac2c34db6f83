"""Files that were left out, although they may be the cluster's. The reason may be the very mistake to find."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ....knowledge.places import BIND, DHCPD, DNSMASQ
from ....knowledge.spelling import did_you_mean
from ....model.openshift4.ownership import active_text
from ....readers.source import Problem
from .belonging import NO_SIGN
from .candidates import MENU, SCRIPT, ZONE, Candidate
from .search import KINDS, Search, is_about_a_cluster
from .selection import Selection

_WHAT_STANDS_IN = {ZONE: KINDS["dns_files"], DHCPD: (DHCPD, DNSMASQ), MENU: (MENU, SCRIPT), SCRIPT: (MENU, SCRIPT)}


def _option(candidate: Candidate) -> str:
    return next((option for option, kinds in KINDS.items() if candidate.kind in kinds), "")


def _is_replaced(candidate: Candidate, selection: Selection) -> bool:
    """Whether a chosen file does the same job. A copy says nothing about the installed file."""
    option = _option(candidate)
    kinds = _WHAT_STANDS_IN.get(candidate.kind, KINDS[option])
    return any(
        each.is_installed >= candidate.is_installed
        and (each.is_reverse_zone == candidate.is_reverse_zone if each.kind == ZONE else each.kind in kinds)
        for each in selection.chosen[option]
    )


def _left_out(selection: Selection) -> Iterator[tuple[Candidate, str]]:
    for candidate, reason in selection.reasons.items():
        if _option(candidate) in selection.options and not _is_replaced(candidate, selection):
            yield candidate, reason


def _is_misspelt(domain: str, ours: str) -> bool:
    """ocp4 and ocp5 are two clusters, and so are ocp-a and ocp-b."""
    differing = [pair for pair in zip(domain.split("."), ours.split(".")) if pair[0] != pair[1]]
    if len(differing) != 1 or domain.count(".") != ours.count("."):
        return False
    one, other = differing[0]
    is_series = re.sub(r"\d+|-[a-z]$", "#", one) == re.sub(r"\d+|-[a-z]$", "#", other)
    return not is_series and bool(did_you_mean(one, [other]))


def misspelt(search: Search, selection: Selection) -> Iterator[Problem]:
    identity = selection.belonging.identity
    for candidate, _ in _left_out(selection):
        domain = identity.other_cluster(active_text(candidate.files.values()), candidate.machines)
        is_known = domain in identity.other_domains or any(each.domain == domain for each in search.folders)
        if not is_known and _is_misspelt(domain, identity.domain):
            reason = f"it was not checked, because it has the domain {domain}, but the cluster's is {identity.domain}"
            fix = "If the file is for this cluster, correct the domain there or in install-config.yaml."
            yield Problem(candidate.file, 0, reason, fix)


def undecided(selection: Selection) -> Iterator[Problem]:
    for candidate, reason in _left_out(selection):
        is_lone = selection.belonging.is_alone and not candidate.is_installed and reason == NO_SIGN
        if is_lone and candidate.kind != BIND and is_about_a_cluster(active_text(candidate.files.values())):
            fix = f"If it is for this cluster, check its addresses, or provide it (shiftready_{_option(candidate)})."
            yield Problem(candidate.file, 0, f"it was not checked, because {NO_SIGN}", fix)
    for candidate, used in selection.versions.undecided.items():
        if used in selection.chosen["dns_files"]:
            reason = f"it was not checked, because {used.file} has records for the same machines"
            yield Problem(candidate.file, 0, reason, "Provide the files that are in use (shiftready_dns_files).")


def _has_api_record(text: str) -> bool:
    return any(not found[1] for found in re.finditer(r"(?i)(ptr\s+)?\bapi", text))


def not_loaded(search: Search, selection: Selection) -> Iterator[Problem]:
    """The cluster's files in a server's folder that its configuration does not lead to."""
    identity = selection.belonging.identity
    for option, is_meant in (("lb_config", lambda text: "22623" in text), ("dns_files", _has_api_record)):
        texts = (text for each in selection.chosen[option] if each.is_installed for text in each.files.values())
        if option not in selection.options or any(map(is_meant, texts)):
            continue
        for server in (each for each in search.candidates if each.is_installed and each.kind in KINDS[option]):
            for file, text in search.strays(server).items():
                if is_meant(active := active_text([text])) and identity.is_mentioned_in(f"{file} {active}"):
                    reason = f"it is for this cluster, but {server.file} does not load it"
                    yield Problem(file, 0, reason, "If the server should use it, correct its name or the main file.")
