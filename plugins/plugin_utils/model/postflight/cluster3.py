"""An installed OpenShift 3 cluster, with its inventory and hosts."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cached_property

from ...evidence.document import PostflightEvidence
from ...knowledge.cluster import HOSTED_NAMESPACE, REGISTRY_3, ROUTER_3
from ...knowledge.ports import API, ETCD_CLIENT
from ...knowledge.releases import NEWEST_3X_MINOR, Release
from ...readers.addresses import is_address
from ...readers.cluster.kubernetes import KubeNode, Pod
from ..finding import MissingEvidence
from ..host import Host
from ..openshift3 import naming, placement, records
from ..openshift3.release_choice import ReleaseChoice
from ..openshift3.site import Site3
from .cluster import Cluster
from .expected import Expected


def no_inventory() -> MissingEvidence:
    return MissingEvidence("No inventory was given.", fix="Provide the installer's inventory (-i).", status="skipped")


class Cluster3(Cluster):
    generation = 3
    site: Site3

    def __init__(self, evidence: PostflightEvidence) -> None:
        super().__init__(evidence)
        self.site = site = Site3(evidence)
        # The minor number is that of the Kubernetes inside.
        found = re.match(r"v1\.(\d+)\.", "".join(self.snapshot.kubernetes_versions))
        if site.release_choice.guessed and found and int(found[1]) <= NEWEST_3X_MINOR:
            site.release = Release.parse(f"3.{found[1]}")
            site.release_choice = ReleaseChoice(site.release, "the cluster")

    @property
    def version(self) -> tuple[str, str]:
        return str(self.site.release), self.site.release_choice.source

    def hosts(self, *roles: str) -> list[Host]:
        if not self.site.inventory.complete:
            raise MissingEvidence("Ansible cannot read the inventory.", fix="Run preflight to find the line.")
        if not self.site.with_role("master"):
            raise no_inventory()
        return self.site.with_role(*roles) if roles else self.site.hosts

    @property
    def subjects(self) -> list[Host]:
        return self.hosts()

    def name_of(self, host: Host) -> str:
        """As certificates and the API's settings have it."""
        return naming.installer_name(host, self.site.release)

    def api_url(self, name: str, host: Host) -> str:
        return f"https://{name}:{host.port(API.port_variable, API.port)}"

    def etcd_url(self, host: Host) -> str:
        return f"https://{self.name_of(host)}:{host.port(ETCD_CLIENT.port_variable, ETCD_CLIENT.port)}"

    @property
    def cluster_name(self) -> str:
        self.hosts()
        return records.configured_name(self.site, records.CLUSTER_NAME)

    @property
    def apps_domain(self) -> str:
        self.hosts()
        if domain := records.configured_name(self.site, records.APPS_DOMAIN):
            return domain
        raise MissingEvidence(f"{records.APPS_DOMAIN} is not set, so routes have no wildcard.", status="skipped")

    @cached_property
    def machines(self) -> dict[Host, Expected]:
        return {host: self._machine(host) for host in self.site.hosts}

    def _machine(self, host: Host) -> Expected:
        names, addresses = [], list(host.listed_addresses)
        with suppress(MissingEvidence):
            names.append(naming.kubelet_name(host, self.site.release))
        with suppress(MissingEvidence):
            addresses += host.facts.addresses
            names.append(self.name_of(host))
        given = (host.name, host.login_name, *host.known_texts("openshift_hostname", "openshift_kubelet_name_override"))
        names += [name for name in given if not is_address(name)]
        # The inventory's name may be a mere alias, so without host facts a node may not be recognised.
        return Expected(host.name, names, addresses, self.site.inventory.host_location(host.name), host.reached)

    @property
    def expected(self) -> list[Expected]:
        return [self.machines[host] for host in self.hosts("node")]

    def is_meant_to_be_cordoned(self, node: KubeNode) -> bool:
        """Before 3.9 the masters are."""
        hosts = [host for host in self.hosts("node") if self.joined.get(self.machines[host]) is node]
        return any(not placement.is_schedulable(self.site, host) for host in hosts)

    def _manages(self, component: str) -> bool:
        masters = self.site.with_role("master")
        return not masters or masters[0].flag(f"openshift_hosted_manage_{component}", True)

    @property
    def own_routers(self) -> list[str]:
        masters = self.site.with_role("master")
        stated = masters[0].value("openshift_hosted_routers") if masters else None
        return [str(each.get("name")) for each in stated if isinstance(each, dict)] if isinstance(stated, list) else []

    @property
    def router_names(self) -> list[str]:
        return (self.own_routers or [ROUTER_3]) if self._manages("router") else []

    @property
    def registry_names(self) -> list[str]:
        return [REGISTRY_3] if self._manages("registry") else []

    def pods_of(self, name: str) -> list[Pod]:
        """Only a router that the inventory defines may live in another project."""
        pods = (pod for pod in self.having("hosted_pods").hosted_pods if pod.owner == name and not pod.is_terminating)
        return [pod for pod in pods if pod.namespace == HOSTED_NAMESPACE or name in self.own_routers]

    @property
    def routers(self) -> list[Pod]:
        return [pod for name in self.router_names for pod in self.pods_of(name)]
