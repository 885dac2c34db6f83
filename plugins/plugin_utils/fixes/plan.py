"""The fix files of a run, and the steps left to do by hand."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..model.derived import grouped
from ..model.finding import Finding
from ..rendering import render, some


class FixFile(NamedTuple):
    name: str
    text: str
    purpose: str
    checks: frozenset[str] = frozenset()  # the checks whose findings it fixes, fully or in part
    command: str = ""  # to be run in the folder fixes/
    host: str = ""  # if it is for one host


@dataclass
class Plan:
    files: list[FixFile] = field(default_factory=list)
    instructions: list[str] = field(default_factory=list)  # steps that could not be put in a file
    faults: list[Finding] = field(default_factory=list)
    subject: str = ""  # the cluster's name and release

    @property
    def is_empty(self) -> bool:
        return not (self.files or self.instructions)

    @cached_property
    def by_purpose(self) -> dict[str, list[FixFile]]:
        return grouped((file.purpose, file) for file in self.files)

    @cached_property
    def _by_host(self) -> dict[str, list[FixFile]]:
        return grouped((file.host, file) for file in self.files)

    def files_for(self, finding: Finding) -> str:
        files = (file for host in ("", *finding.hosts) for file in self._by_host.get(host, ()))
        return some([file.name for file in files if finding.id in file.checks], 4)

    def contents(self) -> dict[str, bytes]:
        if self.is_empty:
            return {}
        texts = {file.name: file.text for file in self.files} | {"README.md": render("fixes.md.j2", plan=self)}
        return {name: text.encode() for name, text in texts.items()}


class Faults:
    """Queries on the findings that failed or warned."""

    def __init__(self, findings: list[Finding]) -> None:
        self.findings = findings
        self.all = [finding for finding in findings if finding.is_fault]
        self.ids = frozenset(finding.id for finding in self.all)

    def of(self, *ids: str) -> list[Finding]:
        return [finding for finding in self.all if finding.id in ids]

    def hosts(self, *ids: str) -> list[str]:
        return list(dict.fromkeys(host for finding in self.of(*ids) for host in finding.hosts))

    def among(self, ids: Iterable[str]) -> frozenset[str]:
        return self.ids.intersection(ids)

    def was_not_checked(self, check_id: str) -> bool:
        """Whether the check was skipped or unknown, for example because DNS does not exist yet."""
        return any(each.id == check_id and each.is_unchecked for each in self.findings)
