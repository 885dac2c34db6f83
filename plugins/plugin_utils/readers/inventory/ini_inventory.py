"""The outline of an INI inventory. Unlike Ansible's parser, this reads on after a fault and keeps line numbers."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from ... import limits
from ...errors import InputError
from ...knowledge.variables import GROUP_ROLES, is_installer_variable
from ..look_alikes import RETYPE, invisible_in, look_alike_in
from ..markdown import FENCE, FENCE_FIX, FENCE_REASON
from ..text import SHELL_PROMPT, overlong_line, without_colours
from .outline import Assignment, Fault, FaultKind, Mention, Outline

# Turns `node[1:3]` into names, or raises ValueError with the reason, or InputError at a limit.
Expand = Callable[[str], list[str]]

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
    if number := overlong_line(text, limits.INVENTORY_LINE.most):
        reason = limits.INVENTORY_LINE.passed_by("the line")
        raise InputError(f"{file}, line {number}: {reason}. Move long values to group_vars.")
    if (plain := without_colours(text)) != text:
        number = text.count("\n", 0, text.index("\x1b")) + 1
        reader.fault(number, "the file holds a terminal's colour codes", "Save it again without colours.")
        text = plain
    if text.startswith("\ufeff"):
        reader.fault(
            1,
            "the file starts with a byte order mark, which Ansible takes for a host name",
            "Save the file as UTF-8 without a byte order mark.",
        )
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        reader.read(number, line.strip())
    reader.report_fence()
    reader.check_references({*_BUILT_IN_GROUPS, *earlier_groups})
    return reader.outline


def ini_host_patterns(text: str) -> Iterator[str]:
    """The words with a bracket that Ansible takes for host patterns, whatever the author meant."""
    kind = "hosts"
    for line in map(str.strip, text.splitlines()):
        if section := _SECTION.fullmatch(line):
            kind = section[2] or "hosts"
        elif kind == "hosts" and "[" in line and line[0] != ";":
            with suppress(ValueError):  # Ansible stops at an unclosed quote
                yield from shlex.split(line, comments=True)[:1]


def _brackets_opened(text: str) -> int:
    return sum(map(text.count, "[{")) - sum(map(text.count, "]}"))


class _Reader:
    def __init__(self, file: str, expand: Expand) -> None:
        self.outline = Outline()
        self._file, self._expand = file, expand
        self._group, self._kind = "ungrouped", "hosts"
        self._references: list[Fault] = []  # each a fault unless its group turns out to be declared
        self._fences: list[Fault] = []
        self._open_brackets = 0  # of a value that goes on in the next line
        self._unfinished_name = ""
        self._fold_reported = False

    def fault(self, line: int, reason: str, fix: str) -> None:
        self.outline.faults.append(Fault("syntax", self._file, line, reason, fix, self._group))

    def read(self, number: int, line: str) -> None:
        if not line or line[0] in "#;":
            return
        if FENCE.fullmatch(line):
            kind: FaultKind = "ignored" if self._kind == "hosts" else "syntax"
            reason = FENCE_REASON + (", and Ansible takes it for a host name" if kind == "ignored" else "")
            self._fences.append(Fault(kind, self._file, number, reason, FENCE_FIX, self._group))
            return
        if self._continues_value(number, line):
            return
        if character := self._stray_character(line):
            reason = f"the line holds {character}, which Ansible does not take for the plain one"
            self.outline.faults.append(Fault("ignored", self._file, number, reason, RETYPE, self._group))
        if SHELL_PROMPT.match(line) and not _SECTION.fullmatch(line):
            self.fault(number, "this is a shell's prompt, pasted with the file", "Delete the line.")
        elif section := _SECTION.fullmatch(line):
            self._open_section(number, section[1], section[2] or "hosts")
        elif line.startswith("[") and line.endswith("]"):
            self.fault(
                number,
                "this is not a valid section header",
                "Write [group], [group:vars] or [group:children], with no spaces inside.",
            )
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
            self.fault(
                number,
                f"the value of {self._unfinished_name} is folded over several lines",
                "Put the whole value on one line.",
            )
        self._fold_reported = True
        self._open_brackets = max(0, self._open_brackets + _brackets_opened(line))
        return True

    def _expect_more(self, name: str, text: str, *, reported: bool) -> None:
        if (opened := _brackets_opened(text)) > 0:
            self._open_brackets, self._unfinished_name, self._fold_reported = opened, name, reported

    def _open_section(self, number: int, group: str, kind: str) -> None:
        self._group, self._kind = group, kind
        if kind not in _SECTION_KINDS:
            self.fault(
                number, f"[{group}:{kind}] is no kind of section", f"Write [{group}:vars] or [{group}:children]."
            )
        elif kind == "vars":
            self._references.append(Fault("undefined_parent", self._file, number, "", "", group, group))
        else:
            self.outline.groups.append(Mention(group, self._file, number))

    def _read_variable(self, number: int, line: str) -> None:
        name, equals, text = (part.strip() for part in line.partition("="))
        # Ansible takes "name: a=b" for a variable called "name: a".
        if equals and not re.match(r"\w+:\s", name):
            self.outline.assignments.append(Assignment(name, text, self._group, (), self._file, number))
            self._expect_more(name if name.isidentifier() else "a variable", text, reported=False)
        elif is_installer_variable(first := re.split(r"[:\s]", line)[0]):
            self.fault(number, f"{first} has no = sign", "Write name=value, with = in place of a colon or a space.")
        else:
            self.fault(
                number,
                f"a line under [{self._group}:vars] is not name=value",
                "Join it to the line above, start it with # if it is a comment, or move a host to its group.",
            )

    def _read_child(self, number: int, line: str) -> None:
        if (child := _GROUP_NAME.fullmatch(line)) and "=" not in child[1]:
            self._references.append(Fault("undefined_child", self._file, number, "", "", self._group, child[1]))
            return
        self.fault(
            number,
            f"a line under [{self._group}:children] is not a group name",
            "List only group names there. Hosts go under [GROUP], variables under [GROUP:vars].",
        )

    def _read_host(self, number: int, line: str) -> None:
        try:
            pattern, *words = shlex.split(line, comments=True)
        except ValueError:
            name = [*re.findall(r"""\s(\w+)=['"]""", line)[:1], "a variable"][0]
            self.fault(
                number,
                f"a quote on this host line is never closed (see {name})",
                "Close the quote, and keep the host and all its variables on one line.",
            )
            self._expect_more(name, line, reported=True)
            return
        if "=" in pattern or words[:1] == ["="]:
            name = pattern.partition("=")[0]
            self.outline.faults.append(
                Fault(
                    "syntax" if words else "ignored",
                    self._file,
                    number,
                    f"{name if name.isidentifier() else 'a variable'} stands among the hosts of [{self._group}], "
                    "so Ansible takes it for a host name",
                    "Move it to the end of its host's line, or into a section such as [OSEv3:vars].",
                    self._group,
                )
            )
            return
        try:
            hosts = tuple(self._expand(pattern))
        except InputError:
            raise
        except ValueError as error:
            self.fault(number, str(error), "Write one host name, or a range such as node[01:03].example.com.")
            return
        self.outline.hosts += [Mention(host, self._file, number) for host in hosts]
        name = "the host name"
        for word in words:
            if "=" not in word:
                self.fault(
                    number,
                    f"the word after {name} is not name=value",
                    "Quote a value that holds spaces, put no spaces around =, and start a comment with #.",
                )
                return
            name, _, text = word.partition("=")
            self.outline.assignments.append(Assignment(name, text, None, hosts, self._file, number))
            name = name if name.isidentifier() else "a variable"

    def report_fence(self) -> None:
        """Once, where it does most harm."""
        by_harm = sorted(self._fences, key=lambda fence: (fence.kind == "syntax", fence.group in GROUP_ROLES))
        self.outline.faults += by_harm[-1:]

    def check_references(self, known: set[str]) -> None:
        known = known.union(group.name for group in self.outline.groups)
        self.outline.faults += [fault for fault in self._references if fault.subject not in known]
