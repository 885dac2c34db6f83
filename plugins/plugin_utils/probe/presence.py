"""Finds out what answers at an address.

On this host's own link, one empty datagram makes the kernel ask by ARP or neighbour discovery, which even a machine
that drops every packet answers. Elsewhere there are only TCP connections to go by.
"""

import glob
import socket
import time

from .base import Data, in_background, operation
from .connections import is_own, try_once
from .metadata import is_metadata
from .netlink import family_of, neighbours, packed, route_to

DISCARD_PORT = 9
POLL_SECONDS = 0.1


def own_macs():
    # type: () -> list[str]
    found = set()
    for path in glob.glob("/sys/class/net/*/address") + glob.glob("/sys/class/net/*/bonding_slave/perm_hwaddr"):
        try:
            with open(path) as text:
                found.add(text.read().strip())
        except EnvironmentError:
            continue
    return sorted(mac for mac in found if len(mac) == 17 and mac.strip("0:"))


def solicit(address):
    # type: (str) -> bool
    """False if this host's firewall stops the datagram, so that nothing is asked."""
    link = socket.socket(family_of(address), socket.SOCK_DGRAM)
    try:
        link.sendto(b"", (address, DISCARD_PORT))
        return True
    except socket.error:
        return False
    finally:
        link.close()


def watch_link(interfaces, results):
    # type: (dict[str, int], Data) -> None
    """Gives an outcome to each address that the kernel asks for. It does not on a tunnel, or with a static entry."""
    waiting = {address: "" for address in interfaces if solicit(address)}
    while waiting:
        table = neighbours()
        for address, before in list(waiting.items()):
            state, mac = table.get((interfaces[address], packed(address)), ("", ""))
            # A stale entry is verified with its old MAC address alone, and another machine may have the address now.
            if state in ("incomplete", "stale") or (state == "failed" and before == "stale" and solicit(address)):
                waiting[address] = state
                continue
            del waiting[address]
            if state == "reachable":
                results[address].update(outcome="answered", macs=[mac])
            elif state == "failed" and before != "stale":
                results[address]["outcome"] = "silent"
        time.sleep(POLL_SECONDS if waiting else 0)


def try_ports(addresses, ports, results):
    # type: (list[str], list[int], Data) -> None
    outcomes = {}

    def try_port(address, port):
        # type: (str, int) -> None
        outcomes[address, port] = try_once(address, {"protocol": "tcp", "port": port})

    for thread in [in_background(try_port, address, port) for address in addresses for port in ports]:
        thread.join()
    for address in addresses:
        found = {
            kind: [port for port in ports if outcomes.get((address, port)) == kind] for kind in ("open", "refused")
        }
        results[address].update(found, outcome="routed")


@operation("presence")
def presence(request, result):
    # type: (Data, Data) -> None
    # All keys are there from the start, since a late job's results are written out while this still runs.
    blank = {"outcome": "", "source": "", "macs": [], "open": [], "refused": []}  # type: Data
    results = result["found"] = {address: dict(blank) for address in request["addresses"]}
    on_link, elsewhere = {}, []
    for address in request["addresses"]:
        if is_metadata(address):
            results[address]["outcome"] = "metadata"
            continue
        try:
            route = route_to(address)
        except (socket.error, AttributeError):  # there is no route, or this is not Linux
            route = {"type": "local" if is_own(address) else "unicast", "has_gateway": True, "source": ""}
        results[address]["source"] = route["source"]
        if route["type"] == "local":
            results[address].update(outcome="own", macs=own_macs())
        elif route["type"] != "unicast":
            results[address]["outcome"] = "broadcast"
        elif route["has_gateway"]:
            elsewhere.append(address)
        else:
            on_link[address] = route["interface"]
    routed = in_background(try_ports, elsewhere, request["ports"], results)
    watch_link(on_link, results)
    try_ports([address for address in on_link if not results[address]["outcome"]], request["ports"], results)
    routed.join()
