"""Whether the ports that a host needs are free."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.ports import ETCD_CLIENT, ETCD_PEER, OPENSHIFT_PROCESSES
from ...model.host import Host, listeners_on
from ...model.openshift3.naming import etcd_address
from ...model.openshift3.ports import RequiredPort, required_ports
from ...model.openshift3.site import Site3
from ...readers.host.listeners import Listener
from ..api import SITE3, Finding, MissingEvidence, check, fail_or_warn, passed, warn
from ..hosts import each_host, on_host
from ..machines.task_ports import free_findings, listener_lines, process_of, stop_fix

_NODE_RESOLVER = "127.0.0.1"


def _conflicts(site: Site3, host: Host, need: RequiredPort, listener: Listener) -> bool:
    """Most services bind every address, so any listener on their port conflicts."""
    if listener.address == "*":
        return True
    if need.service in (ETCD_CLIENT, ETCD_PEER):
        return listener.address == etcd_address(host, site.release)
    if need.service.feature == "dnsmasq":
        return listener.address in (_NODE_RESOLVER, *host.facts.addresses)
    return True


def _need_findings(site: Site3, host: Host, need: RequiredPort) -> Iterator[Finding]:
    service = need.service
    found = listeners_on(host, need.port)
    yield passed("No other program uses the ports that the hosts need.", listener_lines(host, need.port, found))
    for listener in found:
        if not _conflicts(site, host, need, listener) or listener.process in OPENSHIFT_PROCESSES:
            continue
        is_ours = listener.process in service.leftovers and host.facts.has_install_traces
        if is_ours or listener.process in service.takes_over:
            continue
        if not listener.process and not host.facts.is_root and host.facts.has_install_traces:
            raise MissingEvidence(
                "A needed port is in use, and only root can see by which process.", "installer.become"
            )
        if listener.process == "etcd" and service.role == "etcd":
            yield warn(
                "An etcd that the installer did not set up is running. The installer will take over its service and "
                "its data, or fail to bind.",
                "Stop it and move /var/lib/etcd away, unless it is this cluster's.",
                [host.saw(str(listener))],
            )
        else:
            yield fail_or_warn(
                f"Port {need.port} is in use by {process_of(listener)}. It is needed for {service.name}, which will "
                'fail with "address already in use".',
                stop_fix(listener),
                [host.saw(str(listener))],
                fatal=service.essential,
            )


@check("ports.taken", SITE3, each=each_host(), live=True, applies=lambda site: not site.requirements.listening_ports)
def taken(site: Site3, host: Host) -> Iterator[Finding]:
    """The ports that a host's roles need are free, or used by OpenShift itself."""
    for ports in site.requirements.free_ports:
        yield from free_findings(host, ports)
    if not site.requirements.free_ports:
        needs = required_ports(site)[host]
        for need in needs.known:
            yield from on_host(host, _need_findings, site, host, need)
        yield from (gap.finding for gap in needs.gaps)
