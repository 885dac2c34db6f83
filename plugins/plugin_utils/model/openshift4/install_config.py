"""Values of install-config.yaml, with the installer's defaults and deprecated keys."""

from __future__ import annotations

from typing import NamedTuple

from ...knowledge.install_rules import BASELINES, CAPABILITIES
from ...knowledge.site4 import DEFAULT_HOST_PREFIX, DEFAULT_NETWORKS
from ...readers.installer.install_config import InstallConfig
from ...readers.source import Line

_OLD_KEYS = {"machineNetwork": "machineCIDR", "serviceNetwork": "serviceCIDR"}
_DEFAULT_REPLICAS = 3
OVN, SDN, KURYR = "OVNKubernetes", "OpenShiftSDN", "Kuryr"
MIRROR_KEYS = ("imageContentSources", "imageDigestSources")


class ConfigNetwork(NamedTuple):
    key: str  # machineNetwork, clusterNetwork or serviceNetwork
    cidr: str
    lines: list[Line]
    host_prefix: int = 0
    is_default: bool = False

    def __str__(self) -> str:
        return f"{'the default ' if self.is_default else ''}{self.key} {self.cidr}"


def networks(config: InstallConfig) -> list[ConfigNetwork]:
    return [network for key in DEFAULT_NETWORKS for network in _networks_of(config, key)]


def _networks_of(config: InstallConfig, key: str) -> list[ConfigNetwork]:
    found = []
    path = next((p for p in (f"networking.{key}", f"networking.{key}s") if config.get(p)), "")
    for number, item in enumerate(config.get(path) if path else ()):
        entry = item if isinstance(item, dict) else {"cidr": item}
        at = f"{path}.{number}.cidr" if isinstance(item, dict) else f"{path}.{number}"
        prefix = entry.get("hostPrefix") or (32 - entry["hostSubnetLength"] if entry.get("hostSubnetLength") else 0)
        cidr, lines = entry.get("cidr") or "", config.location(at, f"{path}.{number}.hostPrefix")
        found.append(ConfigNetwork(key, cidr, lines, prefix, config.recovered and cidr == DEFAULT_NETWORKS[key]))
    old = f"networking.{_OLD_KEYS.get(key, key)}"
    if not found and config.get(old):
        return [ConfigNetwork(key, config.get(old), config.location(old))]
    if not found and key == "machineNetwork" and config.is_from_manifests:
        return []  # they have no default: the installation service takes the hosts' own
    unset = [Line(f"{key} is not set", config.file)]
    return found or [ConfigNetwork(key, DEFAULT_NETWORKS[key], unset, DEFAULT_HOST_PREFIX, is_default=True)]


def cluster_domain(config: InstallConfig) -> str:
    name, base = config.get("metadata.name"), config.get("baseDomain")
    return f"{name}.{base}".lower().rstrip(".") if name and base else ""


def platform(config: InstallConfig) -> str:
    return next((name for name, part in config.get("platform", {}).items() if part is not None), "")


def vips(config: InstallConfig, kind: str) -> list[str]:
    """`kind` is api or ingress."""
    part = config.get(f"platform.{platform(config)}", {})
    given = [
        part.get(f"{kind}VIPs") or part.get(f"{kind}_vips") or [],
        [part.get(f"{kind}VIP"), part.get(f"{kind}_vip")],
    ]
    return list(dict.fromkeys(address for addresses in given for address in addresses if address))


def written_network_type(config: InstallConfig) -> str:
    return str(config.get("networking.networkType") or config.get("networking.type") or "")


def network_type(config: InstallConfig) -> str:
    """OpenShift's own plugins are known in any letter case."""
    written = written_network_type(config)
    return next((name for name in (OVN, SDN, KURYR) if name.lower() == written.lower()), written)


def compute_pools(config: InstallConfig) -> list[str]:
    """Their paths."""
    return [f"compute.{number}" for number in range(len(config.get("compute", [])))]


def pools(config: InstallConfig) -> list[str]:
    return ["controlPlane", "arbiter", *compute_pools(config)]


def capabilities(config: InstallConfig) -> set[str]:
    """Those that are enabled. A baseline that is missing or not known counts as vCurrent."""
    baseline = config.get("capabilities.baselineCapabilitySet", "")
    is_numbered = baseline in BASELINES and baseline.startswith("v4")
    included = {name for name, (_, first) in CAPABILITIES.items() if not is_numbered or first <= BASELINES[baseline]}
    added = config.get("capabilities.additionalEnabledCapabilities", [])
    return {*(() if baseline == "None" else included), *filter(None, added)}


def master_count(config: InstallConfig) -> int:
    return int(config.get("controlPlane.replicas", _DEFAULT_REPLICAS))


def arbiter_count(config: InstallConfig) -> int:
    return int(config.get("arbiter.replicas", 0))


def worker_count(config: InstallConfig) -> int:
    counts = [
        config.get(f"{pool}.replicas", 0 if config.get(f"{pool}.name") == "edge" else _DEFAULT_REPLICAS)
        for pool in compute_pools(config)
    ]
    return sum(counts) if counts else _DEFAULT_REPLICAS


def mirrors(config: InstallConfig) -> dict[str, str]:
    """Each mirror by its key path in the file."""
    return {
        f"{key}.{number}.mirrors.{position}": mirror
        for key in MIRROR_KEYS
        for number, source in enumerate(config.get(key, []))
        for position, mirror in enumerate((source or {}).get("mirrors") or [])
        if mirror
    }
