"""The rendezvous host runs the service that all others wait for.

A host takes that part if it finds the address on itself within 30 seconds (the installer's set-node-zero.sh).
"""

from __future__ import annotations

from collections.abc import Iterator

from ....model.openshift4 import agent_hosts, install_config
from ....model.openshift4.site import Site4
from ....readers.addresses import canonical_ip, ip_version, overlaps
from ....readers.installer.agent_config import AgentHost
from ....wording import listing
from ...api import SITE4, Finding, Line, MissingEvidence, check, fail, passed, unknown, warn
from ..addresses import machine_networks
from ..boot.addresses import require_dhcp
from ..config_rules import rejected
from .shared import installs, require_nmstate, whole_config

_ALL_WAIT = "No host starts the installation service, and all of them wait for it without a time limit."
_FIX = "Set rendezvousIP to the address of one of the masters."


def _may_lease(site: Site4, host: AgentHost, address: str) -> bool:
    """Whether DHCP may give it the address, for all that the files show."""
    family = ip_version(address)
    if any(ip_version(each.address) == family for each in agent_hosts.reservations(site, host)):
        return False
    if any(overlaps(each.cidr, address) for each in agent_hosts.static_addresses(host)):
        return False
    return agent_hosts.may_lease(host, family)


def _by_dhcp(site: Site4, address: str, line: Line, *, has_unlisted: bool) -> Finding:
    reserved = [each.location for each in site.files.reservations if canonical_ip(each.address) == address]
    if reserved and not has_unlisted:
        message = f"DHCP reserves the rendezvous address {address} for a MAC address that no master lists."
        return warn(
            f"{message} Unless one has it, all hosts wait without a time limit.",
            "Correct the MAC address that is wrong.",
            [line, *reserved],
        )
    if reserved:
        return passed("DHCP reserves the rendezvous address for a machine.", [line, *reserved])
    if not any(server.reservations or server.ranges for server in site.files.dhcp):
        return unknown(
            f"No host has the rendezvous address {address} as a static address, so DHCP must give it to a master.",
            "Provide the DHCP server's files (shiftready_boot_files), or confirm the reservation yourself.",
            [line],
        )
    require_dhcp(site)
    message = f"DHCP has no reservation for the rendezvous address {address}. If no master happens to get it, "
    return warn(f"{message}{_ALL_WAIT[0].lower()}{_ALL_WAIT[1:]}", "Reserve it for a master's MAC address.", [line])


def _without_holder(site: Site4, address: str, line: Line) -> Finding:
    nodes, wanted = site.nodes.of_agent, agent_hosts.wanted_roles(site)
    whole_config(site)
    require_nmstate(site)
    candidates = [host for host in nodes if str(host.role) != "worker"]
    places = sum(count for role, count in wanted.items() if role != "worker") or len(candidates) or 1
    if len(candidates) < places or any(_may_lease(site, host, address) for host in candidates):
        return _by_dhcp(site, address, line, has_unlisted=len(candidates) < places)
    known = [each for host in candidates for each in agent_hosts.node_addresses(site, host)]
    others = f" The masters have {listing(each for each, _ in known)}." * bool(known)
    message = f"No host has the rendezvous address {address}.{others} {_ALL_WAIT}"
    return fail(message, _FIX, [line, *(location for _, location in known)])


@check("agent.rendezvous", SITE4, applies=installs)
def rendezvous(site: Site4) -> Iterator[Finding]:
    """The rendezvous address is that of a master, is in machineNetwork, and is not a VIP."""
    if not (found := agent_hosts.rendezvous(site)):
        config = whole_config(site)
        require_nmstate(site)
        if config.recovered and not config.hosts:
            raise MissingEvidence("The directory does not show the rendezvous address.", fix=_FIX)
        problem = "rendezvousIP is not set, and no master has a static address. The installer creates no image."
        yield fail(problem, _FIX, [Line("rendezvousIP is not set", config.file)])
        return
    address, line = found
    holders = {
        host: location
        for host in site.nodes.of_agent
        for each, location in agent_hosts.own_addresses(site, host)
        if each == address
    }
    if address in site.vips and not holders:  # else install_config.vips reports it
        yield fail(f"The rendezvous address {address} is a VIP, which no host has yet. {_ALL_WAIT}", _FIX, [line])
    elif not holders and (networks := _networks_without(site, address)):
        yield fail(
            f"The rendezvous address {address} is outside {listing(networks)}. A master with that address fails "
            "its validation, and the install never starts.",
            f"{_FIX} Or set networking.machineNetwork to the masters' network.",
            [line, *(each for network in networks for each in network.lines)],
        )
    elif not holders:
        yield _without_holder(site, address, line)
    for host, location in holders.items():
        if site.nodes.of_agent[host].role == "worker":
            problem = f"The rendezvous address {address} belongs to {host}, which is a worker."
            yield rejected(problem, _FIX, [line, location]) if host.role else fail(problem, _FIX, [line, location])
        elif site.nodes.of_agent[host].role == "arbiter":
            message = f"The rendezvous address {address} belongs to the arbiter, {host}. That host also bootstraps "
            yield warn(
                f"{message}the cluster, for which the service itself chooses only a master.", _FIX, [line, location]
            )
        else:
            yield passed("A master has the rendezvous address.", [line, location])


def _networks_without(site: Site4, address: str) -> list[install_config.ConfigNetwork]:
    networks = machine_networks(site) if site.has_machine_network else []
    return [] if any(overlaps(each.cidr, address) for each in networks) else networks


@check(
    "agent.image",
    SITE4,
    applies=lambda site: installs(site) and site.directory.built_rendezvous and not site.agent.recovered,
)
def image(site: Site4) -> Iterator[Finding]:
    """An image in the directory was made for the rendezvous address that agent-config.yaml has now."""
    built, wanted = site.directory.built_rendezvous, agent_hosts.rendezvous(site)
    if built and wanted and built.value != wanted[0]:
        yield warn(
            f"The image in the directory was made for the rendezvous address {built}, but it is now {wanted[0]}. "
            "Hosts that boot that image do not use the changes.",
            "Create the image again in a new directory.",
            [built.location, wanted[1]],
        )
    elif built and wanted:
        yield passed("The image was made for the current rendezvous address.", [built.location, wanted[1]])
