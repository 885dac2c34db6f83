"""The ports that the roles of OpenShift 4 need."""

from __future__ import annotations

from collections.abc import Collection

from ...knowledge.links import GENEVE_PORT, VXLAN_PORT
from ...knowledge.node_ports4 import ROLE_PORTS
from ...knowledge.releases4 import DEFAULTS_TO_OVN, NEWEST, parse_release4
from ...knowledge.site4 import JOINING_ROLES
from ..requirements import PortRange, parse_ports

OVERLAY_PORTS = {"OVNKubernetes": GENEVE_PORT, "OpenShiftSDN": VXLAN_PORT}


def role_ports(roles: Collection[str], version: str | None, network_type: str = "") -> tuple[PortRange, ...]:
    """In ascending order. By default for the newest release, and for the release's default network type."""
    texts = [text for role in roles for text in ROLE_PORTS[role]]
    if any(role in JOINING_ROLES for role in roles):
        is_ovn = DEFAULTS_TO_OVN.covers(parse_release4(version or f"4.{NEWEST}", "").minors)
        texts.append(f"{OVERLAY_PORTS.get(network_type, GENEVE_PORT if is_ovn else VXLAN_PORT)}/udp")
    return tuple(sorted(parse_ports(texts)))
