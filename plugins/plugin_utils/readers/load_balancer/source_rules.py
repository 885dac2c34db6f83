"""The rules by which a server allows, denies or routes a client, in one form for all programs."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated

from ...codec import Key
from ..source import Line

# What a term tests.
SOURCE, DESTINATION, PORT, SERVER_NAME, TLS_HELLO, ALWAYS = "src", "dst", "dst_port", "sni", "hello", "always"
REQUEST = "request"  # something that does not identify a client, such as a path or a rate
UNREAD = "unread"

ALLOW, DENY = "admit", "refuse"  # or UNREAD, for an action that changes the source address for later rules


@dataclass
class Criterion:
    subject: Annotated[str, Key("subject")]
    # Networks, port ranges or globs; never a value that may be secret.
    values: Annotated[list[str], Key("values")] = field(default_factory=list)
    has_unread_values: Annotated[bool, Key("has_unread_values")] = False


@dataclass
class Term:
    """True if any of its criteria is."""

    criteria: Annotated[list[Criterion], Key("criteria")]
    is_negated: Annotated[bool, Key("is_negated")] = False


@dataclass
class Condition:
    """True if all terms of any alternative are."""

    alternatives: Annotated[list[list[Term]], Key("alternatives")] = field(default_factory=lambda: [[]])
    is_negated: Annotated[bool, Key("is_negated")] = False

    @classmethod
    def of(cls, criterion: Criterion) -> Condition:
        return cls([[Term([criterion])]])

    @property
    def subjects(self) -> set[str]:
        return {criterion.subject for terms in self.alternatives for term in terms for criterion in term.criteria}


@dataclass
class SourceRule:
    action: Annotated[str, Key("action")]
    location: Annotated[Line, Key("place")]
    condition: Annotated[Condition, Key("condition")] = field(default_factory=Condition)
    acl_locations: Annotated[list[Line], Key("acl_places")] = field(default_factory=list)
