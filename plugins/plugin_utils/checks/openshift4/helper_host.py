"""The services that the controller or the vantage host runs for the nodes: their sockets, and the TFTP files."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ...model import firewall
from ...model.host import Host
from ...model.openshift4 import helper
from ...model.openshift4.boot import leases, menus, netboot
from ...model.openshift4.boot.netboot import TftpFile
from ...model.openshift4.firewalls import packets
from ...model.openshift4.helper import DHCP, DNS, LOAD_BALANCER, TFTP, WEB, RequiredPort
from ...model.openshift4.site import Site4
from ...readers.host.listeners import Socket
from ...wording import listing
from ..api import SITE4, Finding, Line, check, fail, fail_or_warn, passed, unknown
from ..restarts import not_restarted
from .shared import CHMOD_FIX, fail_or_unknown, helper_hosts, lb_hosts
from .spare_mirrors import effect_of_loss

# These checks connect to the port, so they report the cause when nothing listens on it.
_TESTED_BY = {LOAD_BALANCER: "lb.unreachable", WEB: "boot.download", DNS: "dns.server"}


def _on_port(host: Host, need: RequiredPort) -> list[Socket]:
    return [each for each in host.facts.sockets if (each.listener.port, each.listener.protocol) == need.port]


def _lines(host: Host, sockets: list[Socket]) -> list[Line]:
    return [host.saw(str(each)) for each in sockets]


def _reachable_sockets(site: Site4, host: Host, need: RequiredPort) -> list[Socket]:
    """The sockets that accept traffic from every node."""
    facts = host.facts
    devices = {facts.device_towards(client) for client in helper.clients(site, need.address)[:8]} - {""}
    if need.service == DHCP or not devices:
        devices = {facts.device_of(need.address)}
    found = [
        [each for each in _on_port(host, need) if each.accepts(need.address, device)] for device in sorted(devices)
    ]
    return [each for sockets in found for each in sockets] if all(found) else []


def _is_forwarded(site: Site4, host: Host, need: RequiredPort) -> bool:
    """For example to a container, which needs no socket on the host. An open TCP port shows the same."""
    call = site.network.call(need.address, need.port.number) if need.service == LOAD_BALANCER else None
    if call and call.outcome == "open" and not _on_port(host, need):
        return True
    facts = host.facts
    return facts.is_root and any(firewall.translations(facts, each) for each in packets(site, facts, need))


@check("ports.helper", SITE4, each=helper_hosts, live=True)
def listening(site: Site4, host: Host) -> Iterator[Finding]:
    """Each service that the controller or the vantage host runs for the nodes listens on the address they use."""
    is_in_lb = helper.as_lb_host(site) in lb_hosts(site) and site.run_options.wants("ports.balancer")
    unserved: dict[tuple[str, str], list[RequiredPort]] = {}
    for need in helper.required_ports(site):
        if need.service in (DHCP, TFTP) or (need.service == LOAD_BALANCER and is_in_lb):
            continue
        if sockets := _reachable_sockets(site, host, need):
            claim = "The helper's services that were examined listen on the address that the nodes use."
            yield passed(claim, [host.saw(f"{need.service}: {each}") for each in sockets])
        elif not _is_forwarded(site, host, need):
            unserved.setdefault((need.service, need.address), []).append(need)
    for (service, address), needs in unserved.items():
        ports, worst = listing(each.port for each in needs), max(needs, key=lambda need: need.is_essential)
        elsewhere = [host.saw(str(each)) for need in needs for each in _on_port(host, need)]
        message = f"The nodes expect {service} at {address}, but nothing listens for them on {ports}."
        cause = _TESTED_BY.get(service) if worst.port.protocol == "udp" or service != DNS else None
        is_silent = any(each.server == address and each.is_silent for each in site.dns.server_sources)
        if cause == "dns.server" and elsewhere and is_silent and site.run_options.wants(cause):
            yield unknown(message, evidence=[worst.location, *elsewhere], caused_by=cause)
        elif not elsewhere and (cause or not host.facts.is_root):  # only root can see port forwarding rules
            yield unknown(message, f"Start {service}.", [worst.location], caused_by=cause)
        else:
            fix = f"Make {service} listen on {address} too, and restart it." if elsewhere else f"Start {service}."
            effect, is_fatal = effect_of_loss(site, needs, [need for each in unserved.values() for need in each])
            yield fail_or_warn(f"{message} {effect}", fix, [worst.location, *elsewhere], fatal=is_fatal)


@check("boot.server", SITE4, each=helper_hosts, live=True)
def servers(site: Site4, host: Host) -> Iterator[Finding]:
    """DHCP and TFTP listen on the nodes' network, if the controller or the vantage host is to run them."""
    excluded: dict[leases.Exclusion, list[RequiredPort]] = {}
    for need in helper.required_ports(site):
        if exclusion := _exclusion(site, host, need):
            excluded.setdefault(exclusion, []).append(need)
        elif need.service == DHCP:
            yield _dhcp(site, host, need)
        elif need.service == TFTP and (sockets := _reachable_sockets(site, host, need)):
            yield passed("TFTP listens for the nodes.", _lines(host, sockets))
        elif need.service == TFTP and not _is_forwarded(site, host, need):
            elsewhere = _lines(host, _on_port(host, need))
            is_dnsmasq = any(dhcp.program == "dnsmasq" for dhcp in site.files.dhcp)
            start = (
                "Add enable-tftp and tftp-root=DIRECTORY to the dnsmasq configuration, and restart it."
                if is_dnsmasq
                else "Install tftp-server, and run: systemctl enable --now tftp.socket"
            )
            yield fail(
                f"Machines load their boot files by TFTP from {need.address}, but no TFTP server listens there. "
                f"{need.if_lost}",
                f"Make the TFTP server listen on {need.address} too." if elsewhere else start,
                [need.location, *elsewhere],
            )
    for exclusion, needs in excluded.items():
        services, device = listing(need.service for need in needs), host.facts.device_of(needs[0].address)
        message = f"dnsmasq is configured not to serve {services} on {device}, the nodes' network. {needs[0].if_lost}"
        yield fail_or_unknown(
            message, f"{exclusion.fix} Then restart dnsmasq.", [exclusion.location], is_certain=exclusion.is_certain
        )


def _exclusion(site: Site4, host: Host, need: RequiredPort) -> leases.Exclusion | None:
    """dnsmasq listens on every address, and then drops requests that arrive on an excluded interface."""
    if need.service == DHCP and need.program == "dnsmasq":
        return leases.dnsmasq_exclusion(site, need.address, is_tftp=False)
    if need.service == TFTP and {each.listener.process for each in _on_port(host, need)} <= {"dnsmasq", ""}:
        return leases.dnsmasq_exclusion(site, need.address, is_tftp=True)
    return None


def _dhcp(site: Site4, host: Host, need: RequiredPort) -> Finding:
    facts, program = host.facts, need.program
    device = facts.device_of(need.address)
    sockets = [each for each in _reachable_sockets(site, host, need) if each.listener.process in (program, "")]
    # dhcpd shows a socket for every address, but serves only the interfaces on which it has a raw socket.
    devices = facts.raw_devices(program) if sockets and program == "dhcpd" else []
    if devices and device not in devices:
        return fail(
            f"dhcpd serves {listing(devices)}, but the nodes' network is on {device}. {need.if_lost}",
            f"Add {device} to the interfaces on its command line, and restart it.",
            [need.location, *(host.saw(f"dhcpd listens on {each}") for each in devices)],
        )
    for running in (each for each in site.network.dhcpd if sockets and each.given == need.location.file):
        if running.others:
            reason = (
                f"The running dhcpd reads {listing(each.file or '' for each in running.others)}, not {running.given}, "
                "so its actual leases were not checked."
            )
            fix = "Provide that file too (shiftready_boot_files), or restart dhcpd with the checked one (-cf)."
            return unknown(reason, fix, [need.location, *running.others])
        if running.changed:
            return not_restarted("dhcpd", running.changed)
    if sockets:
        return passed("DHCP listens on the nodes' network.", _lines(host, sockets))
    seen = [need.location, *(_lines(host, _on_port(host, need)) or [host.saw("no listener on 67/udp")])]
    fix = f"Run: systemctl enable {program} && systemctl restart {program}"
    is_installed = any(dhcp.is_installed for dhcp in site.files.dhcp if dhcp.file == need.location.file)
    if is_installed or facts.has_program(program):
        return fail(f"{program} is not serving DHCP on {device}, the nodes' network. {need.if_lost}", fix, seen)
    reason = f"The DHCP configuration sends the nodes to this machine, but {program} is not installed on it."
    return unknown(reason, "Install and start it. If DHCP runs elsewhere, skip boot.server.", seen)


def _answers(site: Site4, file: TftpFile) -> list[Mapping[str, Any]]:
    return [site.network.tftp.get(f"{file.address} {path}", {}) for path in file.paths]


def _is_sent(site: Site4, file: TftpFile) -> bool:
    return any(answer.get("outcome") == "sent" for answer in _answers(site, file))


def _other_tftp_server(site: Site4, host: Host) -> Iterator[Finding]:
    named = [file for dhcp in site.files.dhcp for file in dhcp.boot_files]
    entries = netboot.network_menus(site)
    if not entries or not named or any("://" in file.name or not file.server for file in named):
        return
    if any(file.kind == netboot.LOADER for file in netboot.tftp_files(site)):
        return
    here = [entry.location for entry in entries[:1] if netboot.IN_TFTP_ROOT.fullmatch(entry.location.file or "")]
    sockets = [each for each in host.facts.sockets if (each.listener.port, each.listener.protocol) == (69, "udp")]
    if here := here + _lines(host, sockets):
        own = listing(netboot.facing_addresses(site)) or "this machine's address"
        yield unknown(
            f"DHCP sends the nodes to {listing(file.server for file in named)} for their boot loader, but this machine "
            "has the menus or a TFTP server. The files at that address were not checked.",
            f"Make {own} the TFTP server in DHCP (next-server, dhcp-boot). "
            "If the other server is intended, skip boot.tftp.",
            [*(file.location for file in named), *here],
        )


@check("boot.tftp", SITE4, each=helper_hosts, live=True)
def tftp(site: Site4, host: Host) -> Iterator[Finding]:
    """The TFTP server on the controller or the vantage host serves the boot loaders, kernels and initramfs images."""
    files, missing = netboot.tftp_files(site), []
    for file in files:
        answers = _answers(site, file)
        if sent := [path for path, answer in zip(file.paths, answers) if answer.get("outcome") == "sent"]:
            line = host.saw(f"{file.kind} {sent[0]} from {file.address}")
            yield passed("The TFTP server serves each boot file that was requested.", [line])
        elif all(answer.get("outcome") in ("refused", "empty") for answer in answers):
            missing.append(file)
        else:
            needs = [need for need in helper.required_ports(site) if need.service == TFTP]
            is_down = not any(
                _reachable_sockets(site, host, need) and not _exclusion(site, host, need) for need in needs
            )
            reason = "The TFTP server did not answer, so its files were not checked."
            fix = "Check its log, and that it listens on the interface of the nodes' network."
            yield unknown(reason, fix, [file.location], caused_by="boot.server" if is_down else None)
    yield from _other_tftp_server(site, host)
    if missing:
        # DHCP often has a loader for each firmware type, and a site may need only one.
        has_loader = any(file.kind == netboot.LOADER and _is_sent(site, file) for file in files)
        is_fatal = not has_loader or any(file.kind != netboot.LOADER for file in missing)
        responses = [(file, _answers(site, file)[0]) for file in missing]
        is_forbidden = any(menus.outcome(answer) == menus.DENIED for _, answer in responses)
        yield fail_or_warn(
            f"The TFTP server does not serve {listing(f'the {file.kind} {file.paths[0]}' for file in missing)}. "
            + ("Machines cannot boot from the network." if is_fatal else "Machines that use this loader cannot boot."),
            CHMOD_FIX if is_forbidden else "Copy each file to that path under the TFTP root, or correct its name.",
            [
                line
                for file, answer in responses
                for line in (file.location, host.saw(f"{file.paths[0]}: {answer.get('said', 'the file is empty')}"))
            ],
            fatal=is_fatal,
        )
