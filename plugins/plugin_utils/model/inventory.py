"""What checks ask of a 3.x inventory."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from ..evidence.inventory import InventoryEvidence, Setting
from ..knowledge.spelling import did_you_mean
from ..knowledge.variables import KNOWN
from ..readers.inventory.outline import DYNAMIC
from ..readers.source import Line
from ..wording import listing
from .derived import grouped
from .finding import MissingEvidence


def value_of(setting: Setting) -> Any:
    if setting.state == "withheld":
        raise LookupError(f"the value of {setting.name} is not collected; see collect/openshift3/redaction.py")
    if setting.state == "deferred":
        raise MissingEvidence(
            f"The value of {setting.name} cannot be known before the install: {setting.note}.",
            evidence=[setting.location],
        )
    if setting.state != "set":
        cause = "inventory.undefined_variable" if setting.state == "undefined" else "inventory.malformed_value"
        raise MissingEvidence(f"{setting.name} has no usable value.", cause, [setting.location])
    return setting.value


class Inventory:
    def __init__(self, data: InventoryEvidence) -> None:
        self.complete, self.groups, self.settings = data.complete, data.groups, data.settings
        self.assignments, self.faults, self.inputs = data.assignments, data.faults, data.inputs
        self.certificate_counts, self.key_pairs = data.certificate_counts, data.key_pairs
        self.used_in_templates = set(data.used_in_templates)
        self.group_lines = {mention.name: mention for mention in reversed(data.group_lines)}
        self.host_lines = {mention.name: mention for mention in reversed(data.host_lines)}

    @cached_property
    def misspellings(self) -> dict[str, str]:
        """Each variable name that looks like a typo, with the name that was meant."""
        names = {assignment.name for assignment in self.assignments} - self.used_in_templates
        return {name: meant for name in sorted(names) if (meant := did_you_mean(name, KNOWN))}

    @cached_property
    def files_read(self) -> list[Line]:
        """Those whose lines were parsed."""
        return [Line(f"read as {each.kind}", each.file) for each in self.inputs if each.kind not in ("", DYNAMIC)]

    @cached_property
    def variables_read(self) -> list[Line]:
        """What a check examines that looks for a variable: the names of those in effect, a line for each file."""
        by_file = grouped((setting.file, setting.name) for setting in self.settings)
        return [Line(f"sets {listing(names)}", file) for file, names in by_file.items()]

    def members_line(self, group: str) -> Line:
        header = [*self.group_location(group), Line("")][0]
        return header._replace(text=f"[{group}] {listing(self.members(group))}")

    def members(self, group: str) -> list[str]:
        return self.groups.get(group, [])

    def group_location(self, group: str) -> list[Line]:
        mention = self.group_lines.get(group)
        return [Line(f"[{group}]", mention.file, mention.line)] if mention else []

    def host_location(self, host: str) -> list[Line]:
        mention = self.host_lines.get(host)
        return [Line(host, mention.file, mention.line)] if mention else []
