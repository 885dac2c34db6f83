"""The pools in a load balancer's configuration, compared with the site's nodes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ....evidence.site_options import Node
from ....knowledge.site4 import API_ROLES, HEALTH_PATHS, HEALTH_PORTS, SERVICES, Service, role_in_name
from ....model.derived import grouped
from ....model.names import short
from ....model.openshift4 import install_config
from ....model.openshift4.site import Site4
from ....readers.load_balancer.config import BackendServer, Frontend, Pool
from ....wording import listing
from ...api import SITE4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, unknown, warn
from ..dns.files import dot_cause
from ..dns.sources import not_looked_up
from ..shared import GIVE_ADDRESSES, needs_lb
from .frontends import on_config, pools
from .ports import IF_LOST, PORTS, SERVICE, PortRule

_SCHEDULER_FIX = "Add the masters, or set mastersSchedulable: false in manifests/cluster-scheduler-02-config.yml."


class _PoolNodes:
    def __init__(self, site: Site4, service: Service) -> None:
        self._site = site
        self.servers = list({each.host: each for each in site.lb.backend_servers(service)}.values())
        self.reached = {node for each in self.servers for node in site.nodes.at(each.host)}
        self.unmatched_servers = [each for each in self.servers if not site.nodes.at(each.host)]
        sections: Sequence[Pool | Frontend] = pools(site, service) or site.lb.frontends(service)
        self.lines = [*(each.location for each in sections), *(each.location for each in self.servers)]

    def missing(self, *roles: str) -> list[Node]:
        return [node for node in self._site.nodes.with_role(*roles) if node not in self.reached]

    def possible_matches(self, nodes: list[Node]) -> int:
        """How many of these nodes could be in the pool under a name or address that cannot be matched."""
        unresolvable = sum(not self._site.dns.addresses_of(each.host) for each in self.unmatched_servers)
        without_address = sum(not self._site.nodes.addresses(node) for node in nodes)
        return unresolvable + min(without_address, len(self.unmatched_servers) - unresolvable)

    def has(self, role: str) -> bool:
        return any(node.role == role for node in self.reached)

    def unmatched(self) -> Finding:
        return unknown(f"Not every server in the pool for {PORTS} matches a known node.", GIVE_ADDRESSES, self.lines)


def _has_listener(site: Site4, service: Service) -> bool:
    siblings = (each for each in site.topology.services if each.is_control_plane == service.is_control_plane)
    if not any(map(site.lb.frontends, siblings)):
        raise MissingEvidence("The configuration has no listener for these ports.", "lb.listener")
    site.lb.require_pools(service)
    return bool(site.lb.frontends(service))


def _uses_config(site: Site4) -> bool:
    """With booted nodes and no configuration file, lb.pool checks the pools instead."""
    return site.topology.needs_load_balancer and bool(site.options.lb_config or not site.booted)


def _on_pools(site: Site4, rule: PortRule) -> Iterator[Finding]:
    if not site.options.lb_config and site.network.calls:
        fix = "Provide the configuration (shiftready_lb_config). For an appliance, compare pools and nodes by hand."
        raise MissingEvidence("The load balancer's pools are not known, because no file was given.", fix=fix)
    yield from on_config(site, rule)


@check("lb.control_plane_pool", SITE4, over=_on_pools, applies=_uses_config)
def control_plane_pool(site: Site4, service: Service) -> Iterator[Finding]:
    """The pools for 6443 and 22623 contain the bootstrap machine and every master; for new nodes, any master."""
    if not service.is_control_plane or not _has_listener(site, service):
        return
    pool = _PoolNodes(site, service)
    if site.is_installed:
        yield from _running_control_plane(site, pool)
        return
    masters = pool.missing("master")
    others = sum(node.role != "master" for node in pool.reached)
    wanted, room = site.nodes.master_count or 1, max(len(pool.servers) - others, len(pool.reached) - others)
    if len(masters) > pool.possible_matches(masters) or room < wanted:
        lack = f"does not contain {listing(masters)}" if masters else f"contains at most {room} of {wanted} masters"
        yield fail(
            f"The pool for {PORTS} {lack}. "
            f"After the bootstrap phase, {SERVICE} must be reachable on every master, or the install stalls.",
            f"Add each master's own address to the pool for {PORTS}.",
            pool.lines,
            hosts=map(str, masters),
        )
    elif masters:
        yield pool.unmatched()
    yield from _bootstrap_server(site, pool)
    # With a health check, a worker or an arbiter stays marked down and does no harm.
    unchecked = (node for each in pool.servers if not each.checked for node in site.nodes.at(each.host))
    for role, idle in grouped((node.role, str(node)) for node in unchecked if node.role not in API_ROLES).items():
        message = f"The pool for {PORTS} contains {listing(sorted(idle))} without a health check."
        yield warn(f"{message} {role.capitalize()}s never answer there.", f"Remove the {role}s.", pool.lines)
    bootstrap = " and a bootstrap machine" * pool.has("bootstrap")
    # If the nodes are known only from the pools, a missing one cannot be noticed.
    own = _server_lines(site)
    is_listed = site.nodes.are_listed or any(
        not own.issuperset(node.locations) for node in site.nodes.with_role("master")
    )
    held = "every known master" if is_listed else f"{sum(node.role == 'master' for node in pool.reached)} masters"
    yield passed(f"The pool for {PORTS} contains {held}{bootstrap}.", pool.lines)


def _role_of_server(site: Site4, server: BackendServer) -> str:
    roles = [node.role for node in site.nodes.at(server.host)]
    return next(filter(None, [*roles, role_in_name(server.label), role_in_name(short(server.host))]), "")


def _running_control_plane(site: Site4, pool: _PoolNodes) -> Iterator[Finding]:
    """One master is enough for a new worker. A server with a health check gets no traffic while it does not answer."""
    extra = [each for each in pool.servers if _role_of_server(site, each) in ("bootstrap", "worker")]
    if len(extra) == len(pool.servers):
        yield fail(f"The pool for {PORTS} contains no master. {IF_LOST}", "Add each master's own address.", pool.lines)
    elif unchecked := [each for each in extra if not each.checked]:
        yield warn(
            f"The pool for {PORTS} contains {listing(each.label or each.host for each in unchecked)} without a health "
            f"check. Only the masters run {SERVICE}, so some of a new worker's connections fail.",
            "Remove the bootstrap machine and the workers from the pool, and reload the load balancer.",
            [each.location for each in unchecked],
        )
    left = " Its other servers, such as the bootstrap machine, are no longer needed." * bool(extra)
    yield passed(f"The pool for {PORTS} has a server that is not a worker or the bootstrap machine.{left}", pool.lines)


def _new_routers(site: Site4, pool: _PoolNodes) -> Iterator[Finding]:
    """The routers already run somewhere, so a worker that the pool lacks breaks nothing until one moves there."""
    spares = _spare_workers(site, pool)
    missing = [node for node in pool.missing("worker") if node not in spares]
    if any("infra" in f"{each.label} {each.host}" for each in pool.servers) or _has_router_nodes(pool):
        missing = [node for node in missing if "infra" in str(node)]
    if taken := list(filter(site.nodes.has_taken_name, missing)):
        yield unknown(f"The name {listing(taken)} is another node's.", caused_by="hostname.duplicate")
        missing = [node for node in missing if node not in taken]
    if missing and pool.possible_matches(missing):
        yield pool.unmatched()
    elif missing:
        yield warn(
            f"The pool for {PORTS} lacks {listing(missing)}. A router pod on such a node gets no traffic.",
            "Add each new worker's own address to the pools for 443 and 80.",
            pool.lines,
            hosts=map(str, missing),
        )
    elif site.nodes:
        yield passed(f"The pool for {PORTS} contains the known workers that are meant to run routers.", pool.lines)


def _server_lines(site: Site4) -> set[Line]:
    return {server.location for service in SERVICES for server in site.lb.backend_servers(service)}


def _bootstrap_server(site: Site4, pool: _PoolNodes) -> Iterator[Finding]:
    has_served = site.directory.progress and not site.directory.is_emptied
    if pool.has("bootstrap") or has_served or not site.topology.needs_bootstrap:
        return
    known = pool.missing("bootstrap")
    if pool.possible_matches(known) > len(pool.missing("master")) or (not known and pool.unmatched_servers):
        yield pool.unmatched()
        return
    has_roles = all(role_in_name(each.label) or role_in_name(each.host) for each in pool.servers)
    if not known and not site.nodes.master_count and pool.servers and (len(pool.servers) == 1 or not has_roles):
        message = f"It is not known whether the pool for {PORTS} contains the bootstrap machine, or needs one."
        fix = "Provide the install directory (shiftready_install_dir) or the list of nodes (shiftready_nodes)."
        yield unknown(message, fix, pool.lines)
        return
    yield fail_or_warn(
        f"The pool for {PORTS} does not contain the bootstrap machine, which at first is the only host that runs "
        f"{SERVICE}. {IF_LOST}",
        "Add it, and remove it only after bootstrap-complete. An agent-based install does not need it.",
        pool.lines,
        fatal=not site.directory.was_installed and bool(known or not site.options.nodes),
        hosts=map(str, known),
    )


@check("lb.ingress_pool", SITE4, over=_on_pools, applies=_uses_config)
def ingress_pool(site: Site4, service: Service) -> Iterator[Finding]:
    """The pools for 443 and 80 contain the nodes on which the routers will run."""
    if service.is_control_plane or not _has_listener(site, service):
        return
    pool = _PoolNodes(site, service)
    if site.is_installed:
        yield from _new_routers(site, pool)
        return
    workers, schedulable = site.nodes.with_role("worker"), site.nodes.masters_schedulable
    role = "worker" if workers else "master"
    spares = _spare_workers(site, pool)
    missing = [node for node in pool.missing(role) if node not in spares]
    head = f"The pool for {PORTS}"
    fix = f"Add each {role}'s own address to the pools for 443 and 80."
    if pool.possible_matches(missing) and (missing or not pool.reached):
        yield pool.unmatched()
    elif not pool.has("worker") and not pool.has("master"):
        said = "contains no node on which a router can run" if pool.servers else "is empty"
        yield fail_or_warn(f"{head} {said}. {IF_LOST}", fix, pool.lines, fatal=service.is_essential)
    elif not pool.has("worker") and schedulable is False:
        message = f"{head} contains only masters. They will not be schedulable, so they run no router. {IF_LOST}"
        yield fail_or_warn(message, "Add every worker to the pool.", pool.lines, fatal=service.is_essential)
    elif missing and not (role == "worker" and _has_router_nodes(pool)):
        yield warn(f"{head} lacks {listing(missing)}. A router pod on such a node gets no traffic.", fix, pool.lines)
    elif not pool.has("master") and schedulable:
        message = f"{head} contains only workers, but the masters are schedulable. Routers on them get no traffic."
        yield warn(message, _scheduler_fix(site), pool.lines)
    elif not pool.has("master") and schedulable is None and _declares_no_workers(site):
        yield MissingEvidence(
            f"{head} contains only workers. With 0 compute replicas, that is correct only if the masters are made "
            "unschedulable. No manifest does that yet.",
            evidence=pool.lines,
            fix=_SCHEDULER_FIX,
            status="unknown" if site.directory.ignitions else "skipped",
        ).finding
    else:
        known = f"every known {role}{', except those that appear in only one file' * bool(spares)}"
        yield passed(f"{head} contains {'infra nodes' if missing else known}.", pool.lines)


def _scheduler_fix(site: Site4) -> str:
    if site.nodes.must_schedule_masters:
        return "Add the masters. With fewer than two workers, the agent-based installer always makes them schedulable."
    if site.directory.is_for_agent:
        return "Add the masters, or remove mastersSchedulable: true from openshift/ and cluster-manifests/."
    return _SCHEDULER_FIX


def _spare_workers(site: Site4, pool: _PoolNodes) -> set[Node]:
    """Workers that appear in only one file, while those in the pool also have a lease or a boot entry."""
    in_pools = _server_lines(site)
    mentions = [len(set(node.locations) - in_pools) for node in pool.reached if node.role == "worker"]
    if min(mentions, default=0) < 2:
        return set()
    return {node for node in pool.missing("worker") if not site.nodes.is_sure_to_boot(node)}


def _has_router_nodes(pool: _PoolNodes) -> bool:
    """With dedicated nodes for the routers, the other workers need not be in the pool."""
    return any("infra" in str(node) for node in pool.reached)


def _declares_no_workers(site: Site4) -> bool:
    return bool(site.known_config and install_config.worker_count(site.known_config) == 0)


@check("lb.member", SITE4, over=on_config, applies=needs_lb)
def backend_server(site: Site4, service: Service) -> Iterator[Finding]:
    """Each backend server has the right port, and an IP address or a name that resolves."""
    servers = site.lb.backend_servers(service)
    if wrong := [each for each in servers if each.port not in (0, service.port)]:
        ports = sorted({each.port for each in wrong})
        yield fail_or_warn(
            f"The load balancer forwards {PORTS} to backend port {listing(ports)}, but {SERVICE} will listen on "
            f"{PORTS}. {IF_LOST}",
            "Give each backend server the same port as its listener.",
            [each.location for each in wrong],
            fatal=service.is_control_plane or (service.is_essential and any(each.port in ports for each in SERVICES)),
        )
    yield from _server_names(site)
    site.lb.require_pools(service)
    claim = "Each backend server has the right port, and an IP address or a name that resolves."
    yield passed(claim, [each.location for each in servers])


def _server_names(site: Site4) -> Iterator[Finding]:
    """Covers all ports, so that a wrong name is one finding."""
    everywhere = (each for service in SERVICES for each in site.lb.backend_servers(service))
    servers = [each for each in everywhere if not site.dns.addresses_of(each.host)]
    if unresolved := [each for each in servers if site.dns.is_unresolved(each.host)]:
        yield _unresolved(site, unresolved)
    if others := [each for each in servers if not site.dns.is_unresolved(each.host)]:
        yield not_looked_up(f"the backend server {listing(e.host for e in others)}", (e.location for e in others))


def _unresolved(site: Site4, servers: list[BackendServer]) -> Finding:
    hosts = {each.host for each in servers}
    is_running = any(call.outcome == "open" for call in site.network.calls)
    has_no_bootstrap = not site.topology.needs_bootstrap or site.directory.was_installed
    is_left_over = has_no_bootstrap and all(role_in_name(short(host)) == "bootstrap" for host in hosts)
    is_harmless = is_left_over and not any(each.must_resolve for each in servers)
    return fail_or_warn(
        f"The backend server {listing(each.host for each in servers)} does not resolve in DNS. "
        "Unless its own host can resolve the name, the load balancer "
        f"{'will not start' if any(each.must_resolve for each in servers) else 'sends nothing there'}.",
        "Remove it: no bootstrap machine is needed."
        if is_left_over
        else "Correct the name, add its DNS record, or use the IP address.",
        [each.location for each in servers],
        fatal=any("." in host for host in hosts) and not (is_running or is_harmless),
        caused_by=dot_cause(site, hosts),
    )


@check("lb.health_check", SITE4, over=on_config, applies=needs_lb)
def health_check(site: Site4, service: Service) -> Iterator[Finding]:
    """A pool with several backend servers has a health check, and a healthy server can pass it."""
    for pool in pools(site, service):
        yield from _pool_health(service, pool)
    site.lb.require_pools(service)


def _pool_health(service: Service, pool: Pool) -> Iterator[Finding]:
    port, active = service.port, [each for each in pool.servers if each.active]
    if len(active) > 1 and (unchecked := [each.location for each in active if not each.checked]):
        yield warn(
            f"Servers in the pool for {PORTS} have no health check. Connections also go to servers that are down.",
            "Add `check` to each server line. In nginx, remove max_fails=0.",
            unchecked,
        )
    watched = [each for each in active if each.checked]
    if wrong := [each for each in watched if each.check_port not in (0, each.port, port, *HEALTH_PORTS[port])]:
        message = (
            f"Servers in the pool for {PORTS} are health-checked on port {wrong[0].check_port}, where OpenShift does "
            "not listen. They stay marked down."
        )
        yield warn(message, "Remove the `port` option.", [each.location for each in wrong])
    checked = [each for each in watched if (each.check_port or each.port or port) == port]
    is_answered = pool.has_custom_expect or pool.check_path.startswith(HEALTH_PATHS.get(port, ()))
    all_down = f"Every server stays marked down. {IF_LOST}"
    plain = [each.location for each in checked if not each.check_uses_tls]
    if pool.check_path and service.speaks_tls and plain:
        message = f"The health check uses plain HTTP on {PORTS}, but the servers expect TLS. {all_down}"
        yield fail_or_warn(message, "Add `check-ssl verify none` to each server.", plain, fatal=service.is_essential)
    elif not service.speaks_tls and (secured := [each.location for each in checked if each.check_uses_tls]):
        message = f"The health check uses TLS on {PORTS}, but the servers expect plain HTTP. {all_down}"
        yield fail_or_warn(message, "Remove `check-ssl`.", secured, fatal=service.is_essential)
    elif checked and pool.check_path and not is_answered:
        yield fail_or_warn(
            f"The health check on {PORTS} requests {pool.check_path}, which returns an error. {all_down}",
            f"Use {HEALTH_PATHS[port][0] if port in HEALTH_PATHS else '/healthz/ready on port 1936, or a TCP check'}.",
            [pool.location],
            fatal=service.is_control_plane,
        )
    elif watched:
        claim = f"The health checks for {PORTS} have no known mistake in port, protocol or path."
        yield passed(claim, [each.location for each in watched])
