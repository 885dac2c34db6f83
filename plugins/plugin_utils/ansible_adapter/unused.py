"""The variables and hosts that a run was given and does not use."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from ..errors import InputError
from ..evidence.document import Evidence, PostflightEvidence
from ..knowledge import site4
from ..model.openshift3.site import cluster_roles
from ..options import OPTIONS, PREFIX, Options, options_of_role
from ..wording import listing
from .agreement import Agreement, ByHost
from .host_variables import HostVariables
from .variable_names import RESULTS, after_prefix, suggestion

_MOST_HOSTS = 20


def unknown_variables(variables: HostVariables, given: Collection[str]) -> dict[str, str]:
    """Raises InputError for a misspelled name, which would leave something unchecked."""
    ours = {PREFIX + name for name in (*OPTIONS, *RESULTS)} | variables.used_in_templates
    unknown, typos = {}, []
    for name, (_, raw) in sorted(variables.everything.items(), key=lambda item: str(item[0])):
        is_registered = isinstance(raw, Mapping) and "changed" in raw
        if name in ours or is_registered or after_prefix(name := str(name)) is None:
            continue
        if right := suggestion(name, given):
            typos.append(f"{name} is not a variable of shiftready.openshift; did you mean {right}?")
        elif name.startswith(PREFIX):
            unknown[name] = "no role has such a variable"
    if typos:
        raise InputError(f"{' '.join(typos)} Correct the name, or rename it if it is your own variable.")
    return unknown


def named_hosts(hosts: list[str], reason: str) -> dict[str, str]:
    names = [*hosts[:_MOST_HOSTS], *([f"{len(hosts) - _MOST_HOSTS} more hosts"] if hosts[_MOST_HOSTS:] else [])]
    return dict.fromkeys(names, reason)


def unused_variables(role: str, hosts: ByHost, agreement: Agreement, play: Collection[str]) -> dict[str, str]:
    """The variables that are set, but not for this role or not for a host of this play."""
    sources, unused = agreement.sources, {}
    used = {*sources, *agreement.refused, *(name for name in options_of_role(role) if OPTIONS[name].per_host)}
    for name in sorted({name for values in hosts.values() for name in values} - used):
        if name not in options_of_role(role):
            unused[PREFIX + name] = f"the {role} role does not read it"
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
    generation = 4 if evidence.openshift4 else 3 if evidence.inventory else 0
    generation = evidence.postflight.generation if isinstance(evidence, PostflightEvidence) else generation
    if not generation:
        return {}
    other = 4 if generation == 3 else 3
    reasons = {name: f"only for OpenShift {other}" for name, option in OPTIONS.items() if option.generation == other}
    if len(play := task_vars["ansible_play_hosts_all"]) == 1:  # the role runs on it
        used |= {*play}
    if generation == 3:
        used |= {*cluster_roles(groups)} if evidence.require_inventory().complete else {*groups["all"]}
        outside = "in the inventory, but in none of the installer's groups"
    else:
        if role != "install":
            reasons["installer_command"] = "for OpenShift 4 only the install role reads it"
        used |= {options.vantage, *evidence.hosts, *groups.get("lb", ())}
        used |= {host for group in site4.GROUP_ROLES for host in groups.get(group, ())}
        outside = "in the inventory, but not a node, not in the group lb, and not the vantage host"
    if not options.etcd_disk_test:
        reasons["etcd_dir"] = f"{PREFIX}etcd_disk_test is not set"
    if options.offline and options.nodes_booted:
        reasons["nodes_booted"] = "the run was offline"
    unused = {PREFIX + name: reasons[name] for name in options_of_role(role) if name in reasons and name in given}
    return unused | named_hosts([str(host) for host in groups["all"] if host not in used], outside)
