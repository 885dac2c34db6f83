"""The machines' addresses compared with each other and with install-config.yaml."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import product

from ...evidence.site_options import Node
from ...knowledge.site4 import API, API_INT, APPS, DEFAULT_NETWORKS
from ...model.derived import grouped
from ...model.openshift4 import agent_hosts, install_config
from ...model.openshift4.boot import kernel_args
from ...model.openshift4.boot.naming import assignments, static_entries
from ...model.openshift4.install_config import ConfigNetwork
from ...model.openshift4.site import Site4
from ...readers.addresses import canonical_ip, is_address, overlaps, parse_network
from ...wording import listing
from ..api import SITE4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, warn
from .config_rules import require_typed
from .networks import require_networks
from .shared import clash_with_running, node_lines

_NETWORK_FIX = "List the nodes' network under networking.machineNetwork, or correct their addresses."
_AGENT_FIX = (
    "Correct their addresses, or networking.machineNetwork. An agent-based install allows only one entry there for "
    "each IP family."
)
_REMOTE_FIX = (
    "Correct the address. If it is meant as a remote worker, keep the routers on nodes in the cluster's own subnet, "
    "and add the new subnet to the noProxy of any proxy."
)


def node_addresses(site: Site4) -> list[tuple[Node, str]]:
    return [(node, address) for node in site.nodes for address in site.nodes.addresses(node)]


def _networks(site: Site4, *keys: str) -> list[ConfigNetwork]:
    return [each for each in install_config.networks(site.config) if each.key in keys]


def machine_networks(site: Site4) -> list[ConfigNetwork]:
    require_typed(site.config, "networking.machineNetwork", "networking.machineCIDR")
    if not (found := _networks(site, "machineNetwork")):
        raise MissingEvidence("The manifests set no machineNetwork, so the hosts' own is used.", status="skipped")
    if any(parse_network(each.cidr) is None for each in found):
        raise MissingEvidence("machineNetwork is invalid.", "install_config.networks")
    return found


def _is_inside(address: str, networks: list[ConfigNetwork]) -> bool:
    return any(overlaps(each.cidr, address) for each in networks)


def _in_used_families(site: Site4) -> list[tuple[Node, str]]:
    """A single-stack cluster does not use a node's address in the other family."""
    families = {":" in each.cidr for each in _networks(site, "serviceNetwork")}
    known = node_addresses(site)
    with_one = {node for node, address in known if (":" in address) in families}
    return [(node, address) for node, address in known if (":" in address) in families or node not in with_one]


def outside_machine_network(site: Site4) -> list[tuple[Node, str]]:
    networks = machine_networks(site)
    return [(node, address) for node, address in _in_used_families(site) if not _is_inside(address, networks)]


def _lines(pairs: Iterable[tuple[Node, str]]) -> list[Line]:
    """Each address, and the lines of the files that mention its node."""
    return [
        line
        for node, address in pairs
        for line in (Line(f"{node}: {address}"), *(location for location in node.locations if location.file))
    ]


def may_share_address(roles: Collection[str]) -> bool:
    """The bootstrap machine is often reinstalled as a worker."""
    return sorted(roles) == ["bootstrap", "worker"]


def _same_family_addresses(site: Site4, node: Node, address: str) -> list[str]:
    """The node's addresses in that IP family, from DNS, its boot entry and the booted machine."""
    found = [address, *site.dns.addresses_of(node.name)]
    for entry in static_entries(site, node):
        found += [ip.address for ip in kernel_args.kernel_ips(entry) if is_address(ip.address)]
    for host in (host for host, each in site.booted.items() if each is node):
        with suppress(MissingEvidence):
            found += [each.address for each in host.facts.global_addresses]
    return list(dict.fromkeys(canonical_ip(each) for each in found if (":" in each) == (":" in address)))


def _bootstrap_address(site: Site4, networks: list[ConfigNetwork]) -> Iterator[Finding]:
    """The bootstrap etcd member uses the address in the first machineNetwork of the first service network's family.

    Failing that, it uses the machine's first address (cluster-etcd-operator, pkg/cmd/render).
    """
    is_ipv6 = next(":" in each.cidr for each in _networks(site, "serviceNetwork"))
    first = [each for each in networks if (":" in each.cidr) == is_ipv6][:1]
    role = "master" if site.topology.is_single_node else "bootstrap"
    for node, address in _in_used_families(site):
        if node.role != role or (":" in address) != is_ipv6 or not first or _is_inside(address, first):
            continue
        addresses = _same_family_addresses(site, node, address)
        if len(addresses) > 1 and not any(_is_inside(each, first) for each in addresses):
            yield warn(
                f"{node} has several addresses, {listing(addresses)}, and none is in {first[0]}. The bootstrap etcd "
                "member then uses the first address. If the masters cannot reach it, bootstrap never completes.",
                "List the nodes' network first under networking.machineNetwork.",
                [*first[0].lines, *node.locations[:1]],
                hosts=[str(node)],
            )
            return


def _is_validated(site: Site4, node: Node) -> bool:
    """Without VIPs, assisted-service compares only the rendezvous host with machineNetwork."""
    meeting = (agent_hosts.rendezvous(site) or ("",))[0]
    is_stated = site.nodes.agent_host(node) and assignments(site, node)
    return bool(is_stated) and (site.topology.uses_vips or meeting in site.nodes.addresses(node))


def _consequence(site: Site4, networks: list[ConfigNetwork], outside: list[tuple[Node, str]]) -> tuple[str, bool]:
    """What follows from nodes outside machineNetwork, and whether that is certain. Empty if nothing does.

    The kubelet picks its address by the default route or a VIP. proxy.no_proxy covers the effect on a proxy.
    """
    vips = install_config.vips(site.config, "api")
    is_default = [each.cidr for each in networks] == [DEFAULT_NETWORKS["machineNetwork"]]
    if site.is_installed:  # assisted-service does not compare an added host with machineNetwork
        if site.topology.uses_vips and site.topology.load_balancer == "installer":
            return "Such a worker can join, but cannot host the ingress VIP, which is in that network.", False
        return "" if is_default else "Such a worker can join if the networks are routed, but this may be a typo.", False
    if site.agent and any(_is_validated(site, node) for node, _ in outside):
        who = "Such a host" if site.topology.uses_vips else "The rendezvous host"
        return f"{who} fails a validation of the agent-based installer, and the install never starts.", True
    if site.topology.uses_vips and site.topology.load_balancer == "installer":
        # Otherwise it is machineNetwork that is wrong, which install_config.vips reports.
        if vips and not any(_is_inside(vip, networks) for vip in vips):
            return "", False
        if any(node.role != "worker" for node, _ in outside):
            return "The API VIP is in that network, and only a machine in its subnet can host it.", bool(vips)
        return "The ingress VIP is in that network, and only a machine in its subnet can host it.", False
    if site.agent:
        return "Only the rendezvous host must be in it, but this may be a typo.", False
    if site.topology.enforces_machine_network:
        return "This install method requires every node to be in that network.", False
    if is_default:
        return "", False
    return "This is probably a typo. It causes failures with a proxy, or if a machine has several addresses.", False


@check("address.machine_network", SITE4, applies=lambda site: site.config and node_addresses(site))
def machine_network(site: Site4) -> Iterator[Finding]:
    """The nodes are in machineNetwork if it is not the default, or if VIPs or multi-homed machines need it."""
    networks = machine_networks(site)
    lines = [line for each in networks for line in each.lines]
    outside = [
        (node, address)
        for node, address in outside_machine_network(site)
        if not any(_is_inside(each, networks) for each in _same_family_addresses(site, node, address))
    ]
    consequence, is_certain = _consequence(site, networks, outside) if outside else ("", False)
    if not is_certain and (ambiguous := list(_bootstrap_address(site, networks))):
        yield from ambiguous
    elif consequence:
        yield fail_or_warn(
            f"Nodes at {listing(address for _, address in outside)} are outside {listing(networks)}. {consequence}",
            _REMOTE_FIX if site.is_installed else _AGENT_FIX if site.agent else _NETWORK_FIX,
            [*lines, *node_lines(node for node, _ in outside)],
            fatal=is_certain,
            hosts=[str(node) for node, _ in outside],
        )
    elif not outside:
        claim = "Each node with a known address is in machineNetwork."
        yield passed(claim, [*lines, *_lines(_in_used_families(site))])


def _site_addresses(site: Site4) -> dict[str, str]:
    return {
        **dict.fromkeys(site.dns.node_nameservers, "a name server"),
        **dict.fromkeys(site.dns.endpoint_addresses(API, API_INT, APPS), "the load balancer"),
        **{each.address: str(host) for host in site.nodes.of_agent for each in agent_hosts.static_addresses(host)},
        **{address: str(node) for node, address in node_addresses(site)},
    }


@check("address.overlap", SITE4, applies=lambda site: site.config and _site_addresses(site))
def overlap(site: Site4) -> Iterator[Finding]:
    """No node, load balancer or name server has an address in the cluster or service network."""
    addresses = _site_addresses(site)
    internal = _networks(site, "clusterNetwork", "serviceNetwork")
    for each in internal:
        if inside := [f"{owner} ({address})" for address, owner in addresses.items() if overlaps(each.cidr, address)]:
            yield fail(
                f"These addresses are inside {each}: {listing(inside)}. "
                "Once the network plugin starts, traffic to them is routed into the cluster network and lost.",
                f"Move {each.key} to a range that the site does not use.",
                each.lines,
            )
    require_networks(site)
    own = [line for each in internal for line in each.lines]
    yield passed(
        "None of the site's known addresses is in the cluster or service network.",
        [*own, *(Line(f"{owner}: {address}") for address, owner in addresses.items())],
    )


@check("address.duplicate", SITE4, applies=node_addresses)
def duplicate(site: Site4) -> Iterator[Finding]:
    """No two nodes have the same address."""
    running = [(node, address) for node in site.nodes.running for address in site.nodes.addresses(node)]
    owners = grouped((address, node) for node, address in (*node_addresses(site), *running))
    new = set(site.nodes)
    for address, nodes in owners.items():
        own, others = [node for node in nodes if node in new], [node for node in nodes if node not in new]
        if len(own) > 1:
            yield fail_or_warn(
                f"{listing(own)} have the same address, {address}. Only one of them can be up at a time.",
                "Give each node its own address.",
                node_lines(own),
                fatal=not may_share_address([node.role for node in own]),
                hosts=map(str, own),
            )
        for node, old in product(own, others):
            message = f"The new {node.role} {node} has the address of the cluster's {old.role} {old}, {address}."
            fix = "Give the new node its own address."
            yield clash_with_running(site, node, old, message, fix, node_lines([node, old]))
    vips = site.vips if site.is_installed else []  # before the install, install_config.vips compares them
    for node, address in (each for each in node_addresses(site) if each[1] in vips):
        message = (
            f"{node} has the address {address}, which is a VIP of the cluster. It would cut off the VIP's clients."
        )
        yield fail_or_warn(message, "Give the node its own address.", node_lines([node]), hosts=[str(node)])
    if len(owners) > 1:
        yield passed("The nodes with known addresses all have different ones.", _lines(node_addresses(site)))
