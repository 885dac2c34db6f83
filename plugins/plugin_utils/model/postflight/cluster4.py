"""An installed OpenShift 4 cluster, with what its site's files say."""

from __future__ import annotations

from functools import cached_property

from ...evidence.document import PostflightEvidence
from ...knowledge.cluster import PLATFORMS_WITHOUT_LB
from ...knowledge.site4 import JOINING_ROLES, SERVICES, Service, role_in_name
from ...readers.addresses import canonical_ip
from ...readers.cluster.kubernetes import KubeNode, Pod
from ...readers.load_balancer.config import BackendServer
from ..finding import MissingEvidence
from ..names import short
from ..openshift4.inputs import not_given
from ..openshift4.site import Site4
from .cluster import Cluster
from .expected import Expected


class Cluster4(Cluster):
    generation = 4
    site: Site4

    def __init__(self, evidence: PostflightEvidence) -> None:
        super().__init__(evidence)
        self.site = Site4(evidence)

    @property
    def version(self) -> tuple[str, str]:
        running = "".join(each.version for each in self.snapshot.cluster_versions)
        return (running, "the cluster") if running else (str(self.site.release.minors), self.site.release.source)

    @cached_property
    def expected(self) -> list[Expected]:
        site = self.site
        return [
            Expected(
                str(node),
                [name for name in (node.name, node.label) if name],
                site.nodes.addresses(node),
                node.locations,
                site.nodes.is_sure_to_boot(node),
            )
            for node in site.nodes.with_role(*JOINING_ROLES)
        ]

    @property
    def apps_domain(self) -> str:
        if domain := "".join(each.domain for each in self.having("ingresses", may_be_absent=True).ingresses):
            return domain
        if self.site.known_domain:
            return f"apps.{self.site.known_domain}"
        raise MissingEvidence("The cluster has no default ingress controller with a domain.", "cluster.router")

    @property
    def routers(self) -> list[Pod]:
        return [pod for pod in self.having("router_pods").router_pods if not pod.is_terminating]

    def has_component(self, operator: str) -> bool:
        """From 4.11 on the installer can leave out the console, the registry and more."""
        return any(each.name == operator for each in self.having("operators").operators)

    @property
    def needs_users_lb(self) -> bool:
        if self.site.options.lb_config:
            return True
        for platform in self.having("platforms", may_be_absent=True).platforms:
            if platform.kind not in PLATFORMS_WITHOUT_LB or platform.has_vips:
                return platform.has_user_managed_lb
        return len(self.having("nodes").nodes) > 1

    def pool(self, service: Service) -> list[BackendServer]:
        if not self.site.options.lb_config:
            raise not_given("load balancer configuration was", "lb_config")
        self.site.require_files()
        if not self.site.lb.frontends(service):
            reasons = "".join(f" {each.file}: {each.reason}." for each in self.site.files.lb_problems[:1])
            raise MissingEvidence(
                f"The load balancer's configuration has no frontend for port {service.port}.{reasons}"
            )
        self.site.lb.require_pools(service)
        return self.site.lb.backend_servers(service)

    def node_behind(self, server: BackendServer) -> KubeNode | None:
        """By the server's address. Its label is only a comment."""
        nodes, addresses = self.having("nodes").nodes, set(self.site.dns.addresses_of(server.host))
        listed = {str(node) for node in self.site.nodes.at(server.host)}
        candidates = [
            *(node for node in nodes if addresses.intersection(map(canonical_ip, node.addresses))),
            *(node for node in nodes if not addresses and short(node.name) == short(server.host)),
            # A node may have an address on another network, which only the user's list tells.
            *(node for each, node in self.joined.items() if self.site.options.nodes and each.label in listed),
        ]
        return next(iter(candidates), None)

    def is_bootstrap(self, server: BackendServer) -> bool:
        roles = [node.role for node in self.site.nodes.at(server.host)]
        return "bootstrap" in (*roles, role_in_name(server.label), role_in_name(short(server.host)))

    @property
    def bootstrap_addresses(self) -> list[str]:
        """Without those that a node has taken over: people reinstall the machine as a worker."""
        site = self.site
        servers = (
            each for service in SERVICES if service.is_control_plane for each in site.lb.backend_servers(service)
        )
        addresses = [
            *(address for node in site.nodes.with_role("bootstrap") for address in site.nodes.addresses(node)),
            *(address for each in servers if self.is_bootstrap(each) for address in site.dns.addresses_of(each.host)),
        ]
        reused = {canonical_ip(address) for node in self.snapshot.nodes for address in node.addresses}
        return [address for address in dict.fromkeys(addresses) if address not in reused]
