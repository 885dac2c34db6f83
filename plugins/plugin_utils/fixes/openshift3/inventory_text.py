"""Making edits in the text of one inventory file, INI or YAML."""

from __future__ import annotations

import re
import shlex
from pathlib import PurePath

from ...collect.openshift3.redaction import reduce_value
from ...evidence.inventory import HIDDEN
from ...knowledge.spelling import did_you_mean
from ...knowledge.variables import KNOWN
from ...readers.inventory.yaml_inventory import is_yaml_mapping
from ...readers.text import without_secrets
from .edits import Edit

_SECTION = re.compile(r"\s*\[([^:\]\s]+)(?::(\w+))?\]")
_WORD = re.compile(r"""(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+""")
_HOST_PATTERN = re.compile(r"[\w.:\[\]-]+", re.ASCII)
_HARMLESS = re.compile(r"ansible_(?:(?:ssh_|become_)?user|connection|python_interpreter|become_method)")
_SECRET = "The line may contain a secret."
_CHANGED = "The line has changed since the check, or its format cannot be edited automatically."


class NotPatchable(Exception):
    """The edit cannot go into a patch. The message says why."""


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def _is_public(name: str, typed: str) -> bool:
    """What evidence would not keep, a patch does not show."""
    value = _unquoted(typed)
    if "#" in value or not name.isidentifier():
        return False
    if value.lower() in ("true", "false") or (_HARMLESS.fullmatch(name) and re.fullmatch(r"[\w/.-]+", value)):
        return True
    kept = reduce_value(did_you_mean(name, KNOWN) or name, value)
    is_whole = kept.value == value or (not isinstance(kept.value, str) and without_secrets(value) == value)
    return kept.state == "set" and is_whole and HIDDEN not in str(kept.value) and "secret" not in name


class InventoryText:
    def __init__(self, text: str, path: PurePath) -> None:
        self.lines = re.findall(r"[^\n]*\n|[^\n]+", text)
        self.changed: dict[int, list[str]] = {}  # what replaces a line, by its number; without line ends
        self._is_yaml = is_yaml_mapping(text) or not {"group_vars", "host_vars"}.isdisjoint(path.parts)
        self._kinds, kind = [], "hosts"
        for line in self.lines:
            header = None if self._is_yaml else _SECTION.match(line)
            kind = header[2] or "hosts" if header else kind
            self._kinds.append("header" if header else "yaml" if self._is_yaml else kind)

    def apply(self, edit: Edit) -> None:
        """All of the edit, or none of it."""
        if edit.line > len(self.lines) or (self._is_yaml and edit.action not in ("rename", "set", "delete")):
            raise NotPatchable(_CHANGED)
        if edit.action == "rename group":
            changed = self._group_renamed(edit)
        elif edit.action in ("add to group", "add child"):
            changed = self._added_to_group(edit)
        elif edit.action == "add to host":
            changed = {edit.line: self._added_to_host(edit)}
        else:
            changed = {edit.line: self._variable_changed(edit)}
        if not changed:
            raise NotPatchable(_CHANGED)
        if not all(map(self._may_be_shown, changed)):
            raise NotPatchable(_SECRET)
        self.changed |= changed

    def _current(self, number: int) -> list[str]:
        return self.changed.get(number, [self.lines[number - 1].rstrip("\r\n")]) or [""]

    def _variables(self, number: int, line: str) -> list[re.Match[str]]:
        """Each with the groups name and value."""
        kind = self._kinds[number - 1]
        if kind == "hosts":
            word = re.compile(r"(?P<name>[^=]*)=?(?P<value>.*)")
            spans = [each.span() for each in _WORD.finditer(line)][1:]
            return [found for span in spans if (found := word.fullmatch(line, *span))]
        sign = r":(?:\s+|$)" if kind == "yaml" else r"=\s*"
        found = re.fullmatch(rf"\s*(?P<name>[^\s=:]+)\s*{sign}(?P<value>.*?)\s*", line)
        return [found] if found and kind in ("vars", "yaml") else []

    def _may_be_shown(self, number: int) -> bool:
        """People note passwords in comments too."""
        line, kind = self.lines[number - 1].rstrip("\r\n"), self._kinds[number - 1]
        if not line.replace("\t", " ").isprintable() or "#" in line:
            return False
        if kind in ("header", "children"):
            return len(line.split()) == 1
        if kind == "hosts" and (_WORD.sub("", line).strip() or not _HOST_PATTERN.fullmatch(line.split()[0])):
            return False
        return all(_is_public(each["name"], each["value"]) for each in self._variables(number, line))

    def _variable_changed(self, edit: Edit) -> list[str]:
        line, *rest = self._current(edit.line)
        named = [each for each in self._variables(edit.line, line) if each["name"] == edit.name]
        if len(named) != 1 or edit.was not in (None, _unquoted(named[0]["value"])):
            raise NotPatchable(_CHANGED)
        if edit.action != "rename" and self._is_yaml and self._continues(edit.line, named[0]["value"]):
            raise NotPatchable(_CHANGED)
        if edit.action != "delete":
            start, end = named[0].span("name" if edit.action == "rename" else "value")
            return [line[:start] + edit.value + line[end:], *rest]
        if self._kinds[edit.line - 1] == "hosts":
            return [line[: named[0].start()].rstrip() + line[named[0].end() :], *rest]
        return rest

    def _continues(self, number: int, value: str) -> bool:
        """Whether a YAML value continues on further lines, or others refer to it."""
        own, *later = (len(line) - len(line.lstrip()) for line in self.lines[number - 1 :] if line.strip())
        return not value or value[0] in "&|>" or max(later[:1], default=0) > own

    def _added_to_host(self, edit: Edit) -> list[str]:
        line, *rest = self._current(edit.line)
        pattern, addition = "".join(line.split()[:1]), f"{edit.name}={shlex.quote(edit.value)}"
        if self._kinds[edit.line - 1] != "hosts" or not _HOST_PATTERN.fullmatch(edit.owner):
            raise NotPatchable(_CHANGED)
        if any(each["name"] == edit.name for each in self._variables(edit.line, line)):
            raise NotPatchable(_CHANGED)
        if re.fullmatch(rf"{re.escape(edit.owner)}(?::\d+)?", pattern):
            return [f"{line.rstrip()} {addition}", *rest]
        if "[" in pattern and edit.owner.startswith(pattern.partition("[")[0]):  # a range, whose hosts keep their order
            return [line, *rest, f"{edit.owner} {addition}"]
        raise NotPatchable(_CHANGED)

    def _added_to_group(self, edit: Edit) -> dict[int, list[str]]:
        """The header is replaced by itself, so that patch has a line to verify."""
        is_child = edit.action == "add child"
        kind, addition = ("children", edit.value) if is_child else ("vars", f"{edit.name}={edit.value}")
        for number, line in enumerate(self.lines, 1):
            if line.strip().startswith(f"[{edit.owner}:{kind}]"):
                return {number: [*self._current(number), addition]}
        return {}

    def _group_renamed(self, edit: Edit) -> dict[int, list[str]]:
        named = re.compile(rf"^(\s*\[?){re.escape(edit.name)}(?=[:\]\s]|$)")
        changed = {}
        for number in [edit.line] if edit.line else range(1, len(self.lines) + 1):
            line, *rest = self._current(number)
            if self._kinds[number - 1] in ("header", "children") and named.match(line):
                changed[number] = [named.sub(rf"\g<1>{edit.value}", line), *rest]
        return changed
