"""The waivers and the site's findings of a run, from the variables of all hosts."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from ..errors import InputError
from ..evidence.policy import SiteFinding, Waiver
from ..jobs.policy import parse_findings, parse_waivers
from ..limits import SITE_FINDINGS
from ..model.derived import grouped
from ..model.names import short
from ..option_values import as_list
from ..options import PREFIX
from ..wording import listing
from .agreement import ByHost
from .host_variables import Value, plain
from .own_lists import OwnLists
from .values import holds_template

WAIVERS, FINDINGS = f"{PREFIX}waivers", f"{PREFIX}findings"


def _usable(option: str, hosts: ByHost, active: Collection[str]) -> dict[Value, list[str]]:
    """Each value with its hosts. Raises InputError if one cannot be evaluated for an active host."""
    sharing = grouped((values[option], host) for host, values in hosts.items() if option in values)
    for value, owners in sharing.items():
        failing = [host for host in owners if host in active] if value.error else []
        # The playbooks add the controller to the play, where a template that is meant for the hosts may fail.
        if failing == ["localhost"] and any(other.raw == value.raw and not other.error for other in sharing):
            continue
        if failing:
            raise InputError(f"{PREFIX}{option} cannot be evaluated for {listing(failing)}: {value.error}")
    return sharing


def waivers_of(lists: OwnLists, active: Collection[str]) -> tuple[list[Waiver], dict[str, str]]:
    """With those that have no effect, and why. A host's own waiver applies to that host alone."""

    def parse(value: Any) -> list[Waiver]:
        return parse_waivers(as_list(plain(value)), lists.groups, WAIVERS)

    by_host: dict[str, list[Waiver]] = {host: [] for host in lists.hosts}
    for value, hosts in _usable("waivers", lists.hosts, active).items():
        by_host |= dict.fromkeys(hosts, parse(value.rendered))
    whole = lists.for_whole_run("waivers", by_host, parse)
    waivers, unused = [], {}
    for waiver, owners in grouped((waiver, host) for host, own in by_host.items() for waiver in own).items():
        if waiver in whole:
            waivers.append(waiver)
        elif named := tuple(dict.fromkeys(host for host in owners if _names(waiver, host))):
            waivers.append(replace(waiver, hosts=named, members=()))
        else:
            reason = f"set for {listing(owners)}, but names other hosts; set it for all hosts"
            unused[f"the waiver for {waiver.id}"] = reason
    return waivers, unused


def _names(waiver: Waiver, host: str) -> bool:
    patterns = [name.lower() for name in waiver.hosts] or ["*"]
    return host in waiver.members or any(
        fnmatchcase(name, each) for name in (host.lower(), short(host)) for each in patterns
    )


def findings_of(lists: OwnLists, active: Collection[str]) -> tuple[list[SiteFinding], dict[str, str]]:
    """Those of every host, each once, with the variables that were not used and why."""
    given = {host: values["findings"] for host, values in lists.hosts.items() if "findings" in values}
    # A template would judge a host on which the tasks that it depends on have not run.
    is_template = cache(lambda value: holds_template(value.raw))
    left_out = dict.fromkeys(host for host, value in given.items() if host not in active and is_template(value))
    sharing = _usable("findings", {host: lists.hosts[host] for host in given if host not in left_out}, active)
    findings: dict[SiteFinding, None] = {}
    for value, owners in sharing.items():
        is_of_site = len(owners) > 1 and set(owners) >= set(active) - {"localhost"}
        named = [] if is_of_site else [host for host in owners if host != "localhost"]
        place = f"{FINDINGS} of {listing(named)}" if named else FINDINGS
        findings |= dict.fromkeys(parse_findings(as_list(value.rendered), place, named))
        if len(findings) > SITE_FINDINGS.maximum:
            raise InputError(SITE_FINDINGS.exceeded_by(FINDINGS))
    # Every host of the inventory seems to have the variables of the play.
    used = next((value.raw for value in sharing), None)
    missed = [host for host in left_out if host in lists.play or given[host].raw != used]
    reason = "it is a template, and the role did not run there"
    return list(findings), {f"{FINDINGS} of {listing(missed)}": reason} if missed else {}
