"""Ports 22623 and 6443, tested three ways: by DNS name, at the load balancer's address, and at each machine."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...evidence.network import PortTest
from ...knowledge.logs.signature import Rank
from ...knowledge.logs.symptoms import ON_BOOTSTRAP
from ...knowledge.site4 import SERVICES
from ...model.diagnosis import Case
from ...wording import listing
from ..api import LOGS, Line, check, fail, fail_or_warn
from .ranked_finding import RankedFinding, RankedFindings


class _PortTest(NamedTuple):
    name: str
    port: int
    by_name: list[PortTest]
    at_lb: list[PortTest]
    at_machines: list[PortTest]

    @property
    def lines(self) -> list[Line]:
        ways = {f"as {self.name}": self.by_name, "the load balancer": self.at_lb, "a machine": self.at_machines}
        seen = [Line(f"{way}, {c.address} port {c.port}: {_result(c)}") for way, calls in ways.items() for c in calls]
        return seen if self.by_name else [Line(f"{self.name} does not resolve"), *seen]


def _result(call: PortTest) -> str:
    if _serving([call]):
        return "served"
    return "accepted, but no server behind it" if call.outcome == "open" else call.outcome


def _serving(calls: list[PortTest]) -> list[str]:
    """A load balancer accepts a connection by itself. Only a server answers a TLS handshake."""
    return [call.address for call in calls if call.speaks == "tls"]


def _failed(case: Case) -> Iterator[_PortTest]:
    paths = case.paths
    for service in (service for service in reversed(SERVICES) if service.is_control_plane):
        to_port = [call for call in paths.calls if call.port == service.port and call.outcome != "metadata"]
        for name, addresses in paths.by_name.items():
            groups = (addresses, paths.load_balancer, [machine.address for machine in paths.machines])
            calls = [[call for call in to_port if call.address in group] for group in groups]
            if name.partition(".")[0] in service.endpoints and not _serving(calls[0]):
                yield _PortTest(name, service.port, *calls)


@check("dns.not_at_balancer", LOGS)
def not_at_lb(case: Case) -> RankedFindings:
    """A port works at the load balancer's address, but not at the cluster's DNS name."""
    for test in {each.name: each for each in _failed(case) if _serving(each.at_lb)}.values():
        answer = f"resolves to {listing(call.address for call in test.by_name)}" if test.by_name else "does not resolve"
        lb = listing(_serving(test.at_lb))
        message = f"The problem is DNS. The load balancer {lb} serves port {test.port}, but {test.name} {answer}."
        yield RankedFinding(Rank.PROVEN, fail(message, f"Point {test.name} at {lb}.", test.lines))


@check("lb.layer", LOGS)
def at_lb(case: Case) -> RankedFindings:
    """A port works on a machine, but not through the load balancer."""
    broken = (each for each in _failed(case) if not _serving(each.at_lb) and (each.at_lb or each.by_name))
    for test in {each.port: each for each in broken if _serving(each.at_machines)}.values():
        machines, lb = listing(_serving(test.at_machines)), (test.by_name or test.at_lb)[0]
        fix = {
            "open": f"Add {machines} to the pool for {test.port}, and check its health check and SELinux.",
            "refused": f"Start the load balancer, with a listener on {test.port}.",
        }.get(lb.outcome, f"Open port {test.port} on {lb.address}, and check that the load balancer has that address.")
        message = f"The problem is the load balancer. {machines} serves port {test.port}, but {lb.address} does not."
        yield RankedFinding(Rank.PROVEN, fail(message, fix, test.lines))


@check("cluster.not_serving", LOGS)
def not_serving(case: Case) -> RankedFindings:
    """No machine serves a port of the control plane."""
    if dead := [each for each in _failed(case) if each.at_machines and not _serving(each.at_lb + each.at_machines)]:
        is_up = any(call.outcome in ("refused", "open") for test in dead for call in test.at_machines)
        state = "No server runs there" if is_up else "None answers at all: they are down, or unreachable from this host"
        message = (
            "The problem is on the machines, behind DNS and the load balancer. "
            f"Neither the bootstrap machine nor a master serves port {listing(each.port for each in dead)}. {state}."
        )
        finding = fail_or_warn(message, ON_BOOTSTRAP, [line for test in dead for line in test.lines], fatal=is_up)
        yield RankedFinding(Rank.SITE if is_up else Rank.POSSIBLE, finding)
