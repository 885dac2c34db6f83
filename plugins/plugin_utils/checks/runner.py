"""Running checks over a site."""

from __future__ import annotations

import pkgutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module

from ..model.finding import Finding, NotSeen
from ..model.postflight.cluster import Cluster
from ..model.sites import AnySite
from ..readers.source import Line
from .api import CHECKS, Check

CRASHED = "The check itself failed"
MOST_EXAMINED = 20  # lines in a pass, so that a report on 2000 hosts stays small
LEFT_OUT = Finding("skipped", "Left out on request.")
# The other checks of their topics build on what these find.
_GROUNDWORK = (
    "openshift3.resolver",
    "openshift3.sizes",
    "openshift4.boot_entries",
    "openshift4.dns_files",
    "openshift4.dns_nodes",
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
    return sorted(CHECKS.values(), key=lambda check: (check.file not in _GROUNDWORK, check.file))


def id_matches(check_id: str, patterns: Iterable[str]) -> bool:
    """Each pattern is a topic, an id or a glob."""
    wanted = (pattern.strip().lower() for pattern in patterns)
    return any(fnmatchcase(check_id, pattern) or check_id.startswith(f"{pattern}.") for pattern in wanted)


def unmatched_skips(patterns: Sequence[str]) -> list[str]:
    return [pattern for pattern in patterns if not any(id_matches(check.id, [pattern]) for check in all_checks())]


def judge(site: AnySite | Cluster, module: str | None = None, skip: Sequence[str] = ()) -> list[Finding]:
    """The findings of one module's checks, or of all."""
    return [
        replace(finding, id=check.id)
        for check in all_checks()
        if (check.generation, check.is_postflight) == (site.generation, isinstance(site, Cluster))
        if module is None or module in check.modules
        for finding in findings_of(check, site, is_left_out=id_matches(check.id, skip))
    ]


def findings_of(check: Check, site: AnySite | Cluster, *, is_left_out: bool = False) -> list[Finding]:
    """Its faults and gaps, or else one pass for all that it examined, or else nothing."""
    findings = list(_outcome(check, site, is_left_out))
    others = [finding for finding in findings if finding.status != "pass"]
    return merged(others) or _one_pass([finding for finding in findings if finding.evidence])


def _one_pass(passes: list[Finding]) -> list[Finding]:
    if not passes:
        return []
    examined = list(dict.fromkeys(line for finding in passes for line in finding.evidence))
    if len(examined) > MOST_EXAMINED:
        examined[MOST_EXAMINED - 1 :] = [Line(f"and {len(examined) - MOST_EXAMINED + 1} more")]
    return [Finding("pass", " ".join(dict.fromkeys(finding.message for finding in passes)), "", tuple(examined))]


def _outcome(check: Check, site: AnySite | Cluster, is_left_out: bool) -> Iterator[Finding]:
    try:
        if not check.is_relevant(site):
            return
        if is_left_out:
            yield LEFT_OUT
        elif check.live and site.offline:
            yield Finding("skipped", "The run was offline, so no host was contacted.")
        else:
            yield from check.run(site)
    except NotSeen as gap:
        yield LEFT_OUT if is_left_out else gap.finding
    except Exception as error:  # one broken check must not hide what the others find
        yield crashed(error)


def crashed(error: Exception) -> Finding:
    return Finding("unknown", f"{CRASHED} ({type(error).__name__}). Please report this.")


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """One fault on fifty hosts is one finding."""
    alike: dict[tuple[object, ...], list[Finding]] = {}
    for finding in findings:
        alike.setdefault((finding.status, finding.message, finding.fix, finding.caused_by), []).append(finding)
    return [
        replace(
            group[0],
            hosts=tuple(dict.fromkeys(host for finding in group for host in finding.hosts)),
            evidence=tuple(dict.fromkeys(line for finding in group for line in finding.evidence)),
        )
        for group in alike.values()
    ]
