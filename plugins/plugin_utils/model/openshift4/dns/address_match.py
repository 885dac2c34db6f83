"""BIND's address match lists. The first element that matches decides."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from .... import limits
from ....libraries import netaddr
from ....readers.addresses import is_loopback, parse_network
from ....readers.dns.access import Element, NameServerConfig
from ..maybe import Maybe

_ALLOWED, _DENIED, _UNMATCHED = "allowed", "denied", "unmatched"


class Peer(NamedTuple):
    """The client or the server of a query. A network means any one address in it."""

    network: netaddr.IPNetwork
    is_localhost: Maybe  # an address of the server's machine
    is_localnet: Maybe  # in a subnet of that machine


def local_peer(network: str) -> Peer:
    return Peer(netaddr.IPNetwork(network), True, True)


def _prefix(text: str) -> netaddr.IPNetwork | None:
    """BIND also accepts 10/8 and 192.0.2/24."""
    if short := re.fullmatch(r"(\d+(?:\.\d+){0,2})(/\d+)", text):
        text = short[1] + ".0" * (3 - short[1].count(".")) + short[2]
    return parse_network(text)


def _contains(prefix: netaddr.IPNetwork, peer: Peer) -> Maybe:
    if prefix.version != peer.network.version:
        return False
    if peer.network in prefix.cidr:
        return True
    return None if prefix.cidr in peer.network and not is_loopback(str(prefix.ip)) else False


class Matcher:
    def __init__(self, config: NameServerConfig, peer: Peer) -> None:
        self._acls: Mapping[str, list[Element]] = {acl.option: acl.elements for acl in config.acls}
        self._peer = peer
        self._named: dict[str, set[str]] = {}

    def allows(self, elements: list[Element]) -> Maybe:
        outcomes = self._outcomes(elements, 0)
        return None if _ALLOWED in outcomes and len(outcomes) > 1 else _ALLOWED in outcomes

    def _outcomes(self, elements: list[Element], depth: int) -> set[str]:
        """Every possible outcome."""
        decided: set[str] = set()
        for element in elements:
            outcomes = self._of_element(element, depth + 1)
            decided |= outcomes - {_UNMATCHED}
            if _UNMATCHED not in outcomes:
                return decided
        return decided | {_UNMATCHED}

    def _of_element(self, element: Element, depth: int) -> set[str]:
        name = element.text.lower()
        if name == "none":
            return {_ALLOWED if element.negated else _DENIED}
        if name and name not in self._acls:
            matches = self._matches(name)
            hit = _DENIED if element.negated else _ALLOWED
            return {hit, _UNMATCHED} if matches is None else {hit if matches else _UNMATCHED}
        inner = self._of_acl(name, depth) if name else self._outcomes(element.nested, depth)
        # A denial in a nested list counts as no match, and the search continues.
        return {(_DENIED if element.negated else _ALLOWED) if each == _ALLOWED else _UNMATCHED for each in inner}

    def _of_acl(self, name: str, depth: int) -> set[str]:
        if name not in self._named:
            self._named[name] = {_ALLOWED, _DENIED, _UNMATCHED}  # kept if the ACL includes itself
            if depth < limits.BLOCK_DEPTH.maximum:
                self._named[name] = self._outcomes(self._acls[name], depth)
        return self._named[name]

    def _matches(self, text: str) -> Maybe:
        if (prefix := _prefix(text)) is not None:
            return _contains(prefix, self._peer)
        if text.startswith("key "):  # no node signs its queries
            return False
        return {"any": True, "localhost": self._peer.is_localhost, "localnets": self._peer.is_localnet}.get(text)
