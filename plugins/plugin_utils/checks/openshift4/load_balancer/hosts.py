"""The hosts in the inventory's group lb."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge.site4 import SELINUX_BOOLEANS, WEB_SERVERS, Service
from ....model.finding import Finding, fail, fail_or_warn, passed
from ....model.host import Host
from ....model.openshift4 import helper
from ....model.openshift4.firewalls import external_sockets, lb_programs, lb_services
from ....model.openshift4.site import Site4
from ....model.requirements import Port
from ....readers.host.listeners import Socket
from ....wording import listing
from ...api import check
from ...scopes import SITE4


def lb_hosts(site: Site4) -> list[Host]:
    return site.lb_hosts if site.topology.needs_load_balancer else []


def _at_endpoints(site: Site4, host: Host, service: Service) -> dict[str, list[Socket]]:
    """By each of the service's addresses that the host has. Without one, any listener may be the right one."""
    survey, sockets = host.survey, external_sockets(host, Port(service.port))
    held = [
        a for a in site.dns.endpoint_addresses(*service.endpoints) if survey.holds(a) and helper.is_used_family(site, a)
    ]
    return {a: [each for each in sockets if each.hears(a, survey.device_of(a))] for a in held} or {"": sockets}


@check("ports.balancer", SITE4, each=lb_hosts, live=True)
def listening(site: Site4, host: Host) -> Iterator[Finding]:
    """Something other than a web server listens on the four ports of the load balancer's host."""
    silent: list[tuple[Service, str]] = []
    for service in lb_services(site, host):
        for address, sockets in _at_endpoints(site, host, service).items():
            called = [address] if address else site.dns.endpoint_addresses(*service.endpoints)
            is_everywhere = bool(address) or not called
            at_endpoint = [each for each in sockets if is_everywhere or each.listener.address in ("*", *called)]
            if squatters := [each.listener for each in at_endpoint if each.listener.process in WEB_SERVERS]:
                yield fail(
                    f"{squatters[0].process} holds port {service.port}, which the load balancer needs. "
                    f"{service.if_lost}",
                    "Move the web server to another port, such as 8080, and restart the load balancer.",
                    [host.saw(str(each)) for each in squatters],
                )
            elif sockets:
                yield passed("The host listens on the load balancer's ports.", [host.saw(str(s)) for s in sockets])
            elif accepting := [each for each in called if site.lb.is_open(each, service)]:
                claim = "A port without a listener accepts connections all the same, as it does with NAT."
                yield passed(claim, [host.saw(f"{each} port {service.port}: open") for each in accepting])
            else:
                silent.append((service, address))
    if silent:
        ports = [service.port for service, _ in silent]
        elsewhere = [host.saw(str(each)) for each in host.survey.sockets if each.listener.port in ports]
        addresses = listing(address for _, address in silent if address)
        yield fail_or_warn(
            f"Nothing listens on port {listing(ports)} of {addresses or 'the load balancer host'}. "
            f"{silent[0][0].if_lost}",
            "Bind the load balancer to that address."
            if elsewhere and addresses
            else "Start the load balancer, and read its journal if it does not stay up.",
            elsewhere or [host.saw(f"no listener on {port}/tcp") for port in ports],
            fatal=any(service.is_essential for service, _ in silent),
        )


@check("lb.selinux", SITE4, each=lb_hosts, live=True)
def selinux(site: Site4, host: Host) -> Iterator[Finding]:
    """SELinux is not enforcing, or has the boolean on that lets HAProxy or nginx use the cluster's ports."""
    for program, is_running in lb_programs(site, host).items():
        boolean = SELINUX_BOOLEANS[program]
        if host.survey.selinux_forbids(boolean):
            yield fail_or_warn(
                f"SELinux is enforcing and {boolean} is off. Unless ports 6443 and 22623 were labelled for it, "
                f"{program} can neither bind them nor reach its backend servers.",
                f"Run: setsebool -P {boolean} 1",
                [host.saw(f"{boolean} --> off")],
                fatal=not is_running,
            )
        elif (mode := host.survey.selinux_mode) == "Enforcing":
            yield passed("SELinux lets the load balancer use any port.", [host.saw(f"{boolean} --> on")])
        else:
            yield passed("SELinux is not enforcing.", [host.saw(f"getenforce: {mode or 'not installed'}")])
