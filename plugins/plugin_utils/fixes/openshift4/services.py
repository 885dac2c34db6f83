"""The flows to the servers that 4.x nodes boot, pull and take their time from, as far as the site's files show them.

Ports are those of IANA's registry, or of the URL. Red Hat's "Networking requirements for user-provisioned
infrastructure" says that chrony takes its servers from DHCP, and otherwise uses public ones.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...knowledge.node_ports4 import EVERY_MACHINE
from ...model.finding import MissingEvidence
from ...model.names import url_host
from ...model.openshift4 import install_config, pull_sources
from ...model.openshift4.boot import netboot
from ...model.openshift4.boot.urls import boot_urls
from ...model.openshift4.mirror_rules import boot_rules
from ...model.openshift4.site import Site4
from ...readers.addresses import is_address
from ...readers.boot.dhcp import TIME_SERVER, Dhcp
from ..network import Flow, Machine, NetworkNeeds
from ..services import flows_to, registry_url

_DHCP = "DHCP server"
_DHCP_PORTS = ("DHCP", 67, 68), ("DHCPv6", 547, 546)  # of the server, and of the client
_OWN_ADDRESS = "0.0.0.0"  # to dnsmasq


def add_services(site: Site4, needs: NetworkNeeds) -> None:
    needs.groups["name servers"] = [Machine(each, "") for each in site.dns.node_nameservers]
    needs.groups["time servers"] = [
        Machine(each, ", ".join(site.dns.addresses_of(each))) for each in dict.fromkeys(_time_servers(site))
    ]
    if not needs.groups["time servers"]:
        needs.remarks.append("The files that were read name no time server. By default the nodes use public ones.")
    if (servers := list(filter(_serves_machines, site.files.dhcp))) or needs.leases:
        addresses = (address for dhcp in servers for address in _dhcp_addresses(site, dhcp))
        needs.groups[_DHCP] = [Machine(each, "") for each in dict.fromkeys(addresses)]
        leased = [first for dhcp in servers for first, _ in (*dhcp.ranges, *dhcp.closed_ranges)]
        leased += (each.address for dhcp in servers for each in dhcp.reservations)
        leased += [] if servers else site.machine_networks
        for name, server, client in sorted({_DHCP_PORTS[":" in address] for address in leased or [""]}):
            needs.flows += [
                Flow(EVERY_MACHINE, _DHCP, f"{server}/udp", f"{name} requests, through a relay between subnets"),
                Flow(_DHCP, EVERY_MACHINE, f"{client}/udp", f"{name} replies"),
            ]
        if any("://" not in file.name and not file.server for dhcp in servers for file in dhcp.boot_files):
            needs.flows.append(Flow(EVERY_MACHINE, _DHCP, "69/udp", "boot loader (TFTP)"))
    needs.flows += flows_to(EVERY_MACHINE, (*_boot_urls(site), *_pull_urls(site)), site.dns.addresses_of)
    needs.flows += flows_to("the installer's host", _image_urls(site), site.dns.addresses_of)
    clients = EVERY_MACHINE + ", the installer's host" * (not site.directory.is_for_agent and not site.is_installed)
    needs.flows += flows_to(clients, _platform_urls(site), site.dns.addresses_of)
    if any(flow.ports == "69/udp" for flow in needs.flows):
        needs.remarks.append("A TFTP server replies from a new port, so a firewall must track TFTP sessions.")
    if not (site.known_config and install_config.mirrors(site.known_config)):
        needs.remarks.append("No mirror registry is known. Access to public registries is not listed.")


def _dhcp_addresses(site: Site4, dhcp: Dhcp) -> list[str]:
    with suppress(MissingEvidence):  # the flow is still needed
        return netboot.dhcp_addresses(site, dhcp)
    return []


def _serves_machines(dhcp: Dhcp) -> bool:
    return bool(dhcp.ranges or dhcp.closed_ranges or dhcp.reservations or dhcp.boot_files)


def _time_servers(site: Site4) -> Iterator[str]:
    yield from site.directory.time_servers
    for dhcp in site.files.dhcp:
        for value in (value for option in dhcp.options if option.kind == TIME_SERVER for value in option.values):
            if value == _OWN_ADDRESS:
                yield from _dhcp_addresses(site, dhcp) or [f"the {_DHCP}"]
            elif value != "*":
                yield value.removesuffix(".")


def _boot_urls(site: Site4) -> Iterator[tuple[str, str]]:
    for file in (file for dhcp in site.files.dhcp for file in dhcp.boot_files):
        if "://" in file.name:
            yield file.name, "boot loader"
        elif file.server:
            yield f"tftp://{file.server}", "boot loader (TFTP)"
    if site.agent and site.agent.boot_url:
        yield site.agent.boot_url, "boot images"
    for each in boot_urls(site):
        yield each.url, "Ignition files" if each.is_ignition else "boot images"


def _platform_urls(site: Site4) -> Iterator[tuple[str, str]]:
    """The platform's API, to which the cluster logs in. Older evidence shows only that a vCenter is named."""
    servers = [(each.get("server"), each.get("port"), "vCenter") for each in _vcenters(site)]
    prism = site.setting("platform.nutanix.prismCentral.endpoint") or {}
    for host, port, name in (*servers, (prism.get("address"), prism.get("port"), "Prism Central")):
        if host and isinstance(host, str):
            server = f"[{host}]" if is_address(host) and ":" in host else host.rpartition("://")[2].partition("/")[0]
            yield f"https://{server}:{port}" if port else f"https://{server}", name


def _vcenters(site: Site4) -> list[dict[str, Any]]:
    listed = list(filter(None, site.setting("platform.vsphere.vcenters") or ()))
    return listed or [{"server": site.setting("platform.vsphere.vCenter")}]


def _image_urls(site: Site4) -> Iterator[tuple[str, str]]:
    """oc reads the release to build the agent's image. The proxy of install-config is not the host's own."""
    if not site.agent or not site.known_config:
        return
    command = "oc adm node-image create" if site.agent.adds_nodes else "agent create image"
    mirrors = {registry_url(rule.mirror) for rule in boot_rules(site)}
    for url in (registry_url(name) for names in pull_sources.needed_mirrors(site) for name in names):
        if url in mirrors:
            yield url, f"mirror registry, for {command}"


def _pull_urls(site: Site4) -> Iterator[tuple[str, str]]:
    """The nodes connect to the proxy in place of a mirror that noProxy does not cover."""
    with suppress(MissingEvidence):
        for mirror in install_config.mirrors(site.config).values():
            url = registry_url(mirror)
            if proxy := pull_sources.proxy_for(site, url_host(url)):
                yield proxy, f"mirror registry {mirror.partition('/')[0]}"
            else:
                yield url, "mirror registry"
        yield from ((proxy, "proxy") for proxy in pull_sources.proxies(site))
