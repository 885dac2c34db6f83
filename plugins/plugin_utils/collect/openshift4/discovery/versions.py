"""Choosing among versions of one file in the site's folder. An old one must neither cause a finding nor hide one."""

from __future__ import annotations

import re
from functools import cache
from itertools import permutations
from posixpath import basename

from ....model.openshift4.load_balancer.pools import are_conflicting
from .candidates import MENU, SCRIPT, ZONE, Candidate

_VERSION = re.compile(
    r"(?i)[ ._-]?(?:\(\d+\)|(?<![a-z\d])(?:v\d+|20\d\d(?:[._-]?\d\d){1,2}|(?:try|attempt|run)[ _-]?\d+|failed|broken"
    r"|not[ _-]?used|unused|obsolete|deprecated|te?mp|working)(?![a-z\d]))"
)
_NODE = r"[\w-]*(?:api|bootstrap|master|control|cp|worker|compute)[\w-]*"
_RECORD = re.compile(rf"(?mi)^({_NODE})[. \t][^\n]*[ \t]*\bA[ \t]|^(\d+)\S*[ \t][^\n]*PTR[ \t]+({_NODE})")


class Versions:
    def __init__(self, earlier_attempts: tuple[str, ...]) -> None:
        """Takes the install directories that a newer one has replaced, each with its final slash."""
        self._earlier_attempts = earlier_attempts
        self._subjects = cache(_subjects)
        self.undecided: dict[Candidate, Candidate] = {}  # left out without a sign that the other is newer

    def outdated(self, candidates: list[Candidate]) -> dict[Candidate, Candidate]:
        """Each with the version that counts instead."""
        found = {}
        for one, other in permutations(sorted(candidates, key=self._rank), 2):
            # Load balancers and DHCP servers are checked one by one, but the records of zones add up.
            is_clear = self._age(other) < self._age(one) or self._numbers(other) > self._numbers(one) > []
            may_yield = self._rank(other) < self._rank(one) and (is_clear or one.is_name_server)
            if may_yield and one not in found and self._are_versions(one, other):
                found[one] = other
                self.undecided |= {} if is_clear else {one: other}
        return found

    def _age(self, candidate: Candidate) -> tuple[bool, int]:
        return candidate.file.startswith(self._earlier_attempts), len(_VERSION.findall(candidate.file))

    def _numbers(self, candidate: Candidate) -> list[int]:
        return [int(each) for each in re.findall(r"\d+", " ".join(_VERSION.findall(candidate.file)))]

    def _rank(self, candidate: Candidate) -> tuple[tuple[bool, int], list[int], bool, int, str]:
        file = candidate.file
        is_public = bool(re.search(r"(?i)external|public", file))
        return self._age(candidate), [-each for each in self._numbers(candidate)], is_public, file.count("/"), file

    def _are_versions(self, one: Candidate, other: Candidate) -> bool:
        if one.load_balancer and other.load_balancer:
            return are_conflicting(one.load_balancer, other.load_balancer)
        if one.kind != other.kind or (one.kind == ZONE and one.is_reverse_zone != other.is_reverse_zone):
            return False
        if one.kind in (MENU, SCRIPT):
            return _VERSION.sub("", basename(one.file)) == _VERSION.sub("", basename(other.file))
        first, second = self._subjects(one), self._subjects(other)
        return 2 * len(first & second) > len(first | second)


def _subjects(candidate: Candidate) -> set[object]:
    """The machines that a DNS or DHCP file is about."""
    if candidate.dhcp:
        return {*(each.name for each in candidate.records), *(each.name or each.address for each in candidate.machines)}
    return {found for text in candidate.files.values() for found in _RECORD.findall(text.lower())}
