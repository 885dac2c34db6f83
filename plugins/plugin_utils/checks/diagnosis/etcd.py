"""The connection from the API of OpenShift 3 to etcd."""

from __future__ import annotations

from ...knowledge.logs.signature import Rank
from ...model.diagnosis import Case
from ...model.names import short
from ...readers.addresses import is_address, is_loopback
from ...readers.logs.fact import Fact
from ...wording import listing
from ..api import LOGS, check
from .ranked_finding import RankedFindings, ranked

_NAT_ADDRESS = "10.0.2.15"  # of every VirtualBox and QEMU guest


def _addresses_used_for(case: Case, etcd: Fact) -> list[tuple[str, Fact]]:
    """The addresses at which clients connect to the host of this listener."""
    failing, is_nat = case.ever("task_failed"), etcd["address"] == _NAT_ADDRESS
    names = {fact["node"] for fact in case.ever("awaited_pod")} | {fact.host for fact in failing}
    names = {name for name in names if short(name) == short(etcd.host) or not etcd.host}
    answers = [fact for name in sorted(names) for fact in case.addresses_of(name)]
    own = {fact["address"] for fact in case.active("listener", "interface") if fact.host == etcd.host}
    refused = case.errors("dial", port="2379", why=".*refused")
    is_local = len(refused) == 1 and short(refused[0].host) == short(etcd.host)
    refused = [fact for fact in refused if is_nat or is_local or short(fact.target) == short(etcd.host)]
    by_ssh = [(fact.host, fact) for fact in failing if is_nat or fact.host in own]
    return [*((fact["address"], fact) for fact in (*refused, *answers)), *by_ssh]


@check("address.etcd", LOGS)
def etcd_address(case: Case) -> RankedFindings:
    """etcd does not listen on the address that clients use for its host."""
    listeners = case.listeners("2379")
    bound = {fact["address"] for fact in listeners}
    if not listeners or bound & {"*", "0.0.0.0", "[::]"} or not case.has_failed or case.generation == 4:
        return
    etcd = next((fact for fact in listeners if not is_loopback(fact["address"])), listeners[0])

    def unbound(used: list[tuple[str, Fact]]) -> list[tuple[str, Fact]]:
        return [(a, fact) for a, fact in used if is_address(a) and not is_loopback(a) and a not in bound]

    missed = unbound(_addresses_used_for(case, etcd))
    is_sure = missed and not case.listeners("8443")
    missed = missed or unbound([(fact.host, fact) for fact in case.ever("task_failed")])  # may be floating addresses
    if missed or etcd["address"] == _NAT_ADDRESS:
        message = (
            f"etcd listens only on {etcd['address']}, the address of the default route, but its host is known by "
            f"{listing(address for address, _ in missed) or 'another address'}. "
            f"{'The' if is_sure else 'If its name resolves to that, the'} API cannot reach etcd, and never starts."
        )
        fix = (
            "Move the default route to the cluster's network. "
            "Or set etcd_ip for each etcd host (up to 3.9: openshift_ip), and reinstall."
        )
        yield ranked(Rank.PROVEN if is_sure else Rank.POSSIBLE, message, fix, [etcd], [fact for _, fact in missed])


@check("etcd.unreachable", LOGS)
def etcd_unreachable(case: Case) -> RankedFindings:
    """The API of OpenShift 3 seems unable to reach etcd."""
    fix = (
        "On that master run: getent hosts ETCD_HOST; curl -k https://ETCD_HOST:2379/health; env | grep -i _proxy. "
        "On the etcd host: ss -lntp."
    )
    if case.generation != 4 and (refused := case.errors("dial", port="2379|4001", why=".*refused")):
        message = f"etcd at {refused[0].endpoint} refuses connections. It is down, or listens on another address."
        yield ranked(Rank.POSSIBLE, message, fix, refused)
    elif stalled := case.active("start_timeout"):
        message = (
            f"The API on {stalled[0].host or 'a master'} hangs without an error until systemd times out. It first "
            "connects to etcd, so DNS, a firewall or a proxy may keep it from etcd. The logs prove no cause."
        )
        yield ranked(Rank.POSSIBLE, message, fix, stalled)
