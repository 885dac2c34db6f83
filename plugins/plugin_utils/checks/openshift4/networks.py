"""The networks in install-config.yaml."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations

from ...knowledge import install_rules as rules
from ...knowledge.networks import DOCKER_BRIDGE
from ...knowledge.releases4 import ANY_4X, DEFAULTS_TO_OVN, REFUSES_DOCKER_BRIDGE, REFUSES_SDN
from ...knowledge.site4 import DEFAULT_HOST_PREFIX, JOIN_NETWORK, JOINING_ROLES, LONGEST_HOST_PREFIX, OVN_NETWORKS
from ...libraries import netaddr
from ...model.openshift4 import install_config
from ...model.openshift4.install_config import KURYR, OVN, SDN, ConfigNetwork
from ...model.openshift4.site import Site4
from ...readers.addresses import overlaps, parse_cidr
from ...wording import listing
from ..api import SITE4, Finding, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ..severity import in_releases, softened
from ..wording import suggestion
from .config_rules import has_wrong_type, refused, rejected, require_typed

JOIN_SUBNET = "networking.ovnKubernetesConfig.ipv4.internalJoinSubnet"
_WIDEST_SERVICE_PREFIX = {4: 12, 6: 108}


def _parsed(site: Site4) -> list[tuple[ConfigNetwork, netaddr.IPNetwork]]:
    found = ((each, parse_cidr(each.cidr)) for each in install_config.networks(site.config))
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
            problem = f"{each} overlaps Docker's bridge network {DOCKER_BRIDGE}."
            yield from in_releases(site, affected, rejected(problem, "Choose another network.", each.lines))
    for (one, _), (other, _) in combinations(parsed, 2):
        if overlaps(one.cidr, other.cidr):
            yield rejected(f"Networks overlap: {one} and {other}.", "Give each its own range.", one.lines + other.lines)
    if not is_reported and len(parsed) == len(install_config.networks(site.config)):
        yield from _families(parsed)
        yield from _family_order(site, parsed)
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
        problem = f"An IP family of serviceNetwork is missing from {listing(missing)}."
        # The installer compares the lists only for dual stack.
        is_unset = all(each.is_default and each.key == "machineNetwork" for each, _ in parsed if each.key in missing)
        yield rejected(problem, fix, lines) if services[1:] else fail_or_warn(problem, fix, lines, fatal=not is_unset)
    elif set(families["clusterNetwork"]) - set(services):
        yield fail("An IP family of clusterNetwork is missing from serviceNetwork.", fix, lines)


def first_families(site: Site4) -> dict[str, int]:
    """The IP version that each list starts with. Empty unless the cluster is dual-stack."""
    parsed = _parsed(site)
    is_dual = {network.version for each, network in parsed if each.key == "serviceNetwork"} == {4, 6}
    return {each.key: network.version for each, network in reversed(parsed)} if is_dual else {}


def _family_order(site: Site4, parsed: list[tuple[ConfigNetwork, netaddr.IPNetwork]]) -> Iterator[Finding]:
    platform = install_config.platform(site.config)
    keys = sorted(key for key, version in first_families(site).items() if version == 6)
    if keys and platform in rules.IPV6_FIRST:
        problem = f"IPv6 comes first in {listing(keys)}, which platform {platform} does not allow."
        lines = [line for each, _ in parsed if each.key in keys for line in each.lines]
        yield from refused(site, rules.IPV6_FIRST[platform], problem, "Put IPv4 first in all three lists.", lines)


@check("install_config.host_prefix", SITE4)
def host_prefix(site: Site4) -> Iterator[Finding]:
    """hostPrefix fits its network and leaves a subnet of 128 addresses or more for every node."""
    config = site.config
    # Other plugins allocate node subnets in their own way, and need no hostPrefix. One that is set must still fit.
    is_used = install_config.network_type(config) in ("", OVN, SDN)
    pods = [(each, network) for each, network in _parsed(site) if each.key == "clusterNetwork"]
    subnets = {}
    for number, (each, network) in enumerate(pods):
        if not (is_used or each.host_prefix):
            continue
        lowest, highest = (network.prefixlen, 30 if is_used else 32) if network.version == 4 else (64, 64)
        if lowest <= each.host_prefix <= highest and each.host_prefix >= network.prefixlen:
            subnets[each.cidr] = 2 ** (each.host_prefix - network.prefixlen)
        elif not has_wrong_type(config, f"networking.clusterNetwork.{number}.hostPrefix"):
            problem = f"hostPrefix {each.host_prefix} does not fit" if each.host_prefix else "hostPrefix is missing for"
            fix = "Use a longer prefix than the network's: usually 23, and always 64 for IPv6."
            is_accepted = network.version == 4 and each.host_prefix >= lowest  # it leaves no address for a pod
            yield (fail if is_accepted else rejected)(f"{problem} {each}.", fix, each.lines)
    if not is_used:
        return
    ipv4 = [each for each, network in pods if network.version == 4 and each.cidr in subnets]
    lines = [line for each in ipv4 for line in each.lines]
    if len({each.host_prefix for each in ipv4}) > 1:
        problem, fix = "The IPv4 cluster networks differ in hostPrefix.", "Use the same value for all."
        if rules.MIXED_HOST_PREFIXES.overlap(site.release.minors):
            yield from in_releases(site, rules.MIXED_HOST_PREFIXES, rejected(problem, fix, lines))
        else:
            yield warn(f"{problem} This release accepts that, but {rules.MIXED_HOST_PREFIXES} do not.", fix, lines)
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
    chosen, written = install_config.network_type(site.config), install_config.written_network_type(site.config)
    location = site.config.location("networking.networkType", "networking.type")
    fix = f"Set networkType: {OVN}."
    if chosen in (SDN, KURYR) and not site.config.recovered:
        problem = f"networkType {chosen} cannot be installed in 4.{REFUSES_SDN.first} or later."
        yield from in_releases(site, REFUSES_SDN, rejected(problem, fix, location))
    if chosen == SDN and any(network.version == 6 and each.key != "machineNetwork" for each, network in _parsed(site)):
        yield rejected(f"{SDN} does not support IPv6.", fix, location)
    if chosen == SDN and site.topology.bootstraps_in_place:
        yield warn(f"{SDN} is not supported on a single node.", fix, location)
    if chosen == OVN != written and rules.CASE_OF_OVN_MATTERS.overlap(site.release.minors):
        message = f'The installer of {rules.CASE_OF_OVN_MATTERS} does not take networkType "{written}" for {OVN}.'
        yield warn(message, fix, location)
    if chosen not in (OVN, SDN):
        if hint := suggestion(chosen, (OVN, SDN)):
            message = f'The installer accepts networkType "{chosen}", but no such plugin exists. Nodes stay NotReady.'
            yield fail(message, hint.strip(), location)
        elif chosen != KURYR:
            message = f'networkType "{chosen}" is not a plugin that ships with OpenShift.'
            if re.search(r"(?i)ovn|sdn|openshift", chosen):
                yield warn(message, fix, location)
                return
            fix = "Make sure that the plugin's manifests are in the install directory."
            raise MissingEvidence(f"{message} Its manifests were not checked.", evidence=location, fix=fix)
    yield passed("The networkType is a plugin that the release supports for this cluster.", location)


@check(
    "install_config.reserved_network",
    SITE4,
    applies=lambda site: install_config.network_type(site.config) in ("", OVN),
)
def reserved_network(site: Site4) -> Iterator[Finding]:
    """No network overlaps one that OVN-Kubernetes reserves."""
    config = site.config
    join = config.get(JOIN_SUBNET) or JOIN_NETWORK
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


@check(
    "install_config.ovn_config",
    SITE4,
    applies=lambda site: site.setting("networking.ovnKubernetesConfig") is not None,
)
def ovn_config(site: Site4) -> Iterator[Finding]:
    """ovnKubernetesConfig is set only for that plugin, and its join subnet has an address for every possible node."""
    config, rule = site.config, rules.OVN_CONFIG
    require_networks(site)
    location = config.location("networking.ovnKubernetesConfig", JOIN_SUBNET)
    if (plugin := install_config.network_type(config)) not in ("", OVN):
        yield from refused(
            site, rule, f"ovnKubernetesConfig is set, but networkType is {plugin}.", "Delete it.", location
        )
    yield passed("The networkType fits ovnKubernetesConfig.", location)
    if not (cidr := config.get(JOIN_SUBNET)):
        return
    join = parse_cidr(cidr)
    nodes = sum(
        2 ** (min(each.host_prefix, 32) - network.prefixlen)
        for each, network in _parsed(site)
        if each.key == "clusterNetwork" and network.version == 4 and each.host_prefix >= network.prefixlen
    )
    if join is None or join.version != 4 or join.ip != join.network or not int(join.ip):
        problem = f'internalJoinSubnet "{cidr}" is not an IPv4 network address.'
        yield from refused(site, rule, problem, "Use CIDR notation, such as 100.65.0.0/16.", location)
    elif nodes >= join.size - 3:  # the network's, the broadcast and the gateway's address
        problem = f"internalJoinSubnet {cidr} is too small for the {nodes} nodes that clusterNetwork has room for."
        yield from refused(site, rule, problem, "Use a larger one, such as a /16.", location)
    yield passed("The internalJoinSubnet is a network with an address for every possible node.", location)
