"""Running checks over a site."""

from __future__ import annotations

import pkgutil
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from pathlib import PurePath
from traceback import extract_tb
from typing import cast

from ..model.derived import grouped
from ..model.finding import Finding, MissingEvidence
from ..model.names import short
from ..model.openshift4.site import Site4
from ..model.postflight.cluster import Cluster
from ..model.requirements import plain_name
from ..model.sites import AnySite
from ..readers.source import Line
from .api import CHECKS, Check

CRASHED = "The check itself failed"
MOST_EXAMINED = 20  # lines in a pass, so that a report on 2000 hosts stays small
SKIPPED = Finding("skipped", "Skipped on request.")
# The other checks of their topics build on what these find.
_FIRST_IN_TOPIC = (
    "openshift3.dns.resolver",
    "openshift3.sizes",
    "openshift4.boot.entries",
    "openshift4.dns.files",
    "openshift4.dns.nodes",
    "openshift4.install_config",
)


def _load(package: str) -> None:
    for module in pkgutil.iter_modules(import_module(package).__path__):
        name = f"{package}.{module.name}"
        if module.ispkg:
            _load(name)
        else:
            import_module(name)


@cache
def all_checks() -> list[Check]:
    """In the order that equal findings keep: by file, and as written there, whichever was imported first."""
    _load(__name__.rpartition(".")[0])
    return sorted(CHECKS.values(), key=lambda check: (check.file not in _FIRST_IN_TOPIC, check.file))


def id_matches(check_id: str, patterns: Iterable[str]) -> bool:
    """Each pattern is a topic, an id or a glob."""
    wanted = (pattern.strip().lower() for pattern in patterns)
    return any(fnmatchcase(check_id, pattern) or check_id.startswith(f"{pattern}.") for pattern in wanted)


def matching_ids(patterns: Sequence[str]) -> list[str]:
    return sorted({check.id for check in all_checks() if id_matches(check.id, patterns)})


def unmatched_skips(patterns: Sequence[str]) -> list[str]:
    return [pattern for pattern in patterns if not any(id_matches(check.id, [pattern]) for check in all_checks())]


def judge(site: AnySite | Cluster, module: str | None = None, skip: Sequence[str] = ()) -> list[Finding]:
    """The findings of one module's checks, or of all."""
    own_skips = list(_own_skips(site))

    def skipped_hosts(check: Check) -> set[str]:
        return {host for patterns, hosts in own_skips if id_matches(check.id, patterns) for host in hosts}

    return [
        replace(finding, id=check.id)
        for check in all_checks()
        if (check.generation, check.is_postflight) == (site.generation, isinstance(site, Cluster))
        if module is None or module in check.modules
        for finding in findings_of(
            check, site, is_skipped=id_matches(check.id, skip), skipped_hosts=skipped_hosts(check)
        )
    ]


def _own_skips(checked: AnySite | Cluster) -> Iterator[tuple[list[str], set[str]]]:
    """The patterns of some hosts, with every name that a finding may use for those hosts."""
    site = cast(AnySite, getattr(checked, "site", checked))  # a cluster has the site that it was installed on
    for each in site.run_options.host_skips:
        hosts = set(each.hosts)
        if isinstance(site, Site4):
            plain = set(map(plain_name, hosts))
            nodes = [node for host, node in site.booted.items() if host.name in hosts]
            nodes += [node for node in site.nodes if plain & {plain_name(node.label), node.name, short(node.name)}]
            hosts |= {name for node in nodes for name in (str(node), *site.dns.full_names(node.name))}
        yield each.skip, hosts


def findings_of(
    check: Check, site: AnySite | Cluster, *, is_skipped: bool = False, skipped_hosts: Set[str] = frozenset()
) -> list[Finding]:
    """Its failures, warnings and unknowns; otherwise one pass for all that it examined, or nothing.

    Findings on `skipped_hosts` are replaced by one that says that they were skipped.
    """
    findings, skipped = _without(skipped_hosts, list(_outcome(check, site, is_skipped)))
    others = [finding for finding in findings if finding.status != "pass"]
    return (merged(others) or _one_pass([finding for finding in findings if finding.evidence])) + skipped


def _without(skipped_hosts: Set[str], findings: list[Finding]) -> tuple[list[Finding], list[Finding]]:
    if not skipped_hosts:
        return findings, []
    kept: list[Finding] = []
    affected: list[str] = []
    hides_something = False
    for finding in findings:
        about = finding.hosts or tuple(line.host or "" for line in finding.evidence)
        if own := [host for host in about if host in skipped_hosts]:
            affected += own
            hides_something |= finding.status != "pass"
            if len(own) == len(about):
                continue
            hosts = tuple(host for host in finding.hosts if host not in skipped_hosts)
            lines = tuple(line for line in finding.evidence if line.host not in skipped_hosts)
            finding = replace(finding, hosts=hosts, evidence=lines)
        kept.append(finding)
    if hides_something:  # a claim about the whole site no longer holds
        kept = [finding for finding in kept if finding.status != "pass" or finding.hosts]
    return kept, [replace(SKIPPED, hosts=tuple(dict.fromkeys(affected)))] if affected else []


def _one_pass(passes: list[Finding]) -> list[Finding]:
    if not passes:
        return []
    examined = list(dict.fromkeys(line for finding in passes for line in finding.evidence))
    if len(examined) > MOST_EXAMINED:
        examined[MOST_EXAMINED - 1 :] = [Line(f"and {len(examined) - MOST_EXAMINED + 1} more")]
    return [Finding("pass", " ".join(dict.fromkeys(finding.message for finding in passes)), "", tuple(examined))]


def _outcome(check: Check, site: AnySite | Cluster, is_skipped: bool) -> Iterator[Finding]:
    try:
        if not check.is_relevant(site):
            return
        if is_skipped:
            yield SKIPPED
        elif check.live and site.offline and not check.offline_too(site):
            yield Finding("skipped", "The run was offline, so no host was contacted.")
        else:
            yield from check.run(site)
    except MissingEvidence as gap:
        yield SKIPPED if is_skipped else gap.finding
    except Exception as error:  # one broken check must not hide what the others find
        yield crashed(error)


def crashed(error: Exception) -> Finding:
    """Says where, but leaves out the error's text, which may quote a secret."""
    frame = extract_tb(error.__traceback__)[-1]
    where = f"{'/'.join(PurePath(frame.filename).parts[-2:])}, line {frame.lineno}"
    return Finding("unknown", f"{CRASHED} ({type(error).__name__} in {where}). Please report this.")


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """One fault on fifty hosts is one finding."""
    groups = grouped(((each.status, each.message, each.fix, each.caused_by), each) for each in findings)
    return [
        replace(
            group[0],
            hosts=tuple(dict.fromkeys(host for finding in group for host in finding.hosts)),
            evidence=tuple(dict.fromkeys(line for finding in group for line in finding.evidence)),
        )
        for group in groups.values()
    ]
