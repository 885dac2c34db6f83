"""Finding the nodes in the site's files when the user did not list them."""

from __future__ import annotations

import re

from ...evidence.site_options import Node
from ...knowledge.site4 import API, Service, role_in_name
from ...readers.addresses import canonical_ip, ip_version, is_address, is_loopback, of_version
from ...readers.boot.menu import BootEntry
from ...readers.dns.records import is_under
from ...readers.load_balancer.config import BackendServer
from ...readers.source import Line
from ..names import short
from .boot import kernel_args
from .dns.resolver import Dns
from .dns.sources import ADDRESS_TYPES
from .inputs import SiteInputs

_NOT_A_MACHINE = re.compile(r"(?:api|api-int|etcd-\d+|\*|apps)\.|.*\.apps\.")
_HELPER = re.compile(r"(?:[\w-]*-)?(?:bastion|helper|lb|haproxy|loadbalancer)(?![a-z])")
_FAMILY_SUFFIX = re.compile(r"[-_.]?(?:ip)?v[46]$")
# How strongly each kind of file suggests a real master, if the files have too many.
_WEIGHTS = {"boot": 4, "dns": 3, "pool": 2, "dhcp": 1}


def _stem(name: str) -> str:
    return re.sub(r"(?:\d+|[-_][a-z])$", "", short(name))


class NodeSources:
    def __init__(
        self,
        site: SiteInputs,
        dns: Dns,
        backends: list[tuple[Service, BackendServer]],
        masters: int,
        arbiters: int | None,
    ) -> None:
        """`masters` is 0, and `arbiters` None, if their number is not known."""
        self._files, self._domain, self._zones = site.files, site.known_domain, dns.file_source
        self.found_in: dict[Node, set[str]] = {}  # kinds of files, as in _WEIGHTS
        self._by_name: dict[str, Node] = {}
        self._by_address: dict[str, Node] = {}
        self._guessed: list[Node] = []  # masters only by their pool
        self._in_api_pool: set[Node] = set()
        self._with_arbiter_file: set[Node] = set()
        self._read_records()
        self._read_reservations()
        for entry in site.boot_entries:
            self._read_entry(entry)
        for service, server in backends:
            self._read_backend(service, server)
        if masters == 1 and not any(node.role == "master" for node in self.found_in):
            for node in filter(None, map(self._by_address.get, dns.endpoint_addresses(API))):
                node.role = node.role if _HELPER.match(node.name) else "master"
        if arbiters is not None:
            self._settle_arbiters(masters, arbiters)
        self.spares = self._spares(masters)  # masters beyond the cluster's size
        self.nodes = [node for node in self.found_in if node.role and node not in self.spares]

    def is_in_use(self, node: Node) -> bool:
        """Pools and boot menus act on what they list. A zone or DHCP may keep stale entries."""
        return not self.found_in[node].isdisjoint(("pool", "boot"))

    def is_control_plane(self, node: Node) -> bool:
        """Not by one sign alone: a new worker may be named like a master, or be in the masters' pool by mistake."""
        return node.role in ("master", "arbiter") and node in self._in_api_pool and node not in self._guessed

    def _add(self, node: Node, kind: str, location: Line) -> Node:
        self.found_in.setdefault(node, set()).add(kind)
        node.locations.append(location)
        own = [short(node.name)] if "." not in node.name or node.name.partition(".")[2] == self._domain else []
        for name in filter(None, (node.name, node.label, *own)):
            self._by_name.setdefault(name, node)
        if node.address:
            self._by_address.setdefault(node.address, node)
        return node

    def _add_family(self, node: Node, address: str) -> None:
        """A second address of the same family is more often a mistake, which the checks report."""
        if node.address and address and not of_version(ip_version(address), [node.address, *node.other_addresses]):
            node.other_addresses.append(address)
            self._by_address.setdefault(address, node)

    def _read_records(self) -> None:
        records = [record for source in self._files.dns for record in source.records if record.type in ADDRESS_TYPES]
        # Names of this cluster come first, so that they and not an alias name the machine.
        for record in sorted(
            records, key=lambda r: (not is_under(r.name, self._domain), not role_in_name(r.name.partition(".")[0]))
        ):
            if _NOT_A_MACHINE.match(record.name) or is_loopback(record.value):
                continue
            if known := self._by_name.get(record.name):
                self._add_family(known, canonical_ip(record.value))
                continue
            role = role_in_name(short(record.name)) if record.name.partition(".")[2] == self._domain else ""
            node = Node(record.name, role, canonical_ip(record.value))
            other = self._by_address.get(node.address)
            if other and not (role and (role != other.role or _stem(other.name) == _stem(node.name))):
                self._by_name[record.name] = other
            else:
                self._add(node, "dns", record.location)

    def _merge(self, seen: Node, kind: str, location: Line) -> Node:
        """Match by name before address, since the address may be mistyped."""
        by_name, by_label = self._by_name.get(seen.name), self._by_name.get(seen.label)
        by_label = by_label or self._by_name.get(_FAMILY_SUFFIX.sub("", seen.label))
        node = by_name or self._by_address.get(seen.address) or by_label or seen
        node.name, node.label = node.name or seen.name, node.label or seen.label
        node.address = node.address or seen.address
        self._add_family(node, seen.address)
        node.role = node.role or role_in_name(short(node.name)) or seen.role
        return self._add(node, kind, location)

    def _read_reservations(self) -> None:
        for reservation in self._files.reservations:
            name = reservation.hostname or ("" if is_address(reservation.address) else reservation.address)
            address = canonical_ip(reservation.address) if is_address(reservation.address) else ""
            is_ours = "." not in name or is_under(name, self._domain)
            role = role_in_name(short(name or reservation.label)) if is_ours else ""
            known = self._by_address.get(address)
            # A DHCP server may serve other clusters too.
            if role and not (known and known.name and not is_under(known.name, self._domain)):
                self._merge(Node(name, role, address, reservation.label), "dhcp", reservation.location)

    def _read_entry(self, entry: BootEntry) -> None:
        ip, leases = kernel_args.static_ip(entry), self._files.reservations_with(kernel_args.mac_of(entry))
        address = next(filter(is_address, [ip.address, *(lease.address for lease in leases)]), "")
        role = role_in_name(entry.label) or kernel_args.role_of_file(kernel_args.ignition_source(entry))
        label = entry.label.lower()
        if entry.is_scripted:
            role = role or role_in_name(short(ip.hostname))
            # A script may write one image, or log in to one address, for one machine after another.
            label = "" if "$" in label or (address and not kernel_args.loads_images(entry)) else label
        if role and (address or label in self._by_name):
            node = self._merge(Node(ip.hostname, role, canonical_ip(address), label), "boot", entry.location)
            if kernel_args.role_of_file(kernel_args.ignition_source(entry)) == "arbiter":
                self._with_arbiter_file.add(node)

    def _read_backend(self, service: Service, server: BackendServer) -> None:
        if "$" in server.host or is_loopback(server.host):
            return
        name = "" if is_address(server.host) else server.host
        address = next(iter(self._zones.addresses(name).values), "") if name else canonical_ip(server.host)
        label = "" if server.label.startswith(server.host) else server.label.lower()
        node = self._merge(Node(name, role_in_name(short(label)), address, label), "pool", server.location)
        if service.is_control_plane:
            self._in_api_pool.add(node)
        if not node.role:
            node.role = "master" if service.is_control_plane else "worker"
            self._guessed += [node] if service.is_control_plane else []

    def _settle_arbiters(self, masters: int, arbiters: int) -> None:
        """An arbiter may be named like a master, and other software has arbiters too."""
        named = [node for node in self.found_in if node.role == "arbiter"]
        for node in named:
            if not arbiters and not self.is_in_use(node):
                node.role = ""
        found = [node for node in self.found_in if node.role == "master"]
        if named or not arbiters or len(found) != masters + arbiters:
            return
        unused = [node for node in found if not self.is_in_use(node)]
        likely = [node for node in found if node in self._with_arbiter_file] or unused
        for node in likely if len(likely) == arbiters else ():
            node.role = "arbiter"

    def _spares(self, masters: int) -> list[Node]:
        found = [node for node in self.found_in if node.role == "master"]
        if self._guessed and len(found) > (masters or 3) and all(node.role != "bootstrap" for node in self.found_in):
            self._guessed[0].role = "bootstrap"
            found.remove(self._guessed[0])
        found.sort(key=self._weight, reverse=True)
        # Among machines in use with the same weight, nothing shows which is the spare.
        return [
            node
            for node in (found[masters:] if masters > 0 else [])
            if len(self.found_in[node]) == 1
            and not (self.is_in_use(node) and self._weight(node) == self._weight(found[masters - 1]))
        ]

    def _weight(self, node: Node) -> int:
        return sum(_WEIGHTS[kind] for kind in self.found_in[node])
