"""What a load balancer's rules do with one client. A condition is true, false, or None where it cannot be decided."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

import netaddr

from ....readers.load_balancer.config import Frontend, Pool, port_range
from ....readers.load_balancer.source_rules import (
    ADMIT,
    ALWAYS,
    DESTINATION,
    PORT,
    REFUSE,
    REQUEST,
    SERVER_NAME,
    SOURCE,
    TLS_HELLO,
    UNREAD,
    Condition,
    Criterion,
    SourceRule,
)


class Client(NamedTuple):
    """What is not known is empty."""

    source: str
    destination: str = ""
    port: int = 0
    server_name: str = ""
    speaks_tls: bool | None = None


class Outcome(NamedTuple):
    action: str
    rule: SourceRule | None = None


def _any(values: Iterable[bool | None]) -> bool | None:
    found = set(values)
    return True if True in found else None if None in found else False


def _not(value: bool | None, is_negated: bool = True) -> bool | None:
    return None if value is None else value != is_negated


@lru_cache(maxsize=2**14)
def _address_set(networks: tuple[str, ...]) -> netaddr.IPSet:
    return netaddr.IPSet(networks)


def _meets(client: Client, criterion: Criterion) -> bool | None:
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


def holds(condition: Condition, client: Client) -> bool | None:
    alternatives = (
        _not(_any(_not(_any(_meets(client, each) for each in term.criteria), not term.is_negated) for term in terms))
        for terms in condition.alternatives
    )
    return _not(_any(alternatives), condition.is_negated)


def depends_on_source(condition: Condition) -> bool:
    return not condition.subjects.isdisjoint((SOURCE, UNREAD))


def outcomes(rules: list[SourceRule], client: Client) -> Iterator[Outcome]:
    """Each way in which one list of rules may end. The first that matches decides."""
    for rule in rules:
        matches = holds(rule.condition, client)
        # A limit on paths or rates holds for everybody, and a client that behaves gets past it.
        if matches is False or (matches is None and rule.action == REFUSE and rule.condition.subjects == {REQUEST}):
            continue
        yield Outcome(rule.action, rule)
        if matches:
            return
    yield Outcome(ADMIT)


def combined(possible: Iterable[Outcome]) -> Outcome:
    """UNREAD unless all agree, with the rule that stands in the way."""
    found = list(possible)
    obstacle = next((each for each in found if each.action != ADMIT), Outcome(ADMIT))
    return obstacle if all(each.action == obstacle.action for each in found) else Outcome(UNREAD, obstacle.rule)


def first_denial(steps: Iterable[Outcome]) -> Outcome:
    """A client must get past each step. After an undecided one, a later rule may see another address."""
    return next((step for step in steps if step.action != ADMIT), Outcome(ADMIT))


def routes(frontend: Frontend, client: Client) -> Iterator[Pool | None]:
    """Each pool that the client may be sent to, and None if there may be none for it."""
    for pool in frontend.pools:
        matches = holds(pool.route.condition, client)
        if matches is not False:
            yield pool
        if matches:
            return
    yield None


def routes_by_source(frontend: Frontend) -> bool:
    return any(SOURCE in pool.route.condition.subjects for pool in frontend.pools)
