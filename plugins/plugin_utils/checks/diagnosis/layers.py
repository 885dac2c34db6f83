"""Ports 22623 and 6443, asked three ways: by name, at the balancer's address, and at each machine."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...evidence.network import Call
from ...knowledge.logs.signature import Rank
from ...knowledge.logs.symptoms import ON_BOOTSTRAP
from ...knowledge.site4 import SERVICES
from ...model.diagnosis import Case
from ...model.finding import fail, fail_or_warn
from ...readers.source import Line
from ...wording import listing
from ..api import check
from ..scopes import LOGS
from .ranked_finding import RankedFinding


class _Trial(NamedTuple):
    name: str
    port: int
    by_name: list[Call]
    at_lb: list[Call]
    at_machines: list[Call]

    @property
    def lines(self) -> list[Line]:
        ways = {f"as {self.name}": self.by_name, "the balancer": self.at_lb, "a machine": self.at_machines}
        seen = [Line(f"{way}, {c.address} port {c.port}: {_result(c)}") for way, calls in ways.items() for c in calls]
        return seen if self.by_name else [Line(f"{self.name} does not resolve"), *seen]


def _result(call: Call) -> str:
    return (
        "served"
        if _serving([call])
        else "accepted, but no server behind it"
        if call.outcome == "open"
        else call.outcome
    )


def _serving(calls: list[Call]) -> list[str]:
    """A balancer accepts a connection by itself. Only a server answers a TLS greeting."""
    return [call.address for call in calls if call.speaks == "tls"]


def _failed(case: Case) -> Iterator[_Trial]:
    paths = case.paths
    for service in (service for service in reversed(SERVICES) if service.is_control_plane):
        for name, addresses in paths.by_name.items():
            groups = (addresses, paths.load_balancer, [machine.address for machine in paths.machines])
            calls = [
                [c for c in paths.calls if c.port == service.port and c.address in g and c.outcome != "metadata"]
                for g in groups
            ]
            if name.partition(".")[0] in service.endpoints and not _serving(calls[0]):
                yield _Trial(name, service.port, *calls)


@check("dns.not_at_balancer", LOGS)
def not_at_lb(case: Case) -> Iterator[RankedFinding]:
    """A port works at the balancer's address, and not by the cluster's name."""
    for trial in {each.name: each for each in _failed(case) if _serving(each.at_lb)}.values():
        said = f"leads to {listing(call.address for call in trial.by_name)}" if trial.by_name else "does not resolve"
        load_balancer = listing(_serving(trial.at_lb))
        message = (
            f"The fault is in DNS. Port {trial.port} is served at the load balancer, {load_balancer}, "
            f"but {trial.name} {said}."
        )
        yield RankedFinding(Rank.PROVEN, fail(message, f"Point {trial.name} at {load_balancer}.", trial.lines))


@check("lb.layer", LOGS)
def at_lb(case: Case) -> Iterator[RankedFinding]:
    """A port works on a machine, and not through the balancer."""
    broken = (each for each in _failed(case) if not _serving(each.at_lb) and (each.at_lb or each.by_name))
    for trial in {each.port: each for each in broken if _serving(each.at_machines)}.values():
        machines, way = listing(_serving(trial.at_machines)), (trial.by_name or trial.at_lb)[0]
        fix = {
            "open": f"Put {machines} into the pool for {trial.port}, and check its health check and SELinux.",
            "refused": f"Start the balancer, with a listener on {trial.port}.",
        }.get(way.outcome, f"Open port {trial.port} on {way.address}, and check that the balancer is at that address.")
        message = (
            f"The fault is at the balancer. {machines} serves port {trial.port}, "
            f"but a call to {way.address} is not served."
        )
        yield RankedFinding(Rank.PROVEN, fail(message, fix, trial.lines))


@check("cluster.not_serving", LOGS)
def not_serving(case: Case) -> Iterator[RankedFinding]:
    """No machine serves a port of the control plane."""
    dead = [each for each in _failed(case) if each.at_machines and not _serving(each.at_lb + each.at_machines)]
    if dead:
        is_up = any(call.outcome in ("refused", "open") for trial in dead for call in trial.at_machines)
        state = (
            "No server runs there"
            if is_up
            else "None of them answers at all: they are down, or shut off from this host"
        )
        message = (
            "The fault is on the machines, behind DNS and the balancer. "
            f"Neither the bootstrap machine nor a master serves port {listing(each.port for each in dead)}. {state}."
        )
        lines = [line for trial in dead for line in trial.lines]
        yield RankedFinding(
            Rank.SITE if is_up else Rank.POSSIBLE, fail_or_warn(message, ON_BOOTSTRAP, lines, fatal=is_up)
        )
