"""Reads a host's NMState: its links, addresses, routes and name servers. Keys and passwords are not kept.

Sample input::

    interfaces:
    - {name: eno1, type: ethernet, ipv4: {enabled: true, address: [{ip: 192.0.2.21, prefix-length: 24}]}}
    routes:
      config: [{destination: 0.0.0.0/0, next-hop-address: 192.0.2.1, next-hop-interface: eno1}]
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Annotated, Optional

from ...codec import Key
from ...knowledge import agent_config as facts
from ...knowledge.links import LEAST_IPV6_MTU
from ...knowledge.spelling import did_you_mean
from ...wording import listing
from ..addresses import canonical_ip, parse_address, parse_network
from ..boot.dhcp import parse_mac
from ..source import Line
from ..yaml_fields import Field, Setting

FAMILIES = (4, 6)
_LAST_VLAN = 4094


@dataclass
class StaticAddress:
    address: Annotated[str, Key("address")]
    prefix: Annotated[int, Key("prefix")]
    location: Annotated[Line, Key("place")]

    @property
    def cidr(self) -> str:
        return f"{self.address}/{self.prefix}"


@dataclass
class Link:
    name: Annotated[str, Key("interface")]
    type: Annotated[str, Key("kind")]
    location: Annotated[Line, Key("place")]
    is_up: Annotated[bool, Key("up")] = True
    mac: Annotated[Optional[Setting], Key("mac")] = None
    is_matched_by_hardware: Annotated[bool, Key("matched_by_hardware")] = False  # and not by its name
    addresses: Annotated[list[StaticAddress], Key("addresses")] = field(default_factory=list)
    # The IP families in which DHCP or router advertisements give it an address, a default route, and name servers.
    dynamic: Annotated[list[int], Key("dynamic")] = field(default_factory=list)
    dynamic_gateway: Annotated[list[int], Key("dynamic_gateway")] = field(default_factory=list)
    dynamic_dns: Annotated[list[int], Key("dynamic_dns")] = field(default_factory=list)
    base: Annotated[Optional[Setting], Key("base")] = None  # of a VLAN
    ports: Annotated[list[Setting], Key("ports")] = field(default_factory=list)  # of a bond or a bridge
    controller: Annotated[Optional[Setting], Key("controller")] = None
    vlan_id: Annotated[int, Key("vlan_id")] = 0
    mtu: Annotated[int, Key("mtu")] = 0  # 0 if it is not set


@dataclass
class Route:
    destination: Annotated[str, Key("destination")]
    location: Annotated[Line, Key("place")]
    gateway: Annotated[Optional[Setting], Key("gateway")] = None
    link: Annotated[Optional[Setting], Key("interface")] = None
    is_in_main_table: Annotated[bool, Key("in_main_table")] = True

    @property
    def is_default(self) -> bool:
        return self.destination.endswith("/0")


@dataclass
class NetworkState:
    location: Annotated[Line, Key("place")]
    links: Annotated[list[Link], Key("links")] = field(default_factory=list)
    routes: Annotated[list[Route], Key("routes")] = field(default_factory=list)
    nameservers: Annotated[list[Setting], Key("nameservers")] = field(default_factory=list)
    search: Annotated[list[str], Key("search")] = field(default_factory=list)
    is_complete: Annotated[bool, Key("complete")] = True  # false if a part was mistyped, and so not read

    def link(self, name: object) -> Link | None:
        """A bridge of Open vSwitch may share its name with the internal interface that has the address."""
        named = (each for each in self.links if each.name == str(name))
        return min(named, key=lambda each: each.type == "ovs-bridge", default=None)


def read_nmstate(given: Field) -> NetworkState:
    document = replace(given.document, is_typed=False, ignores_case=False, problems=[], lines={})
    root = _section(Field(document, given.node, given.path, given.line), "the top")
    state = NetworkState(root.location("NMState"))
    state.links = [link for each in root["interfaces"].items() if (link := _link(each))]
    routes = _section(root["routes"], "routes or dns-resolver")["config"].items()
    state.routes = [route for each in routes if (route := _route(each))]
    resolver = _section(_section(root["dns-resolver"], "routes or dns-resolver")["config"], "dns-resolver's config")
    state.nameservers = [server for each in resolver["server"].items() if (server := _address(each))]
    state.search = [each.value.lower().rstrip(".") for each in resolver["search"].settings]
    if not state.links and not document.problems:
        root.problem(
            f"{root.path} creates no interface",
            "List them under interfaces, or delete the key to use DHCP.",
            partial=True,
        )
    state.is_complete = not any(each.partial for each in document.problems)
    given.document.problems += (replace(each, partial=False) for each in document.problems)
    return state


def _section(part: Field, section: str) -> Field:
    """Reports the keys that no release of nmstate has there. Any other unknown key may be a new one."""
    known = facts.NMSTATE_KEYS[section].split()
    part.refuse_repeated_keys()
    for name, each in part.other_than(known):
        meant = facts.OTHER_TOOLS_KEYS.get(name) or did_you_mean(name, known) or name
        home = next((other for other, keys in facts.NMSTATE_KEYS.items() if meant in keys.split()), "")
        if name in ("spec", "desiredState") and section == "the top":
            fix = "Put what is under desiredState directly under networkConfig."
        elif meant in known:
            fix = f"Write {meant}."
        elif home:
            fix = f"Check its indentation: {meant} belongs {'at' if home == 'the top' else 'in'} {home}."
        else:
            continue
        each.problem(f"{each.path} is not a key of NMState there", fix, partial=True)
    return part


def _address(given: Field, family: int = 0) -> Setting | None:
    parsed = parse_address(given.text)
    if parsed is not None and family in (0, parsed.version):
        return Setting(canonical_ip(given.text), given.location())
    kind = f"IPv{family}" if family else "IP"
    fix = f"Write one {kind} address, without a prefix length."
    given.problem(f'{given.path} is "{given.text}", which is not an {kind} address', fix, partial=True)
    return None


def _required(given: Field) -> Field:
    if not given:
        given.problem(f"{given.path} is missing", "Add it.", partial=True)
    return given


def _one_of(given: Field, choices: tuple[str, ...], *others: str) -> str:
    if given.text and given.text not in (*choices, *others):
        given.problem(f'{given.path} cannot be "{given.text}"', f"Use {', '.join(choices[:-1])} or {choices[-1]}.")
    return given.text


def _link(given: Field) -> Link | None:
    name = _required(_section(given, "an interface")["name"])
    state = _one_of(given["state"], facts.INTERFACE_STATES[:3], *facts.INTERFACE_STATES)
    if not name.text or state == "absent":
        return None
    kind = given["type"].text or ("bond" if given["link-aggregation"] else "vlan" if given["vlan"] else "ethernet")
    link = Link(name.text, kind, name.location(), state not in ("down", "ignore"))
    if mac := parse_mac(given["mac-address"].text):
        link.mac = Setting(mac, given["mac-address"].location())
    link.is_matched_by_hardware = given["identifier"].text in ("mac-address", "pci-address")
    link.controller, link.mtu = given["controller"].setting, given["mtu"].number or 0
    if 0 < link.mtu < LEAST_IPV6_MTU and given["ipv6"]["enabled"].flag:
        given["mtu"].problem(f"{given.path}.mtu is too small for IPv6", f"Use at least {LEAST_IPV6_MTU}.")
    for family in FAMILIES:
        _read_ip(_section(given[f"ipv{family}"], "ipv4 or ipv6"), family, link)
    if kind == "vlan":
        vlan = _section(_required(given["vlan"]), "vlan")
        link.base = _required(vlan["base-iface"]).setting if vlan else None
        link.vlan_id = (_required(vlan["id"]).number or 0) if vlan else 0
        if link.vlan_id > _LAST_VLAN:
            vlan["id"].problem(f"{vlan.path}.id is above {_LAST_VLAN}", "Use the VLAN's number on the switch.")
    elif kind == "bond":
        bond = _section(_required(given["link-aggregation"]), "link-aggregation")
        _one_of(_required(bond["mode"]) if bond else bond, facts.BOND_MODES, *"0123456")
        _check_bond_options(bond, link)
        link.ports = [port for key in ("port", "ports", "slaves") for port in bond[key].settings]
        link.ports = link.ports or _names(bond["ports-config"])
    elif kind == "linux-bridge":
        link.ports = _names(given["bridge"]["port"] or given["bridge"]["ports"])
    elif kind == "ethernet" and (extra := [key for key in ("vlan", "link-aggregation") if given[key]]):
        reason = f"{name.text} has the type ethernet, but also {listing(extra)}"
        given["type"].problem(reason, "Set its type to vlan or bond.", partial=True)
    return link


def _check_bond_options(bond: Field, link: Link) -> None:
    """What nmstate or NetworkManager refuses."""
    options, mode = _section(bond["options"], "a bond's options"), bond["mode"].text
    _one_of(options["xmit_hash_policy"], facts.HASH_POLICIES, *"012345")
    if options["miimon"].number and options["arp_interval"].number:
        options.problem(f"{link.name} has both miimon and arp_interval", "Keep one of them.")
    if options["lacp_rate"].text in ("fast", "1") and mode not in ("802.3ad", "4"):
        options["lacp_rate"].problem(f"{link.name} has lacp_rate, but not the mode 802.3ad", "Delete lacp_rate.")
    if link.mac and mode in ("active-backup", "1") and options["fail_over_mac"].text in ("active", "1"):
        options.problem(f"{link.name} has both a mac-address and fail_over_mac: active", "Keep one of them.")


def _names(ports: Field) -> list[Setting]:
    return [name for each in ports.items() if (name := each["name"].setting)]


def _read_ip(given: Field, family: int, link: Link) -> None:
    enabled = given["enabled"].flag
    is_dynamic = bool(given["dhcp"].flag or given["autoconf"].flag)
    if enabled is None and (is_dynamic or given["address"]):
        given.problem(f"{given.path} lacks enabled: true, so nmstate leaves it off", "Add enabled: true.")
    if enabled is False:
        return
    if is_dynamic:
        link.dynamic.append(family)
        link.dynamic_dns += [family] * (given["auto-dns"].flag is not False)
        link.dynamic_gateway += [family] * (False not in (given["auto-gateway"].flag, given["auto-routes"].flag))
    for each in given["address"].items():
        address = _required(_section(each, "an address")["ip"]) and _address(each["ip"], family)
        prefix = _required(each["prefix-length"]).number
        if prefix is not None and prefix > (longest := 32 if family == 4 else 128):
            reason = f"{each.path}.prefix-length is above {longest}"
            each["prefix-length"].problem(reason, "Write the length of the subnet's prefix.", partial=True)
        elif isinstance(address, Setting) and prefix is not None:
            link.addresses.append(StaticAddress(address.value, prefix, each["ip"].location(f"{address}/{prefix}")))


def _route(given: Field) -> Route | None:
    if _section(given, "a route")["state"].text == "absent" or given["route-type"]:
        return None
    destination = _required(given["destination"])
    if (network := parse_network(destination.text)) is None:
        if destination:
            reason = f'{destination.path} is "{destination.text}", which is not a network'
            destination.problem(reason, "Write a CIDR. The default route is 0.0.0.0/0 or ::/0.", partial=True)
        return None
    route = Route(str(network), destination.location(), link=_required(given["next-hop-interface"]).setting)
    if given["next-hop-address"].text not in ("", "0.0.0.0", "::"):
        route.gateway = _address(given["next-hop-address"], network.version)
    route.is_in_main_table = (given["table-id"].number or 0) in facts.MAIN_TABLES
    return route
