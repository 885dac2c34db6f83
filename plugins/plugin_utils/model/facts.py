"""Facts about a host's name and network."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from ..knowledge.networks import CLUSTER_DEVICES, LOCAL_BRIDGES
from ..readers.addresses import Address, overlaps, parse_address
from ..readers.host.hosts_file import HostsEntry, read_hosts_file
from ..readers.host.iproute import InterfaceAddress, Route, read_addresses, read_routes
from ..readers.host.iptables import read_iptables
from ..readers.host.listeners import Listener, Socket, read_raw_devices, read_sockets
from ..readers.host.network_manager import Device, read_devices
from ..readers.host.nftables import read_nftables
from ..readers.host.packet_filter import Block, Hook, Packet, Table
from ..readers.host.resolv_conf import ResolvConf, read_resolv_conf
from .finding import MissingEvidence
from .results import Results

# Many sites copy one file, with a line for each host, to every host.
_read_hosts_file = lru_cache(maxsize=8)(read_hosts_file)


def _closest(networks: list[tuple[str, str]], address: str) -> str:
    """Of networks and their devices, the device of the smallest that has the address."""
    found = [(network, device) for network, device in networks if overlaps(network, address) and device != "lo"]
    return max(found, key=lambda way: int(way[0].partition("/")[2] or 128), default=("", ""))[1]


class HostFacts(Results):
    """Each part is parsed when first read, and raises MissingEvidence if the host did not return it."""

    def _field(self, key: str, name: str, default: Any = None) -> Any:
        """The default is for a request that ended without it, as with a file that most hosts lack."""
        result = self._result(key)
        if name not in result and (default is None or not result or result.get("late")):
            raise self._gap(key, result)
        return result.get(name, default)

    @property
    def hostname(self) -> str:
        return str(self._field("identity", "hostname"))

    @property
    def has_install_traces(self) -> bool:
        return bool(self._field("install traces", "paths", []))

    @property
    def instance_data(self) -> Mapping[str, object]:
        return dict(self._field("cloud-init", "fields", {}))

    @property
    def saved_facts(self) -> Mapping[str, object]:
        return dict(self._field("saved facts", "fields", {}))

    @cached_property
    def static_hostname(self) -> str:
        lines = self._text("/etc/hostname", optional=True).splitlines()
        return next((line.strip() for line in lines if line.strip() and not line.startswith("#")), "")

    @cached_property
    def machine_id(self) -> str:
        return self._text("/etc/machine-id", optional=True).strip()

    @cached_property
    def hosts_file(self) -> list[HostsEntry]:
        return _read_hosts_file(self._text("/etc/hosts", optional=True))

    @cached_property
    def resolv_conf(self) -> ResolvConf:
        return read_resolv_conf(self._text("/etc/resolv.conf", optional=True))

    @cached_property
    def interfaces(self) -> list[InterfaceAddress]:
        """The IPv4 addresses by which other hosts might reach this one. 3.x uses no IPv6."""
        return [
            entry
            for entry in read_addresses(self._text("ip addr"))
            if (address := parse_address(entry.address))
            and address.version == 4
            and not (address.is_loopback or address.is_link_local)
            and not entry.device.startswith(CLUSTER_DEVICES)
            and (not entry.device.startswith(LOCAL_BRIDGES) or entry.address == self._default_source)
        ]

    @cached_property
    def global_addresses(self) -> list[InterfaceAddress]:
        """Those of IPv4 and of IPv6."""
        entries = ((entry, parse_address(entry.address)) for entry in read_addresses(self._text("ip addr")))
        six = [e for e, a in entries if a and a.version == 6 and not (a.is_loopback or a.is_link_local)]
        return self.interfaces + six

    @cached_property
    def all_interfaces(self) -> list[InterfaceAddress]:
        """Every address of both families, also those of loopback and of bridges for virtual machines."""
        return read_addresses(self._text("ip addr"))

    def holds(self, address: str) -> bool:
        """Whether a packet that another machine sends to the address ends here."""
        wanted = parse_address(address)
        return bool(wanted and not wanted.is_loopback and wanted in self._held)

    @cached_property
    def _held(self) -> set[Address | None]:
        return {parse_address(entry.address) for entry in self.all_interfaces}

    def device_towards(self, peer: str) -> str:
        """The device on which the peer's packets arrive, judging by the return route. Empty if there is no route."""
        attached = [(f"{each.address}/{each.prefix}", each.device) for each in self.all_interfaces]
        if device := _closest(attached, peer):
            return device
        routes = read_routes(self._text("ip -6 route")) if ":" in peer else self.routes
        everything = "::/0" if ":" in peer else "0.0.0.0/0"
        return _closest([(each.destination.replace("default", everything), each.device) for each in routes], peer)

    def route_to(self, peer: str) -> Route | None:
        """The one that the main table picks, be it a dead end. Of equals, `ip route` lists the preferred first."""
        routes = self._routes_6 if ":" in peer else self._routes_4
        found = [(network, route) for network, route in routes if overlaps(network, peer)]
        return max(found, key=lambda way: int(way[0].partition("/")[2] or 128), default=("", None))[1]

    @cached_property
    def _routes_4(self) -> list[tuple[str, Route]]:
        return self._routes_by_network("ip route", "0.0.0.0/0")

    @cached_property
    def _routes_6(self) -> list[tuple[str, Route]]:
        return self._routes_by_network("ip -6 route", "::/0")

    def _routes_by_network(self, key: str, everything: str) -> list[tuple[str, Route]]:
        # The route to an attached network may be in another table, as with a VRF.
        attached = (Route(f"{a.address}/{a.prefix}", a.device, "", a.address, str(a)) for a in self.all_interfaces)
        routes = [*read_routes(self._text(key), with_dead_ends=True), *attached]
        return [(route.destination.replace("default", everything), route) for route in routes]

    @cached_property
    def has_default_route(self) -> bool:
        """In either family."""
        return any(route.destination == "default" for route in (*self.routes, *read_routes(self._text("ip -6 route"))))

    @cached_property
    def addresses(self) -> list[str]:
        return [entry.address for entry in self.interfaces]

    def device_of(self, address: str) -> str:
        wanted = parse_address(address)
        return next((entry.device for entry in self.all_interfaces if parse_address(entry.address) == wanted), "")

    @cached_property
    def routes(self) -> list[Route]:
        return read_routes(self._text("ip route"))

    @cached_property
    def _default_source(self) -> str:
        return next((route.source for route in read_routes(self._field("ip route get", "text", ""))), "")

    @cached_property
    def default_interface(self) -> InterfaceAddress | None:
        """What Ansible calls ansible_default_ipv4. None where the host has no default route."""
        return next((entry for entry in self.interfaces if entry.address == self._default_source), None)

    @cached_property
    def sockets(self) -> list[Socket]:
        return read_sockets(self._text("netstat" if self._is_missing("ss") else "ss"))

    @cached_property
    def listeners(self) -> list[Listener]:
        return list(dict.fromkeys(each.listener for each in self.sockets))

    def raw_devices(self, process: str) -> list[str]:
        """The devices on which the process reads packets before the firewall does."""
        return read_raw_devices(self._text("packet sockets", optional=True), process)

    def has_program(self, name: str) -> bool:
        return any(path.endswith(f"/{name}") for path in self._field("programs", "paths"))

    def filter_tables(self, version: int) -> list[Table]:
        """Those that packets of this IP version meet."""
        return self._tables_6 if version == 6 else self._tables_4

    @cached_property
    def _tables_4(self) -> list[Table]:
        return self._read_tables("iptables", 4)

    @cached_property
    def _tables_6(self) -> list[Table]:
        return self._read_tables("ip6tables", 6)

    def _read_tables(self, program: str, version: int) -> list[Table]:
        # A program that is not installed has set no rules.
        saved = read_iptables(self._text(f"{program}-save", optional=True), version)
        names = {table.name for table in saved if table.chains}
        listed = read_nftables(self._text("nft", optional=True))
        if "legacy" in self._result(f"{program}-save").get("stderr", ""):  # the kernel then applies both sets
            saved += read_iptables(self._text(f"{program}-legacy-save"), version, f"{program}-legacy")
        return saved + [table for table in listed if not (table.program == program and table.name in names)]

    def blocks(self, hook: Hook, packet: Packet) -> list[Block]:
        """The host's own rules that may stop the packet, the certain ones first."""
        found = [block for table in self.filter_tables(packet.version) for block in table.blocks(hook, packet)]
        return sorted(found, key=lambda block: not block.certain)

    @cached_property
    def network_manager(self) -> dict[str, str]:
        """The systemd unit's properties."""
        lines = self._text("systemctl show NetworkManager").splitlines()
        properties = {key: value for key, _, value in (line.partition("=") for line in lines)}
        if "ActiveState" not in properties:
            raise MissingEvidence("systemctl did not report the state of NetworkManager.")
        return properties

    @cached_property
    def network_devices(self) -> dict[str, Device]:
        return read_devices(self._text("nmcli"))

    @cached_property
    def upstream_nameservers(self) -> list[str]:
        """NetworkManager's name servers for the default interface, which the installer hands to dnsmasq."""
        devices = read_devices(self._result("nmcli").get("text", ""))
        device = devices.get(self.default_interface.device) if devices and self.default_interface else None
        return [server for server in device.nameservers if server not in self.addresses] if device else []

    @property
    def outside_nameservers(self) -> list[str]:
        """Without the host itself, since an installed node asks its own dnsmasq."""
        return [each for each in (*self.resolv_conf.nameservers, *self.upstream_nameservers) if not self.holds(each)]

    @property
    def clock(self) -> float:
        return float(self._field("identity", "time"))

    @property
    def selinux_mode(self) -> str:
        """Empty where its tools are not installed."""
        return self._text("getenforce", optional=True).strip()

    def selinux_forbids(self, boolean: str) -> bool:
        return self.selinux_mode == "Enforcing" and self._text(f"getsebool {boolean}").split()[-1:] != ["on"]
