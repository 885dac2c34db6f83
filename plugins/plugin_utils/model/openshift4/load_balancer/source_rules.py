"""Evaluating a load balancer's access and routing rules for one client."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from ....libraries import netaddr
from ....readers.load_balancer.config import Frontend, Pool, port_range
from ....readers.load_balancer.source_rules import (
    ALLOW,
    ALWAYS,
    DENY,
    DESTINATION,
    PORT,
    REQUEST,
    SERVER_NAME,
    SOURCE,
    TLS_HELLO,
    UNREAD,
    Condition,
    Criterion,
    SourceRule,
    Term,
)
from ..maybe import Maybe, any_of, negated


class Client(NamedTuple):
    """Unknown fields are empty."""

    source: str
    destination: str = ""
    port: int = 0
    server_name: str = ""
    speaks_tls: bool | None = None


class Outcome(NamedTuple):
    action: str
    rule: SourceRule | None = None


@lru_cache(maxsize=2**14)
def _address_set(networks: tuple[str, ...]) -> netaddr.IPSet:
    return netaddr.IPSet(networks)


def _meets(client: Client, criterion: Criterion) -> Maybe:
    subject, values = criterion.subject, criterion.values
    address = {SOURCE: client.source, DESTINATION: client.destination}.get(subject)
    if address or (address is not None and not values):
        is_met = bool(values) and str(address).partition("%")[0] in _address_set(tuple(values))
    elif subject == PORT and client.port:
        is_met = any(first <= client.port <= last for first, last in map(port_range, values))
    elif subject == SERVER_NAME and (client.server_name or client.speaks_tls is False):
        is_met = bool(client.server_name) and any(fnmatchcase(client.server_name, glob) for glob in values)
    else:
        return {ALWAYS: True, TLS_HELLO: client.speaks_tls}.get(subject)
    return is_met or (None if criterion.has_unread_values else False)


def holds(condition: Condition, client: Client) -> Maybe:
    def fails(term: Term) -> Maybe:
        return negated(any_of(_meets(client, each) for each in term.criteria), not term.is_negated)

    return negated(any_of(negated(any_of(map(fails, terms))) for terms in condition.alternatives), condition.is_negated)


def depends_on_source(condition: Condition) -> bool:
    return not condition.subjects.isdisjoint((SOURCE, UNREAD))


def outcomes(rules: list[SourceRule], client: Client) -> Iterator[Outcome]:
    """Each possible outcome of one list of rules. The first rule that matches decides."""
    for rule in rules:
        matches = holds(rule.condition, client)
        # A limit on paths or rates applies to all clients, and a normal client passes it.
        if matches is False or (matches is None and rule.action == DENY and rule.condition.subjects == {REQUEST}):
            continue
        yield Outcome(rule.action, rule)
        if matches:
            return
    yield Outcome(ALLOW)


def combined(possible: Iterable[Outcome]) -> Outcome:
    """The outcome if all agree. Otherwise UNREAD, with the first rule that may deny."""
    found = list(possible)
    denial = next((each for each in found if each.action != ALLOW), Outcome(ALLOW))
    return denial if all(each.action == denial.action for each in found) else Outcome(UNREAD, denial.rule)


def first_denial(steps: Iterable[Outcome]) -> Outcome:
    """A client must pass every step. After an undecided step, later rules may see another source address."""
    return next((step for step in steps if step.action != ALLOW), Outcome(ALLOW))


def routes(frontend: Frontend, client: Client) -> Iterator[Pool | None]:
    """Each pool that the client may be sent to, then None if it may match no pool."""
    for pool in frontend.pools:
        matches = holds(pool.route.condition, client)
        if matches is not False:
            yield pool
        if matches:
            return
    yield None


def routes_by_source(frontend: Frontend) -> bool:
    return any(SOURCE in pool.route.condition.subjects for pool in frontend.pools)
