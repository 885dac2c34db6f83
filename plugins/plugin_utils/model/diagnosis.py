"""Everything that the rules of a diagnosis may look at, built from evidence."""

from __future__ import annotations

import re
from functools import cached_property

from ..evidence.document import DiagnosisEvidence
from ..knowledge.logs.errors import OF_A_CALL, OPTIONAL_HOSTS
from ..readers.logs.fact import Fact
from ..readers.logs.signatures import KNOWN_ISSUES
from ..readers.source import Line
from .names import short

_CLUSTER_NAME = re.compile(r"(?:api|api-int|etcd-\d+|_etcd-server-ssl\._tcp)\..+|.+\.apps\..+")
_SIGNS_OF_4 = (
    "installer_run",
    "waits_for_api",
    "api_up",
    "bootstrapped",
    "on_bootstrap",
    "bundle",
    "operator",
    "ignited",
    "done",
)


def is_cluster_name(name: str) -> bool:
    return bool(_CLUSTER_NAME.fullmatch(name.lower())) and not re.fullmatch(OPTIONAL_HOSTS, name.lower())


def lines(*groups: list[Fact] | Fact) -> list[Line]:
    """A few lines of each group."""
    return [fact.location for group in groups for fact in (group[:3] if isinstance(group, list) else [group])]


def hosts_of(facts: list[Fact]) -> list[str]:
    return list(dict.fromkeys(fact.host for fact in facts if fact.host))


class Case:
    def __init__(self, evidence: DiagnosisEvidence) -> None:
        section = evidence.diagnosis
        self.evidence = evidence
        self.logs, self.paths, self.has_site = section.logs, section.paths, section.has_site
        self._by_kind: dict[str, list[Fact]] = {}
        for fact in self.logs.facts:
            self._by_kind.setdefault(fact.kind, []).append(fact)

    def ever(self, *kinds: str) -> list[Fact]:
        return [fact for kind in kinds for fact in self._by_kind.get(kind, [])]

    def all(self, *kinds: str, **fields: str) -> list[Fact]:
        """Those that still stand, and whose fields match these patterns."""
        found = (fact for fact in self.ever(*kinds) if not fact.is_past and "fallback" not in fact.context)
        return [f for f in found if all(re.fullmatch(p, f[name], re.IGNORECASE) for name, p in fields.items())]

    @cached_property
    def known_issues(self) -> list[Fact]:
        return self.all(*(kind for kind in self._by_kind if kind in KNOWN_ISSUES))

    def said(self, *check_ids: str) -> list[Fact]:
        return [fact for fact in self.known_issues if KNOWN_ISSUES[fact.kind].check_id in check_ids]

    @cached_property
    def failed_calls(self) -> list[Fact]:
        calls = (fact for fact in self.all(*OF_A_CALL) if fact["code"] not in ("200", "206", "304", "OK"))
        return [fact for fact in calls if not re.fullmatch(OPTIONAL_HOSTS, fact.target) or fact.program == "ansible"]

    def calls(self, *kinds: str, **fields: str) -> list[Fact]:
        failed = set(map(id, self.failed_calls))
        return [fact for fact in self.all(*kinds, **fields) if id(fact) in failed]

    def is_needed(self, call: Fact) -> bool:
        """The install cannot go on without it. Operators call much else, and try again."""
        if "optional" in call.context:
            return False
        if call.program in ("container", "") and call.location.line and "/containers/" in f"/{call.location.file}":
            return is_cluster_name(call.target)
        is_installers = call.program in ("ansible", "installer", "ignition") or call.program.startswith(
            ("coreos-", "bootkube")
        )
        return (
            is_installers
            or "pull" in call.context
            or is_cluster_name(call.target)
            or call["port"] in ("2379", "2380", "8443", "6443", "22623")
        )

    def is_machine(self, name: str) -> bool:
        return bool(name) and short(name) in self._machines

    @cached_property
    def _machines(self) -> set[str]:
        names = [*(fact.host for fact in self.logs.facts), *(fact["name"] for fact in self.ever("recap", "node"))]
        return set(map(short, names))

    def addresses_of(self, name: str) -> list[Fact]:
        return [fact for fact in self.ever("resolves") if fact["name"].lower() == name.lower()]

    def listeners(self, port: str) -> list[Fact]:
        return self.all("listener", port=port)

    @cached_property
    def has_failed(self) -> bool:
        """Something shows a failure, as opposed to a machine that is only small or a file that is only odd."""
        errors = self.failed_calls or self.all("task_failed", "operator", "no_space", "fatal")
        return bool(errors) or any(fact.is_known_issue for fact in self.logs.facts)

    @cached_property
    def has_succeeded(self) -> bool:
        recaps = self.ever("recap")
        is_clean = bool(recaps) and all(fact["failed"] == fact["unreachable"] == "0" for fact in recaps)
        return (bool(self.ever("installed")) or is_clean) and not self.all("task_failed")

    @cached_property
    def generation(self) -> int:
        """0 if nothing tells."""
        programs = {fact.program for fact in self.logs.facts}
        if (
            self.ever(*_SIGNS_OF_4)
            or programs & {"ignition", "installer"}
            or any(p.startswith("coreos") for p in programs)
        ):
            return 4
        if "ansible" in programs or self.ever("static_pod") or any(re.search("origin|atomic", p) for p in programs):
            return 3
        if self.has_site:
            return 4 if self.evidence.openshift4 else 3
        return 4 if any(is_cluster_name(call.target) for call in self.failed_calls) else 0
