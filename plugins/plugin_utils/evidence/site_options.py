"""What the user says about a site."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ..errors import InputError
from ..knowledge.site4 import GROUP_ROLES, ROLES, role_in_name
from ..readers.addresses import parse_address
from ..readers.inventory.node_sizes import declared_disk, declared_sizes
from ..readers.source import Line
from ..model.names import is_dns_name
from ..model.requirements import plain_name

MOST_NODES = 2000
_ROLE_SPELLINGS = {**{role: role for role in ROLES}, **GROUP_ROLES, "compute": "worker", "infra": "worker"}


@dataclass(eq=False)
class Node:
    name: str = ""  # its name in DNS, which may be short; empty if only a label is known
    role: str = ""
    address: str = ""
    label: str = ""  # what a pool, a boot menu or DHCP calls it
    places: list[Line] = field(default_factory=list)
    is_login_address: bool = False  # from ansible_host, which may be on a management network
    sizes: dict[str, float] = field(default_factory=dict)  # as declared: cpus, memory, disk; 0 if not understood
    install_disk: str = ""

    def __str__(self) -> str:
        return self.name or self.label or self.address


@dataclass
class Given:
    install_dir: str = ""
    cluster_domain: str = ""
    nodes: list[Node] = field(default_factory=list)
    lb_config: list[str] = field(default_factory=list)
    dns_files: list[str] = field(default_factory=list)
    boot_files: list[str] = field(default_factory=list)
    nameservers: list[str] = field(default_factory=list)
    ignition_url: str = ""
    balancer_addresses: list[str] = field(default_factory=list)  # in place of those that DNS gives
    names: dict[str, list[str]] = field(default_factory=dict)  # further names that must resolve
    vantage: str = ""
    may_lack_config: bool = False  # a diagnosis may be given a directory with only a log in it
    logged_domain: str = ""
    booted: dict[str, int] = field(default_factory=dict)  # inventory hosts, each with its place in `nodes`


@lru_cache(maxsize=4 * MOST_NODES)
def same_address(text: str) -> str:
    """One spelling for each address; other text stays as it is."""
    return str(parse_address(text) or text)


def parse_domain(given: object) -> str:
    domain = plain_name(given)
    if not is_dns_name(domain) or "." not in domain:
        raise InputError(f'the cluster domain "{given}" is not NAME.BASEDOMAIN, such as ocp.example.com')
    return domain


def parse_nodes(given: list[Any]) -> list[Node]:
    if len(given) > MOST_NODES:
        raise InputError(f"there are more than {MOST_NODES} nodes")
    return [_parse_node(item) for item in given]


def _parse_node(given: Any) -> Node:
    """Other keys, such as a MAC address, are passed over: playbooks keep them in the same list."""
    if not isinstance(given, Mapping) or not given.get("name"):
        raise InputError("each of the nodes must be a mapping with the keys name, role and address")
    name, address = plain_name(given["name"]), str(given.get("address") or "").strip()
    typed = plain_name(given.get("role") or role_in_name(name.partition(".")[0]))
    if (role := _ROLE_SPELLINGS.get(typed.replace("-", "_"))) is None:
        raise InputError(f"the role of the node {name} must be bootstrap, master or worker")
    if address and parse_address(address) is None:
        raise InputError(f'the address of the node {name}, "{address}", is not an IP address')
    place = Line(f"node {name} ({role}) {address}".strip())
    return Node(
        name,
        role,
        same_address(address),
        places=[place],
        sizes=declared_sizes(given),
        install_disk=declared_disk(given),
    )
