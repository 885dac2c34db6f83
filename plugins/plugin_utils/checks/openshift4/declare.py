"""Declaring checks for OpenShift 4."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ...knowledge.releases4 import ANY_4X, Minors
from ...model.finding import Finding, fault
from ...model.openshift4.site import Site4
from ...readers.source import Line, Problem
from ..hosts import for_each_host
from ..registry import Rule, register

_MODULES = {
    **dict.fromkeys(("install_config", "proxy", "address", "installer"), "check_install_config"),
    **dict.fromkeys(("ignition", "boot", "time", "certs"), "check_ignition"),
    **dict.fromkeys(("lb", "firewall", "ports"), "check_load_balancer"),
    **dict.fromkeys(("dns", "resolver", "hostname"), "check_dns"),
    "system": "check_system",
}


def check(
    check_id: str,
    *,
    live: bool = False,
    releases: Minors = ANY_4X,
    applies: Callable[[Site4], object] = lambda site: True,
    module: str = "",
) -> Callable[[Rule], Rule]:
    """Declare `rule(site)`."""

    def declare(rule: Rule) -> Rule:
        register(
            check_id,
            4,
            rule,
            rule=rule,
            applies=lambda site: releases.overlap(site.release.minors) and applies(site),
            live=live,
            modules=(module or _MODULES[check_id.partition(".")[0]],),
            releases="4.x" if releases == ANY_4X else str(releases),
        )
        return rule

    return declare


def node_check(
    check_id: str, module: str = "", applies: Callable[[Site4], object] = lambda site: True
) -> Callable[[Rule], Rule]:
    """Declare `rule(site, host)` for each node that runs a temporary system."""

    def declare(rule: Rule) -> Rule:
        check(check_id, live=True, applies=lambda site: site.booted and applies(site), module=module)(
            for_each_host(rule, lambda site: site.subjects)
        )
        return rule

    return declare


def in_releases(site: Site4, hit: Minors, finding: Finding) -> Iterator[Finding]:
    """Where the release decides and is not known closely enough, a failure becomes a warning."""
    if hit.covers(site.release.minors):
        yield finding
    elif hit.overlap(site.release.minors):
        yield softened(finding, f"This holds for {hit}; set shiftready_version to settle it.")


def softened(finding: Finding, reason: str) -> Finding:
    return replace(finding, status="warn", message=f"{finding.message} {reason}")


def file_faults(problems: Iterable[Problem]) -> Iterator[Finding]:
    for problem in problems:
        place = f"{problem.file}, line {problem.line}" if problem.line else problem.file
        evidence = [Line(problem.reason, problem.file, problem.line or None)]
        yield fault(f"{place}: {problem.reason}.", problem.fix, evidence, fatal=problem.fatal)
