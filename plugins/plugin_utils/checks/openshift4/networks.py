"""The networks in install-config.yaml."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations

from ...knowledge.networks import DOCKER_BRIDGE
from ...knowledge.releases4 import ANY_4X, DEFAULTS_TO_OVN, REFUSES_DOCKER_BRIDGE, REFUSES_SDN
from ...knowledge.site4 import DEFAULT_HOST_PREFIX, JOIN_NETWORK, JOINING_ROLES, LONGEST_HOST_PREFIX, OVN_NETWORKS
from ...libraries import netaddr
from ...model.openshift4 import install_config
from ...model.openshift4.install_config import ConfigNetwork
from ...model.openshift4.site import Site4
from ...readers.addresses import is_address, overlaps, parse_network
from ...wording import listing
from ..api import SITE4, Finding, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ..severity import in_releases, softened
from ..wording import suggestion
from .install_config import REJECTED, has_wrong_type, rejected, require_typed
from .shared import node_lines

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
        raise MissingEvidence("A network in install-config is invalid.", "install_config.networks")


@check("install_config.networks", SITE4)
def networks(site: Site4) -> Iterator[Finding]:
    """The machine, cluster and service networks are valid, do not overlap, and use the same IP families."""
    parsed = _parsed(site)
    is_reported = any(path.startswith("networking") for path in site.config.mistyped)
    for each in install_config.networks(site.config):
        if each not in [valid for valid, _ in parsed] and not is_reported:
            fix = "Use CIDR notation, such as 10.128.0.0/14."
            yield rejected(f'{each.key} "{each.cidr}" is not a valid network.', fix, each.lines)
    for each, network in parsed:
        if network.ip != network.network or not int(network.ip):
            fix = f"Use {network.cidr}." if int(network.network) else "Use the real network."
            yield rejected(f"{each} is not a network address.", fix, each.lines)
        if each.key == "serviceNetwork" and network.prefixlen < (widest := _WIDEST_SERVICE_PREFIX[network.version]):
            yield fail(f"{each} is too large for the API server.", f"Use /{widest} or smaller.", each.lines)
        if overlaps(each.cidr, DOCKER_BRIDGE) and not site.config.recovered:
            affected = ANY_4X if install_config.platform(site.config) == "libvirt" else REFUSES_DOCKER_BRIDGE
            message = f"{each} overlaps Docker's bridge network {DOCKER_BRIDGE}. {REJECTED}"
            yield from in_releases(site, affected, fail(message, "Choose another network.", each.lines))
    for (one, _), (other, _) in combinations(parsed, 2):
        if overlaps(one.cidr, other.cidr) and (one.key, other.key) != ("machineNetwork",) * 2:
            yield rejected(f"Networks overlap: {one} and {other}.", "Give each its own range.", one.lines + other.lines)
    if not is_reported and len(parsed) == len(install_config.networks(site.config)):
        yield from _families(parsed)
    require_typed(site.config, "networking")
    claim = "The machine, cluster and service networks are valid, do not overlap, and use the same IP families."
    yield passed(claim, [line for each, _ in parsed for line in each.lines])


def _families(parsed: list[tuple[ConfigNetwork, netaddr.IPNetwork]]) -> Iterator[Finding]:
    lines = [line for each, _ in parsed for line in each.lines]
    families = {key: [n.version for each, n in parsed if each.key == key] for key in {each.key for each, _ in parsed}}
    services, fix = families["serviceNetwork"], "Use the same IP families in all three lists."
    if len(services) != len(set(services)):
        yield rejected("serviceNetwork has two entries of the same IP family.", "Keep one.", lines)
    elif missing := sorted(key for key, versions in families.items() if set(services) - set(versions)):
        yield rejected(f"An IP family of serviceNetwork is missing from {listing(missing)}.", fix, lines)
    elif set(families["clusterNetwork"]) - set(services):
        yield rejected("An IP family of clusterNetwork is missing from serviceNetwork.", fix, lines)


@check("install_config.host_prefix", SITE4)
def host_prefix(site: Site4) -> Iterator[Finding]:
    """hostPrefix fits its network and leaves a subnet of 128 addresses or more for every node."""
    config = site.config
    # Other plugins allocate node subnets in their own way.
    if install_config.network_type(config) not in ("", _OVN, _SDN):
        return
    pods = [(each, network) for each, network in _parsed(site) if each.key == "clusterNetwork"]
    subnets = {}
    for number, (each, network) in enumerate(pods):
        lowest, highest = (network.prefixlen, 30) if network.version == 4 else (64, 64)
        if lowest <= each.host_prefix <= highest and each.host_prefix >= network.prefixlen:
            subnets[each.cidr] = 2 ** (each.host_prefix - network.prefixlen)
        elif not has_wrong_type(config, f"networking.clusterNetwork.{number}.hostPrefix"):
            problem = f"hostPrefix {each.host_prefix} does not fit" if each.host_prefix else "hostPrefix is missing for"
            fix = "Use a longer prefix than the network's: usually 23, and always 64 for IPv6."
            yield rejected(f"{problem} {each}.", fix, each.lines)
    ipv4 = [each for each, network in pods if network.version == 4 and each.cidr in subnets]
    lines = [line for each in ipv4 for line in each.lines]
    if len({each.host_prefix for each in ipv4}) > 1:
        yield rejected("The IPv4 cluster networks differ in hostPrefix.", "Use the same value for all.", lines)
    if any(each.host_prefix > LONGEST_HOST_PREFIX for each in ipv4):
        message = "This hostPrefix gives a node fewer than 128 addresses. Further pods stay in ContainerCreating."
        yield warn(message, f"Use {DEFAULT_HOST_PREFIX}, or at most {LONGEST_HOST_PREFIX}.", lines)
    room = sum(subnets[each.cidr] for each in ipv4)
    nodes = max(
        len(site.nodes.with_role(*JOINING_ROLES)), site.nodes.master_count + install_config.worker_count(config)
    )
    if ipv4 and room < nodes:
        yield fail(
            f"clusterNetwork with this hostPrefix has room for {room} of {nodes} nodes. The rest stay NotReady.",
            "Enlarge clusterNetwork or increase hostPrefix.",
            lines,
        )
    require_networks(site)
    yield passed(
        "The hostPrefix of each cluster network fits that network.", [line for each, _ in pods for line in each.lines]
    )
    if ipv4:
        yield passed(f"There are IPv4 subnets of 128 addresses or more for {room} nodes.", lines)


@check("install_config.network_type", SITE4, applies=lambda site: install_config.network_type(site.config))
def network_type(site: Site4) -> Iterator[Finding]:
    """networkType is a plugin that the release supports for this cluster."""
    chosen = install_config.network_type(site.config)
    location = site.config.location("networking.networkType", "networking.type")
    fix = f"Set networkType: {_OVN}."
    if chosen in (_SDN, "Kuryr") and not site.config.recovered:
        message = f"networkType {chosen} cannot be installed in 4.{REFUSES_SDN.first} or later. {REJECTED}"
        yield from in_releases(site, REFUSES_SDN, fail(message, fix, location))
    if chosen == _SDN and any(network.version == 6 and each.key != "machineNetwork" for each, network in _parsed(site)):
        yield rejected(f"{_SDN} does not support IPv6.", fix, location)
    if chosen == _SDN and site.topology.bootstraps_in_place:
        yield warn(f"{_SDN} is not supported on a single node.", fix, location)
    if chosen not in (_OVN, _SDN):
        case_hint = next((f" Did you mean {n}?" for n in (_OVN, _SDN) if n.lower() == chosen.lower()), "")
        hint = suggestion(chosen, (_OVN, _SDN))
        if hint and not case_hint:
            message = f'The installer accepts networkType "{chosen}", but no such plugin exists. Nodes stay NotReady.'
            yield fail(message, hint.strip(), location)
        elif chosen != "Kuryr":
            message = f'networkType "{chosen}" is not a plugin that ships with OpenShift.'
            if case_hint or re.search(r"(?i)ovn|sdn|openshift", chosen):
                yield warn(message, case_hint.strip() or fix, location)
                return
            fix = "Make sure that the plugin's manifests are in the install directory."
            raise MissingEvidence(f"{message} Its manifests were not checked.", evidence=location, fix=fix)
    yield passed("The networkType is a plugin that the release supports for this cluster.", location)


@check(
    "install_config.reserved_network",
    SITE4,
    applies=lambda site: install_config.network_type(site.config) in ("", _OVN),
)
def reserved_network(site: Site4) -> Iterator[Finding]:
    """No network overlaps one that OVN-Kubernetes reserves."""
    config = site.config
    join = config.get("networking.ovnKubernetesConfig.ipv4.internalJoinSubnet") or JOIN_NETWORK
    with_ovn = ANY_4X if install_config.network_type(config) else DEFAULTS_TO_OVN
    for cidr, releases in OVN_NETWORKS.items():
        reserved, affected = join if cidr == JOIN_NETWORK else cidr, releases.overlap(with_ovn)
        if not (affected and affected.overlap(site.release.minors)):
            continue
        for each in install_config.networks(config):
            if not overlaps(each.cidr, reserved):
                yield passed("No network overlaps one that OVN-Kubernetes reserves.", each.lines)
            else:
                message = f"{each} overlaps {reserved}, which OVN-Kubernetes uses internally. The nodes stay NotReady."
                fix = "Choose another range, or change OVN's range in the network operator's manifest."
                finding = fail(message, fix, each.lines)
                if config.recovered or site.directory.has_manifests:
                    finding = softened(finding, "Your manifests may change that range; they were not checked.")
                yield from in_releases(site, affected, finding)
    require_networks(site)


def _vips(site: Site4) -> list[tuple[str, str]]:
    return [(kind, vip) for kind in ("API", "ingress") for vip in install_config.vips(site.config, kind.lower())]


@check("install_config.vips", SITE4, applies=_vips)
def vips(site: Site4) -> Iterator[Finding]:
    """The API and ingress VIPs differ, are in the machine network, and are not a node's address."""
    config = site.config
    location = config.location(f"platform.{install_config.platform(config)}")
    api, ingress = install_config.vips(config, "api"), install_config.vips(config, "ingress")
    machine = [each for each in install_config.networks(config) if each.key == "machineNetwork"]
    require_typed(config, "platform", "networking.machineNetwork", "networking.machineCIDR")
    if not (api and ingress):
        yield rejected("Only one of the API and ingress VIPs is set.", "Set both or neither.", location)
    for vip in dict.fromkeys([*api, *ingress]):
        if not is_address(vip):
            yield rejected(f'The VIP "{vip}" is not an IP address.', "Use an IP address.", location)
        elif site.topology.load_balancer != "installer":
            continue
        elif vip in api and vip in ingress:
            yield rejected(f"The API and ingress share the VIP {vip}.", "Use two different VIPs.", location)
        elif owners := site.nodes.at(vip):
            yield fail(f"The VIP {vip} is the address of {listing(owners)}.", "Choose a free address.", location)
        elif not any(overlaps(each.cidr, vip) for each in machine):
            yield fail_or_warn(
                f"The VIP {vip} is outside {listing(machine)}, so no node can host it.",
                "Set machineNetwork to the nodes' network, and take the VIPs from it.",
                [*location, *machine[0].lines],
                fatal=not machine[0].is_default or install_config.platform(config) == "baremetal",
            )
    lines = [location[0]._replace(text=f"{kind} VIP: {vip}") for kind, vip in _vips(site)]
    if site.topology.load_balancer != "installer":
        yield passed("The API and ingress VIPs are IP addresses.", lines)
        return
    claim = "The API and ingress VIPs differ and are in the machine network. Whether they are unused was not tested."
    yield passed(claim, [*lines, *(line for each in machine for line in each.lines)])
    if known := node_lines(filter(site.nodes.addresses, site.nodes)):
        yield passed("No VIP is a known node's address.", known)
