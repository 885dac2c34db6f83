"""Tests whether anything answers at the addresses that the install will take."""

from __future__ import annotations

from collections.abc import Iterable
from ipaddress import ip_network

from ...evidence.host import ProbeResults
from ...evidence.network import AddressTest, Network
from ...model.openshift4.claims import MOST_TESTED, claims, macs_of, subnet_of
from ...model.openshift4.site import Site4
from ...readers.addresses import parse_network
from ..facts import Requests

_KEY = "presence"
_PORTS = [22, 80, 443, 6443]
# Linux gives up on a free address after 3 s, and takes 8 s more to drop a stale entry.
_WINDOW = 14.0
_CONTROL_POSITIONS = (0.37, 0.62, 0.87)  # far apart, since one appliance may have a run of addresses


def _requests(addresses: Iterable[str]) -> Requests:
    tested = list(dict.fromkeys(addresses))[:MOST_TESTED]
    return {_KEY: {"op": "presence", "addresses": tested, "ports": _PORTS, "window": _WINDOW}} if tested else {}


def presence_requests(site: Site4) -> Requests:
    return _requests(claim.address for claim in claims(site)) if site.run_options.wants("address.taken") else {}


def note_presence(network: Network, results: ProbeResults) -> None:
    for address, found in results.get(_KEY, {}).get("found", {}).items():
        network.addresses[address] = AddressTest(
            found["outcome"], found["source"], found["macs"], found["open"], found["refused"]
        )


def _controls(site: Site4, address: str) -> list[str]:
    """Addresses near it, for which the site has no known use."""
    subnet = parse_network(subnet_of(site, address))
    length = max(subnet.prefixlen if subnet else 0, 120 if ":" in address else 24)
    used = {*site.network.addresses, *site.dns.nameservers, *(each.address for each in site.helper_interfaces)}
    block = [str(each) for each in ip_network(f"{address}/{length}", strict=False).hosts() if str(each) not in used]
    return list(dict.fromkeys(block[int(len(block) * position)] for position in _CONTROL_POSITIONS)) if block else []


def control_requests(site: Site4, network: Network) -> Requests:
    """A router or a firewall may answer for every address. That is tested only after an unexpected answer."""
    own = {mac for node in site.nodes for mac in macs_of(site, node)} if network.addresses else set()
    for address, test in network.addresses.items():
        if test.open or test.refused or (test.outcome == "answered" and own.isdisjoint(test.macs)):
            test.controls = _controls(site, address)
    return _requests(control for test in network.addresses.values() for control in test.controls)
