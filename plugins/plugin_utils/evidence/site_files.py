"""What a site's files hold, without their secrets."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from ..readers.load_balancer.config import Balancer
from ..readers.boot.menu import BootEntry
from ..readers.boot.dhcp import Dhcp, Reservation
from ..readers.dns.access import NameServerConfig
from ..readers.dns.records import DnsData
from ..readers.installer.ignition import Ignition
from ..readers.installer.install_config import InstallConfig
from ..readers.installer.state import InstallerState
from ..readers.source import Problem
from ..model.derived import Index
from .inputs import Input
from ..model.openshift4.boot import mac_of


@dataclass
class InstallDirectory:
    """The lists of configs, states and settings hold one item at most."""

    configs: list[InstallConfig] = field(default_factory=list)
    states: list[InstallerState] = field(default_factory=list)
    ignitions: list[Ignition] = field(default_factory=list)
    masters_schedulable: list[bool] = field(default_factory=list)
    version: str = ""
    version_source: str = ""
    release_image: str = ""
    has_manifests: bool = False
    is_for_agent: bool = False  # the agent-based installer needs no bootstrap machine
    was_installed: bool = False
    config_problems: list[Problem] = field(default_factory=list)
    ignition_problems: list[Problem] = field(default_factory=list)


@dataclass
class Contents:
    directory: InstallDirectory = field(default_factory=InstallDirectory)
    balancers: list[Balancer] = field(default_factory=list)
    dns: list[DnsData] = field(default_factory=list)
    dhcp: list[Dhcp] = field(default_factory=list)
    boot_entries: list[BootEntry] = field(default_factory=list)
    balancer_problems: list[Problem] = field(default_factory=list)
    dns_problems: list[Problem] = field(default_factory=list)
    boot_problems: list[Problem] = field(default_factory=list)
    name_servers: list[NameServerConfig] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)
    leased_by_name_server: list[str] = field(default_factory=list)  # `offered_to` of the vantage host's own dnsmasq
    zones_of_views: list[DnsData] = field(default_factory=list)  # only until those of the nodes' view are chosen

    @property
    def reservations(self) -> list[Reservation]:
        return [each for dhcp in self.dhcp for each in dhcp.reservations]

    def reservations_for(self, entry: BootEntry) -> list[Reservation]:
        """Those of the one machine after whose MAC address the entry's file is named."""
        mac = mac_of(entry)
        return self._by_mac.find([mac]) if mac else []

    @cached_property
    def _by_mac(self) -> Index[Reservation]:
        return Index(self.reservations, lambda each: [each.mac])
