"""One value of each variable for the whole run, from hosts that may have their own."""

from __future__ import annotations

import json
import shlex
from collections.abc import Mapping
from itertools import combinations
from typing import Any

from ansible.module_utils.parsing.convert_bool import boolean

from ..errors import InputError
from ..knowledge.site4 import GROUP_ROLES
from ..knowledge.variables import PARENT_GROUP
from ..wording import listing
from .host_variables import Value
from .lists import as_list
from .settled import VARIABLE_OF
from .site_options import SELECTING
from .variable_names import PREFIX, defaults

ByHost = Mapping[str, Mapping[str, Value]]
SITE4 = tuple(VARIABLE_OF.get(option, option) for option in SELECTING)
_NAMING = ("install_dir", "cluster_domain")
# These say nothing of which cluster is meant.
_MAY_DIFFER = ("report_dir", "anonymize", "etcd_dir", "etcd_disk_test", "logs", "wait", "fail_on", "offline")
# With these the run stops less often or looks at no host, which one node must not decide for the others.
_LOOSENING = ("fail_on", "offline", "evidence", "inventory")
_STRICTER = ("unknown", "warn")  # than the default of fail_on
_ONLY_FOR_INSTALL = ("installer_command",)  # preflight asks it for no more than its version
_MOST_SHOWN = 3


def _spelling(name: str, value: Value) -> str:
    """The same for `true` and `yes`, and for a list and its text."""
    if isinstance(defaults()[name], bool):
        return str(boolean(value.rendered, strict=False))
    items = [item if isinstance(item, Mapping) else str(item).rstrip("/") for item in as_list(value.rendered)]
    return json.dumps(items, default=str)


def _identity(values: Mapping[str, Value]) -> frozenset[tuple[str, str]]:
    return frozenset(
        (name, _spelling(name, values[name])) for name in _NAMING if name in values and values[name].rendered
    )


def _are_apart(first: frozenset[Any], second: frozenset[Any]) -> bool:
    return not (first <= second or second <= first)


class Agreement:
    """`hosts` are those of the play, the one whose task this is first."""

    def __init__(self, role: str, hosts: ByHost, groups: Mapping[str, list[str]]) -> None:
        self._hosts, self._groups, self._first = hosts, groups, next(iter(hosts))
        self._may_differ = _MAY_DIFFER + (() if role == "install" else _ONLY_FOR_INSTALL)
        names = [name for name in defaults(role) if name != "skip"]
        self._camps = {name: camps for name in names if (camps := self._camps_of(name))}
        self.loosening: dict[str, list[str]] = {}  # by variable, the hosts whose value was not taken for that reason
        for name in filter(self._camps.__contains__, _LOOSENING):
            self._keep_the_gate(name)

    def _keep_the_gate(self, name: str) -> None:
        """The value of a host that speaks for the site holds. That of another holds only if it is stricter."""
        camps = self._camps.pop(name)
        leading = [camp for speaker in self._speakers() for camp in camps if speaker in camp]
        if name == "fail_on":
            leading += [camp for value in _STRICTER for camp in camps if self._hosts[camp[0]][name].rendered == value]
        if leading:
            self._camps[name] = [leading[0], *(camp for camp in camps if camp is not leading[0])]
        else:
            self.loosening[name] = [host for camp in camps for host in camp]

    def _speakers(self) -> list[str]:
        """The first host, the controller, and one that is no node and has 4.x variables that the first lacks."""
        nodes = {host for group in (PARENT_GROUP, *GROUP_ROLES) for host in self._groups.get(group, ())}
        lacking = set(SITE4) - self._hosts[self._first].keys()
        holders = [host for host, values in self._hosts.items() if lacking & values.keys() and host not in nodes]
        return [self._first, "localhost", *holders]

    @property
    def hosts(self) -> list[str]:
        return list(self._hosts)

    @property
    def sources(self) -> dict[str, str]:
        """For each variable that is set, the host whose value counts."""
        return {name: camps[0][0] for name, camps in self._camps.items()}

    @property
    def overruled(self) -> dict[str, list[str]]:
        return {name: [host for camp in camps[1:] for host in camp] for name, camps in self._camps.items() if camps[1:]}

    def _camps_of(self, name: str) -> list[list[str]]:
        """The hosts that have each value."""
        sharing: dict[Value, list[str]] = {}
        for host, values in self._hosts.items():
            if name in values:
                sharing.setdefault(values[name], []).append(host)
        own = self._hosts[self._first].get(name)
        if set(sharing) <= {own}:
            return list(sharing.values())  # it need not be worked out, and perhaps cannot be until later
        camps: dict[str, list[str]] = {}
        # A template that is meant for some hosts may fail on the others. On the first host Ansible reports that.
        excused = [value.raw for value in sharing if value is own or value.rendered is not None]
        for value, hosts in sharing.items():
            if value.rendered is None and value.raw not in excused:
                raise InputError(
                    f"{PREFIX}{name} cannot be worked out for {hosts[0]}. "
                    f"See why with: ansible {shlex.quote(hosts[0])} -m debug -a var={PREFIX}{name}"
                )
            if value.rendered not in (None, "", []):
                camps.setdefault(_spelling(name, value), []).extend(hosts)
        return list(camps.values())

    @property
    def _differing(self) -> list[str]:
        return [name for name in self.overruled if name not in self._may_differ]

    @property
    def clusters(self) -> list[list[str]]:
        """The hosts that stand for each, those with the first host first. Empty if there is one cluster."""
        found = max((self._camps[name] for name in self._differing), key=len, default=[]) or self._named_apart()
        return sorted(found, key=lambda hosts: self._first not in hosts)

    def refuse_several_clusters(self) -> None:
        if not (clusters := self.clusters):
            return
        problem = f"{listing(hosts[0] for hosts in clusters)} each stand for a cluster of their own"
        if self._differing:
            problem = f"The hosts of this play differ in {listing(PREFIX + name for name in self._differing)}"
            if set(self._groups.get(PARENT_GROUP, ())) >= {host for hosts in clusters for host in hosts} - {
                "localhost"
            }:
                raise InputError(
                    f"{problem}, as {listing(hosts[0] for hosts in clusters)} show. Set each in one place. The "
                    f"installer takes all of {PARENT_GROUP} for one cluster, so check several one by one, with an "
                    "inventory for each."
                )
        limits = [f"--limit {shlex.quote(self._pattern(hosts, clusters))}" for hosts in clusters[:_MOST_SHOWN]]
        limits += ["and so on"] if len(clusters) > _MOST_SHOWN else []
        raise InputError(
            f"{problem}, and one run checks one cluster. Check them one by one: {'; then '.join(limits)}. "
            "If they are one cluster, set each variable in one place."
        )

    def _named_apart(self) -> list[list[str]]:
        """Where no variable has two values: one is named by its directory and one by its domain, or one is 3.x."""
        holders = [host for host, values in self._hosts.items() if not values.keys().isdisjoint(SITE4)]
        three = set(self._groups.get(PARENT_GROUP, ())).intersection(self._hosts)
        if holders and three and three.isdisjoint(holders):
            return [[host for host in self._hosts if host in three], holders]
        named: dict[frozenset[str], list[str]] = {}
        for host in holders:
            named.setdefault(frozenset(self._hosts[host].keys() & _NAMING), []).append(host)
        is_apart = any(_are_apart(*pair) for pair in combinations(named, 2)) and frozenset(_NAMING) not in named
        return [hosts for names, hosts in named.items() if names] if is_apart else []

    def _pattern(self, hosts: list[str], clusters: list[list[str]]) -> str:
        """The cluster's hosts, and those that lend their variables to every cluster."""
        placed = {host for cluster in clusters for host in cluster}
        lacking = self._camps.keys() - {name for host in hosts for name in self._hosts[host]}
        lenders = [self.sources[name] for name in sorted(lacking) if self.sources[name] not in placed]
        whole = (group for group, members in self._groups.items() if len(hosts) > 1 and set(members) == set(hosts))
        group = next((group for group in whole if group != "ungrouped"), "")
        return ",".join(dict.fromkeys([*([group] if group else hosts), *lenders]))


def foreign_hosts(inventory: ByHost, groups: Mapping[str, list[str]]) -> list[str]:
    """The hosts that the inventory puts into another cluster than the 4.x one of the first host."""
    if not (identity := _identity(next(iter(inventory.values())))):
        return []
    identities = {host: _identity(values) for host, values in inventory.items()}
    three = set(groups.get(PARENT_GROUP, ()))
    three = set() if any(identities.get(host) for host in three) else three
    return [host for host, other in identities.items() if host in three or _are_apart(identity, other)]
