"""The results of a host's lookups, listeners and connections, and the keys under which they are saved."""

from __future__ import annotations

import base64
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from ..readers.addresses import is_address
from ..readers.dns.message import DnsAnswer, read_answer
from .finding import MissingEvidence

FULL_NAME = "hostname -f"
LOAD_BALANCER = "balancer"
INSTALLED_PACKAGES, VOLUME_GROUPS, XFS_INFO = "rpm -q", "vgs", "xfs_info"
EPEL = "repository EPEL's package"
WRITE_TEST = "write test"
_METADATA_RESOLVER = "The host's name server is a cloud metadata address, which these checks never contact."


def lookup_key(name: str) -> str:
    return f"lookup {name}"


def query_key(server: str, name: str) -> str:
    return f"query {server} {name}"


def listen_key(port: str) -> str:
    return f"listen {port}"


def connect_key(target: str, port: str) -> str:
    return f"connect {target} {port}"


def echo_key(target: str) -> str:
    return f"echo {target}"


def ntp_key(server: str) -> str:
    return f"ntp {server}"


def answered_queries(results: Mapping[str, Mapping[str, Any]]) -> Iterator[tuple[str, str, DnsAnswer]]:
    """The server, the name and the answer of each."""
    for key, result in results.items():
        if key.startswith("query ") and result:
            _, server, name = key.split(" ", 2)
            wire = base64.b64decode(result.get("reply", ""))
            yield server, name, _read_after_id(wire[2:]) if wire else DnsAnswer(result.get("outcome") or "dropped")


@lru_cache(maxsize=4096)
def _read_after_id(rest: bytes) -> DnsAnswer:
    """Reading a reply is slow, and its id is all that differs from host to host."""
    return read_answer(bytes(2) + rest)


@dataclass(frozen=True)
class Attempt:
    """The result of connecting to a port, or of listening on one."""

    # open, refused, dropped, unreachable, denied, unresolved, metadata, listening; empty if there was no time
    outcome: str
    address: str = ""
    source: str = ""
    heard: tuple[str, ...] = ()
    turns: int = 0  # how often a connection reached a different listener than the previous one
    other_clients: tuple[str, ...] = ()  # clients that sent no flow token, such as health checks
    half_open: tuple[str, ...] = ()  # clients that reset the connection during the handshake
    misses_half_open: bool = False
    reply: bytes = b""
    error: str = ""
    got_proxy_header: bool = False

    @property
    def health_checks(self) -> tuple[str, ...]:
        """A client appears twice if it checks so often that it reached every backend server during the test."""
        return self.other_clients + self.half_open


class ConnectivityTest:
    def __init__(self, results: Mapping[str, Mapping[str, Any]]) -> None:
        self._results = results

    def result(self, key: str) -> Mapping[str, Any]:
        """Empty if it was not tried."""
        return self._results.get(key, {})

    def _finished(self, key: str, what: str) -> Mapping[str, Any]:
        result = self._results.get(key)
        if not result:
            raise MissingEvidence(f"{what} was not run.")
        if result.get("outcome") == "metadata":
            raise MissingEvidence(_METADATA_RESOLVER)
        if result.get("late"):
            raise MissingEvidence("A DNS lookup timed out.", "resolver.nameserver_dead")
        return result

    @property
    def full_name(self) -> str:
        """What `hostname -f` prints; empty where it fails, as the installer takes it."""
        result = self._finished(FULL_NAME, FULL_NAME)
        return "" if result.get("rc") else str(result.get("text", "")).strip()

    def resolve(self, name: str) -> list[str]:
        """The addresses that programs on the host get for the name."""
        if is_address(name):
            return [name]
        return list(self._finished(lookup_key(name), f"The lookup of {name}").get("addresses", []))

    @cached_property
    def answers(self) -> dict[str, dict[str, DnsAnswer]]:
        """What each name server said to each name."""
        found: dict[str, dict[str, DnsAnswer]] = {}
        for server, name, answer in answered_queries(self._results):
            found.setdefault(server, {})[name] = answer
        return found

    def attempt(self, key: str) -> Attempt | None:
        if (result := self._results.get(key)) is None:
            return None
        return Attempt(
            outcome=result.get("outcome", ""),
            address=result.get("address") or "",
            source=result.get("source", ""),
            heard=tuple(result.get("heard", ())),
            turns=result.get("turns", 0),
            other_clients=tuple(result.get("strangers", ())),
            half_open=tuple(result.get("half_open", ())),
            misses_half_open=result.get("misses_half_open", False),
            reply=base64.b64decode(result.get("reply", "")),
            error=result.get("error", ""),
            got_proxy_header=result.get("proxy_header", False),
        )
