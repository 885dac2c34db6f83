"""The variables and hosts that a run was given and has no use for."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from ..errors import InputError
from ..evidence.document import Evidence
from ..knowledge import site4
from ..model.openshift3.site import cluster_roles
from ..wording import listing
from .agreement import Agreement, ByHost
from .host_variables import HostVariables
from .variable_names import PREFIX, RESULTS, defaults, inputs, meant, own_part

_ONLY_4X = ("nameservers", "release_image", "vantage")
_MOST_HOSTS = 20


def unknown_variables(variables: HostVariables, given: Collection[str]) -> dict[str, str]:
    """Raises InputError for a near miss, which would leave something unchecked."""
    ours = {PREFIX + name for name in (*inputs(), *RESULTS)} | variables.used_in_templates
    unknown, misses = {}, []
    for name, (_, raw) in sorted(variables.everything.items(), key=lambda item: str(item[0])):
        is_registered = isinstance(raw, Mapping) and "changed" in raw
        if name in ours or is_registered or own_part(name := str(name)) is None:
            continue
        if right := meant(name, given):
            misses.append(f"{name} is not a variable of shiftready.openshift; did you mean {right}?")
        elif name.startswith(PREFIX):
            unknown[name] = "no role has such a variable"
    if misses:
        raise InputError(f"{' '.join(misses)} Correct the name, or give a variable of your own another one.")
    return unknown


def named_hosts(hosts: list[str], reason: str) -> dict[str, str]:
    names = [*hosts[:_MOST_HOSTS], *([f"{len(hosts) - _MOST_HOSTS} more hosts"] if hosts[_MOST_HOSTS:] else [])]
    return dict.fromkeys(names, reason)


def not_taken(role: str, hosts: ByHost, agreement: Agreement) -> dict[str, str]:
    """The variables that are set, but not for this role or not for a host of this play."""
    sources, unused = agreement.sources, {}
    for name in sorted(
        {name for values in hosts.values() for name in values} - {"skip", *sources, *agreement.loosening}
    ):
        if name not in defaults(role):
            unused[PREFIX + name] = f"the {role} role does not read it"
        elif having := [host for host, values in hosts.items() if name in values and values[name].rendered]:
            unused[PREFIX + name] = f"set only for {listing(having)}, outside this play or its --limit"
    for name, having in agreement.loosening.items():
        unused[PREFIX + name] = f"set only for {listing(having)}; to hold for the run it must be set for all hosts"
    for name, others in agreement.overruled.items():
        unused[f"{PREFIX}{name} of {listing(others)}"] = f"that of {sources[name]} holds for the run"
    return unused


def without_part(
    generation: int, evidence: Evidence, options: Mapping[str, Any], task_vars: Mapping[str, Any]
) -> dict[str, str]:
    """What turns out to have no effect once the kind of site is known."""
    settled, groups = options["settled"], task_vars["groups"]
    reasons: dict[str, str] = {}
    taking_part = {"localhost", *settled.holders, *settled.lenders.values()}
    if len(play := task_vars["ansible_play_hosts_all"]) == 1:  # the role runs on it
        taking_part |= {*play}
    if generation == 3:
        reasons |= dict.fromkeys(_ONLY_4X, "only for OpenShift 4")
        taking_part |= {*cluster_roles(groups)} if evidence.require_inventory().complete else {*groups["all"]}
        outside = "in the inventory, but in none of the installer's groups"
    else:
        reasons["inventory"] = "only for OpenShift 3"
        if settled.role != "install":
            reasons["installer_command"] = "for OpenShift 4 only the install role reads it"
        taking_part |= {options["vantage"], *evidence.hosts, *groups.get("lb", ())}
        taking_part |= {host for group in site4.GROUP_ROLES for host in groups.get(group, ())}
        outside = "in the inventory, but neither a node, nor in the group lb, nor the vantage host"
    if options.get("etcd_disk_test") is False:
        reasons["etcd_dir"] = f"{PREFIX}etcd_disk_test is not set"
    if options["offline"] and options.get("nodes_booted"):
        reasons["nodes_booted"] = "the run was offline"
    idle = [str(host) for host in groups["all"] if host not in taking_part] if generation else []
    unused = {PREFIX + name: reason for name, reason in reasons.items() if generation and name in settled.given}
    return unused | named_hosts(idle, outside)
