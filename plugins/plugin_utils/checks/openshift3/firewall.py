"""Whether the cluster's connections get through, and whose rule stops those that do not."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...model.connectivity import Attempt, connect_key
from ...model.derived import once_per_site
from ...model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, warn
from ...model.flow_tokens import failed_attempt
from ...model.host import Host
from ...model.openshift3 import flows
from ...model.openshift3.addresses import likely_address
from ...model.openshift3.flows import Flow
from ...model.openshift3.needs import Need, port_needs
from ...model.openshift3.site import Site3
from ...model.requirements import Port
from ...readers.host.packet_filter import Block, Packet
from ...readers.source import Line
from ..api import check
from ..hosts import each_host, gaps, on_host
from ..scopes import SITE3
from ..wording import CALL_FAILURES, open_command
from .subjects import in_cluster_run

_OPENS_PORTS = "os_firewall_enabled"
_ADMITTED = (
    "The hosts' own firewalls admit the cluster's ports, or close them with a rule that the installer overrides."
)


def _rule_line(host: Host, block: Block) -> Line:
    return host.saw(f"{block.program}: {block.rule.text}")


def _inbound_blocks(host: Host, port: Port, source: str, destination: str) -> list[Block]:
    packet = Packet(port.protocol, port.number, source, destination, host.survey.device_of(destination))
    return host.survey.blocks("input", packet)


def _precedes_installer(block: Block) -> bool:
    """The installer's iptables chain goes in front of a closing last rule, and behind every other."""
    return block.certain and block.program == "iptables" and not block.is_last


def _singles_out(block: Block) -> bool:
    return block.names_a_peer and (_precedes_installer(block) or (block.certain and block.program == "nftables"))


def _flow_findings(site: Site3, flow: Flow) -> Iterator[Finding]:
    source, target, (service, port) = flow
    attempt = failed_attempt(site, source, target, port)
    if attempt is None:
        claim = "Each connection between hosts that was tried got through."
        yield passed(claim, [source.saw(f"to {target.name} port {port}: open")])
        return
    seen = source.saw(f"to {target.name} ({attempt.address}) port {port}: {attempt.outcome}")
    effect = f"Once installed, {service.if_blocked}."
    details: dict[str, Any] = {"fatal": service.essential, "hosts": (source.name, target.name)}
    outbound = source.survey.blocks("output", Packet(port.protocol, port.number, attempt.source, attempt.address))
    inbound = _inbound_blocks(target, port, attempt.source, attempt.address)
    # The kernel rations the ICMP errors of a reject rule, so some callers hear nothing.
    is_rationed = attempt.outcome == "dropped" and inbound and inbound[0].certain and inbound[0].rule.action == "reject"
    failure = (
        f"Connections to port {port} ({service.name}) are "
        f"{CALL_FAILURES['refused' if is_rationed else attempt.outcome]}."
    )
    if outbound and (outbound[0].certain or attempt.outcome == "denied"):
        yield fail_or_warn(
            f"{failure} The calling host's own firewall stops them, and the installer opens only incoming ports. "
            f"{effect}",
            "Delete the rule, or allow the port in front of it.",
            [seen, _rule_line(source, outbound[0])],
            **details,
        )
    elif inbound and _singles_out(inbound[0]):
        yield fail_or_warn(
            f"{failure} A rule on the called host singles out the caller, and the installer leaves such rules "
            f"in force. {effect}",
            "Delete the rule.",
            [seen, _rule_line(target, inbound[0])],
            **details,
        )
    elif inbound and not target.flag(_OPENS_PORTS, True):
        yield fail_or_warn(
            f"{failure} The called host's own firewall is closed. {effect}",
            "Mend firewall.host_rules first.",
            [seen, _rule_line(target, inbound[0])],
            caused_by="firewall.host_rules",
            **details,
        )
    elif inbound:
        yield Finding(
            "unknown",
            "The host's own firewall hides whether the network lets the cluster's ports through. "
            "The installer opens them in it, so this is no fault.",
            "To test the network too, open the ports or stop the firewall, and run again.",
            (seen, _rule_line(target, inbound[0])),
            (target.name,),
        )
    else:
        is_other_network = attempt.address != likely_address(site, target) and "lb" in source.roles
        yield fail_or_warn(
            f"{failure} Neither host's own firewall is the cause, so the block lies between them. {effect}",
            f"Allow {port} between these hosts in the network's firewall, security group or ACL.",
            [seen],
            caused_by="address.wrong_interface" if is_other_network else None,
            **details,
        )


@check("firewall.blocked", SITE3, live=True, applies=lambda site: in_cluster_run(site) and len(site.hosts) > 1)
def blocked(site: Site3) -> Iterator[Finding]:
    """Every connection between hosts that the cluster needs gets through."""
    unseen = gaps(site.hosts, Host.require_connectivity)
    for host in site.hosts:
        yield from [unseen[host]] if host in unseen else (gap.on(host.name) for gap in port_needs(site)[host].gaps)
    for flow in flows.flows(site):
        if flow.source not in unseen and flow.target not in unseen:
            yield from on_host(flow.target, _flow_findings, site, flow)


@once_per_site
def _callers(site: Site3) -> dict[tuple[Host, Need], list[Host]]:
    found: dict[tuple[Host, Need], list[Host]] = {}
    for source, target, need in flows.flows(site):
        found.setdefault((target, need), []).append(source)
    return found


def _closing_rule(site: Site3, host: Host, port: Port, callers: list[Host]) -> Block | None:
    """The rule that closes the port to one of its callers, or to anybody if they are not known."""
    destination = likely_address(site, host)
    sources = []
    for caller in callers:
        with suppress(MissingEvidence):
            sources.append(likely_address(site, caller))
    blocks = [block for source in sources or [""] for block in _inbound_blocks(host, port, source, destination)]
    return max(blocks, key=lambda block: block.certain, default=None)


def _went_through(site: Site3, host: Host, need: Need, callers: list[Host]) -> bool:
    with suppress(MissingEvidence):
        return bool(callers) and all(failed_attempt(site, caller, host, need.port) is None for caller in callers)
    return False


def _role_findings(site: Site3, host: Host, need: Need) -> Iterator[Finding]:
    callers = _callers(site).get((host, need), [])
    block = _closing_rule(site, host, need.port, callers)
    if block is None:
        yield passed(_ADMITTED, [host.saw(f"no rule closes port {need.port}")])
        return
    if _went_through(site, host, need, callers):
        yield passed(_ADMITTED, [host.saw(f"every call to port {need.port} got through")])
        return
    fix = f"Open the port: {open_command(block.program, *need.port)}"
    if not host.flag(_OPENS_PORTS, True):
        if not block.certain and not callers:
            raise MissingEvidence(f"Whether the host's rules admit port {need.port} depends on the caller.")
        yield fail_or_warn(
            f"The host's {block.program} rules {'close' if block.certain else 'may close'} port {need.port}, "
            f"needed for {need.service.name}, and {_OPENS_PORTS} is false, so the installer will not open it.",
            fix,
            [_rule_line(host, block), *host.location(_OPENS_PORTS)],
            fatal=block.certain and need.service.essential,
        )
    elif _precedes_installer(block) and not block.names_a_peer:
        yield warn(
            "The host has iptables rules that close ports of the cluster. The installer puts its own rules in "
            "front of the last rule of INPUT only, so these stay in force unless it reloads the firewall.",
            "Delete these rules, or allow the ports in front of them.",
            [host.saw(f"port {need.port}: {block.rule.text}")],
        )
    elif block.program == "nftables" and block.certain and not block.names_a_peer:
        yield warn(
            "The host has nftables rules that close ports of the cluster. The installer opens its ports in "
            "iptables or firewalld, which does not lift a drop in another table.",
            "Allow these ports in that table too, or stop the nftables service before the install.",
            [host.saw(f"port {need.port}: {block.rule.text}")],
        )
    elif _singles_out(block):
        raise MissingEvidence(
            "A rule singles out a caller, and the installer leaves it in force.",
            "firewall.blocked",
            [_rule_line(host, block)],
        )
    else:
        yield passed(_ADMITTED, [host.saw(f"port {need.port}: {block.rule.text}")])


@check(
    "firewall.host_rules",
    SITE3,
    each=each_host(),
    live=True,
    applies=lambda site: site.requirements.admitted_ports or not site.requirements.targets,
)
def host_rules(site: Site3, host: Host) -> Iterator[Finding]:
    """A host's own firewall admits the cluster's ports, or the installer is going to open them."""
    for port in site.requirements.admitted_ports:
        if (block := _closing_rule(site, host, port, [])) and block.certain:
            yield fail(
                f"The host's {block.program} rules close port {port}.",
                f"Open the port: {open_command(block.program, *port)}",
                [_rule_line(host, block)],
            )
        elif block:
            yield Finding(
                "unknown",
                f"Whether the host's rules admit port {port} depends on the caller.",
                evidence=(_rule_line(host, block),),
            )
        else:
            yield passed("The host's own firewall admits the task's ports.", [host.saw(f"no rule closes port {port}")])
    host.require_survey()
    if not site.requirements.admitted_ports:
        for need in port_needs(site)[host].known:
            if need.service.clients or need.service.balanced:
                yield from on_host(host, _role_findings, site, host, need)
        yield from (gap.finding for gap in port_needs(site)[host].gaps)


@check("firewall.target", SITE3, each=each_host(), live=True, applies=lambda site: site.requirements.targets)
def target(site: Site3, host: Host) -> Iterator[Finding]:
    """The host can connect to the targets that a task lists."""
    for wanted in site.requirements.targets:
        attempt = host.connectivity.attempt(connect_key(wanted.host, str(wanted.port))) or Attempt("")
        seen = [host.saw(f"to {wanted} ({attempt.address or 'no address'}): {attempt.outcome}")]
        if attempt.outcome == "metadata":
            yield Finding("unknown", f"{wanted} is a cloud metadata address, which these checks never contact.")
        elif not attempt.outcome:
            yield Finding("unknown", f"{wanted} was not tried in time.")
        elif attempt.outcome == "unresolved":
            yield fail(f"{wanted.host} does not resolve, so {wanted} cannot be reached.", "Add the record.", seen)
        elif attempt.outcome == "dropped" and wanted.port.protocol == "udp":
            yield Finding("unknown", f"{wanted} did not answer, which proves nothing for UDP.", evidence=tuple(seen))
        elif attempt.outcome != "open":
            start = "Start the service there if it is down; else allow" if attempt.outcome == "refused" else "Allow"
            yield fail(
                f"Connections to {wanted} are {CALL_FAILURES[attempt.outcome]}.",
                f"{start} {wanted.port} in the firewalls of both hosts and between them.",
                seen,
            )
        else:
            yield passed("The host can connect to the task's targets.", seen)
