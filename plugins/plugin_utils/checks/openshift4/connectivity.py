"""The connectivity test between booted nodes."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.flow_tokens import failed_attempt
from ...model.host import Host
from ...model.openshift4.booted import NodeFlow, node_flows
from ...model.openshift4.site import Site4
from ...readers.host.packet_filter import Packet
from ..api import SITE4, Finding, MissingEvidence, check, fail_or_warn, passed
from ..hosts import gaps, on_host
from ..wording import CONNECT_FAILURES


def _flow(site: Site4, flow: NodeFlow) -> Iterator[Finding]:
    source, target, service, port = flow
    if (attempt := failed_attempt(site, source, target, port)) is None:
        claim = "Each tested connection between the booted nodes succeeded."
        yield passed(claim, [source.saw(f"to {target.name} port {port}: open")])
        return
    seen = [source.saw(f"to {target.name} ({attempt.address}) port {port}: {attempt.outcome}")]
    packet = Packet(port.protocol, port.number, attempt.source, attempt.address)
    arriving = packet._replace(device=target.facts.device_of(attempt.address))
    outgoing, incoming = source.facts.blocks("output", packet), target.facts.blocks("input", arriving)
    for host, blocks in ((source, outgoing), (target, incoming)):
        if blocks:
            raise MissingEvidence(
                "The temporary system's own firewall blocks the cluster's ports, so the network could not be tested.",
                evidence=[*seen, host.saw(f"{blocks[0].program}: {blocks[0].rule.text}")],
                fix="Stop that firewall, and run again. The installed system has none.",
            )
    yield fail_or_warn(
        f"Connections to port {port} ({service.name}) are {CONNECT_FAILURES[attempt.outcome]}. "
        f"The block is in the network between the nodes. After the install, {service.if_blocked}.",
        f"Allow {service.allow or port} between the nodes in the network's firewall, security group or ACL.",
        seen,
        fatal=service.essential,
        hosts=(source.name, target.name),
    )


@check("firewall.blocked", SITE4, live=True, applies=lambda site: len(site.booted) > 1, module="check_firewall")
def blocked(site: Site4) -> Iterator[Finding]:
    """Booted nodes can connect to each other on a port of each service that the cluster needs."""
    unseen = gaps(site.booted, Host.require_connectivity)
    yield from unseen.values()
    for flow in node_flows(site):
        if flow.source not in unseen and flow.target not in unseen:
            yield from on_host(flow.target, _flow, site, flow)
