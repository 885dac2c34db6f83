"""Whether a file that nobody named belongs to this cluster. Names count more than addresses, which labs reuse."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...knowledge.site4 import API, API_INT, SERVICES, role_in_name
from ...readers.addresses import canonical_ip, is_address, is_loopback, overlaps
from ...readers.boot.dhcp import Dhcp
from ...readers.boot.menu import BootEntry
from ...readers.dns.records import Record, is_under, parents
from ...readers.load_balancer.config import LoadBalancer
from ..names import is_dns_name, short
from .boot import kernel_args
from .load_balancer.pools import binds_on

_COMMENT = re.compile(r"(?m)^[^\S\n]*(?:#|;|//).*|[ \t]#.*")
_CLUSTER_NAME = re.compile(
    r"(?<![\w.-])(?:api-int|(?:[a-z0-9]+-)?(?:bootstrap|master|arbiter|worker)[\w-]*)\.((?:[\w-]+\.)+[a-z]+)(?![\w-])"
)
_ORIGIN = re.compile(r"(?m)^\$origin\s+([\w.-]+)\.\s")
_FILE_ENDINGS = (".ign", ".sh", ".cfg", ".conf", ".img", ".iso", ".qcow2", ".pem", ".zone", ".ipxe", ".log")


class Machine(NamedTuple):
    """As one line of a file knows it."""

    name: str = ""
    address: str = ""
    mac: str = ""
    role: str = ""  # by its name or label

    @property
    def keys(self) -> set[str]:
        """A short name is the same in every cluster."""
        return {self.name if "." in self.name else "", self.address, self.mac} - {""}


def machine(*hosts: str, mac: str = "", label: str = "") -> Machine:
    """Each of `hosts` is a name or an address."""
    name = next((each.lower() for each in hosts if is_dns_name(each.lower()) and not is_address(each)), "")
    address = next((canonical_ip(each) for each in hosts if is_address(each) and not is_loopback(each)), "")
    return Machine(name, address, mac, role_in_name(short(name)) or role_in_name(short(label)))


def reserved(dhcp: Dhcp) -> list[Machine]:
    """One for each reservation. A host declaration is often named after the machine."""
    return [
        machine(each.hostname, each.label * ("." in each.label), each.address, mac=each.mac, label=each.label)
        for each in dhcp.reservations
    ]


def balanced(load_balancer: LoadBalancer) -> list[Machine]:
    """The backend servers on a cluster's ports."""
    frontends = (each for each in load_balancer.frontends if any(binds_on(each, one.port) for one in SERVICES))
    return [machine(each.host, label=each.label) for one in frontends for pool in one.pools for each in pool.servers]


def booted(entry: BootEntry) -> Machine:
    ip = kernel_args.static_ip(entry)
    return machine(ip.hostname, ip.address, mac=kernel_args.mac_of(entry))._replace(role="node")


def active_text(texts: Iterable[str]) -> str:
    return _COMMENT.sub("", "\n".join(texts)).lower()


@dataclass
class Identity:
    """What is known of the cluster so far. It grows with each file that belongs to it."""

    domain: str
    networks: list[str] = field(default_factory=list)  # from install-config
    other_domains: set[str] = field(default_factory=set)
    own: set[str] = field(default_factory=set)  # the names, addresses and MAC addresses of its machines
    theirs: set[str] = field(default_factory=set)  # those of other clusters
    endpoints: set[str] = field(default_factory=set)  # the addresses of api, api-int and *.apps

    @property
    def node_addresses(self) -> list[str]:
        return sorted(filter(is_address, self.own))

    def is_named_in(self, text: str) -> bool:
        """The text must be in lower case. A longer name that ends or starts the same is another domain."""
        start = 0
        while self.domain and (start := text.find(self.domain, start) + 1):
            end = start - 1 + len(self.domain)
            longer = (each for each in self.other_domains if each.endswith(f".{self.domain}"))
            is_part = re.match(r"[\w-]", text[start - 2 : start - 1]) or re.match(r"[\w-]", text[end : end + 1])
            if not is_part and not any(text.endswith(each, 0, end) for each in longer):
                return True
        return False

    def is_mentioned_in(self, text: str) -> bool:
        """By its domain, or by the address of a node or of the API."""
        words = re.findall(r"\d+(?:\.\d+){3}|[\da-f]*(?::[\da-f]*){2,}", text)
        is_addressed = not (self.own | self.endpoints).isdisjoint(map(canonical_ip, words))
        return self.is_named_in(text) or (is_addressed and not self.other_cluster(text))

    def other_cluster(self, text: str, machines: Iterable[Machine] = ()) -> str:
        """The domain of another cluster that they name. Nodes may have names in the base domain."""
        domains = [each.name.partition(".")[2] for each in machines if each.role and not self.owns(each)]
        domains += (found[1] for found in _CLUSTER_NAME.finditer(text) if found[0] not in self.own)
        domains += _ORIGIN.findall(text) if re.search(r"(?m)^api-int\s", text) else []
        domains += (each for each in sorted(self.other_domains) if Identity(each).is_named_in(text))
        others = (each for each in domains if "." in each and not is_under(self.domain, each))
        return next((each for each in others if not each.endswith(_FILE_ENDINGS)), "")

    def owns(self, machine: Machine) -> bool:
        parent = machine.name.partition(".")[2]
        if self.domain and parent == self.domain:
            return True
        is_named_otherwise = "." in parent and not is_under(self.domain, parent) and machine.name not in self.own
        return not self.own.isdisjoint(machine.keys) and not (is_named_otherwise and machine.role)

    def disowns(self, machine: Machine) -> bool:
        return not self.owns(machine) and not self.theirs.isdisjoint(machine.keys)

    def is_near(self, address: str) -> bool | None:
        """Whether the address is on the cluster's network. None if nothing is known of that."""
        known = [*self.node_addresses, *self.endpoints]
        networks = [*self.networks, *{f"{each}/{64 if ':' in each else 24}" for each in known}]
        return any(overlaps(each, address) for each in networks) if networks else None

    def of_other_clusters(self, machines: list[Machine]) -> list[bool]:
        """For the machines of one file. One that shares an address with ours must stay, so that this is found."""
        apart = [each for each in machines if self.own.isdisjoint(each.keys) and not self.owns(each)]
        far = [each for each in apart if each.role and each.address and self.is_near(each.address) is False]
        # A few may be typos, or workers in another subnet.
        is_a_cluster = len(far) > 2 and any(self.owns(each) and each.role for each in machines)
        is_a_cluster = is_a_cluster and any(each.role == "master" for each in far)
        theirs = {each for each in apart if self.disowns(each) or self.other_cluster("", [each])}
        theirs.update(far if is_a_cluster else ())
        return [each in theirs for each in machines]

    def learn(self, machines: list[Machine]) -> None:
        """From a file of this cluster, which may serve others too."""
        nodes = [each for each in machines if each.role]
        is_first = not self.node_addresses and not any(map(self.owns, nodes))
        macs = Counter(address for address, _ in {(each.address, each.mac) for each in machines if each.mac})
        for each in machines:
            if each.address and macs[each.address] > 1 and not self.owns(each._replace(address="")):
                continue  # the address does not show which of the machines is ours
            if self.owns(each) or (is_first and (each.role or not nodes) and not self.other_cluster("", [each])):
                self.own |= each.keys - self.endpoints
            elif self.disowns(each) or self.other_cluster("", [each]):
                self.theirs |= each.keys

    def learn_records(self, records: Iterable[Record]) -> None:
        addresses = [each for each in records if each.type in ("A", "AAAA")]
        self.other_domains |= {each.name.partition(".")[2] for each in addresses if each.name.startswith("api-int.")}
        with_api = {each.name.partition(".")[2] for each in addresses if each.name.startswith("api.")}
        with_api -= {*self.other_domains, *parents(self.domain)}
        if with_api:  # another cluster may lack api-int
            names = (each.name.partition(".") for each in addresses)
            self.other_domains |= {parent for label, _, parent in names if parent in with_api and role_in_name(label)}
        self.other_domains.discard(self.domain)
        domains = {self.domain, *self.other_domains}
        for record in addresses:
            label, _, parent = record.name.partition(".")
            if parent == f"apps.{self.domain}" or (label in (API, API_INT, "apps") and parent == self.domain):
                self.endpoints.add(canonical_ip(record.value))
            elif (parent in domains and role_in_name(label)) or record.name in self.own:
                is_ours = parent == self.domain or record.name in self.own
                (self.own if is_ours else self.theirs).update((record.name, canonical_ip(record.value)))
