"""Whether the ports that a host needs are free."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.ports import ETCD_CLIENT, ETCD_PEER, OPENSHIFT_PROCESSES
from ...model.host import Host, listeners_on
from ...model.openshift3.naming import etcd_address
from ...model.openshift3.ports import RequiredPort, required_ports
from ...model.openshift3.site import Site3
from ...model.requirements import Port
from ...readers.addresses import is_loopback
from ...readers.host.listeners import Listener
from ...wording import listing
from ..api import SITE3, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ..hosts import each_host, on_host

_NODE_RESOLVER = "127.0.0.1"


def _process(listener: Listener) -> str:
    return listener.process or "an unknown process"


def _lines(host: Host, listeners: list[Listener]) -> list[Line]:
    return [host.saw(str(listener)) for listener in listeners]


def _state(host: Host, port: Port, listeners: list[Listener]) -> list[Line]:
    return _lines(host, listeners) or [host.saw(f"no listener on {port}")]


def _fix(listener: Listener) -> str:
    program = listener.process or "it"
    return f"Stop and disable {program} (`systemctl status PID` names the unit), or move it to another port."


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
    yield passed("No other program uses the ports that the hosts need.", _state(host, need.port, found))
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
                _lines(host, [listener]),
            )
        else:
            yield fail_or_warn(
                f"Port {need.port} is in use by {_process(listener)}. It is needed for {service.name}, which will fail "
                'with "address already in use".',
                _fix(listener),
                _lines(host, [listener]),
                fatal=service.essential,
            )


@check("ports.taken", SITE3, each=each_host(), live=True, applies=lambda site: not site.requirements.listening_ports)
def taken(site: Site3, host: Host) -> Iterator[Finding]:
    """The ports that a host's roles need are free, or used by OpenShift itself."""
    for port in site.requirements.free_ports:
        if found := listeners_on(host, port):
            message = f"Port {port} is in use by {listing(map(_process, found))}."
            yield fail(message, _fix(found[0]), _lines(host, found))
        else:
            yield passed("The ports that the task lists are free.", _state(host, port, found))
    if not site.requirements.free_ports:
        needs = required_ports(site)[host]
        for need in needs.known:
            yield from on_host(host, _need_findings, site, host, need)
        yield from (gap.finding for gap in needs.gaps)


@check(
    "ports.not_listening", SITE3, each=each_host(), live=True, applies=lambda site: site.requirements.listening_ports
)
def not_listening(site: Site3, host: Host) -> Iterator[Finding]:
    """A process listens on each port that a task lists."""
    for port in site.requirements.listening_ports:
        seen = _state(host, port, found := listeners_on(host, port))
        if not found:
            yield fail(f"Nothing listens on port {port}.", "Start the service, and read its journal if it exits.", seen)
        elif all(is_loopback(listener.address) for listener in found):
            fix = "Bind the service to the host's address if other hosts need it."
            yield warn(f"Port {port} is open on loopback only, so other hosts cannot reach it.", fix, seen)
        else:
            yield passed("A process listens on each port that the task lists.", seen)
