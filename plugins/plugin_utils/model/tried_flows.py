"""The connections that a run tried, and how each ended."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..evidence.diagnosis import Paths
from ..evidence.document import DiagnosisEvidence, Evidence
from .connectivity import ConnectivityTest, listen_key
from .finding import Finding
from .flow_tokens import client_token
from .openshift4.site import Site4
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


def tested_flows(findings: list[Finding], site: AnySite | None, evidence: Evidence) -> Iterator[TriedFlow]:
    """From host to host."""
    results = {name: each.connectivity for name, each in evidence.hosts.items() if each.connectivity}
    blamed = [set(each.hosts) for each in findings if each.is_fault and each.id == "firewall.blocked"]
    tokens = {host.name: client_token(site, host) for host in site.subjects} if site else {}
    for source, own in results.items():
        test = ConnectivityTest(own)
        token = tokens.get(source)
        for key in own:
            if not key.startswith("connect ") or not (attempt := test.attempt(key)):
                continue
            target, _, port = key.removeprefix("connect ").rpartition(" ")
            listener = results.get(target, {}).get(listen_key(port))
            state: State = "unknown"
            if attempt.heard or (token in listener.get("heard", ()) if listener else attempt.outcome == "open"):
                state = "pass"
            elif attempt.outcome in _STOPPED and any(source in hosts and target in hosts for hosts in blamed):
                state = "fail"
            yield TriedFlow(
                source, target, port, state, attempt.outcome or "not tested", attempt.source, attempt.address
            )


def vantage_flows(findings: list[Finding], site: AnySite | None, evidence: Evidence) -> Iterator[TriedFlow]:
    """From the vantage host to the load balancer and the machines of OpenShift 4."""
    if not isinstance(site, Site4):
        return
    paths = evidence.diagnosis.paths if isinstance(evidence, DiagnosisEvidence) else Paths()
    names = {machine.address: machine.name for machine in paths.machines}
    is_blamed = any(each.is_fault and each.topic in ("lb", "firewall") for each in findings)
    for call in {(call.address, call.port): call for call in (*site.network.calls, *paths.calls)}.values():
        is_endpoint = call.address not in names and not site.nodes.at(call.address)
        is_stopped = is_blamed and is_endpoint and call.outcome in _STOPPED
        yield TriedFlow(
            site.options.vantage or "the controller",
            names.get(call.address, call.address),
            f"{call.port}/tcp",
            "pass" if call.outcome == "open" else "fail" if is_stopped else "unknown",
            call.outcome or "not tested",
        )
