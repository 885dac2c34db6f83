"""The interfaces that NMState builds on. nmstatectl cannot know the machine, so it accepts any name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ....knowledge.agent_config import KERNEL_NAME, LONGEST_INTERFACE_NAME, PREDICTABLE_NAME, REFUSES_OTHER_NAMES
from ....knowledge.links import GENEVE_OVERHEAD, LEAST_IPV6_MTU
from ....model.derived import grouped
from ....model.openshift4 import agent_hosts
from ....model.openshift4.site import Site4
from ....readers.addresses import parse_network
from ....readers.installer.agent_config import AgentHost
from ....readers.installer.nmstate import Link, NetworkState
from ....readers.yaml_fields import Setting
from ....wording import listing
from ...api import SITE4, Finding, Line, check, fail, fail_or_warn, passed, warn
from .shared import NEVER_STARTS, about, require_nmstate, whole_network, with_nmstate

_USUAL_MTU = 1500


def _names(host: AgentHost, network: NetworkState) -> list[str]:
    return list(dict.fromkeys((*(link.name for link in network.links), *(nic.name for nic in host.nics))))


def _missing(host: AgentHost, network: NetworkState, subject: str, name: Setting, *, is_sure: bool) -> Finding:
    """Unless `is_sure`, the machine may have an interface of that name."""
    return fail_or_warn(
        f"{subject} {name}, which is neither in networkConfig nor under interfaces. "
        + ("That link never comes up." if is_sure else "It works only if the kernel gives an interface that name."),
        f"Use one of {listing(_names(host, network), 'or')}, or add {name} with its MAC address.",
        [name.location],
        fatal=is_sure,
    )


def _lower_links(site: Site4, host: AgentHost, network: NetworkState, link: Link) -> Iterator[Finding]:
    known, listed = _names(host, network), {nic.name for nic in host.nics}
    base = network.link(link.base) if link.base else None
    if link.base and link.base.value not in known:
        is_sure = not re.fullmatch(KERNEL_NAME, link.base.value)
        yield _missing(host, network, f"The VLAN {link.name} is on", link.base, is_sure=is_sure)
    elif link.base and base and not base.is_up:
        message = f"The VLAN {link.name} is on {base.name}, whose state is not up."
        yield warn(message, "Set its state to up.", [link.base.location, base.location])
    elif base and link.mtu > (base.mtu or _USUAL_MTU):
        message = f"The VLAN {link.name} has the MTU {link.mtu}, but cannot have more than {base.name}."
        yield warn(message, f"Set that mtu on {base.name} too.", [link.location, base.location])
    ports = [network.link(port) for port in link.ports]
    if ports and all(port and not port.is_up for port in ports):
        yield warn(f"No port of {link.name} has the state up.", "Set their state to up.", [link.location])
    # If the other ports are listed, and a listed interface is left over, the name is a typo for that one.
    is_typo = bool(agent_hosts.unused_nics(host)) and any(port.value in listed for port in link.ports)
    for port in (port for port in link.ports if port.value not in known):
        is_sure = is_typo or (
            _is_impossible(site, port.value) if link.type == "bond" else not re.match(KERNEL_NAME, port.value)
        )
        yield _missing(host, network, f"{link.name} has the port", port, is_sure=is_sure)
    if link.controller and not network.link(link.controller):
        yield _missing(host, network, f"{link.name} is a port of", link.controller, is_sure=True)
    if link.type == "bond" and not link.ports and all(str(each.controller) != link.name for each in network.links):
        message = f"The bond {link.name} has no ports, so it never comes up."
        yield fail(message, "List its interfaces under link-aggregation.port.", [link.location])


def _unmapped(site: Site4, host: AgentHost, link: Link) -> Finding:
    unused = [nic for nic in host.nics if nic.name in agent_hosts.unused_nics(host)]
    if any(nic.location.text.startswith("platform.") for nic in host.nics):  # the host is in install-config
        fix = f"Add mac-address to {link.name} in networkConfig."
    elif unused:
        fix = f"Use the same name in both places; interfaces has {listing(nic.name for nic in unused)}."
    else:
        fix = f"Add {link.name} with its MAC address under interfaces."
    is_sure = _is_impossible(site, link.name)
    effect = NEVER_STARTS if is_sure else "The settings apply only if the kernel gives an interface that name."
    message = f"networkConfig configures {link.name}, but no MAC address is given for that name. {effect}"
    return fail_or_warn(message, fix, [link.location, *(nic.location for nic in unused)], fatal=is_sure)


def _is_impossible(site: Site4, name: str) -> bool:
    """For an Ethernet interface without a MAC address. Red Hat's samples name SR-IOV functions as sriov:PF:N."""
    pattern = PREDICTABLE_NAME if REFUSES_OTHER_NAMES.covers(site.release.minors) else KERNEL_NAME
    return not (re.match(pattern, name) or name.startswith("sriov:"))


def _too_small_for_ipv6(host: AgentHost) -> Iterator[Finding]:
    """The cluster network takes its MTU from the link of the default route."""
    routed, least = agent_hosts.default_route_links(host), LEAST_IPV6_MTU + GENEVE_OVERHEAD
    for link in agent_hosts.links(host):
        if (link.name in routed or link.dynamic_gateway) and (mtu := _mtu(host, link)) < least:
            yield fail(
                f"{link.name} has the MTU {mtu}. The overlay network takes {GENEVE_OVERHEAD} bytes of it, which leaves "
                f"the pods less than the {LEAST_IPV6_MTU} that IPv6 needs.",
                f"Use an MTU of at least {least}.",
                [link.location],
            )


def _is_virtual_function(name: str, listed: set[str]) -> bool:
    """Of SR-IOV, on a listed interface. The kernel names it after that one, and its MAC address is not known before."""
    found = re.fullmatch(r"sriov:(.+):\d+|(en.+)v\d+", name)
    return bool(found and (found[1] or found[2]) in listed)


def _faults(site: Site4, host: AgentHost) -> Iterator[Finding]:
    network = whole_network(host)
    listed = {nic.name for nic in host.nics}
    lower = {str(name) for link in network.links for name in (link.base, *link.ports)}
    # A bridge of Open vSwitch and its internal interface may share a name.
    for name, same in grouped((link.name, link) for link in network.links if link.type != "ovs-bridge").items():
        if len(same) > 1:
            message = f"networkConfig has {name} twice, and only the last one counts."
            yield warn(message, "Merge them, or correct the name.", [link.location for link in same])
    for link in network.links:
        is_unmapped = link.type == "ethernet" and link.name not in listed and not link.is_matched_by_hardware
        is_unmapped = is_unmapped and not _is_virtual_function(link.name, listed)
        is_needed = link.is_up and (link.addresses or link.dynamic or link.controller or link.name in lower)
        if is_unmapped and host.nics and (is_needed or _is_impossible(site, link.name)):
            yield _unmapped(site, host, link)
        if link.is_up:
            yield from _lower_links(site, host, network, link)
        is_renamed = link.name.partition(".")[0] in listed  # by the host, which also shortens a VLAN's name
        if link.type in ("bond", "linux-bridge", "vlan") and len(link.name) > LONGEST_INTERFACE_NAME and not is_renamed:
            message = f"The name {link.name} is longer than the kernel allows, so the link is not created."
            yield fail(message, f"Use at most {LONGEST_INTERFACE_NAME} characters.", [link.location])
    yield from _too_small_for_ipv6(host) if 6 in site.ip_versions else ()
    owners = grouped((port.value, (link, port)) for link in network.links for port in link.ports)
    for name, uses in owners.items():
        lines = [port.location for _, port in uses]
        if len(uses) > 1:
            message = f"{name} is listed more than once as a port, of {listing(x.name for x, _ in uses)}."
            yield fail(message, "Make each interface a port of one bond or bridge, once.", lines)
        elif (port := network.link(name)) and port.addresses:
            message = f"{name} has an address but is a port of {uses[0][0].name}, which nmstate refuses."
            yield fail(message, f"Move the address to {uses[0][0].name}.", [*lines, port.addresses[0].location])
    lines = [Line(f"{host}: {link.name}", link.location.file, link.location.line) for link in network.links]
    yield passed("Each bond, bridge and VLAN is on interfaces that its host has.", lines)


@check("agent.interface", SITE4, each=with_nmstate)
def interface(site: Site4, host: AgentHost) -> Iterator[Finding]:
    """Each Ethernet interface in NMState has a MAC address, and bonds and VLANs are on interfaces that exist."""
    yield from about(host, _faults(site, host))


@check("agent.same_link", SITE4, applies=lambda site: len(with_nmstate(site)) > 1)
def same_link(site: Site4) -> Iterator[Finding]:
    """Hosts in one subnet have the same VLAN and the same MTU there."""
    placed = (
        (str(network.cidr), (host, link))
        for host in with_nmstate(site)
        for link in agent_hosts.links(host)
        for each in link.addresses
        if (network := parse_network(each.cidr))
    )
    for subnet, members in grouped(placed).items():
        # A switch may send a VLAN untagged to some hosts. A VLAN without an MTU takes that of its base.
        vlans = grouped((link.vlan_id, host) for host, link in members if link.vlan_id)
        mtus = grouped((_mtu(host, link), host) for host, link in members)
        lines = [link.location for _, link in members]
        for what, groups in (("VLANs", vlans), ("MTUs", mtus)):
            if len(groups) > 1:
                shown = "; ".join(f"{value} on {listing(hosts)}" for value, hosts in groups.items())
                message = f"The hosts in {subnet} have different {what}: {shown}. Traffic between them may be lost."
                yield warn(message, "Use the network's own value on each host.", lines)
        yield passed("Hosts in one subnet agree on its VLAN and MTU.", lines if len(members) > 1 else [])
    require_nmstate(site)


def _mtu(host: AgentHost, link: Link) -> int:
    base = host.network and link.base and host.network.link(link.base)
    return link.mtu or (base.mtu if base else 0) or _USUAL_MTU
