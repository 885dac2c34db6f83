"""The machines' addresses against each other and against install-config.yaml."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ...knowledge.site4 import API, API_INT, APPS, DEFAULT_NETWORKS
from ...model.finding import Finding, NotSeen, fault
from ...model.openshift4 import config as meaning
from ...model.openshift4.given import Node
from ...model.openshift4.site import Site4
from ...readers.addresses import overlaps, parse_network
from ...wording import listing
from ..api import check
from ..scopes import SITE4
from .install_config import require_typed
from .networks import require_networks


def located(site: Site4) -> list[tuple[Node, str]]:
    return [(node, address) for node in site.nodes for address in site.node_addresses(node)]


def outside_machine_network(site: Site4) -> list[tuple[Node, str]]:
    require_typed(site.config, "networking.machineNetwork", "networking.machineCIDR")
    cidrs = [each.cidr for each in meaning.networks(site.config) if each.key == "machineNetwork"]
    if any(parse_network(cidr) is None for cidr in cidrs):
        raise NotSeen("machineNetwork cannot be read.", "install_config.networks")
    return [(node, address) for node, address in located(site) if not any(overlaps(c, address) for c in cidrs)]


def may_take_turns(roles: Collection[str]) -> bool:
    """The bootstrap machine is often reinstalled as a worker."""
    return sorted(roles) == ["bootstrap", "worker"]


@check("address.machine_network", SITE4, applies=lambda site: site.config and located(site))
def machine_network(site: Site4) -> Iterator[Finding]:
    """Every node's address is in machineNetwork."""
    machine = [each for each in meaning.networks(site.config) if each.key == "machineNetwork"]
    if outside := outside_machine_network(site):
        # Many sites leave the default in, and a node with one interface copes.
        is_chosen = [each.cidr for each in machine] != [DEFAULT_NETWORKS["machineNetwork"]]
        yield fault(
            f"Nodes at {listing(address for _, address in outside)} are outside {listing(machine)}. "
            "etcd and the kubelet choose their addresses by it, and may pick none or a wrong one.",
            "List the nodes' network under networking.machineNetwork.",
            [*machine[0].lines, *(line for node, _ in outside for line in node.places[:1])],
            fatal=is_chosen and any(node.role != "worker" for node, _ in outside),
            hosts=[str(node) for node, _ in outside],
        )


def _site_addresses(site: Site4) -> dict[str, str]:
    return {
        **dict.fromkeys(site.stated_nameservers, "a name server"),
        **dict.fromkeys(site.entrance_addresses(API, API_INT, APPS), "the balancer"),
        **{address: str(node) for node, address in located(site)},
    }


@check("address.overlap", SITE4, applies=lambda site: site.config and _site_addresses(site))
def overlap(site: Site4) -> Iterator[Finding]:
    """No node, balancer or name server has an address in the cluster or service network."""
    addresses = _site_addresses(site)
    for each in meaning.networks(site.config):
        inside = [f"{owner} ({address})" for address, owner in addresses.items() if overlaps(each.cidr, address)]
        if inside and each.key != "machineNetwork":
            yield fault(
                f"Addresses of the site lie in {each}: {listing(inside)}. "
                "Once the network plugin starts, their traffic goes into the cluster's own network and is lost.",
                f"Move {each.key} to a range that the site does not use.",
                each.lines,
            )
    require_networks(site)


@check("address.duplicate", SITE4, applies=located)
def duplicate(site: Site4) -> Iterator[Finding]:
    """No two nodes have the same address."""
    owners: dict[str, list[Node]] = {}
    for node, address in located(site):
        owners.setdefault(address, []).append(node)
    for address, nodes in owners.items():
        if len(nodes) > 1:
            yield fault(
                f"{listing(nodes)} have the same address, {address}. Only one of them can be up at a time.",
                "Give each its own address.",
                [line for node in nodes for line in node.places[:1]],
                fatal=not may_take_turns([node.role for node in nodes]),
                hosts=map(str, nodes),
            )
