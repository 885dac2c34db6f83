"""Turning an inventory into evidence: the one that Ansible has loaded, or one named by path."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.parsing.dataloader import DataLoader
from ansible.vars.manager import VariableManager

from ..collect.openshift3.key_pairs import read_key_pairs
from ..collect.openshift3.redaction import is_collected
from ..collect.openshift3.settings import SettingTable
from ..errors import InputError
from ..evidence.inventory import InventoryEvidence, Setting
from ..knowledge.spelling import did_you_mean
from ..knowledge.variables import KNOWN
from ..model.openshift3.site import cluster_roles
from ..option_values import user_path
from .inventory_files import InventoryFiles
from .values import Evaluator

Groups = Mapping[str, list[str]]
VariablesOf = Callable[[str], Mapping[str, Any]]
_DEFAULT_SOURCE = "/etc/ansible/hosts"


def loaded_files(loader: DataLoader, task_vars: Mapping[str, Any]) -> InventoryFiles:
    sources = [
        Path(source)
        for source in map(str, task_vars.get("ansible_inventory_sources", []))
        if Path(source).exists() or not ("," in source or source == _DEFAULT_SOURCE)
    ]
    return InventoryFiles(loader, sources, task_vars["groups"])


def loaded_inventory(loader: DataLoader, task_vars: Mapping[str, Any]) -> InventoryEvidence:
    files = loaded_files(loader, task_vars)
    return _inventory(loader, files, task_vars["groups"], task_vars["hostvars"].raw_get)


def named_inventory(loader: DataLoader, path: str) -> InventoryEvidence:
    files = InventoryFiles(loader, [user_path(path)])
    if files.dynamic:
        raise InputError(f"{files.dynamic[0]} is not a static INI or YAML inventory; give it with -i instead")
    manager = VariableManager(loader=loader, inventory=files.manager)

    def variables_of(name: str) -> Mapping[str, Any]:
        return dict(manager.get_vars(host=files.manager.get_host(name), include_hostvars=False))

    return _inventory(loader, files, files.manager.get_groups_dict(), variables_of)


def inventory_of_host(
    loader: DataLoader, task_vars: Mapping[str, Any], host: str, overrides: Mapping[str, Any]
) -> InventoryEvidence:
    """Only what a module needs that checks one host: its values and the first master's."""
    groups = task_vars["groups"]
    hostvars = task_vars["hostvars"]

    def variables_of(name: str) -> Mapping[str, Any]:
        return {**(hostvars.raw_get(name) if name in hostvars else {}), **overrides}

    hosts = list(dict.fromkeys([*groups.get("masters", [])[:1], host]))
    return _inventory(loader, InventoryFiles(loader, []), groups, variables_of, hosts)


def _inventory(
    loader: DataLoader, files: InventoryFiles, groups: Groups, variables_of: VariablesOf, hosts: list[str] | None = None
) -> InventoryEvidence:
    groups = {str(group): list(map(str, members)) for group, members in groups.items()} if files.complete else {}
    outline = files.outline
    table, evaluator = SettingTable(outline.assignments, groups), Evaluator(loader)
    for host in cluster_roles(groups) if hosts is None else hosts:
        try:
            variables = variables_of(host)  # not templated, which would cost a hundred times as much
        except AnsibleError as error:
            message = f"Ansible cannot load the variables of {host}; try: ansible-inventory --host {host}"
            raise InputError(message) from error
        for name in filter(is_collected, map(str, variables)):
            table.add(host, evaluator.setting(name, variables), variables[name])
    settings = table.settings()
    names = {assignment.name for assignment in outline.assignments}
    names = {name for name in names if is_collected(name) or did_you_mean(name, KNOWN)}
    return InventoryEvidence(
        complete=files.complete,
        groups=groups,
        settings=settings,
        assignments=[replace(each, text=None) for each in outline.assignments if each.name in names],
        faults=outline.faults,
        inputs=files.inputs,
        used_in_templates=sorted(evaluator.used_in_templates),
        group_lines=outline.groups if files.complete else [],
        host_lines=outline.hosts if files.complete else [],
        certificate_counts=_count_ca_certificates(settings),
        key_pairs=read_key_pairs(settings) if hosts is None else [],
    )


def _count_ca_certificates(settings: list[Setting]) -> dict[str, int | None]:
    counts: dict[str, int | None] = {}
    for setting in settings:
        if setting.name == "openshift_master_ca_certificate" and isinstance(setting.value, dict):
            file = str(setting.value.get("certfile"))
            try:
                counts[file] = user_path(file).read_bytes().count(b"BEGIN CERTIFICATE")
            except OSError:
                counts[file] = None
    return counts
