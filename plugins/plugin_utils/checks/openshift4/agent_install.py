"""What the agent-based installer asks of install-config.yaml, beyond the rules for every install."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge import install_rules as rules
from ...knowledge.install_config import OLD_VCENTER_KEYS, VCENTER_KEYS
from ...knowledge.install_rules import ALWAYS
from ...model.openshift4 import install_config
from ...model.openshift4.install_config import OVN
from ...model.openshift4.site import Site4
from ...wording import counted, listing
from ..api import SITE4, Finding, check, fail, passed
from .config_rules import location_of, refused, rejected, require_section, require_typed

_VSPHERE = "platform.vsphere"


def _platform(site: Site4, platform: str) -> Iterator[Finding]:
    config, location = site.config, site.config.location(f"platform.{platform}")
    problem = f"An agent-based install cannot use platform {platform}."
    fix = "Use baremetal, vsphere or none, or install without agent-config.yaml."
    yield from refused(site, rules.AGENT_PLATFORMS.get(platform, ALWAYS), problem, fix, location)
    if (architecture := config.get("controlPlane.architecture")) in rules.AGENT_ONLY_ON_NONE and platform != "none":
        problem = f"An agent-based install on {architecture} needs platform none, not {platform}."
        lines = [*location, *config.location("controlPlane.architecture")]
        yield from refused(site, rules.AGENT_ARCHITECTURE, problem, "Use `none: {}` and a load balancer.", lines)
    if platform in ("nutanix", "vsphere") and not site.vips:
        problem, fix = f"An agent-based install on {platform} needs VIPs.", "Set apiVIPs and ingressVIPs."
        if rules.AGENT_WITHOUT_VIPS.covers(site.release.minors):
            yield rejected(problem, fix, location)
        else:
            yield fail(f"{problem} It never starts without them.", fix, location)


def _single_node(site: Site4, platform: str) -> Iterator[Finding]:
    config = site.config
    if workers := install_config.worker_count(config):
        paths = [f"{pool}.replicas" for pool in install_config.compute_pools(config)]
        default = "" if config.location(*paths) else ", the default"
        yield from refused(
            site,
            ALWAYS if platform == "none" else rules.AGENT_REPLICAS,
            f"An agent-based install with one master cannot have workers, but compute has {workers}{default}.",
            "Set the compute pool's replicas to 0, and add workers after the install.",
            config.location("controlPlane.replicas", *paths),
        )
    elif platform not in ("none", "external"):
        problem = f"An agent-based single node needs platform none or external, not {platform}."
        yield from refused(site, ALWAYS, problem, "Use `none: {}`.", location_of(config, f"platform.{platform}"))
    elif (plugin := install_config.network_type(config)) not in ("", OVN):
        problem = f"An agent-based single node needs {OVN}, not {plugin}."
        location = config.location("networking.networkType", "networking.type")
        yield from refused(site, ALWAYS, problem, f"Set networkType: {OVN}.", location)


def _replicas(site: Site4, platform: str) -> Iterator[Finding]:
    config, masters = site.config, install_config.master_count(site.config)
    location = location_of(config, "controlPlane.replicas", "arbiter.replicas")
    problem, fix = f"An agent-based install cannot have {counted(masters, 'master')}", "Set controlPlane.replicas to 3."
    if masters == 1:
        yield from _single_node(site, platform)
    elif masters == 2 and config.get("arbiter") is not None:
        yield from refused(site, rules.AGENT_TWO_MASTERS, f"{problem}.", fix, location)
    elif masters == 2 and config.get("controlPlane.fencing") is not None:  # with neither, install_config.pools fails
        yield from refused(site, rules.AGENT_TWO_WITHOUT_ARBITER, f"{problem} with fencing.", fix, location)
    elif masters > 3:
        rule = rules.AGENT_REPLICAS if masters > 5 else rules.AGENT_FOUR_OR_FIVE_MASTERS
        yield from refused(site, rule, f"{problem}.", fix, location)
    if masters > 1 and platform == "none" and site.stated_version:
        problem = "An agent-based install on platform none can only be a single node."
        yield from refused(site, rules.AGENT_CLUSTER_ON_NONE, problem, "Use baremetal, or 4.14 or later.", location)
    if install_config.arbiter_count(config) > 1:
        problem = "An agent-based install has at most one arbiter."
        yield from refused(site, rules.AGENT_SEVERAL_ARBITERS, problem, "Set arbiter.replicas to 1.", location)


def _vsphere(site: Site4) -> Iterator[Finding]:
    """The login to vCenter is optional, but all or nothing."""
    config = site.config
    require_section(config, _VSPHERE)
    entries = {f"{_VSPHERE}.vcenters.{n}": VCENTER_KEYS for n in range(len(config.get(f"{_VSPHERE}.vcenters", [])))}
    has_login = False
    for entry, keys in (entries or {_VSPHERE: OLD_VCENTER_KEYS}).items():
        missing = [key for key in keys if not config.get(f"{entry}.{key}")]
        has_login |= len(missing) < len(keys)
        if 0 < len(missing) < len(keys):
            problem = f"The login to vCenter has no {listing(missing, 'or')}."
            fix = f"Set all of {listing(keys)}, or none of them."
            yield from refused(site, rules.AGENT_VSPHERE, problem, fix, config.location(entry))
    domains = [f"{_VSPHERE}.failureDomains.{n}" for n in range(len(config.get(f"{_VSPHERE}.failureDomains", [])))]
    folders = {domain: f"{domain}.topology.folder" for domain in domains} or {_VSPHERE: f"{_VSPHERE}.folder"}
    if has_login and (without := [parent for parent, folder in folders.items() if not config.get(folder)]):
        problem = "An agent-based install with a login to vCenter needs a folder."
        fix = f"Set {'topology.folder in each failure domain' if domains else 'folder'}, as /DATACENTER/vm/FOLDER."
        yield from refused(site, rules.AGENT_VSPHERE, problem, fix, config.location(*without))


def _is_still_to_validate(site: Site4) -> bool:
    return site.directory.is_for_agent and site.known_config is not None and not site.known_config.recovered


@check("install_config.agent", SITE4, applies=_is_still_to_validate)
def agent(site: Site4) -> Iterator[Finding]:
    """The agent-based installer of this release supports the platform, the replicas and the feature set."""
    config = site.config
    require_typed(config, "platform", "controlPlane", "compute", "arbiter", "featureSet")
    if not (platform := install_config.platform(config)):
        return  # install_config.identity fails
    yield from _platform(site, platform)
    yield from _replicas(site, platform)
    if chosen := config.get("featureSet"):
        problem = f"An agent-based install cannot use featureSet {chosen}."
        fix = "Delete the line, and enable the feature set after the install."
        yield from refused(site, rules.AGENT_FEATURE_SET, problem, fix, config.location("featureSet"))
    if platform == "vsphere":
        yield from _vsphere(site)
    manager = "platform.external.cloudControllerManager"
    if config.get("platform.external.platformName") == "oci" and config.get(manager) != "External":
        problem, fix = "Platform oci needs its own cloud controller manager.", "Set cloudControllerManager: External."
        yield from refused(site, ALWAYS, problem, fix, config.location("platform.external.platformName", manager))
    lines = config.location(f"platform.{platform}", "controlPlane.replicas", "featureSet")
    yield passed("The agent-based installer supports the platform, the replicas and the feature set.", lines)
