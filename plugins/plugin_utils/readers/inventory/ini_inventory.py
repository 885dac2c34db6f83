"""Reads an INI inventory. Unlike Ansible's parser, this continues after an error and keeps line numbers.

Sample input::

    [masters]
    master[1:3].example.com openshift_node_group_name=node-config-master
    [OSEv3:children]
    masters
    [OSEv3:vars]
    openshift_release=v3.11
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Collection, Iterator
from contextlib import suppress

from ... import limits
from ...decoding import BOM, without_bom
from ...errors import InputError
from ...knowledge.variables import GROUP_ROLES, is_installer_variable
from ..look_alikes import RETYPE, invisible_in, look_alike_in
from ..text import FENCE, FENCE_FIX, FENCE_REASON, SHELL_PROMPT, overlong_line, without_colours
from .host_ranges import BAD_RANGE, Expand
from .outline import Assignment, Fault, FaultKind, Mention, Outline

_SECTION = re.compile(r"\[([^:\]\s]+)(?::(\w+))?\]\s*(?:#.*)?")
_GROUP_NAME = re.compile(r"([^:\]\s]+)\s*(?:#.*)?")
_SECTION_KINDS = ("hosts", "children", "vars")
_BUILT_IN_GROUPS = ("all", "ungrouped")


def read_ini_inventory(text: str, file: str, expand: Expand, earlier_groups: Collection[str] = ()) -> Outline:
    """`earlier_groups` are those of the files that Ansible reads before this one. Raises InputError at a limit."""
    reader = _Reader(file, expand)
    if "\0" in text:
        reader.fault(1, "the file is not UTF-8 text; it may be UTF-16", "Save the file as UTF-8.")
        return reader.outline
    if number := overlong_line(text, limits.INVENTORY_LINE.maximum):
        reason = limits.INVENTORY_LINE.exceeded_by("the line")
        raise InputError(f"{file}, line {number}: {reason}. Move long values to group_vars.")
    if (plain := without_colours(text)) != text:
        number = text.count("\n", 0, text.index("\x1b")) + 1
        reader.fault(number, "the file contains terminal colour codes", "Save it again without colours.")
        text = plain
    if text.startswith(BOM):
        reason = "the file starts with a byte order mark, which Ansible reads as a host name"
        reader.fault(1, reason, "Save the file as UTF-8 without a byte order mark.")
    for number, line in enumerate(without_bom(text).splitlines(), 1):
        reader.read(number, line.strip())
    reader.report_fence()
    reader.check_references({*_BUILT_IN_GROUPS, *earlier_groups})
    return reader.outline


def ini_host_patterns(text: str) -> Iterator[str]:
    """The words with a bracket that Ansible reads as host patterns, whatever the author meant."""
    kind = "hosts"
    for line in map(str.strip, text.splitlines()):
        if section := _SECTION.fullmatch(line):
            kind = section[2] or "hosts"
        elif kind == "hosts" and "[" in line and line[0] != ";":
            with suppress(ValueError):  # Ansible stops at an unclosed quote
                yield from shlex.split(line, comments=True)[:1]


def _shown_name(name: str) -> str:
    """Anything but an identifier may be part of a secret."""
    return name if name.isidentifier() else "a variable"


def _brackets_opened(text: str) -> int:
    return sum(map(text.count, "[{")) - sum(map(text.count, "]}"))


class _Reader:
    def __init__(self, file: str, expand: Expand) -> None:
        self.outline = Outline()
        self._file, self._expand = file, expand
        self._group, self._kind = "ungrouped", "hosts"
        self._references: list[Fault] = []  # each a fault unless its group turns out to be declared
        self._fences: list[Fault] = []
        self._open_brackets = 0  # of a value that continues on the next line
        self._unfinished_name = ""
        self._fold_reported = False

    def fault(self, line: int, reason: str, fix: str, kind: FaultKind = "syntax") -> None:
        self.outline.faults.append(Fault(kind, self._file, line, reason, fix, self._group))

    def read(self, number: int, line: str) -> None:
        if not line or line[0] in "#;":
            return
        if FENCE.fullmatch(line):
            kind: FaultKind = "ignored" if self._kind == "hosts" else "syntax"
            reason = FENCE_REASON + (", and Ansible reads it as a host name" if kind == "ignored" else "")
            self._fences.append(Fault(kind, self._file, number, reason, FENCE_FIX, self._group))
            return
        if self._continues_value(number, line):
            return
        if character := self._stray_character(line):
            reason = f"the line contains {character}, which Ansible does not treat as its ASCII look-alike"
            self.fault(number, reason, RETYPE, "ignored")
        if SHELL_PROMPT.match(line) and not _SECTION.fullmatch(line):
            self.fault(number, "this is a shell prompt, pasted with the file", "Delete the line.")
        elif section := _SECTION.fullmatch(line):
            self._open_section(number, section[1], section[2] or "hosts")
        elif line.startswith("[") and line.endswith("]"):
            fix = "Write [group], [group:vars] or [group:children], with no spaces inside."
            self.fault(number, "this is not a valid section header", fix)
            self._kind = "broken"
        elif self._kind == "hosts":
            self._read_host(number, line)
        elif self._kind == "vars":
            self._read_variable(number, line)
        elif self._kind == "children":
            self._read_child(number, line)

    def _stray_character(self, line: str) -> str:
        """A value may be any text, and Ansible strips every kind of blank from around its name."""
        if self._kind == "vars":
            return invisible_in(line.partition("=")[0].strip()) if "=" in line else ""
        return look_alike_in(line) if self._kind == "hosts" else invisible_in(line.partition("#")[0].strip())

    def _continues_value(self, number: int, line: str) -> bool:
        starts_anew = _SECTION.fullmatch(line) or re.match(r"(?:[\w.\[\]:-]+\s+)?(?=\w+_\w)\w+\s*=", line)
        if not self._open_brackets or starts_anew or (self._kind == "hosts" and not re.search(r"""['"\]}]""", line)):
            self._open_brackets = 0
            return False
        if not self._fold_reported:
            reason = f"the value of {self._unfinished_name} is folded over several lines"
            self.fault(number, reason, "Put the whole value on one line.")
        self._fold_reported = True
        self._open_brackets = max(0, self._open_brackets + _brackets_opened(line))
        return True

    def _expect_more(self, name: str, text: str, *, reported: bool) -> None:
        if (opened := _brackets_opened(text)) > 0:
            self._open_brackets, self._unfinished_name, self._fold_reported = opened, name, reported

    def _open_section(self, number: int, group: str, kind: str) -> None:
        self._group, self._kind = group, kind
        if kind not in _SECTION_KINDS:
            fix = f"Write [{group}:vars] or [{group}:children]."
            self.fault(number, f"[{group}:{kind}] is not a valid section type", fix)
        elif kind == "vars":
            self._references.append(Fault("undefined_parent", self._file, number, "", "", group, group))
        else:
            self.outline.groups.append(Mention(group, self._file, number))

    def _read_variable(self, number: int, line: str) -> None:
        name, equals, text = (part.strip() for part in line.partition("="))
        # Ansible reads "name: a=b" as a variable named "name: a".
        if equals and not re.match(r"\w+:\s", name):
            self.outline.assignments.append(Assignment(name, text, self._group, (), self._file, number))
            self._expect_more(_shown_name(name), text, reported=False)
        elif is_installer_variable(first := re.split(r"[:\s]", line)[0]):
            self.fault(number, f"{first} has no = sign", "Write name=value, with = in place of a colon or a space.")
        else:
            fix = "Join it to the line above, start it with # if it is a comment, or move a host to its group."
            self.fault(number, f"a line under [{self._group}:vars] is not name=value", fix)

    def _read_child(self, number: int, line: str) -> None:
        if (child := _GROUP_NAME.fullmatch(line)) and "=" not in child[1]:
            self._references.append(Fault("undefined_child", self._file, number, "", "", self._group, child[1]))
        else:
            fix = "List only group names there. Hosts go under [GROUP], variables under [GROUP:vars]."
            self.fault(number, f"a line under [{self._group}:children] is not a group name", fix)

    def _read_host(self, number: int, line: str) -> None:
        try:
            pattern, *words = shlex.split(line, comments=True)
        except ValueError:
            name = [*re.findall(r"""\s(\w+)=['"]""", line)[:1], "a variable"][0]
            fix = "Close the quote, and keep the host and all its variables on one line."
            self.fault(number, f"a quote on this host line is never closed (see {name})", fix)
            self._expect_more(name, line, reported=True)
            return
        if "=" in pattern or words[:1] == ["="]:
            name = _shown_name(pattern.partition("=")[0])
            reason = f"{name} is among the hosts of [{self._group}], so Ansible reads it as a host name"
            fix = "Move it to the end of its host's line, or into a section such as [OSEv3:vars]."
            self.fault(number, reason, fix, "syntax" if words else "ignored")
            return
        if (hosts := self._expand(pattern)) is None:
            self.fault(number, *BAD_RANGE)
            return
        self.outline.hosts += [Mention(host, self._file, number) for host in hosts]
        name = "the host name"
        for word in words:
            if "=" not in word:
                fix = "Quote a value that has spaces, put no spaces around =, and start a comment with #."
                self.fault(number, f"the word after {name} is not name=value", fix)
                return
            name, _, text = word.partition("=")
            self.outline.assignments.append(Assignment(name, text, None, hosts, self._file, number))
            name = _shown_name(name)

    def report_fence(self) -> None:
        """Once, where it does most harm."""
        by_harm = sorted(self._fences, key=lambda fence: (fence.kind == "syntax", fence.group in GROUP_ROLES))
        self.outline.faults += by_harm[-1:]

    def check_references(self, known: set[str]) -> None:
        known = known.union(group.name for group in self.outline.groups)
        self.outline.faults += [fault for fault in self._references if fault.subject not in known]
