"""How far clocks are apart, and the error of that measurement."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ..readers.host.time_sources import NtpAnswer, read_ntp_answer
from .connectivity import ntp_key
from .finding import MissingEvidence
from .host import Host
from .links import measure, pairs
from .openshift4.site import Site4
from .sites import AnySite

MOST_NTP_SERVERS = 8


class Offset(NamedTuple):
    """One clock is ahead of another by `seconds`, give or take `error`."""

    seconds: float
    error: float

    @property
    def least(self) -> float:
        return max(0, abs(self.seconds) - self.error)

    @property
    def most(self) -> float:
        return abs(self.seconds) + self.error

    def plus(self, other: Offset, sign: int = 1) -> Offset:
        return Offset(self.seconds + sign * other.seconds, self.error + other.error)

    def __str__(self) -> str:
        return f"{abs(self.seconds):.2f} s ± {self.error:.2f} s {'ahead of' if self.seconds > 0 else 'behind'}"


def offset_from_controller(host: Host) -> Offset:
    """The host read its clock at some time while the controller waited for its facts."""
    host.require_facts()
    if not host.evidence.clock_offset:
        raise MissingEvidence("The host's clock was not read.")
    least, most = host.evidence.clock_offset
    return Offset((least + most) / 2, abs(most - least) / 2)


class Clocks:
    """Datagrams between two hosts compare their clocks far more precisely than the controller can over SSH."""

    def __init__(self, site: AnySite, hosts: list[Host]) -> None:
        found = pairs(site)
        root = found[0].target if found else hosts[0]
        self._linked = {root: Offset(0, 0)}
        for link in found:
            with suppress(MissingEvidence):
                if link.target in self._linked and link.source not in self._linked:
                    measured = measure(site, link)
                    self._linked[link.source] = self._linked[link.target].plus(
                        Offset(measured.ahead, measured.trip / 2), -1
                    )
        base = offset_from_controller(root).seconds

        def position(host: Host) -> float:
            return base + self._linked[host].seconds if host in self._linked else offset_from_controller(host).seconds

        ranked = sorted(hosts, key=position)
        # The median is the reference. Of two in the middle, the one closer to the controller wins.
        self.reference = min(ranked[(len(ranked) - 1) // 2 : len(ranked) // 2 + 1], key=lambda h: abs(position(h)))

    def offset(self, host: Host) -> Offset:
        if host is self.reference:
            return Offset(0, 0)
        if host in self._linked and self.reference in self._linked:
            return self._linked[host].plus(self._linked[self.reference], -1)
        return offset_from_controller(host).plus(offset_from_controller(self.reference), -1)


def ntp_servers(site: AnySite, host: Host) -> list[str]:
    return list(site.requirements.ntp_servers) or host.system.ntp_servers[:MOST_NTP_SERVERS]


def site_time_servers(site: Site4) -> list[str]:
    """Those to query from the vantage host. The agent-based installer checks the hosts' time before it starts."""
    servers = site.directory.time_servers if site.directory.is_for_agent else []
    return list(dict.fromkeys(servers))[:MOST_NTP_SERVERS]


def ntp_state(result: Mapping[str, Any]) -> str:
    """What is wrong with the NTP server that was queried. Empty if it works."""
    if answer := read_ntp_answer(base64.b64decode(result.get("reply", ""))):
        return "" if answer.is_usable or answer.is_rate_limit else "it answers, but is not in sync itself"
    outcome = result.get("outcome")
    if outcome == "metadata":
        raise MissingEvidence(
            "An NTP server or the name server has a cloud metadata address, which is never contacted."
        )
    if not outcome:
        raise MissingEvidence("The query to an NTP server did not finish in time.")
    return {"unresolved": "the name does not resolve", "open": "its answer is not NTP"}.get(outcome, str(outcome))


def ntp_answer(host: Host, server: str) -> tuple[NtpAnswer, Offset] | None:
    """With the offset of the host's clock from the server's."""
    result = host.connectivity.result(ntp_key(server))
    if (answer := read_ntp_answer(base64.b64decode(result.get("reply", "")))) is None:
        return None
    sent, received = result["times"]
    return answer, Offset((sent + received) / 2 - answer.time, (received - sent) / 2)
