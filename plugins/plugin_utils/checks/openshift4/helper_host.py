"""Where the services of the controller or the vantage host listen, and what its TFTP server sends."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ...model import firewall
from ...model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed
from ...model.host import Host
from ...model.openshift4 import helper
from ...model.openshift4.boot import leases, menus, netboot
from ...model.openshift4.boot.netboot import TftpFile
from ...model.openshift4.firewalls import packets
from ...model.openshift4.helper import DHCP, DNS, LOAD_BALANCER, TFTP, WEB, RequiredPort
from ...model.openshift4.site import Site4
from ...readers.host.listeners import Socket
from ...wording import listing
from ..api import check
from ..restarts import not_restarted
from ..scopes import SITE4
from .load_balancer.hosts import lb_hosts

# These call the port, and so say it first when nothing at all listens there.
_CALLED_BY = {LOAD_BALANCER: "lb.unreachable", WEB: "boot.download", DNS: "dns.server"}
_SEE_LOG = "Look in its log for the reason, and see that it serves the interface of the nodes' network."


def _helpers(site: Site4) -> list[Host]:
    return [site.helper] if site.helper and helper.required_ports(site) else []


def _on_port(host: Host, duty: RequiredPort) -> list[Socket]:
    return [each for each in host.survey.sockets if (each.listener.port, each.listener.protocol) == duty.port]


def _hearing(site: Site4, host: Host, duty: RequiredPort) -> list[Socket]:
    """Those that hear every node."""
    survey = host.survey
    devices = {survey.device_towards(caller) for caller in helper.clients(site, duty.address)[:8]} - {""}
    if duty.service == DHCP or not devices:
        devices = {survey.device_of(duty.address)}
    found = [[each for each in _on_port(host, duty) if each.hears(duty.address, device)] for device in sorted(devices)]
    return [each for sockets in found for each in sockets] if all(found) else []


def _is_passed_on(site: Site4, host: Host, duty: RequiredPort) -> bool:
    """As to a container, for which nothing need listen on the host. A TCP port that accepts tells the same."""
    call = site.network.call(duty.address, duty.port.number) if duty.service == LOAD_BALANCER else None
    if call and call.outcome == "open" and not _on_port(host, duty):
        return True
    survey = host.survey
    return survey.is_root and any(firewall.translations(survey, each) for each in packets(site, survey, duty))


@check("ports.helper", SITE4, each=_helpers, live=True)
def listening(site: Site4, host: Host) -> Iterator[Finding]:
    """Where the controller or the vantage host serves the nodes, each service listens on the address that they call."""
    is_in_lb = helper.as_lb_host(site) in lb_hosts(site) and site.run_options.wants("ports.balancer")
    deaf: dict[tuple[str, str], list[RequiredPort]] = {}
    for duty in helper.required_ports(site):
        if duty.service in (DHCP, TFTP) or (duty.service == LOAD_BALANCER and is_in_lb):
            continue
        if sockets := _hearing(site, host, duty):
            claim = "These services listen on the address that the nodes call."
            yield passed(claim, [host.saw(f"{duty.service}: {each}") for each in sockets])
        elif not _is_passed_on(site, host, duty):
            deaf.setdefault((duty.service, duty.address), []).append(duty)
    for (service, address), duties in deaf.items():
        ports, worst = listing(each.port for each in duties), max(duties, key=lambda duty: duty.is_essential)
        elsewhere = [host.saw(str(each)) for duty in duties for each in _on_port(host, duty)]
        message = f"The nodes call {service} at {address}, where nothing listens for them on {ports}."
        cause = _CALLED_BY.get(service) if worst.port.protocol == "udp" or service != DNS else None
        is_silent = any(each.server == address and each.is_silent for each in site.dns.server_sources)
        if cause == "dns.server" and elsewhere and is_silent and site.run_options.wants(cause):
            yield MissingEvidence(message, cause, [worst.location, *elsewhere]).finding
        elif elsewhere:
            fix = f"Make {service} listen on {address} too, and restart it."
            yield fail_or_warn(
                f"{message} {worst.if_lost}", fix, [worst.location, *elsewhere], fatal=worst.is_essential
            )
        elif cause or not host.survey.is_root:  # only root sees whether a rule passes the port on
            yield MissingEvidence(message, cause, [worst.location], f"Start {service}.").finding
        else:
            yield fail_or_warn(
                f"{message} {worst.if_lost}", f"Start {service}.", [worst.location], fatal=worst.is_essential
            )


@check("boot.server", SITE4, each=_helpers, live=True)
def servers(site: Site4, host: Host) -> Iterator[Finding]:
    """DHCP and TFTP listen on the nodes' network, where the files put them on the controller or the vantage host."""
    barred: dict[leases.Exclusion, list[RequiredPort]] = {}
    for duty in helper.required_ports(site):
        if bar := _bar(site, host, duty):
            barred.setdefault(bar, []).append(duty)
        elif duty.service == DHCP:
            yield _dhcp(site, host, duty)
        elif duty.service == TFTP and (sockets := _hearing(site, host, duty)):
            yield passed("TFTP listens for the nodes.", [host.saw(str(each)) for each in sockets])
        elif duty.service == TFTP and not _is_passed_on(site, host, duty):
            elsewhere = [host.saw(str(each)) for each in _on_port(host, duty)]
            is_dnsmasq = any(dhcp.program == "dnsmasq" for dhcp in site.files.dhcp)
            start = (
                "Give dnsmasq enable-tftp and tftp-root=FOLDER, and restart it."
                if is_dnsmasq
                else "Install tftp-server, and run: systemctl enable --now tftp.socket"
            )
            yield fail(
                f"Machines load their boot files by TFTP from {duty.address}, where no TFTP server listens. "
                f"{duty.if_lost}",
                f"Make the TFTP server listen on {duty.address} too." if elsewhere else start,
                [duty.location, *elsewhere],
            )
    for bar, duties in barred.items():
        services, device = listing(duty.service for duty in duties), host.survey.device_of(duties[0].address)
        message = f"dnsmasq is set not to serve {services} on {device}, the nodes' network. {duties[0].if_lost}"
        fix, seen = f"{bar.fix} Then restart dnsmasq.", [bar.location]
        yield fail(message, fix, seen) if bar.is_certain else MissingEvidence(message, None, seen, fix).finding


def _bar(site: Site4, host: Host, duty: RequiredPort) -> leases.Exclusion | None:
    """dnsmasq listens on every address, and then drops what comes in on the wrong interface."""
    if duty.service == DHCP and duty.program == "dnsmasq":
        return leases.dnsmasq_exclusion(site, duty.address, is_tftp=False)
    if duty.service == TFTP and {each.listener.process for each in _on_port(host, duty)} <= {"dnsmasq", ""}:
        return leases.dnsmasq_exclusion(site, duty.address, is_tftp=True)
    return None


def _dhcp(site: Site4, host: Host, duty: RequiredPort) -> Finding:
    survey, program = host.survey, duty.program
    device = survey.device_of(duty.address)
    sockets = [each for each in _hearing(site, host, duty) if each.listener.process in (program, "")]
    # dhcpd shows a socket for every address, but serves only the devices that it reads directly.
    devices = survey.raw_devices(program) if sockets and program == "dhcpd" else []
    if devices and device not in devices:
        return fail(
            f"dhcpd serves {listing(devices)}, but the nodes' network is on {device}. {duty.if_lost}",
            f"Add {device} to the interfaces on its command line, and restart it.",
            [duty.location, *(host.saw(f"dhcpd reads {each}") for each in devices)],
        )
    for running in (each for each in site.network.dhcpd if sockets and each.given == duty.location.file):
        if running.others:
            reason = (
                f"The running dhcpd reads {listing(each.file or '' for each in running.others)}, and not "
                f"{running.given}. What was checked says nothing about the leases that it gives."
            )
            fix = "Give that file in shiftready_boot_files, or restart dhcpd with the one that was checked (-cf)."
            return MissingEvidence(reason, None, [duty.location, *running.others], fix).finding
        if running.changed:
            return not_restarted("dhcpd", running.changed)
    if sockets:
        return passed("DHCP listens on the nodes' network.", [host.saw(str(each)) for each in sockets])
    seen = [
        duty.location,
        *([host.saw(str(each)) for each in _on_port(host, duty)] or [host.saw("no listener on 67/udp")]),
    ]
    fix = f"Run: systemctl enable {program} && systemctl restart {program}"
    is_installed = any(dhcp.is_installed for dhcp in site.files.dhcp if dhcp.file == duty.location.file)
    if is_installed or survey.has_program(program):
        return fail(f"{program} is not serving DHCP on {device}, the nodes' network. {duty.if_lost}", fix, seen)
    reason = f"The DHCP configuration sends the nodes to this machine, but {program} is not installed on it."
    return MissingEvidence(
        reason, None, seen, "Install and start it. If DHCP runs elsewhere, skip boot.server."
    ).finding


def _answers(site: Site4, file: TftpFile) -> list[Mapping[str, Any]]:
    return [site.network.tftp.get(f"{file.address} {path}", {}) for path in file.paths]


def _is_sent(site: Site4, file: TftpFile) -> bool:
    return any(answer.get("outcome") == "sent" for answer in _answers(site, file))


def _sent_elsewhere(site: Site4, host: Host) -> Iterator[Finding]:
    named = [file for dhcp in site.files.dhcp for file in dhcp.boot_files]
    entries = netboot.network_menus(site)
    if not entries or not named or any("://" in file.name or not file.server for file in named):
        return
    if any(file.kind == netboot.LOADER for file in netboot.tftp_files(site)):
        return
    here = [entry.location for entry in entries[:1] if netboot.IN_TFTP_ROOT.fullmatch(entry.location.file or "")]
    sockets = [each for each in host.survey.sockets if (each.listener.port, each.listener.protocol) == (69, "udp")]
    if here := here + [host.saw(str(each)) for each in sockets]:
        own = listing(netboot.facing_addresses(site)) or "this machine's address"
        yield MissingEvidence(
            f"DHCP sends the nodes to {listing(file.server for file in named)} for their boot loader, although this "
            "machine has the menus or a TFTP server. The files at that address were not checked.",
            None,
            [*(file.location for file in named), *here],
            f"Make {own} the TFTP server in DHCP (next-server, dhcp-boot). If the other is meant, skip boot.tftp.",
        ).finding


@check("boot.tftp", SITE4, each=_helpers, live=True)
def tftp(site: Site4, host: Host) -> Iterator[Finding]:
    """The TFTP server of the controller or the vantage host sends the boot loaders, kernels and initramfs images."""
    files, lacking = netboot.tftp_files(site), []
    for file in files:
        answers = _answers(site, file)
        if sent := [path for path, answer in zip(file.paths, answers) if answer.get("outcome") == "sent"]:
            yield passed("The TFTP server sends these files.", [host.saw(f"{file.kind} {sent[0]} from {file.address}")])
        elif all(answer.get("outcome") in ("refused", "empty") for answer in answers):
            lacking.append(file)
        else:
            duties = [duty for duty in helper.required_ports(site) if duty.service == TFTP]
            is_down = not any(_hearing(site, host, duty) and not _bar(site, host, duty) for duty in duties)
            reason = "The TFTP server gave no answer, so its files were not checked."
            yield MissingEvidence(reason, "boot.server" if is_down else None, [file.location], _SEE_LOG).finding
    yield from _sent_elsewhere(site, host)
    if lacking:
        # DHCP often names a loader for each kind of firmware, of which a site needs one.
        has_loader = any(file.kind == netboot.LOADER and _is_sent(site, file) for file in files)
        is_fatal = not has_loader or any(file.kind != netboot.LOADER for file in lacking)
        said = [(file, _answers(site, file)[0]) for file in lacking]
        is_forbidden = any(menus.outcome(answer) == menus.DENIED for _, answer in said)
        yield fail_or_warn(
            f"The TFTP server does not send {listing(f'the {file.kind} {file.paths[0]}' for file in lacking)}. "
            + ("Machines do not boot from the network." if is_fatal else "Machines that are given it do not boot."),
            "Make each file readable for all: chmod 644, and restorecon under SELinux."
            if is_forbidden
            else "Copy each file to that path under the TFTP server's folder, or correct its name.",
            [
                line
                for file, answer in said
                for line in (file.location, host.saw(f"{file.paths[0]}: {answer.get('said', 'the file is empty')}"))
            ],
            fatal=is_fatal,
        )
