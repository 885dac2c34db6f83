"""Choosing among versions of one file in the site's folder. An old one must neither cause a finding nor hide one."""

from __future__ import annotations

import re
from functools import cache
from itertools import permutations
from posixpath import basename
from typing import NamedTuple

from ....model.openshift4.load_balancer.pools import are_conflicting
from .candidates import MENU, SCRIPT, ZONE, Candidate

_VERSION = re.compile(
    r"(?i)[ ._-]?(?:\(\d+\)|(?<![a-z\d])(?:v\d+|20\d\d(?:[._-]?\d\d){1,2}|(?:try|attempt|run)[ _-]?\d+|failed|broken"
    r"|not[ _-]?used|unused|obsolete|deprecated|te?mp|working)(?![a-z\d]))"
)
_NODE = r"[\w-]*(?:api|bootstrap|master|control|cp|worker|compute)[\w-]*"
_RECORD = re.compile(rf"(?mi)^({_NODE})[. \t][^\n]*[ \t]*\bA[ \t]|^(\d+)\S*[ \t][^\n]*PTR[ \t]+({_NODE})")


class _Rank(NamedTuple):
    order: tuple[tuple[bool, int], list[int], bool, int, str]  # the likeliest to be in use comes first
    age: tuple[bool, int]
    numbers: list[int]  # of the versions and dates in its path


class Versions:
    def __init__(self, earlier_attempts: tuple[str, ...]) -> None:
        """Takes the install directories that a newer one has replaced, each with its final slash."""
        self._earlier_attempts = earlier_attempts
        self._subjects = cache(_subjects)
        self.undecided: dict[Candidate, Candidate] = {}  # left out without a sign that the other is newer

    def outdated(self, candidates: list[Candidate]) -> dict[Candidate, Candidate]:
        """Each with the version that counts instead."""
        found, ranks = {}, {each: self._rank(each) for each in candidates}
        for (one, old), (other, new) in permutations(sorted(ranks.items(), key=lambda item: item[1]), 2):
            # Load balancers and DHCP servers are checked one by one, but the records of zones add up.
            is_clear = new.age < old.age or new.numbers > old.numbers > []
            may_yield = new.order < old.order and (is_clear or one.is_name_server)
            if may_yield and one not in found and self._are_versions(one, other):
                found[one] = other
                self.undecided |= {} if is_clear else {one: other}
        return found

    def _rank(self, candidate: Candidate) -> _Rank:
        file, marks = candidate.file, _VERSION.findall(candidate.file)
        age = file.startswith(self._earlier_attempts), len(marks)
        numbers = [int(each) for each in re.findall(r"\d+", " ".join(marks))]
        is_public = bool(re.search(r"(?i)external|public", file))
        return _Rank((age, [-each for each in numbers], is_public, file.count("/"), file), age, numbers)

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
