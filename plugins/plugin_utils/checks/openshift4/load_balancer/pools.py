"""The pools in a load balancer's configuration, against the site's nodes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from ....evidence.site_options import Node
from ....knowledge.site4 import HEALTH_PATHS, HEALTH_PORTS, SERVICES, Service, role_in_name
from ....model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, warn
from ....model.openshift4 import install_config
from ....model.openshift4.site import Site4
from ....readers.load_balancer.config import BackendServer, Pool
from ....readers.source import Line
from ....wording import listing
from ...api import check
from ...scopes import SITE4
from ..dns.files import doubled
from ..dns.views import not_looked_up
from .frontends import needs_lb, on_config, pools
from .ports import IF_LOST, PORTS, SERVICE, OnPort

_UNSCHEDULE = "Set mastersSchedulable: false in manifests/cluster-scheduler-02-config.yml, or add the masters."


class _Membership:
    def __init__(self, site: Site4, service: Service) -> None:
        self._site, self.service = site, service
        self.members = list({member.host: member for member in site.lb.backend_servers(service)}.values())
        self.reached = {node for member in self.members for node in site.nodes.at(member.host)}
        self.strangers = [member for member in self.members if not site.nodes.at(member.host)]
        heads = [pool.location for pool in pools(site, service)] or [
            each.location for each in site.lb.frontends(service)
        ]
        self.lines: list[Line] = [*heads, *(member.location for member in self.members)]

    def missing(self, *roles: str) -> list[Node]:
        return [node for node in self._site.nodes.with_role(*roles) if node not in self.reached]

    def may_hide(self, nodes: list[Node]) -> int:
        """How many of these could be among the members under a name or address that cannot be matched."""
        unplaced = sum(not self._site.dns.addresses_of(member.host) for member in self.strangers)
        unlocated = sum(not self._site.nodes.addresses(node) for node in nodes)
        return unplaced + min(unlocated, len(self.strangers) - unplaced)

    def has(self, role: str) -> bool:
        return any(node.role == role for node in self.reached)

    def unmatched(self) -> Finding:
        message = f"Not every server in the pool for {PORTS} can be matched with a node."
        return MissingEvidence(message, evidence=self.lines, fix="Give the nodes' addresses, or the DNS files.").finding


def _memberships(site: Site4, *, control_plane: bool) -> Iterator[_Membership]:
    chosen = [
        service for service in SERVICES if service.is_control_plane == control_plane and site.lb.frontends(service)
    ]
    if not chosen:
        raise MissingEvidence("The configuration has no listener for these ports.", "lb.listener")
    for service in chosen:
        site.lb.require_pools(service)
        yield _Membership(site, service)


def _is_judged_by_file(site: Site4) -> bool:
    """With booted nodes and no file, lb.pool answers."""
    return site.topology.needs_load_balancer and bool(site.options.lb_config or not site.booted)


def _on_pools(site: Site4, rule: Callable[[Site4], Iterable[OnPort]]) -> Iterator[Finding]:
    if not site.options.lb_config and site.network.calls:
        fix = "Set shiftready_lb_config, or on an appliance compare its pools with the list of nodes yourself."
        raise MissingEvidence("There is no file to read, so the load balancer's pools are not known.", fix=fix)
    yield from on_config(site, rule)


@check("lb.control_plane_pool", SITE4, over=_on_pools, applies=_is_judged_by_file)
def control_plane_pool(site: Site4) -> Iterator[OnPort]:
    """The pools for 6443 and 22623 hold the bootstrap machine and every master."""
    for pool in _memberships(site, control_plane=True):
        yield from ((pool.service, finding) for finding in _control_plane(site, pool))


def _control_plane(site: Site4, pool: _Membership) -> Iterator[Finding]:
    masters = pool.missing("master")
    others = sum(node.role != "master" for node in pool.reached)
    wanted, room = site.nodes.master_count or 1, max(len(pool.members) - others, len(pool.reached) - others)
    if len(masters) > pool.may_hide(masters) or room < wanted:
        lack = f"lacks {listing(masters)}" if masters else f"has room for {room} of {wanted} masters"
        yield fail(
            f"The pool for {PORTS} {lack}. Once bootstrap hands over, {SERVICE} must be reached "
            "on every master, or the install stalls.",
            f"Add each master to the pool, at its own address, for {PORTS}.",
            pool.lines,
            hosts=map(str, masters),
        )
    elif masters:
        yield pool.unmatched()
    yield from _bootstrap_member(site, pool)
    # One that is checked stays marked down, and does no harm.
    unchecked = (node for member in pool.members if not member.checked for node in site.nodes.at(member.host))
    if workers := sorted(str(node) for node in unchecked if node.role == "worker"):
        message = f"The pool for {PORTS} holds {listing(workers)} with no health check. A worker never answers there."
        yield warn(message, "Take the workers out.", pool.lines)
    bootstrap = " and a bootstrap machine" * pool.has("bootstrap")
    # Nodes that only the pools name cannot show that none is missing.
    own = {member.location for service in SERVICES for member in site.lb.backend_servers(service)}
    is_listed = site.options.nodes or any(not own.issuperset(node.locations) for node in site.nodes.with_role("master"))
    held = "every known master" if is_listed else f"{sum(node.role == 'master' for node in pool.reached)} masters"
    yield passed(f"The pool for {PORTS} holds {held}{bootstrap}.", pool.lines)


def _bootstrap_member(site: Site4, pool: _Membership) -> Iterator[Finding]:
    if pool.has("bootstrap") or not site.topology.needs_bootstrap:
        return
    known = pool.missing("bootstrap")
    if pool.may_hide(known) > len(pool.missing("master")) or (not known and pool.strangers):
        yield pool.unmatched()
        return
    has_roles = all(role_in_name(each.label) or role_in_name(each.host) for each in pool.members)
    if not known and not site.nodes.master_count and pool.members and (len(pool.members) == 1 or not has_roles):
        message = f"Nothing tells whether a server in the pool for {PORTS} is the bootstrap machine, or one is needed."
        yield MissingEvidence(
            message, evidence=pool.lines, fix="Set shiftready_install_dir or shiftready_nodes."
        ).finding
        return
    yield fail_or_warn(
        f"The pool for {PORTS} has no bootstrap machine. Only it runs {SERVICE} at first. {IF_LOST}",
        "Add it, and take it out only after bootstrap-complete. An agent-based install needs none.",
        pool.lines,
        fatal=not site.directory.was_installed and bool(known or not site.options.nodes),
        hosts=map(str, known),
    )


@check("lb.ingress_pool", SITE4, over=_on_pools, applies=_is_judged_by_file)
def ingress_pool(site: Site4) -> Iterator[OnPort]:
    """The pools for 443 and 80 hold the nodes on which the routers will run."""
    for pool in _memberships(site, control_plane=False):
        yield from ((pool.service, finding) for finding in _ingress(site, pool))


def _ingress(site: Site4, pool: _Membership) -> Iterator[Finding]:
    workers, schedulable = site.nodes.with_role("worker"), site.nodes.masters_schedulable
    role = "worker" if workers else "master"
    spares = _spare_workers(site, pool)
    service, missing = pool.service, [node for node in pool.missing(role) if node not in spares]
    head = f"The pool for {PORTS}"
    fix = f"Put every {role} into the pools for 443 and 80, each at its own address."
    if pool.may_hide(missing) and (missing or not pool.reached):
        yield pool.unmatched()
    elif not pool.has("worker") and not pool.has("master"):
        said = "holds no node on which a router can run" if pool.members else "is empty"
        yield fail_or_warn(f"{head} {said}. {IF_LOST}", fix, pool.lines, fatal=service.is_essential)
    elif not pool.has("worker") and schedulable is False:
        message = f"{head} holds only masters, which will not be schedulable and so run no router. {IF_LOST}"
        yield fail_or_warn(
            message, "Put every worker into the pools for 443 and 80.", pool.lines, fatal=service.is_essential
        )
    elif missing and not (role == "worker" and _has_router_nodes(pool)):
        yield warn(f"{head} lacks {listing(missing)}. A router that lands there gets no traffic.", fix, pool.lines)
    elif not pool.has("master") and schedulable:
        message = f"{head} holds only workers, but the masters are schedulable. A router there gets no traffic."
        yield warn(message, _UNSCHEDULE, pool.lines)
    elif not pool.has("master") and schedulable is None and _declares_no_workers(site):
        yield MissingEvidence(
            f"{head} holds only workers. With compute replicas 0 that is right once the masters are made "
            "unschedulable, and no manifest shows that yet.",
            evidence=pool.lines,
            fix=_UNSCHEDULE,
            status="unknown" if site.directory.ignitions else "skipped",
        ).finding
    else:
        held = (
            "the infra nodes that it names"
            if missing
            else f"every known {role}{' but those that only one file names' * bool(spares)}"
        )
        yield passed(f"{head} holds {held}.", pool.lines)


def _spare_workers(site: Site4, pool: _Membership) -> set[Node]:
    """Those that one file names, such as DNS, where the workers in the pool also have a lease or a boot entry."""
    in_pools = {member.location for service in SERVICES for member in site.lb.backend_servers(service)}
    vouchers = [len(set(node.locations) - in_pools) for node in pool.reached if node.role == "worker"]
    if min(vouchers, default=0) < 2:
        return set()
    return {node for node in pool.missing("worker") if not site.nodes.is_sure_to_boot(node)}


def _has_router_nodes(pool: _Membership) -> bool:
    """Nodes set aside for the routers, so that the other workers need not be members."""
    return any("infra" in str(node) for node in pool.reached)


def _declares_no_workers(site: Site4) -> bool:
    return bool(site.known_config and install_config.worker_count(site.known_config) == 0)


@check("lb.member", SITE4, over=on_config, applies=needs_lb)
def member(site: Site4) -> Iterator[OnPort]:
    """Each backend server has the right port, and an address or a name that resolves."""
    known_ports = {service.port for service in SERVICES}
    for service in SERVICES:
        if astray := [each for each in site.lb.backend_servers(service) if each.port not in (0, service.port)]:
            ports = sorted({each.port for each in astray})
            message = (
                f"The load balancer sends {PORTS} to port {listing(ports)} of its servers, "
                f"but {SERVICE} will listen on {PORTS}. {IF_LOST}"
            )
            is_fatal = service.is_control_plane or (service.is_essential and not known_ports.isdisjoint(ports))
            fix = "Give each server the port of its listener."
            yield service, fail_or_warn(message, fix, [each.location for each in astray], fatal=is_fatal)
    members = [each for service in SERVICES for each in site.lb.backend_servers(service)]
    unplaced = [each for each in members if not site.dns.addresses_of(each.host)]
    if unresolved := [each for each in unplaced if site.dns.is_unresolved(each.host)]:
        yield _unresolved(site, unresolved)
    if unasked := [each for each in unplaced if not site.dns.is_unresolved(each.host)]:
        yield not_looked_up(f"the member {listing(each.host for each in unasked)}", (each.location for each in unasked))
    site.lb.require_pools(*SERVICES)
    claim = "Each backend server has the right port, and an address or a name that resolves."
    yield passed(claim, [each.location for each in members])


def _unresolved(site: Site4, members: list[BackendServer]) -> Finding:
    hosts = {each.host for each in members}
    is_running = any(call.outcome == "open" for call in site.network.calls)
    return fail_or_warn(
        f"DNS does not know the member {listing(each.host for each in members)}. Unless its own host does, the "
        f"balancer {'will not start' if any(each.must_resolve for each in members) else 'sends nothing there'}.",
        "Correct the name, add its DNS record, or write the address.",
        [each.location for each in members],
        fatal=any("." in host for host in hosts) and not is_running,
        caused_by="dns.final_dot" if hosts.intersection(each.meant for each in doubled(site)) else None,
    )


@check("lb.health_check", SITE4, over=on_config, applies=needs_lb)
def health_check(site: Site4) -> Iterator[OnPort]:
    """Where a pool has several servers they are checked, and in a way that a healthy one passes."""
    for service in SERVICES:
        for pool in pools(site, service):
            yield from ((service, finding) for finding in _pool_health(service, pool))
    site.lb.require_pools(*SERVICES)


def _pool_health(service: Service, pool: Pool) -> Iterator[Finding]:
    port, active = service.port, [member for member in pool.members if member.active]
    if len(active) > 1 and (unchecked := [member.location for member in active if not member.checked]):
        yield warn(
            f"Servers in the pool for {PORTS} have no health check. Connections go to machines that are not up yet, "
            "or are gone.",
            "Add `check` to each server line. In nginx, take out max_fails=0.",
            unchecked,
        )
    if astray := [m for m in active if m.checked and m.check_port not in (0, m.port, port, *HEALTH_PORTS[port])]:
        message = (
            f"Servers in the pool for {PORTS} are checked on port {astray[0].check_port}, "
            "where OpenShift runs nothing. They stay marked down."
        )
        yield warn(message, "Take out the option `port`.", [member.location for member in astray])
    checked = [m for m in active if m.checked and (m.check_port or m.port or port) == port]
    is_answered = pool.has_own_expectation or pool.check_path.startswith(HEALTH_PATHS.get(port, ()))
    all_down = f"Every server stays marked down. {IF_LOST}"
    if pool.check_path and service.speaks_tls and (plain := [m.location for m in checked if not m.check_uses_tls]):
        message = f"The health check speaks plain HTTP to {PORTS}, where TLS is expected. {all_down}"
        yield fail_or_warn(
            message, "Add `check-ssl verify none` to each server line.", plain, fatal=service.is_essential
        )
    elif not service.speaks_tls and (secured := [m.location for m in checked if m.check_uses_tls]):
        message = f"The health check speaks TLS to {PORTS}, which takes plain HTTP. {all_down}"
        yield fail_or_warn(message, "Take out check-ssl.", secured, fatal=service.is_essential)
    elif checked and pool.check_path and not is_answered:
        yield fail_or_warn(
            f"The health check asks {PORTS} for {pool.check_path}, which is answered with an error. {all_down}",
            f"Ask for {HEALTH_PATHS[port][0]}."
            if port in HEALTH_PATHS
            else "Ask port 1936 for /healthz/ready, or check TCP only.",
            [pool.location],
            fatal=service.is_control_plane,
        )
    elif watched := [member.location for member in active if member.checked]:
        yield passed(
            f"The health checks for {PORTS} have none of the known mistakes in port, protocol or path.", watched
        )
