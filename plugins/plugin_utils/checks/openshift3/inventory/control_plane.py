"""The API's host name, port and load balancer."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from ....knowledge.ports import API, SERVICES
from ....knowledge.releases import since, until
from ....model.host import Host
from ....model.openshift3.ports import required_ports
from ....model.openshift3.records import CLUSTER_NAME, configured_name
from ....model.openshift3.site import Site3
from ....readers.addresses import port_number
from ....wording import listing
from ...api import SITE3, Finding, check, fail, passed, warn
from ...hosts import each_host
from ..sanity_checks import configured_hosts
from .missing_variables import missing_variable

_REQUIRES_CLUSTER_NAME = since("3.11.155")
_METHODS = ("native", "pacemaker")
_PORT_VARIABLES = sorted({service.port_variable for service in SERVICES} - {""} | {"openshift_master_console_port"})


def _has_several_masters(site: Site3) -> bool:
    return len(site.with_role("master")) > 1


def _lb_name(site: Site3) -> str:
    """For use in a fix."""
    return next((host.name for host in site.with_role("lb")), "the load balancer's name")


@check("inventory.balancer_on_master", SITE3, each=each_host("lb"))
def lb_on_master(site: Site3, host: Host) -> Iterator[Finding]:
    """The load balancer is not on a master."""
    logins = [each.require_login() for each in (host, *site.with_role("master"))]
    if any(master.login == host.login for master in site.with_role("master")):
        port = host.port(API.port_variable, API.port)
        yield fail(
            f"The lb host is also a master. HAProxy and the API both bind port {port}, so one of them fails with "
            '"address already in use" and the control plane does not come up.',
            "Move [lb] to a host that is not a master, or delete the group if there is one master.",
            site.inventory.group_location("lb"),
        )
    elif site.with_role("master"):
        yield passed("The lb host's SSH address differs from that of every master.", logins)


@check("inventory.balancer_bypassed", SITE3, applies=lambda site: _has_several_masters(site) or site.with_role("lb"))
def lb_bypassed(site: Site3) -> Iterator[Finding]:
    """The cluster hostname is not the name of a single master."""
    name = configured_name(site, CLUSTER_NAME)
    for master in site.with_role("master"):
        names = [master.name.lower(), master.login_name, *master.listed_addresses]
        names += master.known_texts("openshift_hostname")
        if name in names and "lb" not in master.roles:
            unused = " and the load balancer is never used" if site.with_role("lb") else ""
            yield warn(
                f"{CLUSTER_NAME} is the master {name}, so every node connects to that one host{unused}. The install "
                "works, but the cluster is down whenever that master is.",
                f"Set {CLUSTER_NAME} to {_lb_name(site)}.",
                site.first_master.location(CLUSTER_NAME),
                hosts=[master.name],
            )
        elif name and name not in names:
            claim = "The cluster hostname is not a master's name or address in the inventory."
            yield passed(claim, site.first_master.location(CLUSTER_NAME))


def _need_cluster_name(site: Site3) -> list[Host]:
    """Only the masters use it, but openshift_sanitize_inventory demands it on every host, sanity checks or not."""
    return configured_hosts(site) if _REQUIRES_CLUSTER_NAME.overlaps(site.release) else each_host("master")(site)


@check("inventory.cluster_name", SITE3, each=_need_cluster_name, applies=_has_several_masters)
def cluster_name(site: Site3, host: Host) -> Iterator[Finding]:
    """A cluster with several masters has a cluster hostname."""
    if host.text(CLUSTER_NAME):
        yield passed(f"Every host that needs {CLUSTER_NAME} has it.", host.location(CLUSTER_NAME))
        return
    refused = _REQUIRES_CLUSTER_NAME.overlaps(site.release)
    effect = (
        f'The installer stops with "{CLUSTER_NAME} must be set when deploying multiple masters".'
        if refused
        else "Every node will connect to the first master only, bypassing any load balancer."
    )
    if name := configured_name(site, CLUSTER_NAME):
        message = f"There are several masters, and only some hosts have {CLUSTER_NAME}. {effect}"
    elif "master" in host.roles:
        message = f"There are several masters but no {CLUSTER_NAME}. {effect}"
    else:
        return  # the finding for the masters covers it
    fix = f"Set {CLUSTER_NAME} to {name or _lb_name(site)} under [OSEv3:vars]."
    installers = _REQUIRES_CLUSTER_NAME if refused else None
    yield missing_variable(site, host, (CLUSTER_NAME,), message, fix, fatal=refused, installers=installers)


@check("inventory.cluster_method", SITE3, each=each_host("master"), releases=until("3.8"), applies=_has_several_masters)
def cluster_method(site: Site3, host: Host) -> Iterator[Finding]:
    """A cluster with several masters has a cluster method."""
    name = "openshift_master_cluster_method"
    if host.text(name) not in _METHODS:
        message = f"With several masters, the installer stops unless {name} is {listing(_METHODS, 'or')}."
        fix = f"Set {name}=native under [OSEv3:vars]."
        yield (
            fail(message, fix, host.location(name))
            if host.has(name)
            else missing_variable(site, host, (name,), message, fix)
        )
    elif host.text(name) == "pacemaker" and not host.has("openshift_master_cluster_password"):
        message = "The installer stops because pacemaker needs openshift_master_cluster_password."
        yield fail(message, f"Set it, or use {name}=native.", host.location(name))
    else:
        yield passed("The masters have a valid cluster method.", host.location(name))


@check("inventory.port_number", SITE3, each=each_host())
def port_variables(site: Site3, host: Host) -> Iterator[Finding]:
    """Port variables are valid port numbers."""
    for name in filter(host.has, _PORT_VARIABLES):
        if port_number(host.text(name, str(API.port))):
            yield passed("The port variables are valid port numbers.", host.location(name))
        else:
            message = f'{name} is "{host.text(name)}", so the service that should listen there cannot start.'
            yield fail(message, "Write a number from 1 to 65535, and nothing after it.", host.location(name))


@check("inventory.api_port", SITE3, each=each_host("master", "lb"))
def api_port(site: Site3, host: Host) -> Iterator[Finding]:
    """The masters, the load balancer and the web console use the same API port."""
    name, console = API.port_variable, "openshift_master_console_port"
    port, first = host.port(name, API.port), site.first_master.port(name, API.port)
    if port != first:
        yield fail(
            f"{name} is {first} on the first master but {port} here. HAProxy and each master use their own value, so "
            "nodes cannot reach the API.",
            f"Set {name} once, under [OSEv3:vars].",
            site.first_master.location(name) + host.location(name),
        )
    elif host.port(console, port) != port:
        yield fail(
            f'{console} differs from {name}, which is {port}. The installer stops with "The OpenShift web console port '
            'must now match the API server port".',
            f"Set both to the same port, or delete {console}.",
            host.location(name, console),
            installers=since("3.9"),
        )
    else:
        yield passed(
            "The masters, the lb hosts and the web console use the same API port.", host.location(name, console)
        )


@check("inventory.port_clash", SITE3, each=each_host("master", "lb"))
def port_clash(site: Site3, host: Host) -> Iterator[Finding]:
    """No two services on one host need the same port, such as the router and an API on 443."""
    needs = required_ports(site)[host]
    for (first, port), (second, other_port) in combinations(needs.known, 2):
        # inventory.balancer_on_master covers a load balancer on a master.
        if port == other_port and {first.role, second.role} != {"master", "lb"}:
            variables = first.port_variable, second.port_variable, "openshift_node_group_name", "openshift_node_labels"
            yield fail(
                f"Both {first.name} and {second.name} need port {port} on this host, so one of them fails with "
                '"address already in use".',
                f"Run them on different hosts, or leave {API.port_variable} at {API.port}.",
                host.location(*variables),
            )
    if needs.gaps and host.port(API.port_variable, API.port) != API.port:
        raise needs.gaps[0]
    if len(needs.known) > 1:
        ports = ", ".join(str(need.port) for need in needs.known)
        yield passed("No two services of a master or an lb host need the same port.", [host.saw(f"needs {ports}")])
