"""Whether the pod and service networks overlap each other or the site's networks."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.networks import CLUSTER_DEVICES, DOCKER_BRIDGE
from ...libraries import netaddr
from ...model.host import Host
from ...model.openshift3.cluster_networks import (
    SUBNET_VARIABLE,
    ClusterNetwork,
    cluster_networks,
    configured_networks,
    host_subnet_bits,
)
from ...model.openshift3.records import nameservers
from ...model.openshift3.site import Site3
from ...readers.addresses import overlaps
from ..api import SITE3, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ..hosts import each_host
from .repeats import if_repeated, joining

_NODES = each_host("node")


def _fix(network: ClusterNetwork) -> str:
    return f"Set {network.variable} to a range that the site does not use. It cannot be changed after the install."


def _effect(network: ClusterNetwork) -> str:
    return (
        f"Once the node's network starts, traffic for {network.cidr} goes into the cluster instead of to its "
        "destination."
    )


def _lines(network: ClusterNetwork) -> list[Line]:
    return network.location or [Line(str(network))]


@check("address.cluster_networks", SITE3, applies=lambda site: site.hosts)
def valid_networks(site: Site3) -> Iterator[Finding]:
    """The pod and service networks are valid and overlap neither each other nor Docker's bridge."""
    pods, services = both = configured_networks(site)
    for network in both:
        if not network.is_valid:
            yield fail(
                f'{network.variable} is "{network.cidr}", which is not a valid CIDR, so the master refuses its '
                "configuration.",
                "Write an address and a prefix length, as in 10.128.0.0/14",
                network.location,
            )
        elif (parsed := netaddr.IPNetwork(network.cidr)).ip != parsed.network:
            yield warn(
                f"{network.variable} is {network.cidr}, which has host bits set; it means {parsed.cidr}, and the SDN "
                "may refuse it.",
                f"Write {parsed.cidr}, if that is the range you mean.",
                network.location,
            )
        if overlaps(network.cidr, DOCKER_BRIDGE):
            yield warn(
                f"Docker's default bridge {DOCKER_BRIDGE} overlaps {network}.",
                f"{_fix(network)} Or move the bridge with --bip in openshift_docker_options.",
                network.location,
            )
    if overlaps(pods.cidr, services.cidr):
        yield fail(
            f"There is an overlap between {pods} and {services}. The SDN refuses to start, so no node becomes ready.",
            f"Set {pods.variable} and {services.variable} to ranges that do not overlap.",
            pods.location + services.location,
        )
    claim = "The pod and service networks are valid, and overlap neither each other nor Docker's default bridge."
    yield passed(claim, _lines(pods) + _lines(services))


@check("address.pod_network_size", SITE3, applies=lambda site: site.with_role("node"))
def pod_network_size(site: Site3) -> Iterator[Finding]:
    """The pod network has a subnet for every node."""
    if not site.first_master.flag("openshift_use_openshift_sdn", True):
        return
    pods, bits, nodes = cluster_networks(site)[0], host_subnet_bits(site), len(site.with_role("node"))
    host_bits = netaddr.IPNetwork(pods.cidr).size.bit_length() - 1
    subnets = 2 ** (host_bits - int(bits)) if bits.isdecimal() and 2 <= int(bits) <= host_bits else 0
    if subnets < nodes:
        yield fail(
            f"With {SUBNET_VARIABLE}={bits}, {pods} has room for {subnets} nodes, and there are {nodes}. A node "
            "without a subnet never becomes ready.",
            f"Enlarge {pods.variable} or lower {SUBNET_VARIABLE}, which counts host bits: 9 gives each node a /23.",
            pods.location + site.first_master.location(SUBNET_VARIABLE),
        )
    else:
        room = Line(f"{subnets} subnets with {bits} host bits, for {nodes} nodes")
        yield passed("The pod network has a subnet for every node.", [*_lines(pods), room])


@check("address.host_in_cluster_network", SITE3, each=each_host())
def host_in_cluster_network(site: Site3, host: Host) -> Iterator[Finding]:
    """No host address in the inventory is in the pod or service network."""
    for network in cluster_networks(site):
        for address in host.listed_addresses:
            if overlaps(address, network.cidr):
                lines = [
                    line._replace(text=f"{host.name} is {address}") for line in site.inventory.host_location(host.name)
                ]
                evidence = (lines or [host.saw(address)]) + network.location
                yield fail(f"Hosts have addresses inside {network}. {_effect(network)}", _fix(network), evidence)
    claim = "The host addresses in the inventory are outside the pod and service networks."
    yield passed(claim, map(host.saw, host.listed_addresses))


@check("address.route_overlap", SITE3, each=_NODES, over=joining(_NODES), live=True, applies=Site3.is_whole_cluster)
def route_overlap(site: Site3, host: Host) -> Iterator[Finding]:
    """The pod and service networks overlap no route and no name server of a node."""
    for network in cluster_networks(site):
        is_known = any(overlaps(address, network.cidr) for address in host.listed_addresses)
        cause = "address.host_in_cluster_network" if is_known else None
        for route in host.facts.routes:
            if route.device.startswith(CLUSTER_DEVICES) or not overlaps(route.destination, network.cidr):
                continue
            evidence = [host.saw(route.text), *network.location]
            # A broad route, such as 10.0.0.0/8 via a gateway, may have no hosts in that range.
            in_use = any(overlaps(address, network.cidr) for address in (route.source, route.gateway))
            is_local_network = route.source in host.facts.addresses and not route.gateway
            is_inside = netaddr.IPNetwork(route.destination).cidr in netaddr.IPNetwork(network.cidr).cidr
            # Docker picks another range for its bridge if needed, so a conflict there is only a risk.
            is_real = any(entry.device == route.device for entry in host.facts.interfaces)
            fatal = is_local_network or (is_real and (in_use or is_inside))
            message = f"The route to {route.destination} overlaps {network}. {_effect(network)}"
            finding = fail_or_warn(message, _fix(network), evidence, fatal=fatal, caused_by=cause)
            yield if_repeated(finding, f"Several routes overlap {network}. {_effect(network)}")
        for server in nameservers(site, host):
            if overlaps(server, network.cidr) and server not in host.facts.addresses:
                evidence = [host.saw(f"nameserver {server}"), *network.location]
                message = f"The name server {server} is inside {network}. {_effect(network)}"
                yield fail(message, _fix(network), evidence, caused_by=cause)
    if not host.facts.routes:
        raise MissingEvidence("The host listed no route.", "address.default_route")
    routes = (route for route in host.facts.routes if not route.device.startswith(CLUSTER_DEVICES))
    yield passed("No route of a node overlaps the pod or service network.", [host.saw(route.text) for route in routes])
    servers = (server for server in nameservers(site, host) if server not in host.facts.addresses)
    yield passed(
        "No name server of a node is in the pod or service network.",
        [host.saw(f"nameserver {server}") for server in servers],
    )
