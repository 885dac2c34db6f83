"""Settings of the cluster that the installer builds an image from, and assisted-service then refuses."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge.agent_config import ONE_MACHINE_NETWORK
from ....model.derived import grouped
from ....model.openshift4 import install_config
from ....model.openshift4.site import Site4
from ....readers.addresses import ip_version
from ....wording import listing
from ...api import SITE4, Finding, check, fail, passed, warn
from ...severity import in_releases
from ..addresses import machine_networks
from ..config_rules import require_typed
from .shared import installs


def _machine_networks(site: Site4) -> Iterator[Finding]:
    networks = machine_networks(site) if site.has_machine_network else []
    families = grouped((ip_version(each.cidr), each) for each in networks)
    if site.has_user_managed_lb and len(families) == 1:
        return
    for family, same in families.items():
        lines = [line for each in same for line in each.lines]
        if len(same) == 1:
            yield passed("The machineNetwork list has one entry for each IP family.", lines)
            continue
        others = "every host" if site.topology.uses_vips else "the rendezvous host; the others need no entry"
        finding = fail(
            f"machineNetwork has several IPv{family} entries, {listing(each.cidr for each in same)}. The installation "
            "service does not register such a cluster, so the install never starts.",
            f"Keep one entry, with the subnet of {others}. Workers in other subnets can also be added later.",
            lines,
        )
        yield from in_releases(site, ONE_MACHINE_NETWORK, finding) if len(families) == 1 else [finding]


@check("agent.cluster", SITE4, applies=lambda site: installs(site) and site.known_config)
def cluster(site: Site4) -> Iterator[Finding]:
    """The cluster has one machine network in each IP family, and what its platform needs after the hosts boot."""
    config = site.config
    if site.ignores_lb_type:
        yield warn(
            "The agent-based installer does not pass loadBalancer.type on, so the nodes host the VIPs themselves. "
            "If your load balancer has those addresses, the install never starts.",
            "For a load balancer of your own, use platform none. Otherwise delete loadBalancer.",
            config.location(f"platform.{install_config.platform(config)}.loadBalancer.type"),
        )
    is_oci = config.get("platform.external.platformName") == "oci"
    if is_oci and not config.recovered and site.directory.has_extra_manifests is False:
        yield warn(
            "Platform oci needs Oracle's manifests, but the folder openshift/ has none yet. Without them the "
            "cluster fails a validation, and the install never starts.",
            "Put them there before you create the image.",
            config.location("platform.external.platformName"),
        )
    require_typed(config, "networking.machineNetwork", "networking.machineCIDR")
    yield from _machine_networks(site)
