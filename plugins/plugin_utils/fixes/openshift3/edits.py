"""The changes to an inventory that fix its problems. They say what to change, and contain none of the file's text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from ...evidence.inventory import Setting
from ...knowledge import overrides
from ...knowledge.removed_variables import REMOVED
from ...knowledge.spelling import did_you_mean
from ...knowledge.variables import DEPLOYMENT_TYPES, GROUP_ROLES, OLD_BECOME_SPELLINGS, PARENT_GROUP
from ...model.derived import Index, once_per_site
from ...model.finding import Finding, MissingEvidence
from ...model.openshift3.addresses import known_addresses
from ...model.openshift3.placement import node_groups
from ...model.openshift3.records import CLUSTER_NAME
from ...model.openshift3.site import Site3
from ..plan import Faults

Action = Literal["rename", "set", "delete", "add to host", "add to group", "rename group", "add child"]
_PLAIN_VALUE = re.compile(r"[\w.:-]+", re.ASCII)  # needs no quotes in INI or YAML, and is no template
_INSTRUCTIONS = {
    "rename": "rename {name} to {value}",
    "set": "set {name} to {value}",
    "delete": "delete {name}",
    "add to host": "give the host {owner} the variable {name}={value}",
    "add to group": "give the group {owner} the variable {name}={value}",
    "rename group": "rename the group {name} to {value}",
    "add child": "make {value} a child of the group {owner}",
}


class Edit(NamedTuple):
    action: Action
    file: str
    line: int  # 0 for wherever the group appears in the file
    name: str
    value: str = ""
    owner: str = ""  # the host or group
    was: str | None = None  # the value that the line must still have
    check: str = ""

    def __str__(self) -> str:
        where = f"{self.file}, line {self.line}" if self.line else self.file
        return f"In {where}: {_INSTRUCTIONS[self.action].format(**self._asdict())} ({self.check})"


def inventory_edits(site: Site3, faults: Faults) -> list[Edit]:
    edits = []
    for finding in faults.of(*_EDITS):
        with suppress(MissingEvidence):
            for edit in _EDITS[finding.id](site, finding):
                if edit.action == "delete" or _PLAIN_VALUE.fullmatch(edit.value):
                    edits.append(edit._replace(check=finding.id))
    return list(dict.fromkeys(edits))


def _locations(finding: Finding) -> set[tuple[str | None, int | None]]:
    return {(line.file, line.line) for line in finding.evidence if line.file and line.line and not line.host}


@once_per_site
def _settings_by_location(site: Site3) -> Index[Setting]:
    return Index((each for each in site.inventory.settings if each.file and each.line), lambda each: [each.location])


def _settings(site: Site3, finding: Finding) -> list[Setting]:
    """Those that the finding shows."""
    return _settings_by_location(site).find(finding.evidence)


def _change(action: Action, setting: Setting, value: str = "") -> Edit:
    was = (setting.typed or str(setting.value)) if action == "set" else None
    return Edit(action, setting.file or "", setting.line or 0, setting.name, value, was=was)


def _for_cluster(site: Site3, name: str, value: str) -> Iterator[Edit]:
    """Nothing if the variable is already set somewhere, even misspelt or for other hosts."""
    written = {site.inventory.misspellings.get(each.name, each.name) for each in site.inventory.assignments}
    if name not in written and (parent := site.inventory.group_lines.get(PARENT_GROUP)):
        yield Edit("add to group", parent.file, 0, name, value, PARENT_GROUP)


def _misspelt_variable(site: Site3, finding: Finding) -> Iterator[Edit]:
    taken = {(each.name, each.group, tuple(each.hosts)) for each in site.inventory.assignments}
    locations = _locations(finding)
    for each in site.inventory.assignments:
        meant = site.inventory.misspellings.get(each.name)
        if meant and (each.file, each.line) in locations and (meant, each.group, tuple(each.hosts)) not in taken:
            yield Edit("rename", each.file, each.line, each.name, meant)


def _undefined_group(site: Site3, finding: Finding) -> Iterator[Edit]:
    declared = site.inventory.group_lines.keys() or {*GROUP_ROLES, PARENT_GROUP}
    for fault in site.inventory.faults:
        is_meant = fault.kind.startswith("undefined") and (fault.file, fault.line) in _locations(finding)
        if is_meant and fault.subject not in site.inventory.host_lines:
            meant = did_you_mean(fault.subject, declared) or ""
            # If the declared name is the typo, another edit renames that.
            if not did_you_mean(meant, [*GROUP_ROLES, PARENT_GROUP]):
                yield Edit("rename group", fault.file, fault.line or 0, fault.subject, meant)


def _misspelt_group(site: Site3, finding: Finding) -> Iterator[Edit]:
    """Not where other files name the group too."""
    inventory = site.inventory
    for group, mention in inventory.group_lines.items():
        meant = did_you_mean(group, [*GROUP_ROLES, PARENT_GROUP])
        files = {each.file for each in inventory.assignments if each.group == group}
        if meant and (mention.file, mention.line) in _locations(finding) and files <= {mention.file}:
            yield Edit("rename group", mention.file, 0, group, meant)


def _parent_group(site: Site3, finding: Finding) -> Iterator[Edit]:
    inventory = site.inventory
    if not (parent := inventory.group_lines.get(PARENT_GROUP)):
        yield from _misspelt_group(site, finding)
    elif not finding.caused_by:
        outside = set(finding.hosts)
        for group in (group for group in GROUP_ROLES if outside.intersection(inventory.members(group))):
            yield Edit("add child", parent.file, 0, "", group, PARENT_GROUP)


def _deleted(site: Site3, finding: Finding) -> Iterator[Edit]:
    return (_change("delete", setting) for setting in _settings(site, finding))


def _removed_variable(site: Site3, finding: Finding) -> Iterator[Edit]:
    written = {each.name for each in site.inventory.assignments}
    for setting in (each for each in _settings(site, finding) if each.name in REMOVED):
        successor = REMOVED[setting.name].successor
        can_rename = successor and successor not in written
        yield _change("rename", setting, successor) if can_rename else _change("delete", setting)


def _unschedulable_master(site: Site3, finding: Finding) -> Iterator[Edit]:
    masters = {host.name for host in site.with_role("master")}
    return (_change("delete", each) for each in _settings(site, finding) if masters.issuperset(each.hosts))


def _release(site: Site3, finding: Finding) -> Iterator[Edit]:
    return (_change("set", each, "v3.10") for each in _settings(site, finding) if each.typed == "3.10")


def _package_version(site: Site3, finding: Finding) -> Iterator[Edit]:
    for setting in _settings(site, finding):
        if found := re.fullmatch(r"v?(\d+\.\d+\.\d[\w.-]*)", str(setting.value)):
            yield _change("set", setting, f"-{found[1]}")


def _deployment_type(site: Site3, finding: Finding) -> Iterator[Edit]:
    for setting in _settings(site, finding):
        yield _change("set", setting, did_you_mean(str(setting.value), DEPLOYMENT_TYPES) or "")


def _node_group_name(site: Site3, finding: Finding) -> Iterator[Edit]:
    for setting in _settings(site, finding):
        yield _change("set", setting, did_you_mean(str(setting.value), node_groups(site)) or "")


def _cluster_name(site: Site3, finding: Finding) -> Iterator[Edit]:
    if finding.id == "inventory.cluster_name" and site.first_master.known_texts(CLUSTER_NAME):
        return  # the name is right, and only some hosts lack it
    load_balancers = site.with_role("lb")
    if len(load_balancers) == 1 and "." in (
        name := load_balancers[0].name
    ):  # a short name may be only an inventory alias
        yield from (_change("set", setting, name) for setting in _settings(site, finding))
        yield from _for_cluster(site, CLUSTER_NAME, name)


def _cluster_method(site: Site3, finding: Finding) -> Iterator[Edit]:
    yield from (_change("set", each, "native") for each in _settings(site, finding) if each.value != "pacemaker")
    yield from _for_cluster(site, "openshift_master_cluster_method", "native")


def _old_become(site: Site3, finding: Finding) -> Iterator[Edit]:
    for setting in _settings(site, finding):
        if setting.name == OLD_BECOME_SPELLINGS[0]:  # ansible_su needs a method too
            yield _change("rename", setting, "ansible_become")


def _etcd_interface(site: Site3, finding: Finding) -> Iterator[Edit]:
    variable = "etcd_ip" if overrides.READS_ETCD_IP.covers(site.release) else "openshift_ip"
    if variable == "openshift_ip" and not overrides.READS_OPENSHIFT_IP.covers(site.release):
        return
    for host in map(site.host, finding.hosts):
        address, setting = known_addresses(site).get(host, ""), host.settings.get(variable)
        if setting and setting.file and setting.hosts == (host.name,):
            yield _change("set", setting, address)
        elif mention := site.inventory.host_lines.get(host.name):
            yield Edit("add to host", mention.file, mention.line, variable, address, host.name)


_EDITS: dict[str, Callable[[Site3, Finding], Iterator[Edit]]] = {
    "inventory.misspelt_variable": _misspelt_variable,
    "inventory.undefined_group": _undefined_group,
    "inventory.misspelt_group": _misspelt_group,
    "inventory.parent_group": _parent_group,
    "inventory.removed_variable": _removed_variable,
    "inventory.name_override": _deleted,
    "inventory.unschedulable_master": _unschedulable_master,
    "inventory.release": _release,
    "inventory.package_version": _package_version,
    "inventory.deployment_type": _deployment_type,
    "inventory.node_group_name": _node_group_name,
    "inventory.cluster_name": _cluster_name,
    "inventory.balancer_bypassed": _cluster_name,
    "inventory.cluster_method": _cluster_method,
    "installer.old_become": _old_become,
    "address.etcd_interface": _etcd_interface,
}
