"""The pod and service networks."""

from __future__ import annotations

from typing import NamedTuple

from ...knowledge import networks
from ...readers.addresses import parse_network
from ...readers.source import Line
from ..derived import once_per_site
from ..finding import MissingEvidence
from .site import Site3

SUBNET_VARIABLE = "osm_host_subnet_length"


class ClusterNetwork(NamedTuple):
    purpose: str
    variable: str
    cidr: str
    location: list[Line]

    @property
    def is_valid(self) -> bool:
        return "/" in self.cidr and parse_network(self.cidr) is not None

    def __str__(self) -> str:
        return f"the {self.purpose} network {self.cidr}" + ("" if self.location else " (the default)")


def configured_networks(site: Site3) -> list[ClusterNetwork]:
    master = site.first_master
    pods = networks.EARLY_POD_NETWORK if networks.EARLY_DEFAULTS.covers_newest(site.release) else networks.POD_NETWORK
    return [
        ClusterNetwork(purpose, variable, master.text(variable, default), master.location(variable))
        for purpose, variable, default in (
            ("pod", "osm_cluster_network_cidr", pods),
            ("service", "openshift_portal_net", networks.SERVICE_NETWORK),
        )
    ]


@once_per_site
def cluster_networks(site: Site3) -> list[ClusterNetwork]:
    found = configured_networks(site)
    if not all(network.is_valid for network in found):
        raise MissingEvidence("The pod or service network is not valid.", "address.cluster_networks")
    return found


def host_subnet_bits(site: Site3) -> str:
    is_early = networks.EARLY_DEFAULTS.covers_newest(site.release)
    default = networks.EARLY_HOST_SUBNET_BITS if is_early else networks.HOST_SUBNET_BITS
    return site.first_master.text(SUBNET_VARIABLE, str(default))
