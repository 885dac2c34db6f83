"""The networks in install-config.yaml."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations

import netaddr

from ...knowledge.networks import DOCKER_BRIDGE
from ...knowledge.releases4 import ANY_4X, DEFAULTS_TO_OVN, REFUSES_DOCKER_BRIDGE, REFUSES_SDN
from ...knowledge.site4 import DEFAULT_HOST_PREFIX, JOIN_NETWORK, LONGEST_HOST_PREFIX, OVN_NETWORKS
from ...model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, warn
from ...model.openshift4 import install_config
from ...model.openshift4.install_config import ConfigNetwork
from ...model.openshift4.site import Site4
from ...readers.addresses import is_address, overlaps, parse_network
from ...wording import listing
from ..api import check
from ..scopes import SITE4
from ..severity import in_releases, softened
from ..wording import suggestion
from .install_config import REFUSED, require_typed, was_refused

_OVN, _SDN = "OVNKubernetes", "OpenShiftSDN"
_WIDEST_SERVICE_PREFIX = {4: 12, 6: 108}


def _parsed(site: Site4) -> list[tuple[ConfigNetwork, netaddr.IPNetwork]]:
    found = (
        (each, parse_network(each.cidr) if "/" in each.cidr else None) for each in install_config.networks(site.config)
    )
    return [(each, network) for each, network in found if network is not None]


def require_networks(site: Site4) -> None:
    require_typed(site.config, "networking")
    if len(_parsed(site)) < len(install_config.networks(site.config)):
        raise MissingEvidence("A network in install-config cannot be read.", "install_config.networks")


@check("install_config.networks", SITE4)
def networks(site: Site4) -> Iterator[Finding]:
    """The machine, cluster and service networks are valid, apart, and of the same address families."""
    parsed = _parsed(site)
    is_reported = any(path.startswith("networking") for path in site.config.mistyped)
    for each in install_config.networks(site.config):
        if each not in [valid for valid, _ in parsed] and not is_reported:
            message = f'{each.key} "{each.cidr}" is not a network. {REFUSED}'
            yield fail(message, "Write an address and a prefix length, such as 10.128.0.0/14.", each.lines)
    for each, network in parsed:
        if network.ip != network.network or not int(network.ip):
            fix = f"Write {network.cidr}." if int(network.network) else "Name the real network."
            yield fail(f"{each} is not the address of a network. {REFUSED}", fix, each.lines)
        if each.key == "serviceNetwork" and network.prefixlen < (widest := _WIDEST_SERVICE_PREFIX[network.version]):
            yield fail(f"{each} is too wide for the API server.", f"Use /{widest} or narrower.", each.lines)
        if overlaps(each.cidr, DOCKER_BRIDGE) and not site.config.recovered:
            hit = ANY_4X if install_config.platform(site.config) == "libvirt" else REFUSES_DOCKER_BRIDGE
            message = f"{each} overlaps Docker's bridge network {DOCKER_BRIDGE}. {REFUSED}"
            yield from in_releases(site, hit, fail(message, "Choose another network.", each.lines))
    for (one, _), (other, _) in combinations(parsed, 2):
        if overlaps(one.cidr, other.cidr) and (one.key, other.key) != ("machineNetwork",) * 2:
            message = f"There is an overlap between {one} and {other}. {REFUSED}"
            yield fail(message, "Give each its own range.", [*one.lines, *other.lines])
    if not is_reported and len(parsed) == len(install_config.networks(site.config)):
        yield from _families(parsed)
    require_typed(site.config, "networking")
    claim = "The machine, cluster and service networks are valid, apart, and of matching address families."
    yield passed(claim, [line for each, _ in parsed for line in each.lines])


def _families(parsed: list[tuple[ConfigNetwork, netaddr.IPNetwork]]) -> Iterator[Finding]:
    lines = [line for each, _ in parsed for line in each.lines]
    families = {key: [n.version for each, n in parsed if each.key == key] for key in {each.key for each, _ in parsed}}
    services = families["serviceNetwork"]
    if len(services) != len(set(services)):
        yield fail(f"serviceNetwork has two entries of one address family. {REFUSED}", "Keep one.", lines)
    elif lacking := sorted(key for key, versions in families.items() if set(services) - set(versions)):
        message = f"{listing(lacking)} lacks an address family that serviceNetwork has. {REFUSED}"
        yield fail(message, "Give all three lists the same families.", lines)
    elif set(families["clusterNetwork"]) - set(services):
        message = f"serviceNetwork lacks an address family that clusterNetwork has. {REFUSED}"
        yield fail(message, "Give all three lists the same families.", lines)


@check("install_config.host_prefix", SITE4)
def host_prefix(site: Site4) -> Iterator[Finding]:
    """hostPrefix fits its network and leaves a subnet of 128 addresses or more for every node."""
    config = site.config
    if install_config.network_type(config) not in ("", _OVN, _SDN):  # other plugins share out the network by themselves
        return
    pods = [(each, network) for each, network in _parsed(site) if each.key == "clusterNetwork"]
    subnets = {}
    for number, (each, network) in enumerate(pods):
        lowest, highest = (network.prefixlen, 30) if network.version == 4 else (64, 64)
        if lowest <= each.host_prefix <= highest and each.host_prefix >= network.prefixlen:
            subnets[each.cidr] = 2 ** (each.host_prefix - network.prefixlen)
        elif not was_refused(config, f"networking.clusterNetwork.{number}.hostPrefix"):
            said = (
                f"hostPrefix {each.host_prefix} does not fit {each}"
                if each.host_prefix
                else f"{each} has no hostPrefix"
            )
            fix = "Use a longer prefix than the network's: usually 23, and for IPv6 always 64."
            yield fail(f"{said}. {REFUSED}", fix, each.lines)
    ipv4 = [each for each, network in pods if network.version == 4 and each.cidr in subnets]
    lines = [line for each in ipv4 for line in each.lines]
    if len({each.host_prefix for each in ipv4}) > 1:
        yield fail(f"The IPv4 cluster networks differ in hostPrefix. {REFUSED}", "Give all the same.", lines)
    if any(each.host_prefix > LONGEST_HOST_PREFIX for each in ipv4):
        message = "This hostPrefix gives a node fewer than 128 addresses. Pods beyond them stay in ContainerCreating."
        yield warn(message, f"Use {DEFAULT_HOST_PREFIX}, or at most {LONGEST_HOST_PREFIX}.", lines)
    room = sum(subnets[each.cidr] for each in ipv4)
    nodes = max(
        len(site.nodes.with_role("master", "worker")), site.nodes.master_count + install_config.worker_count(config)
    )
    if ipv4 and room < nodes:
        yield fail(
            f"clusterNetwork with this hostPrefix has room for {room} of {nodes} nodes. The rest stay NotReady.",
            "Widen clusterNetwork or raise hostPrefix.",
            lines,
        )
    require_networks(site)
    yield passed("hostPrefix fits its network.", [line for each, _ in pods for line in each.lines])
    if ipv4:
        yield passed(f"It leaves IPv4 subnets of 128 addresses or more for {room} nodes.", lines)


@check("install_config.network_type", SITE4, applies=lambda site: install_config.network_type(site.config))
def network_type(site: Site4) -> Iterator[Finding]:
    """networkType names a plugin that the release offers for such a cluster."""
    chosen, location = (
        install_config.network_type(site.config),
        site.config.location("networking.networkType", "networking.type"),
    )
    fix = f"Set networkType: {_OVN}."
    if chosen in (_SDN, "Kuryr") and not site.config.recovered:
        message = f"networkType {chosen} is gone for new clusters from 4.{REFUSES_SDN.first} on. {REFUSED}"
        yield from in_releases(site, REFUSES_SDN, fail(message, fix, location))
    if chosen == _SDN and any(network.version == 6 and each.key != "machineNetwork" for each, network in _parsed(site)):
        yield fail(f"{_SDN} has no IPv6. {REFUSED}", fix, location)
    if chosen == _SDN and site.topology.bootstraps_in_place:
        yield warn(f"{_SDN} is not supported on a single node.", fix, location)
    if chosen not in (_OVN, _SDN):
        spelt = next((f" Did you mean {n}?" for n in (_OVN, _SDN) if n.lower() == chosen.lower()), "")
        hint = suggestion(chosen, (_OVN, _SDN))
        if hint and not spelt:
            message = (
                f'networkType "{chosen}" passes the installer, but no such plugin starts and the nodes stay NotReady.'
            )
            yield fail(message, hint.strip(), location)
        elif chosen != "Kuryr":
            message = f'networkType "{chosen}" is not the name of a plugin that comes with OpenShift.'
            if spelt or re.search(r"(?i)ovn|sdn|openshift", chosen):
                yield warn(message, spelt.strip() or fix, location)
                return
            fix = "See that the plugin's manifests are in the install directory."
            raise MissingEvidence(f"{message} Its own manifests were not looked for.", evidence=location, fix=fix)
    yield passed("networkType names a plugin that the release offers for such a cluster.", location)


@check(
    "install_config.reserved_network",
    SITE4,
    applies=lambda site: install_config.network_type(site.config) in ("", _OVN),
)
def reserved_network(site: Site4) -> Iterator[Finding]:
    """No network overlaps one that OVN-Kubernetes keeps for itself."""
    config = site.config
    join = config.get("networking.ovnKubernetesConfig.ipv4.internalJoinSubnet") or JOIN_NETWORK
    with_ovn = ANY_4X if install_config.network_type(config) else DEFAULTS_TO_OVN
    for cidr, releases in OVN_NETWORKS.items():
        reserved, hit = join if cidr == JOIN_NETWORK else cidr, releases.overlap(with_ovn)
        if not (hit and hit.overlap(site.release.minors)):
            continue
        for each in install_config.networks(config):
            if not overlaps(each.cidr, reserved):
                yield passed("No network overlaps one that OVN-Kubernetes keeps for itself.", each.lines)
            else:
                message = f"{each} overlaps {reserved}, which OVN-Kubernetes uses inside. The nodes stay NotReady."
                fix = "Choose another range, or move OVN's own in the network operator's manifest."
                finding = fail(message, fix, each.lines)
                if config.recovered or site.directory.has_manifests:
                    finding = softened(finding, "Whether your manifests move it was not looked into.")
                yield from in_releases(site, hit, finding)
    require_networks(site)


@check(
    "install_config.vips",
    SITE4,
    applies=lambda site: install_config.vips(site.config, "api") + install_config.vips(site.config, "ingress"),
)
def vips(site: Site4) -> Iterator[Finding]:
    """The API and ingress VIPs differ, lie in the machine network, and are not the known address of a node."""
    config = site.config
    location = config.location(f"platform.{install_config.platform(config)}")
    api, ingress = install_config.vips(config, "api"), install_config.vips(config, "ingress")
    machine = [each for each in install_config.networks(config) if each.key == "machineNetwork"]
    require_typed(config, "platform", "networking.machineNetwork", "networking.machineCIDR")
    if not (api and ingress):
        yield fail(f"Only one of the API and ingress VIPs is set. {REFUSED}", "Set both or neither.", location)
    for vip in dict.fromkeys([*api, *ingress]):
        if not is_address(vip):
            yield fail(f'The VIP "{vip}" is not an IP address. {REFUSED}', "Write an address.", location)
        elif site.topology.load_balancer != "installer":
            continue
        elif vip in api and vip in ingress:
            yield fail(f"The API and ingress share the VIP {vip}. {REFUSED}", "Give each its own.", location)
        elif owners := site.nodes.at(vip):
            yield fail(f"The VIP {vip} is the address of {listing(owners)}.", "Choose a free address.", location)
        elif not any(overlaps(each.cidr, vip) for each in machine):
            yield fail_or_warn(
                f"The VIP {vip} is outside {listing(machine)}, so no node can hold it.",
                "Set machineNetwork to the nodes' network, and take the VIPs from it.",
                [*location, *machine[0].lines],
                fatal=not machine[0].is_default or install_config.platform(config) == "baremetal",
            )
    lines = [
        location[0]._replace(text=f"{kind} VIP: {vip}")
        for kind, some in (("API", api), ("ingress", ingress))
        for vip in some
    ]
    if site.topology.load_balancer != "installer":
        yield passed("The API and ingress VIPs are IP addresses.", lines)
        return
    claim = "The API and ingress VIPs differ, and lie in the machine network. Whether they are free was not tested."
    yield passed(claim, [*lines, *(line for each in machine for line in each.lines)])
    if known := [line for node in site.nodes if site.nodes.addresses(node) for line in node.locations[:1]]:
        yield passed("None is the known address of a node.", known)
