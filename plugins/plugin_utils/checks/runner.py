"""Running checks over a site."""

from __future__ import annotations

import pkgutil
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import PurePath
from traceback import extract_tb
from typing import cast

from ..model.derived import grouped
from ..model.finding import Finding, MissingEvidence, id_matches
from ..model.postflight.cluster import Cluster
from ..model.sites import AnySite
from ..readers.source import Line
from .api import CHECKS, Check
from .named_hosts import every_name, split
from .scopes import Scope, scope_of
from .site_rules import site_rules
from .waivers import with_waivers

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
def checks_of(scope: Scope) -> list[Check]:
    """Imports only the folders of that scope."""
    for folder in scope.folders:
        _load(f"{__package__}.{folder}")
    return _in_order(check for check in CHECKS.values() if check.scope is scope)


@cache
def all_checks() -> list[Check]:
    _load(__name__.rpartition(".")[0])
    return _in_order(CHECKS.values())


def _in_order(checks: Iterable[Check]) -> list[Check]:
    """The order that equal findings keep: by file, and as written there, whichever was imported first."""
    return sorted(checks, key=lambda check: (check.file not in _FIRST_IN_TOPIC, check.file))


def matching_ids(patterns: Sequence[str]) -> list[str]:
    return sorted({check.id for check in all_checks() if id_matches(check.id, patterns)}) if patterns else []


def unmatched_skips(patterns: Sequence[str], site_ids: Iterable[str] = ()) -> list[str]:
    known = {*(check.id for check in all_checks()), *site_ids} if patterns else set()
    return [pattern for pattern in patterns if not any(id_matches(check_id, [pattern]) for check_id in known)]


def judge(checked: AnySite | Cluster, module: str | None = None, skip: Sequence[str] = ()) -> list[Finding]:
    """The findings of one module's checks, or else of all checks and of the site's own rules."""
    site = cast(AnySite, getattr(checked, "site", checked))  # a cluster has the site that it was installed on
    own_skips = [(each.skip, every_name(site, each.hosts)) for each in site.run_options.host_skips]

    def skipped_hosts(check_id: str) -> set[str]:
        return {host for patterns, hosts in own_skips if id_matches(check_id, patterns) for host in hosts}

    scope = scope_of(checked.generation, is_postflight=isinstance(checked, Cluster))
    findings = [
        replace(finding, id=check.id)
        for check in checks_of(scope)
        if module is None or module in check.modules
        for finding in findings_of(
            check, checked, is_skipped=id_matches(check.id, skip), skipped_hosts=skipped_hosts(check.id)
        )
    ]
    findings = scope.reconcile(checked, findings)
    own = [
        replace(finding, id=rule, is_site_rule=True)
        for rule, found in (site_rules(site.run_options.policy) if module is None else {}).items()
        for finding in _summed_up([SKIPPED] if id_matches(rule, skip) else found, skipped_hosts(rule))
    ]
    # A registered check_* task may have found what the role finds too.
    ours = set(findings) if own else set()
    return with_waivers([*findings, *(each for each in own if replace(each, is_site_rule=False) not in ours)], site)


def findings_of(
    check: Check, site: AnySite | Cluster, *, is_skipped: bool = False, skipped_hosts: Set[str] = frozenset()
) -> list[Finding]:
    return _summed_up(list(_outcome(check, site, is_skipped)), skipped_hosts)


def _summed_up(found: list[Finding], skipped_hosts: Set[str]) -> list[Finding]:
    """A check's failures, warnings and unknowns; otherwise one pass for all that it examined, or nothing.

    Findings on `skipped_hosts` are replaced by one that says that they were skipped.
    """
    findings, skipped = _without(skipped_hosts, found)
    others = [finding for finding in findings if finding.status != "pass"]
    return (merged(others) or _one_pass([finding for finding in findings if finding.evidence])) + skipped


def _without(skipped_hosts: Set[str], findings: list[Finding]) -> tuple[list[Finding], list[Finding]]:
    if not skipped_hosts:
        return findings, []
    parts = [split(finding, skipped_hosts.__contains__) for finding in findings]
    kept, hidden = [rest for _, rest in parts if rest], [named for named, _ in parts if named]
    if any(finding.status != "pass" for finding in hidden):  # a claim about the whole site no longer holds
        kept = [finding for finding in kept if finding.status != "pass" or finding.hosts]
    affected = tuple(dict.fromkeys(host for finding in hidden for host in finding.hosts))
    return kept, [replace(SKIPPED, hosts=affected)] if affected else []


def _one_pass(passes: list[Finding]) -> list[Finding]:
    if not passes:
        return []
    examined = list(dict.fromkeys(line for finding in passes for line in finding.evidence))
    if len(examined) > MOST_EXAMINED:
        examined[MOST_EXAMINED - 1 :] = [Line(f"and {len(examined) - MOST_EXAMINED + 1} more")]
    claim = " ".join(dict.fromkeys(finding.message for finding in passes))
    hosts = dict.fromkeys(host for finding in passes if finding.is_site_rule for host in finding.hosts)
    return [Finding("pass", claim, "", tuple(examined), tuple(hosts))]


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
