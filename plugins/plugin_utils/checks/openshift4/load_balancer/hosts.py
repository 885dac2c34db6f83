"""The hosts that run the load balancer: its sockets, SELinux and the running process."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge.site4 import SELINUX_BOOLEANS, WEB_SERVERS, Service
from ....model.host import Host
from ....model.openshift4 import helper
from ....model.openshift4.firewalls import external_sockets, lb_programs, lb_services
from ....model.openshift4.site import Site4
from ....model.requirements import Port
from ....readers.host.listeners import Socket
from ....wording import listing
from ...api import SITE4, Finding, check, fail, fail_or_warn, passed, unknown
from ...restarts import not_restarted
from ..shared import lb_hosts
from .ports import port_list


def _at_endpoints(site: Site4, host: Host, service: Service) -> dict[str, list[Socket]]:
    """The sockets for each of the service's addresses that the host has. If it has none, any socket may do."""
    facts, sockets = host.facts, external_sockets(host, Port(service.port))
    held = [a for a in site.lb.addresses(service) if facts.holds(a) and helper.is_used_family(site, a)]
    return {a: [each for each in sockets if each.accepts(a, facts.device_of(a))] for a in held} or {"": sockets}


@check("ports.balancer", SITE4, each=lb_hosts, live=True)
def listening(site: Site4, host: Host) -> Iterator[Finding]:
    """The load balancer host listens on 6443, 22623, 443 and 80, and no web server occupies these ports."""
    closed: list[tuple[Service, str]] = []
    for service in lb_services(site, host):
        for address, sockets in _at_endpoints(site, host, service).items():
            targets = [address] if address else site.lb.addresses(service)
            is_everywhere = bool(address) or not targets
            at_endpoint = [each for each in sockets if is_everywhere or each.listener.address in ("*", *targets)]
            if web_servers := [each.listener for each in at_endpoint if each.listener.process in WEB_SERVERS]:
                yield fail(
                    f"{web_servers[0].process} occupies port {service.port}, which the load balancer needs. "
                    f"{service.if_lost}",
                    "Move the web server to another port, such as 8080, and restart the load balancer.",
                    [host.saw(str(each)) for each in web_servers],
                )
            elif sockets:
                yield passed("The load balancer's host listens on its ports.", [host.saw(str(s)) for s in sockets])
            elif accepting := [each for each in targets if site.lb.is_open(each, service)]:
                claim = "Ports without a listening socket still accept connections, as with NAT."
                yield passed(claim, [host.saw(f"{each} port {service.port}: open") for each in accepting])
            else:
                closed.append((service, address))
    if closed:
        ports = [service.port for service, _ in closed]
        elsewhere = [host.saw(str(each)) for each in host.facts.sockets if each.listener.port in ports]
        addresses = listing(address for _, address in closed if address)
        yield fail_or_warn(
            f"Nothing listens on {port_list(ports)} of {addresses or 'the load balancer host'}. {closed[0][0].if_lost}",
            "Bind the load balancer to that address."
            if elsewhere and addresses
            else "Start the load balancer, and check its journal if it stops again.",
            elsewhere or [host.saw(f"no listener on {port}/tcp") for port in ports],
            fatal=any(service.is_essential for service, _ in closed),
        )


@check("lb.selinux", SITE4, each=lb_hosts, live=True)
def selinux(site: Site4, host: Host) -> Iterator[Finding]:
    """SELinux is not enforcing, or the boolean that lets HAProxy or nginx use the cluster's ports is on."""
    for program, is_running in lb_programs(site, host).items():
        boolean = SELINUX_BOOLEANS[program]
        if host.facts.selinux_forbids(boolean):
            yield fail_or_warn(
                f"SELinux is enforcing and {boolean} is off. Unless ports 6443 and 22623 are labelled for it, "
                f"{program} cannot bind them or reach its backend servers.",
                f"Run: setsebool -P {boolean} 1",
                [host.saw(f"{boolean} --> off")],
                fatal=not is_running,
            )
        elif (mode := host.facts.selinux_mode) == "Enforcing":
            yield passed("SELinux lets the load balancer use any port.", [host.saw(f"{boolean} --> on")])
        else:
            yield passed(
                "SELinux is not enforcing on the load balancer's host.",
                [host.saw(f"getenforce: {mode or 'not installed'}")],
            )


@check("lb.running", SITE4, live=True, applies=lambda site: site.network.running.load_balancers)
def running(site: Site4) -> Iterator[Finding]:
    """HAProxy on the controller or the vantage host runs with the configuration that was checked."""
    for each in site.network.running.load_balancers:
        if each.other_files:
            yield unknown(
                f"The running HAProxy loads {listing(each.other_files)}, not the configuration that was checked.",
                "Provide the files that it loads (shiftready_lb_config), or restart it with the checked ones.",
                [each.command],
            )
        elif each.changed:
            yield not_restarted("haproxy", each.changed)
        else:
            yield passed("HAProxy loads the checked configuration, and no later change was seen.", [each.command])
