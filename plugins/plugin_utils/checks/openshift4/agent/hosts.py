"""The file itself, and its hosts compared with each other and with install-config."""

from __future__ import annotations

from collections.abc import Iterator

from ....model.derived import grouped
from ....model.names import short
from ....model.openshift4 import agent_hosts
from ....model.openshift4.site import Site4
from ....readers.addresses import canonical_ip
from ....readers.installer.agent_config import AgentHost
from ....wording import counted, listing
from ...api import SITE4, Finding, Line, check, fail, passed, warn
from ...file_problems import file_faults
from ..config_rules import location_of, rejected, require_typed
from ..shared import clash_with_running, node_lines
from .shared import hosts, installs, whole_config

_POOLS = {"master": "controlPlane.replicas", "arbiter": "arbiter.replicas", "worker": "compute.0.replicas"}


@check("agent.file", SITE4, applies=lambda site: site.agent and (site.agent.problems or not site.agent.recovered))
def file(site: Site4) -> Iterator[Finding]:
    """agent-config.yaml is valid YAML, and has only known keys, with values that the installer accepts."""
    if site.agent:
        yield from file_faults(site.agent.problems)
        line = Line(counted(len(site.agent.hosts), "host"), site.agent.file)
        yield passed("The agent's configuration has known keys, and valid roles, addresses and disk hints.", [line])


@check("agent.replicas", SITE4, applies=lambda site: installs(site) and (hosts(site) or site.nodes))
def replicas(site: Site4) -> Iterator[Finding]:
    """The number of hosts in each role is the number of replicas in install-config."""
    config = site.config
    whole_config(site)
    require_typed(config, "controlPlane.replicas", "arbiter.replicas", "compute")
    by_role = grouped((node.role, host) for host, node in site.nodes.of_agent.items())
    for role, wanted in agent_hosts.wanted_roles(site).items():
        listed, pool = by_role.get(role, []), _POOLS[role].replace(".0", "")
        lines = [*location_of(config, _POOLS[role]), *(host.location for host in listed)]
        names = f" ({listing(listed)})" * bool(listed)
        problem = f"{pool} is {wanted}, but the list of hosts has {counted(len(listed), role)}{names}."
        if not hosts(site):
            lines += node_lines(found := site.nodes.with_role(role))
            problem = f"{pool} is {wanted}, but the site's files show {counted(len(found), role)}."
        if len(listed) > wanted:
            yield rejected(problem, "Correct the replicas or the hosts' roles, or remove the extra hosts.", lines)
        elif len(listed) < wanted and len(site.nodes.with_role(role)) < wanted:
            yield warn(
                f"{problem} The install starts only when exactly {wanted} are ready, and waits without a time limit. "
                "A host that agent-config.yaml does not list can join only by DHCP.",
                f"Add the missing hosts, or lower {pool}. Ignore this if DHCP serves them.",
                lines,
            )
        elif wanted:
            yield passed("The site has at least as many hosts in each role as install-config asks for.", lines)


def _uses(host: AgentHost) -> Iterator[tuple[str, tuple[AgentHost, Line]]]:
    """NMState's mac-address is set on the link. A bond may share that of one of its own ports."""
    yield from ((nic.mac, (host, nic.location)) for nic in host.nics)
    listed = {nic.mac for nic in host.nics}
    own = {link.mac.value: link.mac.location for link in host.links if link.mac}
    yield from ((mac, (host, line)) for mac, line in own.items() if mac not in listed)


def _of_other_nodes(site: Site4, uses: dict[str, list[tuple[AgentHost, Line]]]) -> Iterator[Finding]:
    """An old machine that is added again keeps its name or its address. A copied entry gets new ones."""
    leases = grouped((canonical_ip(each.address), each) for each in site.files.reservations)
    first = agent_hosts.SameMachines(site.nodes.first)
    for old in (*site.nodes.first, *(node for node in site.nodes.running if not first.find(node))):
        addresses = site.nodes.addresses(old)
        known = {each.mac: each.location for address in addresses for each in leases.get(address, ())}
        known |= dict.fromkeys(old.macs, next(iter(old.locations), Line(str(old))))
        for host, shared in grouped((host, (mac, line)) for mac in known for host, line in uses.get(mac, ())).items():
            new = site.nodes.of_agent[host]
            is_kept = short(new.name) == short(old.name) != "" or new.address in addresses
            if not (site.nodes.may_replace(new, old) and (is_kept or not (old.name or addresses))):
                yield clash_with_running(
                    site,
                    new,
                    old,
                    f"The new {new.role} {new} has the MAC address of the cluster's {old.role} {old}, {shared[0][0]}.",
                    "List the new machine's own MAC addresses: it finds its name and network by them.",
                    [each for mac, line in shared for each in (line, known[mac])],
                )


@check("agent.mac", SITE4, applies=lambda site: any(host.nics for host in hosts(site)))
def mac(site: Site4) -> Iterator[Finding]:
    """Each MAC address belongs to one interface of one host, whatever its letter case."""
    by_mac = grouped(use for host in hosts(site) for use in _uses(host))
    for address, uses in by_mac.items():
        owners, lines = list(dict.fromkeys(host for host, _ in uses)), [line for _, line in uses]
        if len(owners) > 1:
            yield fail(
                f"{listing(owners) if len(set(map(str, owners))) > 1 else 'Several hosts'} have the same MAC address, "
                f"{address}. A machine finds its name, role and network by that address.",
                "Give each host the MAC addresses of its own interfaces.",
                lines,
                hosts=map(str, owners),
            )
        elif len(uses) > 1:
            yield rejected(f"{owners[0]} lists the MAC address {address} twice.", "List each interface once.", lines)
    for host in hosts(site):
        for name, nics in grouped((nic.name, nic) for nic in host.nics).items() if host.network else ():
            if len(nics) > 1:
                problem = f'{host} lists several interfaces with the name "{name}".'
                yield rejected(problem, "Give each its own name.", [nic.location for nic in nics])
        for nic in host.nics:
            link = host.network and host.network.link(nic.name)
            if link and link.type == "ethernet" and link.mac and link.mac.value != nic.mac:
                yield warn(
                    f"{host} has two MAC addresses for {nic.name}: {nic.mac} under interfaces, and {link.mac} in "
                    "networkConfig. The second replaces the first, by which the host looks for its name and role.",
                    "Use the interface's own address in both places.",
                    [nic.location, link.mac.location],
                    hosts=[str(host)],
                )
    yield from _of_other_nodes(site, by_mac)
    whole_config(site)
    yield passed("No MAC address is listed twice.", [nic.location for host in hosts(site) for nic in host.nics])
