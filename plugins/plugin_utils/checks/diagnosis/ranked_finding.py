"""What the rules of a diagnosis yield. They never yield a pass, because logs cannot show that all is well."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ...knowledge.logs.signature import Rank
from ...model import derived
from ...model.diagnosis import lines
from ...model.finding import Finding, fail_or_warn
from ...readers.logs.fact import Fact


class RankedFinding(NamedTuple):
    rank: Rank
    finding: Finding

    def with_id(self, check_id: str) -> RankedFinding:
        return RankedFinding(self.rank, replace(self.finding, id=check_id))


RankedFindings = Iterator[RankedFinding]


def ranked(rank: Rank, message: str, fix: str, facts: list[Fact], *support: list[Fact] | Fact) -> RankedFinding:
    """A failure, or from Rank.POSSIBLE on a warning. The hosts are those of `facts`."""
    hosts = dict.fromkeys(fact.host for fact in facts if fact.host)
    finding = fail_or_warn(message, fix, lines(facts, *support), fatal=rank < Rank.POSSIBLE, hosts=hosts)
    return RankedFinding(rank, finding)


def grouped(facts: Iterable[Fact], key: Callable[[Fact], str]) -> Iterable[tuple[str, list[Fact]]]:
    return derived.grouped((key(fact), fact) for fact in facts).items()
