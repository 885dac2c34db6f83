"""The settings in install-config.yaml that depend on the platform, and those of them that no rule here judges."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge import install_rules as rules
from ...knowledge.install_config import VIP_KEYS, VIP_PLATFORMS
from ...knowledge.installer_program import CONNECTS_TO_LIBVIRT, VALIDATED_PLATFORMS
from ...model.openshift4 import install_config
from ...model.openshift4.site import Site4
from ...readers.installer.install_config import InstallConfig
from ...wording import listing
from ..api import SITE4, Finding, Line, check, passed, unknown
from .config_rules import refused, refused_choice, require_section, require_typed

_MTU, _MODE = "networking.clusterNetworkMTU", "credentialsMode"
# The keys of a section for which every rule of the installer is applied, here or by the VIPs' and the agent's checks.
_JUDGED = {
    "baremetal": (*VIP_KEYS, "loadBalancer", "provisioningNetwork"),
    "external": ("platformName", "cloudControllerManager"),
    "vsphere": (*VIP_KEYS, "loadBalancer"),
}
_VIP_SETTINGS = (*VIP_KEYS, "api_vip", "api_vips", "ingress_vip", "ingress_vips", "loadBalancer")
_ONLY_FOR_AGENT = "which only an agent-based install can do without, and no agent-config.yaml was found."
_ASK_THE_INSTALLER = (
    "Have the installer validate a copy: put openshift-install on the PATH, or name it (shiftready_installer_command)."
)
_READ_THE_MANUAL = "Compare the settings with the installation guide for this platform and release."


def _pool_sections(config: InstallConfig) -> dict[str, str]:
    """The platform that each names, by its path."""
    return {
        f"{pool}.platform.{name}": name
        for pool in install_config.pools(config)
        for name, section in config.get(f"{pool}.platform", {}).items()
        if section is not None
    }


def _choices(site: Site4) -> dict[str, tuple[rules.Refusal, tuple[str, ...]]]:
    section = f"platform.{install_config.platform(site.config)}"
    return {
        f"{section}.loadBalancer.type": (rules.LOAD_BALANCER_TYPE, rules.LOAD_BALANCER_TYPES),
        f"{section}.provisioningNetwork": (rules.PROVISIONING_NETWORK, rules.PROVISIONING_NETWORKS),
    }


def _dependent_keys(site: Site4) -> list[str]:
    return [*filter(site.config.get, (_MTU, _MODE, *_choices(site))), *_pool_sections(site.config)]


@check(
    "install_config.platform",
    SITE4,
    applies=lambda site: site.known_config and install_config.platform(site.config) and _dependent_keys(site),
)
def platform_fit(site: Site4) -> Iterator[Finding]:
    """credentialsMode, clusterNetworkMTU, the pools' platforms and the load balancer's type fit the platform."""
    config, platform = site.config, install_config.platform(site.config)
    if config.get(_MTU) and platform != "aws":
        problem = f"clusterNetworkMTU is for AWS, not {platform}."
        fix = "Delete the line. The cluster derives its MTU from the nodes' interfaces."
        yield from refused(site, rules.CLUSTER_MTU_OFF_AWS, problem, fix, config.location(_MTU))
    if config.get(_MODE) and platform not in rules.CREDENTIALS_MODES:
        problem = f"credentialsMode cannot be set on platform {platform}."
        yield from refused(site, rules.CREDENTIALS_MODE, problem, "Delete the line.", config.location(_MODE))
    elif config.get("platform.azure.cloudName") == rules.AZURE_STACK and config.get(_MODE) == "Passthrough":
        problem, fix = "credentialsMode cannot be Passthrough on Azure Stack Hub.", "Use Manual."
        yield from refused(site, rules.AZURE_STACK_MODE, problem, fix, config.location(_MODE))
    else:
        yield from refused_choice(site, rules.CREDENTIALS_MODE, _MODE, rules.CREDENTIALS_MODES.get(platform, ()))
    for path, name in _pool_sections(config).items():
        # PowerVC's pools are OpenStack's, and the installer does not compare Nutanix's.
        if name not in (platform, "nutanix") and (platform, name) != ("powervc", "openstack"):
            problem = f"A pool has settings for {name}, but the platform is {platform}."
            yield from refused(site, rules.ALWAYS, problem, "Write `platform: {}` in the pool.", config.location(path))
    for path, (rule, choices) in _choices(site).items():
        yield from refused_choice(site, rule, path, choices)
    require_typed(config, *_dependent_keys(site))
    if lines := config.location(*filter(config.get, (_MODE, *_choices(site)))):
        yield passed("The platform allows these settings.", lines)
    if config.get(_MTU):
        yield passed("The platform has clusterNetworkMTU. Its value is not checked.", config.location(_MTU))
    if lines := config.location(*_pool_sections(config)):
        yield passed("The pools may have these sections. The keys in them are not checked.", lines)


def _keys_under(config: InstallConfig, section: str) -> list[str]:
    return [path for path in config.lines if path.rpartition(".")[0] == section]


def _missing(site: Site4, platform: str) -> Iterator[str]:
    """What the installer may ask for. That depends on the DNS that it sees, and on how the cluster is installed."""
    config, section = site.config, f"platform.{platform}"
    if platform == "baremetal":
        if keys := [f"{kind}VIPs" for kind in ("api", "ingress") if not install_config.vips(config, kind)]:
            yield f"It has no {listing(keys, 'or')}, which the installer requires unless it finds them in DNS."
        is_optional = rules.HOSTS_DEPEND_ON_MACHINE_API.covers(site.release.minors)
        needs_hosts = "MachineAPI" in install_config.capabilities(config) or not is_optional
        if needs_hosts and not (config.get(f"{section}.hosts") or site.directory.is_for_agent):
            yield f"It has no hosts, {_ONLY_FOR_AGENT}"
    has_vcenter = config.get(f"{section}.vcenters") or config.get(f"{section}.vCenter")
    if platform == "vsphere" and not (has_vcenter or site.directory.is_for_agent):
        yield f"It has no vCenter, {_ONLY_FOR_AGENT}"


def _is_left_to_us(site: Site4) -> bool:
    if site.known_config is None or site.known_config.recovered or site.is_validated_by_installer:
        return False
    return install_config.platform(site.known_config) not in ("", "none")


def _unjudged(config: InstallConfig, platform: str) -> list[str]:
    judged = _JUDGED.get(platform, _VIP_SETTINGS if platform in VIP_PLATFORMS else ())
    paths = [path for path in _keys_under(config, f"platform.{platform}") if path.rpartition(".")[2] not in judged]
    paths = [path for path in paths if config.get(path) not in (False, [])]
    pools = (pool for pool, name in _pool_sections(config).items() if name == platform or platform not in _JUDGED)
    paths += [path for pool in pools for path in _keys_under(config, pool)]
    return paths + [_MTU] * bool(platform == "aws" and config.get(_MTU))


def _how_to_settle(site: Site4, platform: str) -> str:
    """The installer is never run where it would connect to the platform, except to a vCenter."""
    needs_libvirt = platform == "baremetal" and CONNECTS_TO_LIBVIRT.covers(site.release.minors)
    if needs_libvirt or platform not in VALIDATED_PLATFORMS:
        return _READ_THE_MANUAL
    return _ASK_THE_INSTALLER + " On vSphere the run must not be offline." * (platform == "vsphere" and site.offline)


@check("install_config.platform_section", SITE4, applies=_is_left_to_us)
def platform_section(site: Site4) -> Iterator[Finding]:
    """Every key of the platform's section was judged, by these checks or by the installer."""
    config, platform = site.config, install_config.platform(site.config)
    section = f"platform.{platform}"
    require_section(config, section)
    paths = _unjudged(config, platform)
    names = [f"{path.removeprefix(f'{section}.')} (line {config.lines[path]})" for path in paths]
    sentences = [f"These keys were not judged: {listing(names)}."] * bool(paths) + list(_missing(site, platform))
    if platform not in _JUDGED:  # nor is it known which keys it requires, so an empty section is no pass
        sentences.append("A required key may be missing.")
    if sentences:
        extent = "only partly checked" if platform in (*_JUDGED, *VIP_PLATFORMS) else "not checked"
        message = f"The {section} section is {extent}. {' '.join(sentences)}"
        lines = [Line(path, config.file, config.lines[path]) for path in paths or [section]]
        yield unknown(message, _how_to_settle(site, platform), lines)
    yield passed(f"The {section} section has only keys that these checks judge.", config.location(section))
