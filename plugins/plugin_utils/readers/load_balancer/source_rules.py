"""The rules by which a load balancer admits, refuses or routes a client, whichever program they are for."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..source import Line

# What a term tests.
SOURCE, DESTINATION, PORT, SERVER_NAME, TLS_HELLO, ALWAYS = "src", "dst", "dst_port", "sni", "hello", "always"
REQUEST = "request"  # something that tells no client from another, such as a path or a rate
UNREAD = "unread"

ADMIT, REFUSE = "admit", "refuse"  # or UNREAD, for an action that changes whom later rules see


@dataclass
class Criterion:
    subject: str
    values: list[str] = field(default_factory=list)  # networks, port ranges or globs; never a value that may be secret
    has_unread_values: bool = False


@dataclass
class Term:
    """True if any of its criteria is."""

    criteria: list[Criterion]
    is_negated: bool = False


@dataclass
class Condition:
    """True if all terms of any alternative are."""

    alternatives: list[list[Term]] = field(default_factory=lambda: [[]])
    is_negated: bool = False

    @property
    def subjects(self) -> set[str]:
        return {criterion.subject for terms in self.alternatives for term in terms for criterion in term.criteria}


@dataclass
class SourceRule:
    action: str
    place: Line
    condition: Condition = field(default_factory=Condition)
    acl_places: list[Line] = field(default_factory=list)
