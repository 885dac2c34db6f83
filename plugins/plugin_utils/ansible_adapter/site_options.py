"""From options and the inventory to what is given about an OpenShift 4 site."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ansible.errors import AnsibleError

from ..errors import InputError
from ..evidence.site_options import Node, SiteOptions
from ..knowledge.releases4 import is_4x
from ..knowledge.site4 import GROUP_ROLES
from ..model.names import short, url_host
from ..model.openshift4.site_options import parse_domain, parse_nodes, same_address
from ..model.requirements import parse_addresses, parse_record, plain_name
from ..readers.addresses import is_address, is_loopback
from ..readers.source import Line

SELECTING = (
    "install_dir",
    "cluster_domain",
    "nodes",
    "lb_config",
    "dns_files",
    "boot_files",
    "ignition_url",
    "address",
    "nodes_booted",
)


def selects_openshift4(options: Mapping[str, Any]) -> bool:
    return any(map(options.get, SELECTING)) or is_4x(str(options.get("version")))


def has_openshift4_groups(groups: Mapping[str, list[str]]) -> bool:
    return bool(groups.get("bootstrap") or groups.get("control_plane")) and not {"OSEv3", "nodes"} & groups.keys()


def site_options_of(options: Mapping[str, Any], task_vars: Mapping[str, Any]) -> SiteOptions:
    def listed(name: str) -> list[Any]:
        return [item for item in options.get(name) or [] if item]

    url = options.get("ignition_url") or ""
    if url and not (url_host(url) and url.lower().startswith(("http://", "https://"))):
        raise InputError("the Ignition URL must look like http://HOST:PORT/FOLDER")
    return SiteOptions(
        install_dir=options["install_dir"] or "",
        cluster_domain=parse_domain(options["cluster_domain"]) if options["cluster_domain"] else "",
        nodes=parse_nodes(listed("nodes")) or list(_inventory_nodes(task_vars)),
        lb_config=listed("lb_config"),
        dns_files=listed("dns_files"),
        boot_files=listed("boot_files"),
        nameservers=list(map(same_address, parse_addresses(listed("nameservers")))),
        ignition_url=url,
        lb_addresses=list(map(same_address, parse_addresses(listed("address")))),
        names={name: list(addresses) for name, addresses in map(parse_record, listed("names"))},
        vantage=options.get("vantage") or "",
    )


def check_vantage_paths(given: SiteOptions) -> None:
    for path in filter(None, (given.install_dir, *given.lb_config, *given.dns_files, *given.boot_files)):
        if given.vantage not in ("", "localhost") and not path.startswith("/"):
            raise InputError(f'the files are read on {given.vantage}, so "{path}" must be an absolute path there')


def _inventory_nodes(task_vars: Mapping[str, Any]) -> Iterator[Node]:
    roles: dict[str, str] = {}
    for group, role in GROUP_ROLES.items():
        for host in task_vars["groups"].get(group, []):
            roles.setdefault(str(host), role)  # a compact cluster may list its masters as workers too
    for host, role in roles.items():
        known = [plain_name(host), _login_name(task_vars["hostvars"], host)]
        address = next((same_address(text) for text in known if is_address(text) and not is_loopback(text)), "")
        name = max((text for text in known if not is_address(text)), key=lambda text: "." in text, default="")
        yield Node(
            name, role, address, host, [Line(f"inventory host {host} ({role}) {address}".strip())], bool(address)
        )


def booted_nodes(nodes: list[Node], task_vars: Mapping[str, Any]) -> dict[str, int]:
    """The inventory host of each node, found by its name or its address."""
    hosts: dict[str, str] = {}
    for host in map(str, task_vars["groups"]["all"]):
        for spelling in (
            plain_name(host),
            same_address(_login_name(task_vars["hostvars"], host)),
            short(plain_name(host)),
        ):
            hosts.setdefault(spelling, host)
    booted: dict[str, int] = {}
    for number, node in enumerate(nodes):
        spellings = (plain_name(node.label), node.name, node.address, short(node.name))
        if found := next((hosts[text] for text in spellings if text and text in hosts), None):
            booted.setdefault(found, number)
    if not booted:
        raise InputError(
            "shiftready_nodes_booted needs an inventory by which to log in: "
            "list the nodes in the groups bootstrap, masters and workers"
        )
    return booted


def lb_names(task_vars: Mapping[str, Any]) -> list[str]:
    hosts = task_vars["groups"].get("lb", [])
    return [_login_name(task_vars["hostvars"], host) or plain_name(host) for host in hosts]


def _login_name(hostvars: Any, host: str) -> str:
    try:
        name = plain_name(hostvars[host].get("ansible_host", ""))
    except AnsibleError:
        return ""
    return "" if "{" in name else name  # a value that exists only later
