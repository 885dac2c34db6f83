"""Whether the hosts can connect to each other, and which firewall rule blocks them if not."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...model.derived import grouped, once_per_site
from ...model.flow_tokens import failed_attempt
from ...model.host import Host
from ...model.openshift3 import flows
from ...model.openshift3.addresses import likely_address
from ...model.openshift3.flows import Flow
from ...model.openshift3.ports import RequiredPort, required_ports
from ...model.openshift3.site import Site3
from ...model.requirements import Port, PortRange
from ...readers.host.packet_filter import Block, Packet
from ..api import SITE3, Finding, Line, MissingEvidence, check, fail_or_warn, passed, unknown, warn
from ..hosts import each_host, gaps, on_host
from ..machines.task_ports import allowed_findings
from ..wording import CONNECT_FAILURES, open_command

_OPENS_PORTS = "os_firewall_enabled"
_ALLOWED = "The hosts' own firewalls allow the cluster's ports, or the installer overrides the rule that blocks them."


def _rule_line(host: Host, block: Block) -> Line:
    return host.saw(f"{block.program}: {block.rule.text}")


def _inbound_blocks(host: Host, port: Port, source: str, destination: str) -> list[Block]:
    packet = Packet(port.protocol, port.number, source, destination, host.facts.device_of(destination))
    return host.facts.blocks("input", packet)


def _precedes_installer(block: Block) -> bool:
    """The installer's iptables chain goes before a final reject or drop rule, and after all others."""
    return block.certain and block.program == "iptables" and not block.is_last


def _blocks_a_peer(block: Block) -> bool:
    return block.matches_source and (_precedes_installer(block) or (block.certain and block.program == "nftables"))


def _flow_findings(site: Site3, flow: Flow) -> Iterator[Finding]:
    source, target, (service, port) = flow
    if (attempt := failed_attempt(site, source, target, port)) is None:
        yield passed(
            "Each tested connection between hosts succeeded.", [source.saw(f"to {target.name} port {port}: open")]
        )
        return
    evidence, cause = [source.saw(f"to {target.name} ({attempt.address}) port {port}: {attempt.outcome}")], None
    outbound = source.facts.blocks("output", Packet(port.protocol, port.number, attempt.source, attempt.address))
    inbound = _inbound_blocks(target, port, attempt.source, attempt.address)
    if outbound and (outbound[0].certain or attempt.outcome == "denied"):
        reason = "The source host's own firewall blocks them, and the installer opens only incoming ports."
        fix = "Delete the rule, or allow the port before it."
        evidence.append(_rule_line(source, outbound[0]))
    elif inbound:
        evidence.append(_rule_line(target, inbound[0]))
        if _blocks_a_peer(inbound[0]):
            reason = "A rule on the destination host blocks this source address, and the installer keeps such rules."
            fix = "Delete the rule."
        elif not target.flag(_OPENS_PORTS, True):
            reason, cause = "The destination host's own firewall blocks the port.", "firewall.host_rules"
            fix = f"Fix {cause} first."
        else:
            message = (
                "The host's own firewall blocks the cluster's ports, so the network could not be tested. The installer "
                "will open them, so this is not an error."
            )
            yield unknown(
                message, "To test the network too, open the ports or stop the firewall, and run again.", evidence
            )
            return
    else:
        reason = "Neither host's own firewall is the cause, so something between them blocks it."
        fix = f"Allow {port} between these hosts in the network's firewall, security group or ACL."
        if attempt.address != likely_address(site, target) and "lb" in source.roles:
            cause = "address.wrong_interface"
    # The kernel rate-limits the ICMP errors of a reject rule, so some clients get no answer.
    is_limited = attempt.outcome == "dropped" and inbound and inbound[0].certain and inbound[0].rule.action == "reject"
    outcome = CONNECT_FAILURES["refused" if is_limited else attempt.outcome]
    message = (
        f"Connections to port {port} ({service.name}) are {outcome}. {reason} Once installed, {service.if_blocked}."
    )
    yield fail_or_warn(
        message, fix, evidence, fatal=service.essential, hosts=(source.name, target.name), caused_by=cause
    )


@check("firewall.blocked", SITE3, live=True, applies=Site3.has_several_hosts)
def blocked(site: Site3) -> Iterator[Finding]:
    """The hosts can connect to each other on every port that the cluster needs."""
    unseen = gaps(site.hosts, Host.require_connectivity)
    for host in site.hosts:
        yield from [unseen[host]] if host in unseen else (gap.on(host.name) for gap in required_ports(site)[host].gaps)
    for flow in flows.flows(site):
        if flow.source not in unseen and flow.target not in unseen:
            yield from on_host(flow.target, _flow_findings, site, flow)


@once_per_site
def _clients(site: Site3) -> dict[tuple[Host, RequiredPort], list[Host]]:
    return grouped(((target, need), source) for source, target, need in flows.flows(site))


def _blocking_rule(site: Site3, host: Host, port: Port, clients: list[Host]) -> Block | None:
    """The rule that blocks the port for one of its clients, or for any source if they are not known."""
    destination = likely_address(site, host)
    sources = []
    for client in clients:
        with suppress(MissingEvidence):
            sources.append(likely_address(site, client))
    blocks = [block for source in sources or [""] for block in _inbound_blocks(host, port, source, destination)]
    return max(blocks, key=lambda block: block.certain, default=None)


def _all_connected(site: Site3, host: Host, need: RequiredPort, clients: list[Host]) -> bool:
    with suppress(MissingEvidence):
        return bool(clients) and all(failed_attempt(site, client, host, need.port) is None for client in clients)
    return False


def _role_findings(site: Site3, host: Host, need: RequiredPort) -> Iterator[Finding]:
    clients, port = _clients(site).get((host, need), []), need.port
    block = _blocking_rule(site, host, port, clients)
    if block is None or _all_connected(site, host, need, clients):
        line = f"every connection to port {port} succeeded" if block else f"no rule blocks port {port}"
        yield passed(_ALLOWED, [host.saw(line)])
        return
    seen = [host.saw(f"port {port}: {block.rule.text}")]
    if not host.flag(_OPENS_PORTS, True):
        if not block.certain and not clients:
            raise MissingEvidence(f"Whether the host's rules allow port {port} depends on the client.")
        yield fail_or_warn(
            f"The host's {block.program} rules {'block' if block.certain else 'may block'} port {port}, needed for "
            f"{need.service.name}, and {_OPENS_PORTS} is false, so the installer will not open it.",
            f"Open the port: {open_command(block.program, PortRange.of(port))}",
            [_rule_line(host, block), *host.location(_OPENS_PORTS)],
            fatal=block.certain and need.service.essential,
        )
    elif _blocks_a_peer(block):
        message = "A rule blocks a specific source address, and the installer keeps it."
        raise MissingEvidence(message, "firewall.blocked", [_rule_line(host, block)])
    elif _precedes_installer(block):
        yield warn(
            "The host has iptables rules that block ports of the cluster. The installer inserts its own rules only "
            "before the last rule of INPUT, so these still apply unless it reloads the firewall.",
            "Delete these rules, or allow the ports before them.",
            seen,
        )
    elif block.program == "nftables" and block.certain:
        yield warn(
            "The host has nftables rules that block ports of the cluster. The installer opens its ports in iptables or "
            "firewalld, which does not override a drop in another table.",
            "Allow these ports in that table too, or stop the nftables service before the install.",
            seen,
        )
    else:
        yield passed(_ALLOWED, seen)


@check(
    "firewall.host_rules",
    SITE3,
    each=each_host(),
    live=True,
    applies=lambda site: site.requirements.allowed_ports or not site.requirements.targets,
)
def host_rules(site: Site3, host: Host) -> Iterator[Finding]:
    """A host's own firewall allows the cluster's ports, or the installer will open them."""
    for ports in site.requirements.allowed_ports:
        yield from allowed_findings(host, ports, likely_address(site, host))
    host.require_facts()
    if not site.requirements.allowed_ports:
        for need in required_ports(site)[host].known:
            if need.service.clients or need.service.balanced:
                yield from on_host(host, _role_findings, site, host, need)
        yield from (gap.finding for gap in required_ports(site)[host].gaps)
