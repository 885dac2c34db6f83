"""The first task of every role: the variables of all hosts become those of one run."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.action import Action
from ..plugin_utils.ansible_adapter.agreement import SITE4, Agreement, foreign_hosts
from ..plugin_utils.ansible_adapter.clusters import refuse_several_sites
from ..plugin_utils.ansible_adapter.host_variables import HostVariables, Value
from ..plugin_utils.ansible_adapter.inventory import loaded_files
from ..plugin_utils.ansible_adapter.options import warn_of_unmatched
from ..plugin_utils.ansible_adapter.settled import Settled
from ..plugin_utils.ansible_adapter.skips import split_skips
from ..plugin_utils.ansible_adapter.unused import named_hosts, not_taken, unknown_variables


class ActionModule(Action):
    def perform(self, options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        role, groups, first = options["role"], task_vars["groups"], str(task_vars["inventory_hostname"])
        variables = HostVariables(self, task_vars)
        play = list(dict.fromkeys([first, *map(str, task_vars["ansible_play_hosts_all"])]))
        hosts = {host: variables.of(host) for host in dict.fromkeys([*play, *map(str, groups["all"])])}
        given = {name for values in hosts.values() for name in values}
        settled = Settled(role, sorted(given), unused=unknown_variables(variables, given))

        agreement = _agreement(role, {host: hosts[host] for host in play}, groups)
        sources, play = agreement.sources, agreement.hosts
        if namer := sources.get("install_dir") or sources.get("cluster_domain"):
            if role != "diagnose" and len(task_vars.get("ansible_inventory_sources", ())) > 1:
                refuse_several_sites(loaded_files(self._loader, task_vars).outline, task_vars)
            others = [namer, *sorted(hosts.keys() - set(play))]
            settled.foreign = foreign_hosts({host: variables.of(host, with_play=False) for host in others}, groups)
        for host in settled.foreign:
            del hosts[host]
        holders = [host for host in play if not hosts[host].keys().isdisjoint(SITE4)]
        settled.holders = holders if len(holders) < len(hosts) else []
        settled.lenders = {name: host for name, host in sources.items() if host != first and name != "evidence"}
        settled.unused |= named_hosts(settled.foreign, "of another cluster, which needs a run of its own")
        settled.unused |= not_taken(role, hosts, agreement)

        skip, settled.host_skips = split_skips(self, hosts, play, settled.holders, settled.own_groups(groups))
        if role != "diagnose":
            warn_of_unmatched(sorted({*skip, *(pattern for each in settled.host_skips for pattern in each.skip)}))
        evidence = hosts[sources["evidence"]]["evidence"].rendered if "evidence" in sources else ""
        return {"folder": settled.save(), "skip": skip, "replays": bool(evidence), "evidence": evidence}


def _agreement(role: str, play: dict[str, dict[str, Value]], groups: dict[str, list[str]]) -> Agreement:
    if "localhost" in list(play)[1:] and "localhost" not in groups["all"]:
        # Ansible gives it the variables of the group all, and works them out for its name.
        theirs = {name for host, values in play.items() if host != "localhost" for name in values}
        play["localhost"] = {name: value for name, value in play["localhost"].items() if name not in theirs}
    agreement = Agreement(role, play, groups)
    if role != "diagnose":
        agreement.refuse_several_clusters()
    # A diagnosis guards nothing. In a rescue block it is about the cluster of the host that failed.
    others = {host for hosts in agreement.clusters[1:] for host in hosts}
    return Agreement(role, {host: play[host] for host in play if host not in others}, groups) if others else agreement
