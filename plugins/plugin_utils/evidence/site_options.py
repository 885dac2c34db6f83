"""What the user says about an OpenShift 4 site."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Optional

from ..codec import Key
from ..readers.source import Line
from .installer_program import InstallerCall


@dataclass(eq=False)
class Node:
    name: Annotated[str, Key("name")] = ""  # its name in DNS, which may be short; empty if only a label is known
    role: Annotated[str, Key("role")] = ""
    address: Annotated[str, Key("address")] = ""
    label: Annotated[str, Key("label")] = ""  # what a pool, a boot menu or DHCP calls it
    locations: Annotated[list[Line], Key("places")] = field(default_factory=list)
    # From ansible_host, which may be on a management network.
    is_login_address: Annotated[bool, Key("is_login_address")] = False
    # As declared: cpus, memory, disk; 0 if not understood.
    sizes: Annotated[dict[str, float], Key("sizes")] = field(default_factory=dict)
    install_disk: Annotated[str, Key("install_disk")] = ""
    macs: Annotated[list[str], Key("macs")] = field(default_factory=list)  # in lower case, with colons
    # Further addresses in the cluster's networks: in a dual-stack cluster, that of the second family.
    other_addresses: Annotated[list[str], Key("other_addresses")] = field(default_factory=list)

    def __str__(self) -> str:
        return self.name or self.label or self.address


@dataclass
class SiteOptions:
    install_dir: Annotated[str, Key("install_dir")] = ""
    cluster_domain: Annotated[str, Key("cluster_domain")] = ""
    nodes: Annotated[list[Node], Key("nodes")] = field(default_factory=list)
    lb_config: Annotated[list[str], Key("lb_config")] = field(default_factory=list)
    dns_files: Annotated[list[str], Key("dns_files")] = field(default_factory=list)
    boot_files: Annotated[list[str], Key("boot_files")] = field(default_factory=list)
    mirror_files: Annotated[list[str], Key("mirror_files")] = field(default_factory=list)
    nameservers: Annotated[list[str], Key("nameservers")] = field(default_factory=list)
    ignition_url: Annotated[str, Key("ignition_url")] = ""
    # Used instead of those that DNS gives.
    lb_addresses: Annotated[list[str], Key("balancer_addresses")] = field(default_factory=list)
    # Further names that must resolve.
    names: Annotated[dict[str, list[str]], Key("names")] = field(default_factory=dict)
    vantage: Annotated[str, Key("vantage")] = ""
    discover: Annotated[bool, Key("discover")] = False
    add_nodes: Annotated[bool, Key("add_nodes")] = False
    installer: Annotated[Optional[InstallerCall], Key("installer")] = None  # None if it is not to be asked
    # A diagnosis may be given a directory with only a log in it.
    may_lack_config: Annotated[bool, Key("may_lack_config")] = False
    logged_domain: Annotated[str, Key("logged_domain")] = ""
    # Inventory hosts, each with its index in `nodes`.
    booted: Annotated[dict[str, int], Key("booted")] = field(default_factory=dict)
