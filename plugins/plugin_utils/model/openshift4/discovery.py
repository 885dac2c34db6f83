"""Working out the nodes from the files, where nobody listed them."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...evidence.site_files import SiteFiles
from ...evidence.site_options import Node
from ...knowledge.site4 import Service, role_in_name
from ...readers.addresses import is_address, is_loopback
from ...readers.boot.menu import BootEntry
from ...readers.dns.records import is_under
from ...readers.load_balancer.config import BackendServer
from ...readers.source import Line
from ..names import short
from .boot import kernel_args
from .dns.sources import ADDRESS_TYPES, DnsSource
from .site_options import same_address

_NOT_A_MACHINE = re.compile(r"(?:api|api-int|etcd-\d+|\*|apps)\.|.*\.apps\.")
# How much each kind of file vouches for a machine, where there are more masters than the cluster takes.
_WEIGHTS = {"boot": 4, "dns": 3, "pool": 2, "dhcp": 1}


def _stem(name: str) -> str:
    return re.sub(r"(?:\d+|[-_][a-z])$", "", short(name))


def is_arbiter(node: Node) -> bool:
    """It may stand among the masters, but controlPlane.replicas does not count it."""
    return "arbiter" in f"{short(node.name)} {node.label}"


class Discovery:
    def __init__(self, contents: SiteFiles, domain: str, files: DnsSource) -> None:
        self._contents, self._domain, self._files = contents, domain, files
        self._seen: dict[Node, set[str]] = {}
        self._by_name: dict[str, Node] = {}
        self._by_address: dict[str, Node] = {}
        self._guessed: list[Node] = []  # masters only by their pool
        self.spares: list[Node] = []  # masters beyond the cluster's size, which `nodes` leaves out

    def nodes(self, members: Iterable[tuple[Service, BackendServer]], masters: int, api: Iterable[str]) -> list[Node]:
        """`masters` is 0 if their number is not known."""
        self._read_records()
        self._read_reservations()
        for entry in filter(kernel_args.is_coreos, self._contents.boot_entries):
            self._read_entry(entry)
        for service, member in members:
            self._read_member(service, member)
        if masters == 1 and not any(node.role == "master" for node in self._seen):
            for node in filter(None, map(self._by_address.get, api)):
                node.role = "master"
        return self._without_spares(masters)

    def kinds_of(self, node: Node) -> set[str]:
        """Those of the files that show it."""
        return self._seen[node]

    def is_in_use(self, node: Node) -> bool:
        """A pool or a boot menu acts on what it lists. A zone or DHCP may as well hold what is long gone."""
        return not self._seen[node].isdisjoint(("pool", "boot"))

    def _add(self, node: Node, kind: str, location: Line) -> Node:
        self._seen.setdefault(node, set()).add(kind)
        node.locations.append(location)
        own = [short(node.name)] if "." not in node.name or node.name.partition(".")[2] == self._domain else []
        for name in filter(None, (node.name, node.label, *own)):
            self._by_name.setdefault(name, node)
        if node.address:
            self._by_address.setdefault(node.address, node)
        return node

    def _read_records(self) -> None:
        records = [record for source in self._contents.dns for record in source.records if record.type in ADDRESS_TYPES]
        # Names of this cluster come first, so that they and not an alias name the machine.
        for record in sorted(
            records, key=lambda r: (not is_under(r.name, self._domain), not role_in_name(short(r.name)))
        ):
            if _NOT_A_MACHINE.match(record.name) or record.name in self._by_name or is_loopback(record.value):
                continue
            role = role_in_name(short(record.name)) if record.name.partition(".")[2] == self._domain else ""
            node = Node(record.name, role, same_address(record.value))
            other = self._by_address.get(node.address)
            if other and not (role and (role != other.role or _stem(other.name) == _stem(node.name))):
                self._by_name[record.name] = other
            else:
                self._add(node, "dns", record.location)

    def _sight(self, seen: Node, kind: str, location: Line) -> Node:
        """A name says more than an address, which may be the very thing that is mistyped."""
        by_name, by_label = self._by_name.get(seen.name), self._by_name.get(seen.label)
        node = by_name or self._by_address.get(seen.address) or by_label or seen
        node.name, node.label = node.name or seen.name, node.label or seen.label
        node.address = node.address or seen.address
        node.role = node.role or role_in_name(short(node.name)) or seen.role
        return self._add(node, kind, location)

    def _read_reservations(self) -> None:
        for reservation in self._contents.reservations:
            name = reservation.hostname or ("" if is_address(reservation.address) else reservation.address)
            address = same_address(reservation.address) if is_address(reservation.address) else ""
            is_ours = "." not in name or is_under(name, self._domain)
            role = role_in_name(short(name or reservation.label)) if is_ours else ""
            known = self._by_address.get(address)
            # A DHCP server may serve other clusters too.
            if role and not (known and known.name and not is_under(known.name, self._domain)):
                self._sight(Node(name, role, address, reservation.label), "dhcp", reservation.location)

    def _read_entry(self, entry: BootEntry) -> None:
        ip, leases = kernel_args.static_ip(entry), self._contents.reservations_with(kernel_args.mac_of(entry))
        address = next(filter(is_address, [ip.address, *(lease.address for lease in leases)]), "")
        role = role_in_name(entry.label) or kernel_args.role_of_file(kernel_args.ignition_url(entry))
        if role and (address or entry.label.lower() in self._by_name):
            self._sight(Node(ip.hostname, role, same_address(address), entry.label.lower()), "boot", entry.location)

    def _read_member(self, service: Service, member: BackendServer) -> None:
        if "$" in member.host or is_loopback(member.host):
            return
        name = "" if is_address(member.host) else member.host
        address = next(iter(self._files.addresses(name).values), "") if name else same_address(member.host)
        label = "" if member.label.startswith(member.host) else member.label.lower()
        node = self._sight(Node(name, role_in_name(short(label)), address, label), "pool", member.location)
        if not node.role:
            node.role = "master" if service.is_control_plane else "worker"
            self._guessed += [node] if service.is_control_plane and not is_arbiter(node) else []

    def _without_spares(self, masters: int) -> list[Node]:
        nodes = [node for node in self._seen if node.role]
        found = [node for node in nodes if node.role == "master" and not is_arbiter(node)]
        if self._guessed and len(found) > (masters or 3) and not any(node.role == "bootstrap" for node in nodes):
            self._guessed[0].role = "bootstrap"
            found.remove(self._guessed[0])
        found = sorted(found, key=self._weight, reverse=True)
        # Of machines in use that are vouched for alike, nothing tells which is the spare.
        self.spares = [
            node
            for node in (found[masters:] if masters > 0 else [])
            if len(self._seen[node]) == 1
            and not (self.is_in_use(node) and self._weight(node) == self._weight(found[masters - 1]))
        ]
        return [node for node in nodes if node not in self.spares]

    def _weight(self, node: Node) -> int:
        return sum(_WEIGHTS[kind] for kind in self._seen[node])
