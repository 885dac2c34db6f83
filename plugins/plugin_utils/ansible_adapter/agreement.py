"""One value of each variable for the whole run, from hosts that may have different values."""

from __future__ import annotations

import json
import shlex
from collections.abc import Mapping
from itertools import combinations
from typing import Any

from ansible.module_utils.parsing.convert_bool import boolean

from ..errors import InputError
from ..jobs.site_options import SELECTING
from ..knowledge.site4 import GROUP_ROLES
from ..knowledge.variables import PARENT_GROUP
from ..option_values import as_list
from ..options import OPTIONS, PREFIX, options_of_role
from ..wording import listing
from .host_variables import Value

ByHost = Mapping[str, Mapping[str, Value]]
_NAMING = ("install_dir", "cluster_domain")
_STRICTER = ("unknown", "warn")  # than the default of fail_on
_MOST_SHOWN = 3


def _normalized(name: str, value: Value) -> str:
    """The same for `true` and `yes`, and for a list and its text."""
    if isinstance(OPTIONS[name].default, bool):
        return str(boolean(value.rendered, strict=False))
    items = [item if isinstance(item, Mapping) else str(item).rstrip("/") for item in as_list(value.rendered)]
    return json.dumps(items, default=str)


def _identity(values: Mapping[str, Value]) -> frozenset[tuple[str, str]]:
    return frozenset(
        (name, _normalized(name, values[name])) for name in _NAMING if name in values and values[name].rendered
    )


def _conflict(first: frozenset[Any], second: frozenset[Any]) -> bool:
    return not (first <= second or second <= first)


class Agreement:
    """`hosts` are those of the play, starting with the one that runs this task."""

    def __init__(self, role: str, hosts: ByHost, groups: Mapping[str, list[str]]) -> None:
        self._hosts, self._groups, self._first = hosts, groups, next(iter(hosts))
        self._may_differ = [name for name, option in OPTIONS.items() if option.may_differ]
        self._may_differ += [] if role == "install" else ["installer_command"]  # preflight only asks for its version
        names = [name for name in options_of_role(role) if not OPTIONS[name].per_host]
        self._parts = {name: parts for name in names if (parts := self._partition(name))}
        self.refused: dict[str, list[str]] = {}  # by variable, the hosts whose value would weaken the run
        for name in [name for name in self._parts if OPTIONS[name].weakens_checks]:
            self._refuse_weakening(name)

    def _refuse_weakening(self, name: str) -> None:
        """The value of a deciding host applies. That of another host applies only if it is stricter."""
        parts = self._parts.pop(name)
        preferred = [part for host in self._deciding_hosts() for part in parts if host in part]
        if name == "fail_on":
            preferred += [part for value in _STRICTER for part in parts if self._hosts[part[0]][name].rendered == value]
        if preferred:
            self._parts[name] = [preferred[0], *(part for part in parts if part is not preferred[0])]
        else:
            self.refused[name] = [host for part in parts for host in part]

    def _deciding_hosts(self) -> list[str]:
        """The first host, the controller, and any that is not a node and has 4.x variables that the first lacks."""
        nodes = {host for group in (PARENT_GROUP, *GROUP_ROLES) for host in self._groups.get(group, ())}
        lacking = set(SELECTING) - self._hosts[self._first].keys()
        site_hosts = [host for host, values in self._hosts.items() if lacking & values.keys() and host not in nodes]
        return [self._first, "localhost", *site_hosts]

    @property
    def hosts(self) -> list[str]:
        return list(self._hosts)

    @property
    def sources(self) -> dict[str, str]:
        """For each variable that is set, the host whose value counts."""
        return {name: parts[0][0] for name, parts in self._parts.items()}

    @property
    def overruled(self) -> dict[str, list[str]]:
        return {name: [host for part in parts[1:] for host in part] for name, parts in self._parts.items() if parts[1:]}

    def _partition(self, name: str) -> list[list[str]]:
        """The hosts that have each value."""
        sharing: dict[Value, list[str]] = {}
        for host, values in self._hosts.items():
            if name in values:
                sharing.setdefault(values[name], []).append(host)
        own = self._hosts[self._first].get(name)
        if set(sharing) <= {own}:
            return list(sharing.values())  # no need to evaluate it, which may be possible only later
        parts: dict[str, list[str]] = {}
        # A template that is meant for some hosts may fail on the others. On the first host the run reports that.
        tolerated = [value.raw for value in sharing if value is own or value.rendered is not None]
        for value, hosts in sharing.items():
            if value.rendered is None and value.raw not in tolerated:
                raise InputError(
                    f"{PREFIX}{name} cannot be evaluated for {hosts[0]}. "
                    f"See why with: ansible {shlex.quote(hosts[0])} -m debug -a var={PREFIX}{name}"
                )
            if value.rendered not in (None, "", []):
                parts.setdefault(_normalized(name, value), []).extend(hosts)
        return list(parts.values())

    @property
    def _differing(self) -> list[str]:
        return [name for name in self.overruled if name not in self._may_differ]

    @property
    def clusters(self) -> list[list[str]]:
        """The hosts of each cluster, starting with that of the first host. Empty if there is one cluster."""
        found = max((self._parts[name] for name in self._differing), key=len, default=[]) or self._named_differently()
        return sorted(found, key=lambda hosts: self._first not in hosts)

    def refuse_several_clusters(self) -> None:
        if not (clusters := self.clusters):
            return
        problem = f"{listing(hosts[0] for hosts in clusters)} each describe a different cluster"
        if self._differing:
            problem = f"The hosts of this play differ in {listing(PREFIX + name for name in self._differing)}"
            if {"localhost", *self._groups.get(PARENT_GROUP, ())} >= {host for hosts in clusters for host in hosts}:
                raise InputError(
                    f"{problem}, as {listing(hosts[0] for hosts in clusters)} show. Set each in one place. The "
                    f"installer treats all of {PARENT_GROUP} as one cluster, so check clusters one by one, with an "
                    "inventory for each."
                )
        limits = [f"--limit {shlex.quote(self._pattern(hosts, clusters))}" for hosts in clusters[:_MOST_SHOWN]]
        limits += ["and so on"] if len(clusters) > _MOST_SHOWN else []
        raise InputError(
            f"{problem}, and one run checks one cluster. Check them one by one: {'; then '.join(limits)}. "
            "If they are one cluster, set each variable in one place."
        )

    def _named_differently(self) -> list[list[str]]:
        """Where no variable has two values: one is named by its directory and one by its domain, or one is 3.x."""
        site_hosts = [host for host, values in self._hosts.items() if not values.keys().isdisjoint(SELECTING)]
        three = set(self._groups.get(PARENT_GROUP, ())).intersection(self._hosts)
        if site_hosts and three and three.isdisjoint(site_hosts):
            return [[host for host in self._hosts if host in three], site_hosts]
        named: dict[frozenset[str], list[str]] = {}
        for host in site_hosts:
            named.setdefault(frozenset(self._hosts[host].keys() & _NAMING), []).append(host)
        is_conflict = any(_conflict(*pair) for pair in combinations(named, 2)) and frozenset(_NAMING) not in named
        return [hosts for names, hosts in named.items() if names] if is_conflict else []

    def _pattern(self, hosts: list[str], clusters: list[list[str]]) -> str:
        """The cluster's hosts, and those whose variables apply to every cluster."""
        placed = {host for cluster in clusters for host in cluster}
        lacking = self._parts.keys() - {name for host in hosts for name in self._hosts[host]}
        shared = [self.sources[name] for name in sorted(lacking) if self.sources[name] not in placed]
        whole = (group for group, members in self._groups.items() if len(hosts) > 1 and set(members) == set(hosts))
        group = next((group for group in whole if group != "ungrouped"), "")
        return ",".join(dict.fromkeys([*([group] if group else hosts), *shared]))


def foreign_hosts(inventory: ByHost, groups: Mapping[str, list[str]]) -> list[str]:
    """The hosts that the inventory puts into a different cluster than the 4.x cluster of the first host."""
    if not (identity := _identity(next(iter(inventory.values())))):
        return []
    identities = {host: _identity(values) for host, values in inventory.items()}
    three = set(groups.get(PARENT_GROUP, ()))
    three = set() if any(identities.get(host) for host in three) else three
    return [host for host, other in identities.items() if host in three or _conflict(identity, other)]


def agreement_of(role: str, play: dict[str, dict[str, Value]], groups: Mapping[str, list[str]]) -> Agreement:
    if "localhost" in list(play)[1:] and "localhost" not in groups["all"]:
        # Ansible gives it the variables of the group all, and evaluates them with its name.
        theirs = {name for host, values in play.items() if host != "localhost" for name in values}
        play["localhost"] = {name: value for name, value in play["localhost"].items() if name not in theirs}
    agreement = Agreement(role, play, groups)
    if role != "diagnose":
        agreement.refuse_several_clusters()
    # A diagnosis is not a gate. In a rescue block it is about the cluster of the host that failed.
    others = {host for hosts in agreement.clusters[1:] for host in hosts}
    return Agreement(role, {host: play[host] for host in play if host not in others}, groups) if others else agreement
