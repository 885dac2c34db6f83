"""What a site's files hold, without their secrets."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Optional

from ..codec import Key
from ..readers.boot.dhcp import Dhcp, Reservation
from ..readers.boot.menu import BootEntry
from ..readers.certificates import Certificate
from ..readers.dns.access import NameServerConfig
from ..readers.dns.records import DnsData
from ..readers.installer.agent_config import AgentConfig
from ..readers.installer.ignition import Ignition
from ..readers.installer.install_config import InstallConfig
from ..readers.installer.mirror_sets import MirrorRule
from ..readers.installer.progress import COMPLETE
from ..readers.installer.state import InstallerState
from ..readers.load_balancer.config import LoadBalancer
from ..readers.source import Line, Problem
from ..readers.yaml_fields import Setting
from .inputs import Input
from .installer_program import InstallerProgram


@dataclass
class InstallDirectory:
    """The lists of configs, states and settings hold one item at most."""

    configs: Annotated[list[InstallConfig], Key("configs")] = field(default_factory=list)
    states: Annotated[list[InstallerState], Key("states")] = field(default_factory=list)
    ignitions: Annotated[list[Ignition], Key("ignitions")] = field(default_factory=list)
    masters_schedulable: Annotated[list[bool], Key("masters_schedulable")] = field(default_factory=list)
    version: Annotated[str, Key("version")] = ""
    version_source: Annotated[str, Key("version_source")] = ""
    release_image: Annotated[str, Key("release_image")] = ""
    has_manifests: Annotated[bool, Key("has_manifests")] = False
    # In the folder openshift/ of an agent-based install. None if that was not read.
    has_extra_manifests: Annotated[Optional[bool], Key("has_extra_manifests")] = None
    is_for_agent: Annotated[bool, Key("is_for_agent")] = False  # the agent-based installer needs no bootstrap machine
    was_installed: Annotated[bool, Key("was_installed")] = False  # at least to the end of the bootstrap
    # Of the log's last install. Without it, was_installed may be about an earlier install in the same directory.
    progress: Annotated[str, Key("progress")] = ""
    config_problems: Annotated[list[Problem], Key("config_problems")] = field(default_factory=list)
    time_servers: Annotated[list[str], Key("time_servers")] = field(default_factory=list)  # in the nodes' chrony.conf
    ignition_problems: Annotated[list[Problem], Key("ignition_problems")] = field(default_factory=list)
    agent_config: Annotated[Optional[AgentConfig], Key("agent_config")] = None
    added_nodes: Annotated[Optional[AgentConfig], Key("added_nodes")] = None  # nodes-config.yaml
    built_rendezvous: Annotated[Optional[Setting], Key("built_rendezvous")] = None  # saved beside the agent's image

    @property
    def is_complete(self) -> bool:
        return self.progress == COMPLETE

    @property
    def is_emptied(self) -> bool:
        """Whether nothing but the log is left of an earlier install, beside a new install-config."""
        has_output = self.states or self.ignitions or self.has_manifests
        return not has_output and any(not config.recovered for config in self.configs)

    @property
    def only_adds_nodes(self) -> bool:
        """Whether there is a nodes-config.yaml, and nothing to install a cluster from."""
        can_install = self.configs or self.agent_config or any(each.is_for_bootstrap for each in self.ignitions)
        return bool(self.added_nodes) and not can_install

    @property
    def holds_cluster(self) -> bool:
        return self.is_complete and not self.is_emptied


@dataclass
class MirrorFiles:
    """The mirrors that other files than install-config set."""

    output: Annotated[list[MirrorRule], Key("output")] = field(default_factory=list)  # of oc-mirror or oc
    output_problems: Annotated[list[Problem], Key("output_problems")] = field(default_factory=list)
    manifests: Annotated[list[MirrorRule], Key("manifests")] = field(default_factory=list)
    # In the folder mirror/ of an agent-based install.
    registries_conf: Annotated[list[MirrorRule], Key("registries_conf")] = field(default_factory=list)
    ca_bundle: Annotated[list[Certificate], Key("ca_bundle")] = field(default_factory=list)
    directory_problems: Annotated[list[Problem], Key("directory_problems")] = field(default_factory=list)


@dataclass
class FoundFiles:
    """What discovery has found for the options of the same names."""

    install_dir: Annotated[str, Key("install_dir")] = ""  # empty if it is the given folder itself
    lb_config: Annotated[list[str], Key("lb_config")] = field(default_factory=list)
    dns_files: Annotated[list[str], Key("dns_files")] = field(default_factory=list)
    boot_files: Annotated[list[str], Key("boot_files")] = field(default_factory=list)
    gaps: Annotated[list[Problem], Key("gaps")] = field(default_factory=list)  # what it could not look at
    # Files that seem meant for this cluster, and would not work for it.
    suspects: Annotated[list[Problem], Key("suspects")] = field(default_factory=list)


@dataclass
class ServedFile:
    """An Ignition file in a web server's folder."""

    file: Annotated[str, Key("file")]
    url: Annotated[str, Key("url")] = ""  # empty if no boot URL is known
    directives: Annotated[list[Line], Key("directives")] = field(default_factory=list)  # that serve it
    is_certain: Annotated[bool, Key("certain")] = False  # that the nodes get this file
    cluster: Annotated[str, Key("domain")] = ""  # that the file names
    ignitions: Annotated[list[Ignition], Key("ignitions")] = field(default_factory=list)  # one, if it was read
    is_missing: Annotated[bool, Key("missing")] = False
    denials: Annotated[list[Line], Key("denials")] = field(default_factory=list)  # the modes that keep the server out


@dataclass
class SiteFiles:
    directory: Annotated[InstallDirectory, Key("directory")] = field(default_factory=InstallDirectory)
    load_balancers: Annotated[list[LoadBalancer], Key("balancers")] = field(default_factory=list)
    dns: Annotated[list[DnsData], Key("dns")] = field(default_factory=list)
    dhcp: Annotated[list[Dhcp], Key("dhcp")] = field(default_factory=list)
    boot_entries: Annotated[list[BootEntry], Key("boot_entries")] = field(default_factory=list)
    served: Annotated[list[ServedFile], Key("served")] = field(default_factory=list)
    lb_problems: Annotated[list[Problem], Key("balancer_problems")] = field(default_factory=list)
    dns_problems: Annotated[list[Problem], Key("dns_problems")] = field(default_factory=list)
    boot_problems: Annotated[list[Problem], Key("boot_problems")] = field(default_factory=list)
    name_servers: Annotated[list[NameServerConfig], Key("name_servers")] = field(default_factory=list)
    mirrors: Annotated[MirrorFiles, Key("mirror_files")] = field(default_factory=MirrorFiles)
    inputs: Annotated[list[Input], Key("inputs")] = field(default_factory=list)
    found: Annotated[FoundFiles, Key("found")] = field(default_factory=FoundFiles)
    installer: Annotated[InstallerProgram, Key("installer")] = field(default_factory=InstallerProgram)
    # `offered_to` of the vantage host's own dnsmasq
    leased_by_name_server: Annotated[list[str], Key("leased_by_name_server")] = field(default_factory=list)
    # Only until those of the nodes' view are chosen.
    zones_of_views: Annotated[list[DnsData], Key("zones_of_views")] = field(default_factory=list)

    @property
    def reservations(self) -> list[Reservation]:
        return [each for dhcp in self.dhcp for each in dhcp.reservations]

    def reservations_with(self, mac: str) -> list[Reservation]:
        return self._by_mac.get(mac, []) if mac else []

    @cached_property
    def _by_mac(self) -> dict[str, list[Reservation]]:
        found: dict[str, list[Reservation]] = {}
        for each in self.reservations:
            found.setdefault(each.mac, []).append(each)
        return found
