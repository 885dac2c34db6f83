"""What the network between nodes, and their clocks, must achieve. Source: etcd, assisted-service and the manuals."""

from __future__ import annotations

CONTROL_PLANE = frozenset({"master", "arbiter", "etcd", "bootstrap"})

VXLAN_PORT, GENEVE_PORT = 4789, 6081
VXLAN_OVERHEAD, GENEVE_OVERHEAD = 50, 100
LEAST_IPV6_MTU = 1280
# Tried where the full size does not get through: common limits of jumbo frames, tunnels and VPNs.
COMMON_MTUS = (9000, 8900, 4000, 1500, 1492, 1476, 1460, 1450, 1420, 1400, 1350, 1300, 1280, 1000, 576)

# A maker numbers a card's ports in sequence. A MAC address with this bit is locally administered, by no such rule.
PORTS_OF_A_CARD, LOCAL_MAC = 8, 2 << 40

# Each pair is for the control plane and for other nodes.
MOST_LATENCY_MS = (100, 1000)
MOST_LOSS = (0.0, 0.1)
RUINOUS_LOSS = 0.1
ADVISED_SKEW = (1.0, 5.0)  # etcd complains from one second on
