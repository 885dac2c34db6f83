"""The connections that a run tried, and how each ended."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from .diagnosis import SECTION, Paths
from .finding import Finding
from .flow_tokens import caller_mark
from .openshift4.site import Site4
from .plain import from_plain
from .connectivity import Rehearsal, listen_key
from .sites import AnySite

State = Literal["pass", "fail", "unknown"]
_STOPPED = ("dropped", "refused", "unreachable", "denied")


class TriedFlow(NamedTuple):
    source: str
    target: str
    port: str
    state: State  # a stopped flow that no finding blames is unknown: the installer may yet open the port
    outcome: str
    source_address: str = ""
    target_address: str = ""


def rehearsed_flows(findings: list[Finding], site: AnySite | None, evidence: Mapping[str, Any]) -> Iterator[TriedFlow]:
    """From host to host."""
    results = {name: visit["rehearsal"] for name, visit in evidence.get("hosts", {}).items() if "rehearsal" in visit}
    blamed = [set(each.hosts) for each in findings if each.is_fault and each.id == "firewall.blocked"]
    marks = {host.name: caller_mark(site, host) for host in site.subjects} if site else {}
    for source, own in results.items():
        rehearsal = Rehearsal(own)
        mark = marks.get(source)
        for key in own:
            if not key.startswith("connect ") or not (attempt := rehearsal.attempt(key)):
                continue
            target, _, port = key.removeprefix("connect ").rpartition(" ")
            listener = results.get(target, {}).get(listen_key(port))
            state: State = "unknown"
            if attempt.heard or (mark in listener.get("heard", ()) if listener else attempt.outcome == "open"):
                state = "pass"
            elif attempt.outcome in _STOPPED and any(source in hosts and target in hosts for hosts in blamed):
                state = "fail"
            yield TriedFlow(
                source, target, port, state, attempt.outcome or "not tried", attempt.source, attempt.address
            )


def vantage_calls(findings: list[Finding], site: AnySite | None, evidence: Mapping[str, Any]) -> Iterator[TriedFlow]:
    """From the vantage host to the balancer and the machines of OpenShift 4."""
    if not isinstance(site, Site4):
        return
    paths: Paths = from_plain(Paths, evidence.get(SECTION, {}).get("paths", {}))
    names = {machine.address: machine.name for machine in paths.machines}
    is_blamed = any(each.is_fault and each.topic in ("lb", "firewall") for each in findings)
    for call in {(call.address, call.port): call for call in (*site.network.calls, *paths.calls)}.values():
        is_entrance = call.address not in names and not site.nodes_at(call.address)
        is_stopped = is_blamed and is_entrance and call.outcome in _STOPPED
        yield TriedFlow(
            site.given.vantage or "the controller",
            names.get(call.address, call.address),
            f"{call.port}/tcp",
            "pass" if call.outcome == "open" else "fail" if is_stopped else "unknown",
            call.outcome or "not tried",
        )
