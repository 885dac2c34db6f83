"""What the cluster's own names, and those that a task requires, resolve to on every host."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from ....model.connectivity import LOAD_BALANCER
from ....model.derived import once_per_site
from ....model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, warn
from ....model.flow_tokens import listener_token
from ....model.host import Host, holders
from ....model.openshift3 import records
from ....model.openshift3.needs import port_needs, routers
from ....model.openshift3.site import Site3
from ....model.requirements import Port
from ....readers.addresses import is_address, is_loopback
from ....wording import listing
from ...api import check
from ...hosts import each_host
from ...scopes import SITE3
from .lookups import hosts_at, resolved_line, unresolved


def _has_name(variable: str) -> Callable[[Site3], bool]:
    return lambda site: any(master.has(variable) for master in site.with_role("master")[:1])


def _owners(site: Site3, viewer: Host, addresses: list[str]) -> list[Host]:
    """The hosts that have the addresses. Each host is a viewer, so one that hides its own is reported in its turn."""
    if not site.single_host and not viewer.survey.addresses:
        raise MissingEvidence("The host has no IPv4 address.", "address.default_route")
    return hosts_at(site, addresses)


@once_per_site
def _reaches_cluster(site: Site3) -> bool:
    """Whether a call to the cluster's name came out at one of its hosts, as through a virtual or floating address."""
    marks = {listener_token(site, host) for host in site.with_role("lb", "master")}
    for client in site.surveyed:
        with suppress(MissingEvidence):
            if (attempt := client.connectivity.attempt(LOAD_BALANCER)) and marks.intersection(attempt.heard):
                return True
    return False


@check("dns.cluster_name", SITE3, each=each_host(), live=True, applies=_has_name(records.CLUSTER_NAME))
def cluster_name(site: Site3, viewer: Host) -> Iterator[Finding]:
    """Every host resolves the cluster's name, to the balancer if there is one."""
    name, load_balancers = records.configured_name(site, records.CLUSTER_NAME), site.with_role("lb")
    if not name:
        return
    addresses, vital = viewer.connectivity.resolve(name), bool(viewer.roles & {"master", "node"})
    effect = "Nodes call the API by this name, so they never join."
    known = [
        address
        for host in load_balancers
        for address in (host.survey.addresses if host.surveyed else host.listed_addresses)
    ]
    fix = f"Point {name} at {listing(known, 'or') or 'the balancer, or at the master if there is only one'}."
    if not addresses:
        yield unresolved(site, viewer, name, f" ({records.CLUSTER_NAME})", effect, fix, fatal=vital)
        return
    owners = _owners(site, viewer, addresses) + ([viewer] if any(map(is_loopback, addresses)) else [])
    roles = {role for owner in owners for role in owner.roles}
    seen = f"{name} ({records.CLUSTER_NAME}) resolves to {listing(addresses)}"
    evidence = [resolved_line(viewer, name, addresses)]
    is_spread = not load_balancers and set(site.with_role("master")) <= set(owners)
    if "lb" in roles or ("master" in roles and (is_spread or owners == [viewer])):
        yield passed(f"The cluster's name resolves to {'the lb host' if 'lb' in roles else 'a master'}.", evidence)
        return
    if "master" in roles:
        loss = "the load balancer is never used" if load_balancers else "the API is lost whenever that master is down"
        yield warn(
            f"{seen}, a master, so {loss}.",
            fix
            if load_balancers
            else "Unless that address moves between the masters, put a balancer in front of them.",
            evidence,
            caused_by="inventory.balancer_bypassed",
        )
    elif site.single_host or (load_balancers and not all(host.surveyed for host in load_balancers)):
        raise MissingEvidence(
            "Whether the cluster's name points at the balancer shows only when that host is checked too."
        )
    elif (owners or load_balancers) and not _reaches_cluster(site):
        # Several balancers may share a virtual address.
        is_certain = bool(owners) or (len(load_balancers) == 1 and not site.check_mode)
        yield fail_or_warn(
            f"{seen}, which is neither the balancer nor a master. {effect}", fix, evidence, fatal=vital and is_certain
        )
    elif owners or load_balancers:
        yield passed("The cluster's name resolves, and a call to it came out at the lb host or a master.", evidence)
    elif not is_address(name):
        yield passed("The cluster's name resolves, to an address outside the inventory.", evidence)


@check("dns.public_name", SITE3, each=each_host(), live=True, applies=_has_name(records.PUBLIC_NAME))
def public_name(site: Site3, viewer: Host) -> Iterator[Finding]:
    """Every host resolves the cluster's public name."""
    name = records.configured_name(site, records.PUBLIC_NAME)
    if not name or is_address(name) or name == records.configured_name(site, records.CLUSTER_NAME):
        return
    if addresses := viewer.connectivity.resolve(name):
        yield passed("Every host resolves the cluster's public name.", [resolved_line(viewer, name, addresses)])
    else:
        yield unresolved(
            site,
            viewer,
            name,
            f" ({records.PUBLIC_NAME})",
            "Logins to the console and to monitoring are sent there.",
            "Add a record for it that points at the balancer.",
            fatal=False,
        )


def _serves_apps(site: Site3, host: Host) -> bool:
    needs = port_needs(site)[host]
    if needs.gaps and "router" not in needs.roles:
        raise needs.gaps[0]
    is_proxy = host.has("openshift_loadbalancer_additional_frontends") or (host.surveyed and holders(host, Port(80)))
    return "router" in needs.roles or ("lb" in host.roles and bool(is_proxy))


@once_per_site
def _router_names(site: Site3) -> str:
    return listing((host.name for host in routers(site)), "or")


@check("dns.apps_wildcard", SITE3, each=each_host(), live=True, applies=_has_name(records.APPS_DOMAIN))
def apps_wildcard(site: Site3, viewer: Host) -> Iterator[Finding]:
    """Every host resolves any name under the apps domain, and not to a host without a router."""
    wildcard = f"*.{records.configured_name(site, records.APPS_DOMAIN)}"
    addresses = viewer.connectivity.resolve(records.concrete_name(site, wildcard))
    names = _router_names(site)
    fix = f"Point {wildcard} at a router host{f' ({names})' if names else ''}, or at a balancer in front of them."
    effect = "The install can finish, but no route works, those of the consoles and the registry included."
    if not addresses:
        yield unresolved(site, viewer, wildcard, "", effect, fix, fatal=False)
    elif (
        not site.single_host
        and (owners := _owners(site, viewer, addresses))
        and not any(_serves_apps(site, host) for host in owners)
    ):
        only_api = (
            " The installer's balancer serves only the API." if any("lb" in host.roles for host in owners) else ""
        )
        yield warn(
            f"{wildcard} resolves to {listing(addresses)}, where no router will run.{only_api} {effect}",
            fix,
            [viewer.saw(f"{wildcard} resolves to {listing(host.name for host in owners)}")],
        )
    else:
        evidence = [viewer.saw(f"{wildcard} resolves to {listing(addresses)}")]
        yield passed("Every host resolves a made-up name under the apps domain.", evidence)


@check(
    "dns.required_name",
    SITE3,
    each=each_host(),
    live=True,
    applies=lambda site: site.requirements.names,
    also_in=("check_resolv_conf",),
)
def required_name(site: Site3, viewer: Host) -> Iterator[Finding]:
    """The names that a task requires resolve, to the addresses that it gives."""
    for name, allowed in site.requirements.names.items():
        addresses = viewer.connectivity.resolve(records.concrete_name(site, name))
        fix = f"Add or correct the record for {name}" + (f": {listing(allowed, 'or')}." if allowed else ".")
        if not addresses:
            finding = unresolved(site, viewer, name, "", "The task requires it.", fix)
            yield fail(f"{name} does not resolve.", finding.fix, finding.evidence, caused_by=finding.caused_by)
        elif allowed and not set(addresses) <= set(allowed):
            yield fail(
                f"{name} resolves to {listing(addresses)}, not to {listing(allowed, 'or')}.",
                fix,
                [resolved_line(viewer, name, addresses)],
            )
        else:
            yield passed("The names resolve as the task requires.", [resolved_line(viewer, name, addresses)])
