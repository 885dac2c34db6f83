"""The variables and hosts that a run was given and does not use."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from ..evidence.document import Evidence
from ..jobs.unused import for_other_roles, generation_of, unknown_names, without_effect
from ..knowledge import site4
from ..model.openshift3.site import cluster_roles
from ..options import OPTIONS, PREFIX, Options, options_of_role
from ..wording import listing
from .agreement import Agreement, ByHost
from .host_variables import HostVariables

_MOST_HOSTS = 20


def unknown_variables(variables: HostVariables, given: Collection[str]) -> dict[str, str]:
    """Raises InputError for a misspelled name. Registered results, and what templates use, are the user's own."""
    names = (
        str(name)
        for name, (_, raw) in variables.everything.items()
        if name not in variables.used_in_templates and not (isinstance(raw, Mapping) and "changed" in raw)
    )
    return unknown_names(names, given)


def named_hosts(hosts: list[str], reason: str) -> dict[str, str]:
    names = [*hosts[:_MOST_HOSTS], *([f"{len(hosts) - _MOST_HOSTS} more hosts"] if hosts[_MOST_HOSTS:] else [])]
    return dict.fromkeys(names, reason)


def unused_variables(role: str, hosts: ByHost, agreement: Agreement, play: Collection[str]) -> dict[str, str]:
    """The variables that are set, but not for this role or not for a host of this play."""
    sources, unused = agreement.sources, dict[str, str]()
    used = {*sources, *agreement.refused, *(name for name in options_of_role(role) if OPTIONS[name].per_host)}
    for name in sorted({name for values in hosts.values() for name in values} - used):
        if name not in options_of_role(role):
            unused |= for_other_roles(role, [name])
        elif having := [host for host, values in hosts.items() if name in values and values[name].rendered]:
            inside = [host for host in having if host in play]
            places = {
                "in another cluster": inside,
                "outside this play or its --limit": [host for host in having if host not in inside],
            }
            where = (f"{listing(names)}, {place}" for place, names in places.items() if names)
            unused[PREFIX + name] = f"set only for {'; and for '.join(where)}"
    for name, having in agreement.refused.items():
        unused[PREFIX + name] = f"set only for {listing(having)}; set it for all hosts to apply it to the run"
    for name, others in agreement.overruled.items():
        unused[f"{PREFIX}{name} of {listing(others)}"] = f"the value of {sources[name]} applies to the run"
    return unused


def unused_at_site(
    role: str,
    options: Options,
    evidence: Evidence,
    given: Collection[str],
    used_hosts: set[str],
    task_vars: Mapping[str, Any],
) -> dict[str, str]:
    """The variables and hosts that turn out to have no effect once the kind of site is known."""
    groups, used = task_vars["groups"], {"localhost", *used_hosts}
    if not (generation := generation_of(evidence)):
        return {}
    if len(play := task_vars["ansible_play_hosts_all"]) == 1:  # the role runs on it
        used |= {*play}
    if generation == 3:
        used |= {*cluster_roles(groups)} if evidence.require_inventory().complete else {*groups["all"]}
        outside = "in the inventory, but in none of the installer's groups"
    else:
        used |= {options.vantage, *evidence.hosts, *groups.get("lb", ())}
        used |= {host for group in site4.GROUP_ROLES for host in groups.get(group, ())}
        outside = "in the inventory, but not a node, not in the group lb, and not the vantage host"
    unused = without_effect(role, options, generation, given)
    return unused | named_hosts([str(host) for host in groups["all"] if host not in used], outside)
