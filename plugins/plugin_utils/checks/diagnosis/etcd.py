"""The API of OpenShift 3 and its way to etcd."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.logs.signature import Rank
from ...model.diagnosis import Case
from ...model.names import short
from ...readers.addresses import is_address, is_loopback
from ...readers.logs.fact import Fact
from ...wording import listing
from ..api import check
from ..scopes import LOGS
from .ranked_finding import RankedFinding, verdict

_NAT_ADDRESS = "10.0.2.15"  # of every VirtualBox and QEMU guest


def _called_at(case: Case, etcd: Fact) -> list[tuple[str, Fact]]:
    """The addresses at which the host of this listener is called."""
    failing, is_nat = case.ever("task_failed"), etcd["address"] == _NAT_ADDRESS
    names = {fact["node"] for fact in case.ever("awaited_pod")} | {fact.host for fact in failing}
    answers = [f for name in names if short(name) == short(etcd.host) or not etcd.host for f in case.addresses_of(name)]
    own = {fact["address"] for fact in case.all("listener", "interface") if fact.host == etcd.host}
    dials = case.calls("dial", port="2379", why=".*refused")
    is_own_call = len(dials) == 1 and short(dials[0].host) == short(etcd.host)
    dials = [fact for fact in dials if is_nat or is_own_call or short(fact.target) == short(etcd.host)]
    logins = [(fact.host, fact) for fact in failing if is_nat or fact.host in own]
    return [*((fact["address"], fact) for fact in (*dials, *answers)), *logins]


@check("address.etcd", LOGS)
def etcd_address(case: Case) -> Iterator[RankedFinding]:
    """etcd listens on another address than the one by which its host is called."""
    listeners = case.listeners("2379")
    bound = {fact["address"] for fact in listeners}
    if not listeners or bound & {"*", "0.0.0.0", "[::]"} or not case.has_failed or case.generation == 4:
        return
    etcd = next((fact for fact in listeners if not is_loopback(fact["address"])), listeners[0])

    def unbound(calls: list[tuple[str, Fact]]) -> list[tuple[str, Fact]]:
        return [(a, fact) for a, fact in calls if is_address(a) and not is_loopback(a) and a not in bound]

    missed = unbound(_called_at(case, etcd))
    logins = unbound([(fact.host, fact) for fact in case.ever("task_failed")])  # may be floating addresses
    if missed or logins or etcd["address"] == _NAT_ADDRESS:
        called = listing(address for address, _ in missed or logins) or "another address"
        is_sure = bool(missed) and not case.listeners("8443")
        yield verdict(
            Rank.PROVEN if is_sure else Rank.POSSIBLE,
            f"etcd listens only on {etcd['address']}, the address of the default route, but its host is known by "
            f"{called}. {'The' if is_sure else 'If its name leads there, the'} API cannot reach etcd, "
            "and never starts.",
            "Move the default route to the cluster's network. Or set etcd_ip for each etcd host (up to 3.9: "
            "openshift_ip), and install afresh.",
            [etcd],
            [fact for _, fact in missed or logins],
        )


@check("etcd.unreachable", LOGS)
def etcd_unreachable(case: Case) -> Iterator[RankedFinding]:
    """The API of OpenShift 3 seems not to reach etcd."""
    refused = case.calls("dial", port="2379|4001", why=".*refused") if case.generation != 4 else []
    stalled = case.all("start_timeout")
    fix = (
        "On that master run: getent hosts ETCD_HOST; curl -k https://ETCD_HOST:2379/health; env | grep -i "
        "_proxy. On the etcd host: ss -lntp."
    )
    if refused:
        message = f"etcd at {refused[0].endpoint} refuses connections. It is down, or listens on another address."
        yield verdict(Rank.POSSIBLE, message, fix, refused)
    elif stalled:
        yield verdict(
            Rank.POSSIBLE,
            f"The API on {stalled[0].host or 'a master'} stalls without an error until systemd gives up. "
            "Its first step is to call etcd, "
            "so etcd may be out of reach from there, by DNS, a firewall or a proxy. The logs prove no cause.",
            fix,
            stalled,
        )
