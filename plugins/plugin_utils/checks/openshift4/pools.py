"""The pools in a balancer's configuration, against the site's nodes."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.site4 import HEALTH_PATHS, HEALTH_PORTS, SERVICES, Service
from ...model.finding import Finding, NotSeen, fault, risk
from ...model.openshift4 import config as meaning
from ...model.openshift4.given import Node
from ...model.openshift4.site import Site4
from ...readers.balancer import Member, Pool
from ...readers.source import Line
from ...wording import listing
from .balancer import balancer_check, pools
from .dns_files import doubled
from .dns_views import not_looked_up


class _Membership:
    def __init__(self, site: Site4, service: Service) -> None:
        self._site, self.service = site, service
        self.members = list({member.host: member for member in site.members(service)}.values())
        self.reached = {node for member in self.members for node in site.nodes_at(member.host)}
        self.strangers = [member for member in self.members if not site.nodes_at(member.host)]
        heads = [pool.place for pool in pools(site, service)] or [each.place for each in site.frontends(service)]
        self.lines: list[Line] = [*heads, *(member.place for member in self.members)]

    def missing(self, *roles: str) -> list[Node]:
        return [node for node in self._site.with_role(*roles) if node not in self.reached]

    def may_hide(self, nodes: list[Node]) -> int:
        """How many of these could be among the members under a name or address that cannot be matched."""
        unplaced = sum(not self._site.addresses_of(member.host) for member in self.strangers)
        unlocated = sum(not self._site.node_addresses(node) for node in nodes)
        return unplaced + min(unlocated, len(self.strangers) - unplaced)

    def has(self, role: str) -> bool:
        return any(node.role == role for node in self.reached)

    def unmatched(self) -> Finding:
        message = f"Not every member of the pool for port {self.service.port} can be matched with a node."
        return NotSeen(message, evidence=self.lines, fix="Give the nodes' addresses, or the DNS files.").finding


def _memberships(site: Site4, *, control_plane: bool) -> Iterator[_Membership]:
    chosen = [service for service in SERVICES if service.is_control_plane == control_plane and site.frontends(service)]
    if not chosen:
        raise NotSeen("The configuration has no listener for these ports.", "lb.listener")
    for service in chosen:
        site.require_pools(service)
        yield _Membership(site, service)


@balancer_check("lb.control_plane_pool", if_live=True)
def control_plane_pool(site: Site4) -> Iterator[Finding]:
    """The pools for 6443 and 22623 hold the bootstrap machine and every master."""
    for pool in _memberships(site, control_plane=True):
        port, masters = pool.service.port, pool.missing("master")
        others = sum(node.role != "master" for node in pool.reached)
        wanted, room = site.master_count or 1, max(len(pool.members) - others, len(pool.reached) - others)
        if len(masters) > pool.may_hide(masters) or room < wanted:
            lack = f"lacks {listing(masters)}" if masters else f"has room for {room} of {wanted} masters"
            yield fault(
                f"The pool for port {port} {lack}. Once bootstrap hands over, {pool.service.name} must be reached "
                "on every master, or the install stalls.",
                f"Add each master to the pool, at its own address and port {port}.",
                pool.lines,
                hosts=map(str, masters),
            )
        elif masters:
            yield pool.unmatched()
        yield from _bootstrap_member(site, pool)
        if workers := sorted(str(node) for node in pool.reached if node.role == "worker"):
            message = f"The pool for port {port} holds {listing(workers)}, where {pool.service.name} never runs."
            yield risk(message, "Take the workers out.", pool.lines)


def _bootstrap_member(site: Site4, pool: _Membership) -> Iterator[Finding]:
    if pool.has("bootstrap") or site.directory.is_for_agent or site.is_single_node:
        return
    known = pool.missing("bootstrap")
    if pool.may_hide(known) > len(pool.missing("master")) or (not known and pool.strangers):
        yield pool.unmatched()
        return
    yield fault(
        f"The pool for port {pool.service.port} has no bootstrap machine. Only it runs {pool.service.name} at first. "
        f"{pool.service.if_lost}",
        "Add it, and take it out only after bootstrap-complete. An agent-based install needs none.",
        pool.lines,
        fatal=not site.directory.was_installed and bool(known or not site.given.nodes),
        hosts=map(str, known),
    )


@balancer_check("lb.ingress_pool", if_live=True)
def ingress_pool(site: Site4) -> Iterator[Finding]:
    """The pools for 443 and 80 hold the nodes on which the routers will run."""
    workers, schedulable = site.with_role("worker"), site.masters_schedulable
    role = "worker" if workers else "master"
    judged: list[set[str]] = []
    for pool in _memberships(site, control_plane=False):
        if (hosts := {member.host for member in pool.members}) in judged:  # port 80 would only repeat it
            continue
        judged.append(hosts)
        service, missing = pool.service, pool.missing(role)
        head = f"The pool for port {service.port}"
        fix = f"Put every {role} into the pools for 443 and 80, each at its own address."
        if pool.may_hide(missing) and (missing or not pool.reached):
            yield pool.unmatched()
        elif not pool.has("worker") and not pool.has("master"):
            said = "holds no node on which a router can run" if pool.members else "is empty"
            yield fault(f"{head} {said}. {service.if_lost}", fix, pool.lines, fatal=service.is_essential)
        elif not pool.has("worker") and schedulable is False:
            message = (
                f"{head} holds only masters, which will not be schedulable and so run no router. {service.if_lost}"
            )
            yield fault(
                message, "Put every worker into the pools for 443 and 80.", pool.lines, fatal=service.is_essential
            )
        elif missing and not (role == "worker" and _has_router_nodes(pool)):
            yield risk(f"{head} lacks {listing(missing)}. A router that lands there gets no traffic.", fix, pool.lines)
        elif not pool.has("master") and _masters_may_route(site):
            yield risk(
                f"{head} holds only workers, but with compute replicas 0 the installer makes the masters schedulable. "
                "Routers that land on masters get no traffic, and the console stays down.",
                "Set mastersSchedulable: false in manifests/cluster-scheduler-02-config.yml, or add the masters.",
                pool.lines,
            )


def _has_router_nodes(pool: _Membership) -> bool:
    """Nodes set aside for the routers, so that the other workers need not be members."""
    return any("infra" in str(node) for node in pool.reached)


def _masters_may_route(site: Site4) -> bool:
    if site.masters_schedulable is None:
        return bool(site.known_config and meaning.worker_count(site.known_config) == 0)
    return site.masters_schedulable


@balancer_check("lb.member")
def member(site: Site4) -> Iterator[Finding]:
    """Each member has the right port, and a name that resolves."""
    known_ports = {service.port for service in SERVICES}
    for service in SERVICES:
        members = site.members(service)
        for port in sorted({each.port for each in members} - {0, service.port}):
            yield fault(
                f"Port {service.port} is sent to port {port} of its members, but {service.name} "
                f"will listen on {service.port}. {service.if_lost}",
                f"Write port {service.port} on each member.",
                [each.place for each in members if each.port == port],
                fatal=service.is_control_plane or (service.is_essential and port in known_ports),
            )
    unplaced = [each for service in SERVICES for each in site.members(service) if not site.addresses_of(each.host)]
    if unresolved := [each for each in unplaced if site.is_unresolved(each.host)]:
        yield _unresolved(site, unresolved)
    if unasked := [each for each in unplaced if not site.is_unresolved(each.host)]:
        yield not_looked_up(f"the member {listing(each.host for each in unasked)}", (each.place for each in unasked))
    site.require_pools(*SERVICES)


def _unresolved(site: Site4, members: list[Member]) -> Finding:
    hosts = {each.host for each in members}
    is_running = any(call.outcome == "open" for call in site.network.calls)
    return fault(
        f"DNS does not know the member {listing(each.host for each in members)}. Unless its own host does, the "
        f"balancer {'will not start' if any(each.must_resolve for each in members) else 'sends nothing there'}.",
        "Correct the name, add its DNS record, or write the address.",
        [each.place for each in members],
        fatal=any("." in host for host in hosts) and not is_running,
        caused_by="dns.final_dot" if hosts.intersection(each.meant for each in doubled(site)) else None,
    )


@balancer_check("lb.health_check")
def health_check(site: Site4) -> Iterator[Finding]:
    """Members are checked, and in a way that a healthy one passes."""
    for service in SERVICES:
        for pool in pools(site, service):
            yield from _pool_health(service, pool)
    site.require_pools(*SERVICES)


def _pool_health(service: Service, pool: Pool) -> Iterator[Finding]:
    port, active = service.port, [member for member in pool.members if member.active]
    if len(active) > 1 and (unchecked := [member.place for member in active if not member.checked]):
        yield risk(
            f"Members of the pool for port {port} have no health check. Calls go to machines that are not up yet"
            f"{', and to the bootstrap machine after it is gone' if service.is_control_plane else ''}.",
            "Add `check` to each server line. In nginx, take out max_fails=0.",
            unchecked,
        )
    if astray := [m for m in active if m.checked and m.check_port not in (0, m.port, port, *HEALTH_PORTS[port])]:
        message = (
            f"Members of the pool for port {port} are checked on port {astray[0].check_port}, "
            "where OpenShift runs nothing. They stay marked down."
        )
        yield risk(message, "Take out the option `port`.", [member.place for member in astray])
    checked = [m for m in active if m.checked and (m.check_port or m.port or port) == port]
    is_answered = pool.has_own_expectation or pool.check_path.startswith(HEALTH_PATHS.get(port, ()))
    all_down = f"Every member stays marked down. {service.if_lost}"
    if pool.check_path and service.speaks_tls and (plain := [m.place for m in checked if not m.check_uses_tls]):
        message = f"The health check speaks plain HTTP to port {port}, which takes TLS. {all_down}"
        yield fault(message, "Add `check-ssl verify none` to each server line.", plain, fatal=service.is_essential)
    elif not service.speaks_tls and (secured := [m.place for m in checked if m.check_uses_tls]):
        message = f"The health check speaks TLS to port {port}, which takes plain HTTP. {all_down}"
        yield fault(message, "Take out check-ssl.", secured, fatal=service.is_essential)
    elif checked and pool.check_path and not is_answered:
        yield fault(
            f"The health check asks port {port} for {pool.check_path}, which is answered with an error. {all_down}",
            f"Ask for {HEALTH_PATHS[port][0]}."
            if port in HEALTH_PATHS
            else "Ask port 1936 for /healthz/ready, or check TCP only.",
            [pool.place],
            fatal=service.is_control_plane,
        )
