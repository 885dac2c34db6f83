"""The waivers and the site's findings of a run, from the variables of all hosts."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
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
from .host_variables import Value, plain
from .own_lists import OwnLists
from .values import holds_template

WAIVERS, FINDINGS = f"{PREFIX}waivers", f"{PREFIX}findings"


def _refuse_errors(variable: str, sharing: Mapping[Value, list[str]], active: Collection[str]) -> None:
    """A value that is missing for an active host would leave something unchecked."""
    failing = {
        value: hosts for value, hosts in sharing.items() if value.error and any(each in active for each in hosts)
    }
    for value in failing:
        named = [
            host for other, alike in failing.items() if other.error == value.error for host in alike if host in active
        ]
        # The playbooks add the controller to the play, where a template that is meant for the hosts may fail.
        if named != ["localhost"] or not any(other.raw == value.raw and not other.error for other in sharing):
            raise InputError(f"{variable} cannot be evaluated for {listing(named)}: {value.error}")


def waivers_of(lists: OwnLists, active: Collection[str]) -> tuple[list[Waiver], dict[str, str]]:
    """With those that have no effect, and why. A host's own waiver applies to that host alone."""

    def parse(value: Any) -> list[Waiver]:
        return parse_waivers(as_list(plain(value)), lists.groups, WAIVERS)

    by_host: dict[str, list[Waiver]] = {host: [] for host in lists.hosts}
    sharing = grouped((values["waivers"], host) for host, values in lists.hosts.items() if "waivers" in values)
    _refuse_errors(WAIVERS, sharing, active)
    for value, hosts in sharing.items():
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
    pairs = (
        (value, host)
        for host in dict.fromkeys([*lists.hosts, "localhost"])
        for value in lists.variables.every_value("findings", host, with_play=host in lists.play)
    )
    sharing = grouped(pairs)
    # A template would judge a host on which the tasks that it depends on have not run.
    left_out = {
        value: hosts[0] for value, hosts in sharing.items() if hosts[0] not in active and holds_template(value.raw)
    }
    sharing = {value: hosts for value, hosts in sharing.items() if value not in left_out}
    _refuse_errors(FINDINGS, sharing, active)

    findings: dict[SiteFinding, None] = {}
    for values in grouped((json.dumps(value.rendered), value) for value in sharing).values():
        named = [host for value in values for host in _subjects(sharing[value], active)]
        place = f"{FINDINGS} of {listing(named)}" if named else FINDINGS
        findings |= dict.fromkeys(parse_findings(as_list(values[0].rendered), place, list(dict.fromkeys(named))))
        if len(findings) > SITE_FINDINGS.maximum:
            raise InputError(SITE_FINDINGS.exceeded_by(FINDINGS))
    # The hosts outside --limit have the template of their group too.
    used = {repr(value.raw) for value in sharing if left_out and holds_template(value.raw)}
    missed = [host for value, host in left_out.items() if host in lists.play or repr(value.raw) not in used]
    reason = "it is a template, and the role did not run there"
    return list(findings), {f"{FINDINGS} of {listing(missed)}": reason} if missed else {}


def _subjects(owners: list[str], active: Collection[str]) -> list[str]:
    """Of the findings that name no hosts. A list that is written once for all hosts is about the site."""
    is_of_site = len(owners) > 1 and set(owners) >= set(active) - {"localhost"}
    return [] if is_of_site else [host for host in owners if host != "localhost"]
