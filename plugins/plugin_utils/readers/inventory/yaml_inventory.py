"""Reads a YAML inventory, and group_vars and host_vars files, with line numbers.

Sample input::

    masters:
      hosts:
        master[1:3].example.com:
      vars:
        openshift_release: v3.11
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ...decoding import without_bom
from ...errors import InputError
from ...libraries import yaml
from ..look_alikes import RETYPE, invisible_in
from ..text import FENCE
from ..yaml_text import YamlTooLarge, compose, line_of
from .host_ranges import BAD_RANGE, Expand
from .outline import Assignment, Fault, FaultKind, Mention, Outline

_GROUP_KEYS = ("hosts", "vars", "children")


def is_yaml_mapping(text: str) -> bool:
    """Whether the first line with content opens a YAML or JSON mapping."""
    lines = (line.split(" #")[0].strip() for line in without_bom(text).splitlines())
    first = next((line for line in lines if line and line[0] not in "#;" and not FENCE.fullmatch(line)), "")
    return first.startswith(("---", "{")) or first.endswith(":")


def read_yaml_inventory(text: str, file: str, expand: Expand) -> Outline | None:
    """None for a file that configures a dynamic inventory."""
    reader = _Reader(file)
    groups = reader.entries(reader.compose(text), "the file")
    if any(key.value == "plugin" for key, _ in groups):
        return None
    for key, node in groups:
        reader.read_group(key, node, expand)
    return reader.outline


def yaml_host_patterns(groups: object) -> Iterator[str]:
    """The host patterns in an inventory that Ansible has loaded, with its aliases and merge keys resolved."""
    for group in groups.values() if isinstance(groups, Mapping) else ():
        if isinstance(group, Mapping):
            hosts = group.get("hosts")
            yield from map(str, hosts if isinstance(hosts, Mapping) else [hosts])
            yield from yaml_host_patterns(group.get("children"))


def read_vars_file(text: str, file: str, group: str | None, hosts: tuple[str, ...]) -> Outline:
    reader = _Reader(file)
    reader.read_variables(reader.compose(text), "the file", group, hosts)
    return reader.outline


class _Reader:
    def __init__(self, file: str) -> None:
        self.outline = Outline()
        self._file = file
        self._seen: set[int] = set()  # aliases can give many groups one body

    def _fault(self, line: int | None, reason: str, fix: str, kind: FaultKind = "syntax") -> None:
        self.outline.faults.append(Fault(kind, self._file, line, reason, fix))

    def compose(self, text: str) -> yaml.Node | None:
        try:
            return compose(text, self._file)
        except YamlTooLarge as error:
            problem = error.args[0]
            raise InputError(f"{problem.file}, line {problem.line}: {problem.reason}. {problem.fix}") from None
        except ValueError as error:
            problem = error.args[0]
            self._fault(problem.line or None, problem.reason, problem.fix)
            return None

    def entries(self, node: yaml.Node | None, what: str) -> list[tuple[yaml.Node, yaml.Node]]:
        if isinstance(node, yaml.MappingNode):
            entries = [pair for pair in node.value if isinstance(pair[0], yaml.ScalarNode)]
            for key, _ in entries:
                if character := invisible_in(key.value):
                    self._fault(line_of(key), f"Ansible reads {character} as part of the name", RETYPE, "ignored")
            return entries
        if isinstance(node, yaml.ScalarNode) and (character := invisible_in(node.value)):
            self._fault(line_of(node), f"{what} is not a mapping, because it contains {character}", RETYPE)
        elif node is not None and not node.tag.endswith(":null"):
            fix = "Write `name: value` lines (a host is `name:`), without dashes or = signs."
            self._fault(line_of(node), f"{what} is not a mapping", fix)
        return []

    def read_variables(self, node: yaml.Node | None, what: str, group: str | None, hosts: tuple[str, ...]) -> None:
        for key, value in self.entries(node, what):
            text = value.value if isinstance(value, yaml.ScalarNode) and not value.tag.startswith("!") else None
            self.outline.assignments.append(Assignment(key.value, text, group, hosts, self._file, line_of(key)))

    def read_group(self, name: yaml.Node, body: yaml.Node, expand: Expand) -> None:
        group = name.value
        self.outline.groups.append(Mention(group, self._file, line_of(name)))
        if id(body) in self._seen:
            return
        self._seen.add(id(body))
        if not isinstance(body, yaml.MappingNode) and not body.tag.endswith(":null"):
            fix = "Put hosts:, vars: or children: under it, and `name:` lines under hosts:."
            self._fault(line_of(name), f"Ansible skips group {group}, which is not a mapping", fix, "ignored")
            return
        for key, node in self.entries(body, group):
            what = f"{key.value} of group {group}"
            if key.value not in _GROUP_KEYS and key.value != "<<":
                fix = "Indent it under hosts:, vars: or children:."
                self._fault(line_of(key), f"Ansible skips the key {what}", fix, "ignored")
            elif key.value == "vars":
                self.read_variables(node, what, group, ())
            elif key.value != "<<":
                for entry, value in self._members(node, what):
                    if key.value == "children":
                        self.read_group(entry, value, expand)
                    else:
                        self._read_host(entry, value, expand)

    def _members(self, node: yaml.Node, what: str) -> Iterator[tuple[yaml.Node, yaml.Node]]:
        if isinstance(node, yaml.ScalarNode) and node.tag.endswith(":str"):  # Ansible accepts a single name too
            yield node, yaml.MappingNode("tag:yaml.org,2002:map", [])
        else:
            yield from self.entries(node, what)

    def _read_host(self, name: yaml.Node, variables: yaml.Node, expand: Expand) -> None:
        if (hosts := expand(name.value)) is None:
            self._fault(line_of(name), *BAD_RANGE)
            return
        self.outline.hosts += [Mention(host, self._file, line_of(name)) for host in hosts]
        self.read_variables(variables, f"the content of host {name.value}", None, hosts)
