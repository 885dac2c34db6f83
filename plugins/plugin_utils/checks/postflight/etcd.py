"""The etcd of OpenShift 3, as a master sees it."""

from __future__ import annotations

from collections.abc import Iterator

from ...evidence.cluster_snapshot import Reply
from ...knowledge.ports import ETCD_CLIENT, ETCD_PEER
from ...model.host import Host, listeners_on
from ...model.names import short, url_host
from ...model.postflight.cluster3 import Cluster3
from ...model.requirements import Port
from ...readers.addresses import is_loopback
from ...readers.cluster.kubernetes import EtcdMember
from ...wording import listing
from ..api import CLUSTER3, Finding, Line, MissingEvidence, check, fail, passed, unknown, warn
from ..hosts import each_host, on_host

_READ_LOG = "On the host, run: master-logs etcd etcd, or journalctl -u etcd"


def _has_etcd(cluster: Cluster3) -> list[Host]:
    return cluster.hosts("etcd")


def _health(cluster: Cluster3, host: Host) -> Reply:
    if cluster.snapshot.etcd_gap:
        raise MissingEvidence(cluster.snapshot.etcd_gap)
    cluster.name_of(host)
    return cluster.call("etcd", host.name)


def _line(member: EtcdMember) -> Line:
    urls = f"peers at {listing(member.peer_urls)}, clients at {listing(member.client_urls) or 'none'}"
    return Line(f"member {member.name or '(never started)'}: {urls}")


def _member_of(cluster: Cluster3, host: Host) -> EtcdMember | None:
    machine, members = cluster.machines[host], cluster.snapshot.etcd_members
    by_name = [member for member in members if member.name and short(member.name) in machine.short_names]
    by_address = [member for member in members if set(map(url_host, member.peer_urls)) & set(machine.addresses)]
    return next(iter(by_name or [each for each in by_address if not each.name or not host.reached]), None)


@check("etcd.health", CLUSTER3, applies=_has_etcd)
def health(cluster: Cluster3) -> Iterator[Finding]:
    """Each etcd member is healthy, at the name that the API uses and at the address that it advertises."""
    for host in cluster.hosts("etcd"):
        yield from on_host(host, _member_health, cluster, host)


def _member_health(cluster: Cluster3, host: Host) -> Iterator[Finding]:
    member = _member_of(cluster, host)
    urls = [url for url in (member.client_urls if member else []) if url.startswith("https://")]
    advertised = [reply for url in urls for reply in cluster.replies_from("member", url)]
    replies = advertised if advertised and not host.reached else [_health(cluster, host), *advertised]
    if failed := [reply for reply in replies if not reply.is_healthy]:
        yield fail(
            "This etcd member is not healthy, or a master cannot reach it. The API stops once half of them are lost.",
            _READ_LOG,
            [reply.line for reply in failed],
            caused_by="etcd.listen_address",
        )
    elif not member or len(advertised) < len(urls):
        raise MissingEvidence("The member was not queried at the address that it advertises.", "etcd.members")
    else:
        yield passed("Each etcd member is healthy, as seen from a master.", [reply.line for reply in replies])


@check("etcd.members", CLUSTER3, applies=_has_etcd)
def members(cluster: Cluster3) -> Iterator[Finding]:
    """The members of etcd are the hosts in the group etcd, and each has started."""
    listed, hosts = cluster.snapshot.etcd_members, cluster.hosts("etcd")
    if not listed:
        lines = [reply.line for reply in cluster.calls("members")]
        raise MissingEvidence(
            cluster.snapshot.etcd_gap or "No etcd host gave its list of members.", "etcd.health", lines
        )
    found = {host: _member_of(cluster, host) for host in hosts}
    unexpected = [member for member in listed if member not in found.values()]
    lines = list(map(_line, listed))
    for host, member in found.items():
        if member is None and unexpected and not host.reached:
            yield MissingEvidence("The host was not reached, and no member has its name or address.").on(host.name)
        elif member is None or not member.name:
            state = "was added to etcd, but has never started" if member else "is not a member of etcd"
            yield fail(f"The host {state}.", _READ_LOG, lines, hosts=[host.name])
    if len({reply.digest for reply in cluster.calls("members") if reply.is_ok}) > 1:
        yield fail(
            "The etcd hosts give different lists of members, so they are not one cluster.",
            "Compare ETCD_INITIAL_CLUSTER in /etc/etcd/etcd.conf. Remove the host that differs, and add it again.",
            lines,
        )
    for host, member in found.items():
        targets = [host.name, *member.client_urls] if member else []
        if targets and not any(reply.is_ok for each in targets for reply in cluster.replies_from("members", each)):
            yield MissingEvidence("The host did not give its own list of members.", "etcd.health").on(host.name)
    if not unexpected:
        yield passed("The members of etcd are the hosts in the group etcd, and each has started.", lines)
    elif not all(host.reached for host in hosts):
        reason = "Not every etcd host was reached, so a member cannot be matched with one."
        yield unknown(reason, evidence=map(_line, unexpected))
    else:
        yield warn(
            "etcd has a member that is not in the group etcd. It counts for the quorum, even if it is gone.",
            "Add it to the inventory, or remove it with: etcdctl member remove ID",
            map(_line, unexpected),
        )


@check("etcd.listen_address", CLUSTER3, each=each_host("etcd"))
def listen_address(cluster: Cluster3, host: Host) -> Iterator[Finding]:
    """etcd listens on the address that its hostname resolves to, and advertises an address of its own."""
    fix = "Set etcd_ip (before 3.10 openshift_ip) to the address that the hostname resolves to, or fix the DNS record."
    ports = [Port(host.port(each.port_variable, each.port), "tcp") for each in (ETCD_CLIENT, ETCD_PEER)]
    listeners = listeners_on(host, ports[0])
    if not listeners:
        raise MissingEvidence("etcd does not listen on the host.", "ports.listening")
    reply = _health(cluster, host)
    bound = {each.address for each in listeners}
    if reply.address and not reply.status and not bound & {"*", reply.address}:
        yield fail(
            "etcd listens on a different address than its name resolves to on a master, so the API cannot reach it.",
            fix,
            [*(host.saw(str(each)) for each in listeners), reply.line],
        )
    elif not reply.address:
        yield unknown("A master cannot resolve the host's name.", evidence=[reply.line], caused_by="etcd.health")
    else:
        lines = [*(host.saw(str(each)) for each in listeners), reply.line]
        yield passed("Each etcd member listens on the address that a master connects to.", lines)
    member, others = _member_of(cluster, host), [each for each in cluster.hosts("etcd") if each is not host]
    if others and not member:
        raise MissingEvidence("The host's advertised peer address is not known.", "etcd.members")
    for address in map(url_host, member.peer_urls) if member and others else ():
        if is_loopback(address) or (address in host.facts.addresses and _is_shared(address, others)):
            yield fail(
                "etcd advertises a peer address that every peer has too, so each connects to itself.",
                fix,
                [host.saw(str(each)) for each in listeners_on(host, ports[1])] or [host.saw(address)],
            )
        else:
            claim = "No etcd member advertises a loopback address, or one that a checked peer has too."
            yield passed(claim, [host.saw(f"advertises {address}")])


def _is_shared(address: str, others: list[Host]) -> bool:
    """A host outside the play is ignored."""
    return any(address in host.facts.addresses for host in others if host.reached)
