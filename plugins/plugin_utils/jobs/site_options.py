"""Describing an OpenShift 4 site from the options and the inventory."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..errors import InputError
from ..evidence.site_options import Node, SiteOptions
from ..knowledge.releases import Release
from ..knowledge.releases4 import is_4x, parse_release4
from ..knowledge.site4 import GROUP_ROLES, role_in_name
from ..model.names import short, url_host
from ..model.openshift4.site_options import parse_domain, parse_nodes
from ..model.requirements import parse_addresses, plain_name
from ..option_values import as_version
from ..options import OPTIONS, Options
from ..readers.addresses import canonical_ip, is_address, is_loopback
from ..readers.source import Line
from .context import Inventory

SELECTING = [name for name, option in OPTIONS.items() if option.selects_4]


def version_option(given: object, generation: int = 3) -> str | None:
    """Raises InputError if it is not a version of that generation."""
    if given in (None, ""):
        return None
    version = as_version(given)
    if generation == 3:
        Release.parse(version)
    else:
        parse_release4(version, "")
    return version


def selects_openshift4(options: Options) -> bool:
    return any(getattr(options, name) for name in SELECTING) or is_4x(options.version)


def has_openshift4_groups(groups: Mapping[str, list[str]]) -> bool:
    return bool(groups.get("bootstrap") or groups.get("control_plane")) and not {"OSEv3", "nodes"} & groups.keys()


def has_openshift3_groups(groups: Mapping[str, list[str]]) -> bool:
    return bool(groups.get("OSEv3") or groups.get("nodes"))


def site_options_of(options: Options, inventory: Inventory) -> SiteOptions:
    url = options.ignition_url
    if url and not (url_host(url) and url.lower().startswith(("http://", "https://"))):
        raise InputError("the Ignition URL must look like http://HOST:PORT/FOLDER")
    files = (*options.lb_config, *options.dns_files, *options.boot_files, *options.mirror_files)
    for path in filter(None, (options.install_dir, *files)):
        if options.vantage not in ("", "localhost") and not path.startswith("/"):
            raise InputError(f'the files are read on {options.vantage}, so "{path}" must be an absolute path there')
    return SiteOptions(
        install_dir=options.install_dir,
        cluster_domain=parse_domain(options.cluster_domain) if options.cluster_domain else "",
        nodes=parse_nodes([node for node in options.nodes if node]) or list(_inventory_nodes(inventory)),
        lb_config=options.lb_config,
        dns_files=options.dns_files,
        boot_files=options.boot_files,
        mirror_files=options.mirror_files,
        nameservers=list(map(canonical_ip, parse_addresses(options.nameservers))),
        ignition_url=url,
        lb_addresses=list(map(canonical_ip, parse_addresses(options.lb_address))),
        vantage=options.vantage,
        discover=options.discover,
        add_nodes=options.add_nodes,
    )


def _inventory_nodes(inventory: Inventory) -> Iterator[Node]:
    roles: dict[str, str] = {}
    for group, role in GROUP_ROLES.items():
        for host in inventory.groups.get(group, []):
            # A compact cluster may list its masters as workers too, and the control plane may include the arbiter.
            is_arbiter = role == "master" and role_in_name(short(str(host))) == "arbiter"
            if role == "arbiter" or str(host) not in roles:
                roles[str(host)] = "arbiter" if is_arbiter else role
    for host, role in roles.items():
        known = [plain_name(host), inventory.login_name(host)]
        address = next((canonical_ip(text) for text in known if is_address(text) and not is_loopback(text)), "")
        name = max((text for text in known if not is_address(text)), key=lambda text: "." in text, default="")
        yield Node(
            name, role, address, host, [Line(f"inventory host {host} ({role}) {address}".strip())], bool(address)
        )


def booted_nodes(nodes: list[Node], inventory: Inventory) -> dict[str, int]:
    """The inventory host of each node, found by its name or its address."""
    hosts: dict[str, str] = {}
    for host in map(str, inventory.groups["all"]):
        for spelling in (plain_name(host), canonical_ip(inventory.login_name(host)), short(plain_name(host))):
            hosts.setdefault(spelling, host)
    booted: dict[str, int] = {}
    for number, node in enumerate(nodes):
        spellings = (plain_name(node.label), node.name, node.address, short(node.name))
        if found := next((hosts[text] for text in spellings if text and text in hosts), None):
            booted.setdefault(found, number)
    if not booted:
        raise InputError(
            "shiftready_nodes_booted needs an inventory to log in to the nodes: "
            "list them in the groups bootstrap, masters and workers"
        )
    return booted
