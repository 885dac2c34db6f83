"""The options, files, domain and release of an OpenShift 4 site."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from ...evidence.document import Evidence
from ...evidence.host import HostEvidence
from ...evidence.network import Network
from ...evidence.site_files import ServedFile, SiteFiles
from ...knowledge import releases4
from ...knowledge.releases4 import Minors, Release4, narrowed, parse_release4
from ...knowledge.site4 import API_INT
from ...readers.addresses import canonical_ip, ip_version
from ...readers.boot.kernel_ip import KernelIp
from ...readers.boot.menu import BootEntry
from ...readers.host.iproute import InterfaceAddress
from ...readers.installer.agent_config import AgentConfig
from ...readers.installer.ignition import Ignition
from ...readers.installer.install_config import InstallConfig
from ..finding import MissingEvidence
from ..host import Host
from ..names import is_dns_name, url_host
from ..requirements import Requirements
from . import install_config
from .boot import kernel_args
from .installer_choice import choose_installer, with_release_of
from .worker_files import worker_files


def not_given(what: str, option: str) -> MissingEvidence:
    fix = f"Provide {'them' if what.endswith('were') else 'it'} to run this check (shiftready_{option})."
    return MissingEvidence(f"No {what} given or found.", fix=fix, status="skipped")


class SiteInputs:
    def __init__(self, evidence: Evidence, requirements: Requirements | None = None) -> None:
        section = evidence.require_openshift4()
        self.offline = evidence.offline
        self.check_mode = evidence.check_mode
        self.token = evidence.token
        self.single_host = evidence.single_host
        self.run_options = evidence.run_options
        self.requirements = requirements or Requirements()
        self.random_label = f"shiftready-{evidence.token[:8]}"  # only a wildcard record matches it
        self.now = evidence.timestamp
        names = {name: list(addresses) for name, addresses in self.requirements.names.items()}
        self.files, self.has_read_files = section.files or SiteFiles(), section.files is not None
        given, found = section.options, self.files.found
        self.options = replace(
            given,
            names=given.names | names,
            install_dir=found.install_dir or given.install_dir,
            lb_config=given.lb_config or found.lb_config,
            dns_files=given.dns_files or found.dns_files,
            boot_files=given.boot_files or found.boot_files,
        )
        # Only new workers are checked. A diagnosis or a postflight of a finished install is about all of its nodes.
        self.is_installed = given.add_nodes or (evidence.KIND == Evidence.KIND and self.files.directory.holds_cluster)
        if self.is_installed:
            self.files = worker_files(self.files, self.options)
        self.network, self.has_probed = section.network or Network(), section.network is not None
        self.vantage_failure = section.failure
        self.directory, program = self.files.directory, self.files.installer
        self.installer_choice = choose_installer(
            program, evidence.version or "", self.run_options.release_image, self.directory
        )
        if self.installer_choice.is_of_site:
            self.directory = with_release_of(program, self.directory)
        # The vantage host, or None if its facts were not collected.
        facts, name = self.network.facts, self.options.vantage or "localhost"
        self.helper = Host(name, 0, {"helper"}, HostEvidence(facts)) if facts else None
        self._version = evidence.version
        self.derived: dict[object, Any] = {}

    @property
    def has_cluster(self) -> bool:
        """Whether a control plane runs, which new Ignition files or reinstalled masters would lose."""
        return self.options.add_nodes or self.directory.was_installed

    @property
    def tests_pulls(self) -> bool:
        """For new nodes, only the install's own settings show where they pull from."""
        return not self.is_installed or bool(self.options.add_nodes and self.known_config)

    def helper_has(self, address: str) -> bool:
        """Whether the vantage host has the address. Raises if its addresses could not be listed."""
        return self.helper is not None and self.helper.facts.holds(address)

    @cached_property
    def helper_interfaces(self) -> list[InterfaceAddress]:
        """The vantage host's addresses, without loopback."""
        entries = self.helper.facts.all_interfaces if self.helper else []
        return [each for each in entries if self.helper_has(each.address)]

    def require_files(self) -> None:
        if self.has_read_files:
            return
        if self.offline and not self.vantage_failure:
            raise MissingEvidence("The files are on the vantage host, which an offline run does not contact.")
        raise MissingEvidence("The vantage host could not be reached.", "installer.unreachable")

    def require_network(self) -> None:
        if not self.has_probed:
            raise MissingEvidence("The vantage host could not be reached.", "installer.unreachable")

    @cached_property
    def known_config(self) -> InstallConfig | None:
        return next((config for config in self.directory.configs if config.values), None)

    @property
    def config(self) -> InstallConfig:
        if self.known_config:
            return self.known_config
        if not self.options.install_dir:
            raise not_given("install directory was", "install_dir")
        self.require_files()
        if self.is_installed:
            raise MissingEvidence("The directory has no install-config that can be read.", status="skipped")
        if not self.directory.configs and not any(problem.fatal for problem in self.directory.config_problems):
            raise MissingEvidence("There is no install-config.yaml yet.", status="skipped")
        raise MissingEvidence("No install-config could be read.", "install_config.file")

    @property
    def is_validated_by_installer(self) -> bool:
        """Whether openshift-install has applied its own rules to this install-config, whatever it found."""
        return self.files.installer.has_judged_config and self.installer_choice.has_authority

    @property
    def agent(self) -> AgentConfig | None:
        """The hosts that boot the agent's image, to install the cluster or to join it."""
        return (None if self.is_installed else self.directory.agent_config) or self.directory.added_nodes

    def setting(self, path: str) -> Any:
        """A value of install-config, or None."""
        return self.known_config.get(path) if self.known_config else None

    @property
    def has_machine_network(self) -> bool:
        """Whether install-config is known to have one, if only by default."""
        networks = install_config.networks(self.known_config) if self.known_config else []
        return any(each.key == "machineNetwork" for each in networks)

    @cached_property
    def machine_networks(self) -> list[str]:
        """The CIDRs that install-config lists. The default does not count."""
        networks = install_config.networks(self.known_config) if self.known_config else []
        return [each.cidr for each in networks if each.key == "machineNetwork" and not each.is_default]

    @cached_property
    def vips(self) -> list[str]:
        """Those of the API and of ingress, in canonical form."""
        config = self.known_config
        kinds = ("api", "ingress")
        return [canonical_ip(vip) for kind in kinds for vip in install_config.vips(config, kind)] if config else []

    @property
    def has_user_managed_lb(self) -> bool:
        return self._asks_for_own_lb and not self.ignores_lb_type

    @property
    def ignores_lb_type(self) -> bool:
        """The agent-based installer leaves it out of the manifests. It counts only if the admin has put it there."""
        return self._asks_for_own_lb and self.directory.is_for_agent and not self.config.is_from_manifests

    @property
    def _asks_for_own_lb(self) -> bool:
        platform = install_config.platform(self.known_config) if self.known_config else ""
        return bool(self.setting(f"platform.{platform}.loadBalancer.type") == "UserManaged")

    @cached_property
    def ip_versions(self) -> list[int]:
        """Those of the cluster's networks, the primary one first. Empty without an install-config."""
        networks = install_config.networks(self.known_config) if self.known_config else []
        stated = (each for each in networks if each.key == "serviceNetwork" or not each.is_default)
        return list(dict.fromkeys(ip_version(each.cidr) for each in stated if each.cidr))

    @cached_property
    def known_domain(self) -> str:
        """The cluster domain, or empty."""
        pointed = (url_host(source) for each in self.directory.ignitions for source in each.sources)
        recorded = {record.name for source in self.files.dns for record in source.records}
        served = [name for name in recorded if name.startswith(f"{API_INT}.")]
        candidates = [
            install_config.cluster_domain(self.known_config) if self.known_config else "",
            self.options.cluster_domain,
            self.options.logged_domain,
            *(name.partition(".")[2] for name in pointed if name.startswith(f"{API_INT}.")),
            served[0].partition(".")[2] if len(served) == 1 else "",
        ]
        return next(filter(is_dns_name, candidates), "")

    @property
    def domain(self) -> str:
        if self.known_domain:
            return self.known_domain
        if not self.options.install_dir or (self.is_installed and self.has_read_files):
            raise not_given("cluster domain was", "cluster_domain")
        self.require_files()
        raise MissingEvidence(
            "The cluster's domain is not known.",
            "install_config.file",
            fix="State the cluster's domain (shiftready_cluster_domain).",
        )

    def endpoint(self, label: str) -> str:
        """The full name to look up. For *.apps it is a random name that only the wildcard matches."""
        return f"{label.replace('*', self.random_label)}.{self.domain}"

    @property
    def stated_version(self) -> str:
        return self._version or self.directory.version

    @cached_property
    def release(self) -> Release4:
        """With `add_nodes`, the files show only what the cluster was before any upgrade."""
        if self._version:
            return parse_release4(self._version, "shiftready_version")
        found = self.installed_release
        if self.options.add_nodes and found.minors.last < releases4.NEWEST:
            later = found.minors._replace(last=releases4.NEWEST)
            found = found._replace(minors=later, source=f"{found.source}, and any upgrade since")
        shared = found.minors.overlap(releases4.HAS_NODES_CONFIG)
        if self.is_installed and self.directory.added_nodes and shared and shared != found.minors:
            return found._replace(minors=shared, source="the releases that read nodes-config.yaml")
        return found

    @cached_property
    def installed_release(self) -> Release4:
        """The version that was found, or else the range that fits the files."""
        if self.directory.version:
            return parse_release4(self.directory.version, self.directory.version_source)
        return narrowed(self._release_hints())

    def _release_hints(self) -> Iterator[tuple[Minors, str]]:
        if self.directory.is_for_agent:
            yield releases4.HAS_AGENT_INSTALLER, "the agent-based installer's files"
        for ignition in self.directory.ignitions:
            yield releases4.IGNITION_SPECS.get(ignition.version[:3], releases4.ANY_4X), "the Ignition spec"
        if any(entry.value(kernel_args.ROOTFS_URL) or "live" in entry.kernel for entry in self.boot_entries):
            yield releases4.LIVE_IMAGES, "the boot images"
        if self.setting("arbiter") or self.setting("controlPlane.fencing"):
            yield releases4.ALLOWS_TWO_MASTERS, "the keys in install-config"
        elif self.setting("imageDigestSources"):
            yield releases4.HAS_DIGEST_SOURCES, "the keys in install-config"
        elif self.setting("networking.machineNetwork"):
            yield releases4.HAS_MACHINE_NETWORK_KEY, "the keys in install-config"

    @cached_property
    def possible_entries(self) -> list[BootEntry]:
        """With the commands of scripts that may not run. Nothing about the site follows from those."""
        return list(filter(kernel_args.is_coreos, self.files.boot_entries))

    @cached_property
    def boot_entries(self) -> list[BootEntry]:
        return [entry for entry in self.possible_entries if not entry.is_conditional]

    @cached_property
    def static_entries(self) -> list[tuple[BootEntry, KernelIp]]:
        return [(entry, ip) for entry in self.boot_entries if (ip := kernel_args.static_ip(entry)).address]

    @cached_property
    def unfetched_files(self) -> list[ServedFile]:
        """The Ignition files in the web server's folders. Where the server has answered, its answer counts instead."""
        fetched = self.network.fetched
        return [each for each in self.files.served if not (each.url in fetched and fetched[each.url].status)]

    @cached_property
    def served_ignitions(self) -> list[Ignition]:
        fetched = [each for fetched in self.network.fetched.values() for each in fetched.ignitions]
        on_disk = [each for served in self.unfetched_files if served.is_certain for each in served.ignitions]
        return [each for each in (*fetched, *on_disk) if each.version and each not in self.directory.ignitions]
