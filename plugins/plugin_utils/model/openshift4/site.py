"""Everything that the checks for OpenShift 4 may read, built from evidence."""

from __future__ import annotations

from functools import cached_property

from ...evidence.document import Evidence
from ...evidence.site_options import Node
from ..host import Host
from ..left_out import host_evidence
from ..requirements import Requirements
from .dns.resolver import Dns
from .inputs import SiteInputs
from .load_balancer.services import LoadBalancing
from .nodes import Nodes
from .topology import Topology, topology_of


class Site4(SiteInputs):
    generation = 4

    def __init__(self, evidence: Evidence, requirements: Requirements | None = None) -> None:
        super().__init__(evidence, requirements)
        self.dns = Dns(self)
        self.lb = LoadBalancing(self, self.dns)
        self.nodes = Nodes(self, self.dns, self.lb)
        booted = self.options.booted
        self.lb_hosts = [
            Host(name, 0, {"lb"}, host_evidence(evidence, name)) for name in evidence.hosts if name not in booted
        ]
        # Nodes that are booted into a live or temporary system.
        self.booted: dict[Host, Node] = {}
        for name, number in booted.items():
            node = self.options.nodes[number]
            if node.role == "worker" or not self.is_installed:
                self.booted[Host(name, number, {node.role}, host_evidence(evidence, name))] = node
        self.subjects = list(self.booted)

    @cached_property
    def topology(self) -> Topology:
        return topology_of(self, self.nodes)

    @cached_property
    def fallback_version(self) -> int:
        """The IP version that every node can fall back to if a name's other address fails. 0 if there is none."""
        is_ipv6_only = self.ip_versions == [6] or self.nodes.has_only(6)
        return 6 if is_ipv6_only and not self.nodes.has_only(4) else 0 if is_ipv6_only else 4

    @property
    def reached(self) -> list[Host]:
        return [host for host in self.subjects if host.reached]
