"""How each host resolves the cluster's own names, and those that a task requires."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from ....model.connectivity import LOAD_BALANCER
from ....model.derived import once_per_site
from ....model.flow_tokens import listener_token
from ....model.host import Host, listeners_on
from ....model.openshift3 import records
from ....model.openshift3.ports import required_ports, routers
from ....model.openshift3.site import Site3
from ....model.requirements import Port
from ....readers.addresses import is_address, is_loopback
from ....wording import listing
from ...api import SITE3, Finding, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ...hosts import each_host
from .lookups import hosts_at, resolved_line, unresolved


def _has_name(variable: str) -> Callable[[Site3], bool]:
    return lambda site: any(master.has(variable) for master in site.with_role("master")[:1])


def _owners(site: Site3, client: Host, addresses: list[str]) -> list[Host]:
    """The hosts that have the addresses. A host whose own addresses are unknown is reported when it is the client."""
    if not site.single_host and not client.facts.addresses:
        raise MissingEvidence("The host has no IPv4 address.", "address.default_route")
    return hosts_at(site, addresses)


@once_per_site
def _reaches_cluster(site: Site3) -> bool:
    """Whether a connection to the cluster hostname reached a cluster host, such as through a virtual IP."""
    tokens = {listener_token(site, host) for host in site.with_role("lb", "master")}
    for client in site.reached:
        with suppress(MissingEvidence):
            if (attempt := client.connectivity.attempt(LOAD_BALANCER)) and tokens.intersection(attempt.heard):
                return True
    return False


@check("dns.cluster_name", SITE3, each=each_host(), live=True, applies=_has_name(records.CLUSTER_NAME))
def cluster_name(site: Site3, client: Host) -> Iterator[Finding]:
    """Every host resolves the cluster hostname, to the load balancer if there is one."""
    name, load_balancers = records.configured_name(site, records.CLUSTER_NAME), site.with_role("lb")
    if not name:
        return
    addresses, essential = client.connectivity.resolve(name), bool(client.roles & {"master", "node"})
    effect = "Nodes connect to the API by this name, so they never join."
    known = [a for lb in load_balancers for a in (lb.facts.addresses if lb.reached else lb.listed_addresses)]
    fix = f"Point {name} at {listing(known, 'or') or 'the load balancer, or at the master if there is only one'}."
    if not addresses:
        yield unresolved(site, client, name, f" ({records.CLUSTER_NAME})", effect, fix, fatal=essential)
        return
    owners = _owners(site, client, addresses) + ([client] if any(map(is_loopback, addresses)) else [])
    roles = {role for owner in owners for role in owner.roles}
    seen = f"{name} ({records.CLUSTER_NAME}) resolves to {listing(addresses)}"
    evidence = [resolved_line(client, name, addresses)]
    is_round_robin = not load_balancers and set(site.with_role("master")) <= set(owners)
    if "lb" in roles or ("master" in roles and (is_round_robin or owners == [client])):
        yield passed(f"The cluster hostname resolves to {'the lb host' if 'lb' in roles else 'a master'}.", evidence)
        return
    if "master" in roles:
        loss = "the load balancer is never used" if load_balancers else "the API is lost whenever that master is down"
        if not load_balancers:
            fix = "Unless that address moves between the masters, put a load balancer in front of them."
        yield warn(f"{seen}, a master, so {loss}.", fix, evidence, caused_by="inventory.balancer_bypassed")
    elif site.single_host or (load_balancers and not all(host.reached for host in load_balancers)):
        raise MissingEvidence("To verify where the cluster hostname points, include the lb host in the run.")
    elif (owners or load_balancers) and not _reaches_cluster(site):
        # Several load balancers may share a virtual address.
        is_certain = bool(owners) or (len(load_balancers) == 1 and not site.check_mode)
        message = f"{seen}, which is neither the load balancer nor a master. {effect}"
        yield fail_or_warn(message, fix, evidence, fatal=essential and is_certain)
    elif owners or load_balancers:
        yield passed("The cluster hostname resolves, and a connection to it reached the lb host or a master.", evidence)
    elif not is_address(name):
        yield passed("The cluster hostname resolves, to an address outside the inventory.", evidence)


@check("dns.public_name", SITE3, each=each_host(), live=True, applies=_has_name(records.PUBLIC_NAME))
def public_name(site: Site3, client: Host) -> Iterator[Finding]:
    """Every host resolves the public cluster hostname."""
    name = records.configured_name(site, records.PUBLIC_NAME)
    if not name or is_address(name) or name == records.configured_name(site, records.CLUSTER_NAME):
        return
    if addresses := client.connectivity.resolve(name):
        yield passed("Every host resolves the public cluster hostname.", [resolved_line(client, name, addresses)])
    else:
        effect = "Logins to the console and to monitoring are redirected there."
        fix = "Add a DNS record for it that points at the load balancer."
        yield unresolved(site, client, name, f" ({records.PUBLIC_NAME})", effect, fix, fatal=False)


def _serves_apps(site: Site3, host: Host) -> bool:
    needs = required_ports(site)[host]
    if needs.gaps and "router" not in needs.roles:
        raise needs.gaps[0]
    is_proxy = host.has("openshift_loadbalancer_additional_frontends") or (
        host.reached and listeners_on(host, Port(80))
    )
    return "router" in needs.roles or ("lb" in host.roles and bool(is_proxy))


@once_per_site
def _router_names(site: Site3) -> str:
    return listing((host.name for host in routers(site)), "or")


@check("dns.apps_wildcard", SITE3, each=each_host(), live=True, applies=_has_name(records.APPS_DOMAIN))
def apps_wildcard(site: Site3, client: Host) -> Iterator[Finding]:
    """Every host resolves any name under the apps domain, and not to a host without a router."""
    wildcard = f"*.{records.configured_name(site, records.APPS_DOMAIN)}"
    addresses = client.connectivity.resolve(records.lookup_name(site, wildcard))
    names = _router_names(site)
    fix = f"Point {wildcard} at a router host{f' ({names})' if names else ''}, or at a load balancer in front of them."
    effect = "The install can finish, but no route works, including those of the consoles and the registry."
    owners = _owners(site, client, addresses) if addresses and not site.single_host else []
    if not addresses:
        yield unresolved(site, client, wildcard, "", effect, fix, fatal=False)
    elif owners and not any(_serves_apps(site, host) for host in owners):
        only_api = " The installer's load balancer serves only the API." * any("lb" in host.roles for host in owners)
        message = f"{wildcard} resolves to {listing(addresses)}, where no router will run.{only_api} {effect}"
        yield warn(message, fix, [client.saw(f"{wildcard} resolves to {listing(host.name for host in owners)}")])
    else:
        evidence = [client.saw(f"{wildcard} resolves to {listing(addresses)}")]
        yield passed("Every host resolves a random name under the apps domain.", evidence)


@check(
    "dns.required_name",
    SITE3,
    each=each_host(),
    live=True,
    applies=lambda site: site.requirements.names,
    also_in=("check_resolv_conf",),
)
def required_name(site: Site3, client: Host) -> Iterator[Finding]:
    """The names that a task requires resolve, to the addresses that it gives."""
    for name, allowed in site.requirements.names.items():
        addresses = client.connectivity.resolve(records.lookup_name(site, name))
        fix = f"Add or correct the record for {name}" + (f": {listing(allowed, 'or')}." if allowed else ".")
        if not addresses:
            finding = unresolved(site, client, name, "", "The task requires it.", fix)
            yield fail(f"{name} does not resolve.", finding.fix, finding.evidence, caused_by=finding.caused_by)
        elif allowed and not set(addresses) <= set(allowed):
            message = f"{name} resolves to {listing(addresses)}, not to {listing(allowed, 'or')}."
            yield fail(message, fix, [resolved_line(client, name, addresses)])
        else:
            yield passed("The names resolve as the task requires.", [resolved_line(client, name, addresses)])
