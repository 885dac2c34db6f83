"""Parsing the cluster domain and the node list that the user gives."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ... import limits
from ...errors import InputError
from ...evidence.site_options import Node
from ...knowledge.site4 import GROUP_ROLES, ROLES, role_in_name
from ...readers.addresses import canonical_ip, parse_address
from ...readers.inventory.node_sizes import declared_disk, declared_sizes
from ...readers.source import Line
from ..names import is_dns_name
from ..requirements import plain_name

_ROLE_SPELLINGS = {**{role: role for role in ROLES}, **GROUP_ROLES, "compute": "worker", "infra": "worker"}


def parse_domain(given: object) -> str:
    domain = plain_name(given)
    if not is_dns_name(domain) or "." not in domain:
        raise InputError(f'the cluster domain "{given}" is not NAME.BASEDOMAIN, such as ocp.example.com')
    return domain


def parse_nodes(given: list[Any]) -> list[Node]:
    if len(given) > limits.NODES.maximum:
        raise InputError(f"there are more than {limits.NODES.maximum} nodes")
    return [_parse_node(item) for item in given]


def _parse_node(given: Any) -> Node:
    """Other keys, such as a MAC address, are ignored: playbooks often keep them in the same list."""
    if not isinstance(given, Mapping) or not given.get("name"):
        raise InputError("each of the nodes must be a mapping with the keys name, role and address")
    name, stated = plain_name(given["name"]), given.get("address") or []
    addresses = [text for each in (stated if isinstance(stated, list) else [stated]) if (text := str(each).strip())]
    typed = plain_name(given.get("role") or role_in_name(name.partition(".")[0]))
    if (role := _ROLE_SPELLINGS.get(typed.replace("-", "_"))) is None:
        raise InputError(f"the role of the node {name} must be bootstrap, master, arbiter or worker")
    if role == "master" and role_in_name(name.partition(".")[0]) == "arbiter":  # listed with the control plane
        role = "arbiter"
    if wrong := [address for address in addresses if parse_address(address) is None]:
        raise InputError(f'the address of the node {name}, "{wrong[0]}", is not an IP address')
    location = Line(f"node {name} ({role}) {', '.join(addresses)}".strip())
    address, *others = list(dict.fromkeys(map(canonical_ip, addresses))) or [""]
    return Node(
        name,
        role,
        address,
        other_addresses=others,
        locations=[location],
        sizes=declared_sizes(given),
        install_disk=declared_disk(given),
    )
