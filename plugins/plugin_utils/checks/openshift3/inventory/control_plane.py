"""The API's name, port and balancer."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge.ports import API, SERVICES
from ....knowledge.releases import since, until
from ....model.finding import Finding, MissingEvidence, fail, passed, warn
from ....model.host import Host
from ....model.openshift3.needs import port_needs
from ....model.openshift3.records import CLUSTER_NAME, configured_name
from ....model.openshift3.site import Site3
from ....wording import listing
from ...api import check
from ...hosts import each_host
from ...scopes import SITE3
from .absence import missing

_DEMANDS_CLUSTER_NAME = since("3.11.155")
_METHODS = ("native", "pacemaker")
_PORT_VARIABLES = sorted({service.port_variable for service in SERVICES} - {""} | {"openshift_master_console_port"})


def _has_several_masters(site: Site3) -> bool:
    return len(site.with_role("master")) > 1


def lb_name(site: Site3) -> str:
    """For use in a fix."""
    return next((host.name for host in site.with_role("lb")), "the balancer's name")


@check("inventory.balancer_on_master", SITE3, each=each_host("lb"))
def lb_on_master(site: Site3, host: Host) -> Iterator[Finding]:
    """The balancer is not on a master."""
    logins = [each.require_login() for each in (host, *site.with_role("master"))]
    if any(master.login == host.login for master in site.with_role("master")):
        port = host.port(API.port_variable, API.port)
        yield fail(
            f"The lb host is also a master. HAProxy and the API both bind port {port}, "
            'so one of them fails with "address already in use" and the control plane does not come up.',
            "Move [lb] to a host that is no master, or delete the group if there is one master.",
            site.inventory.group_location("lb"),
        )
    elif site.with_role("master"):
        yield passed("Ansible logs in to the lb host at another place than to any master.", logins)


@check("inventory.balancer_bypassed", SITE3, applies=lambda site: _has_several_masters(site) or site.with_role("lb"))
def lb_bypassed(site: Site3) -> Iterator[Finding]:
    """The cluster's name is not that of one master."""
    name = configured_name(site, CLUSTER_NAME)
    for master in site.with_role("master"):
        names = (
            master.name.lower(),
            master.login_name,
            *master.listed_addresses,
            *master.known_texts("openshift_hostname"),
        )
        if name in names and "lb" not in master.roles:
            unused = " and the load balancer is never used" if site.with_role("lb") else ""
            yield warn(
                f"{CLUSTER_NAME} is the master {name}, so every node talks to that one host{unused}. The install "
                "works, but the cluster is down whenever that master is.",
                f"Set {CLUSTER_NAME} to {lb_name(site)}.",
                site.first_master.location(CLUSTER_NAME),
                hosts=[master.name],
            )
        elif name and name not in names:
            claim = "The cluster's name is none that the inventory gives for a master."
            yield passed(claim, site.first_master.location(CLUSTER_NAME))


@check("inventory.cluster_name", SITE3, each=each_host("master"), applies=_has_several_masters)
def cluster_name(site: Site3, host: Host) -> Iterator[Finding]:
    """Several masters have one cluster name."""
    if host.text(CLUSTER_NAME):
        yield passed(f"Every master has {CLUSTER_NAME}.", host.location(CLUSTER_NAME))
        return
    refused = _DEMANDS_CLUSTER_NAME.touches(site.release)
    effect = (
        f'The installer stops with "{CLUSTER_NAME} must be set when deploying multiple masters".'
        if refused
        else "Every node will talk to the first master only, bypassing any load balancer."
    )
    yield missing(
        site,
        host,
        (CLUSTER_NAME,),
        f"There are several masters but no {CLUSTER_NAME}. {effect}",
        f"Set {CLUSTER_NAME} to {lb_name(site)} under [OSEv3:vars].",
        fatal=refused,
        installers=_DEMANDS_CLUSTER_NAME if refused else None,
    )


@check("inventory.cluster_method", SITE3, each=each_host("master"), releases=until("3.8"), applies=_has_several_masters)
def cluster_method(site: Site3, host: Host) -> Iterator[Finding]:
    """Several masters have a cluster method."""
    name = "openshift_master_cluster_method"
    if host.text(name) not in _METHODS:
        message = f"With several masters, the installer stops unless {name} is {listing(_METHODS, 'or')}."
        fix = f"Set {name}=native under [OSEv3:vars]."
        yield fail(message, fix, host.location(name)) if host.has(name) else missing(site, host, (name,), message, fix)
    elif host.text(name) == "pacemaker" and not host.has("openshift_master_cluster_password"):
        yield fail(
            "The installer stops because pacemaker needs openshift_master_cluster_password.",
            f"Set it, or use {name}=native.",
            host.location(name),
        )
    else:
        yield passed("The masters have a valid cluster method.", host.location(name))


@check("inventory.port_number", SITE3, each=each_host())
def port_number(site: Site3, host: Host) -> Iterator[Finding]:
    """Port variables hold port numbers."""
    for name in filter(host.has, _PORT_VARIABLES):
        text = host.text(name)
        try:
            host.port(name, API.port)
        except MissingEvidence:
            yield fail(
                f'{name} is "{text}", so the service that should listen there cannot start.',
                "Write a number from 1 to 65535, and nothing after it.",
                host.location(name),
            )
        else:
            yield passed("The port variables hold port numbers.", host.location(name))


@check("inventory.api_port", SITE3, each=each_host("master", "lb"))
def api_port(site: Site3, host: Host) -> Iterator[Finding]:
    """Masters, balancer and web console agree on the API's port."""
    name, console = API.port_variable, "openshift_master_console_port"
    port, first = host.port(name, API.port), site.first_master.port(name, API.port)
    if port != first:
        yield fail(
            f"{name} is {first} on the first master but {port} here. HAProxy and each master go by their own "
            "value, so nodes cannot reach the API.",
            f"Set {name} once, under [OSEv3:vars].",
            site.first_master.location(name) + host.location(name),
        )
    elif host.port(console, port) != port:
        yield fail(
            f'{console} differs from {name}, which is {port}. The installer stops with "The OpenShift web '
            'console port must now match the API server port".',
            f"Set both to the same port, or delete {console}.",
            host.location(name, console),
            installers=since("3.9"),
        )
    else:
        yield passed("The masters, the lb hosts and the web console have one API port.", host.location(name, console))


@check("inventory.port_clash", SITE3, each=each_host("master", "lb"))
def port_clash(site: Site3, host: Host) -> Iterator[Finding]:
    """No two services of one host need the same port, as the API on 443 and the router do."""
    needs = port_needs(site)[host]
    for position, first in enumerate(needs.known):
        for second in needs.known[position + 1 :]:
            # The balancer on a master has a check of its own.
            if first.port == second.port and {first.service.role, second.service.role} != {"master", "lb"}:
                yield fail(
                    f"Both {first.service.name} and {second.service.name} need port {first.port} on this host, "
                    'so one of them fails with "address already in use".',
                    f"Run them on different hosts, or leave {API.port_variable} at {API.port}.",
                    host.location(
                        first.service.port_variable,
                        second.service.port_variable,
                        "openshift_node_group_name",
                        "openshift_node_labels",
                    ),
                )
    if needs.gaps and host.port(API.port_variable, API.port) != API.port:
        raise needs.gaps[0]
    if len(needs.known) > 1:
        ports = ", ".join(str(need.port) for need in needs.known)
        yield passed("No two services of a master or an lb host need the same port.", [host.saw(f"needs {ports}")])
