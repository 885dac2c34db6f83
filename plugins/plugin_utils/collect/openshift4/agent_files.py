"""The agent-based installer's files in the install directory, before and after it has consumed them."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from glob import escape
from posixpath import basename, dirname

from ...evidence.site_files import InstallDirectory
from ...knowledge.agent_config import (
    AGENT_CONFIG_FILE,
    AGENT_IMAGES,
    MANIFESTS_FOLDER,
    NEEDED_MANIFESTS,
    NODES_CONFIG_FILE,
    RENDEZVOUS_FILE,
)
from ...readers.addresses import canonical_ip, is_address
from ...readers.installer.agent_config import AgentConfig, AgentHost, read_agent_config, read_baremetal_hosts
from ...readers.installer.agent_manifests import (
    AgentManifests,
    as_install_config,
    extra_manifest_problems,
    read_agent_manifests,
    schedulers,
)
from ...readers.installer.mirror_sets import has_mirror_set
from ...readers.installer.state import SCHEDULER_MANIFEST, consumed_file, consumed_files, masters_schedulable
from ...readers.source import Line, Problem
from ...readers.yaml_fields import Setting
from ...readers.yaml_text import YamlTooLarge
from ...wording import listing
from .file_reader import FileReader

_MISNAMED = r"(?i)agent[-_]?config\.ya?ml"
_OWN_KEYS = r"AgentConfig|rendezvousIP|macAddress"


class AgentFiles:
    def __init__(self, files: FileReader, directory: InstallDirectory) -> None:
        self._files, self._directory = files, directory
        self._manifests = AgentManifests()
        self._problems: list[Problem] = []
        self._config: AgentConfig | None = None
        self._misnamed: dict[str, str] = {}
        self._extras: dict[str, str] = {}  # of openshift/

    def read_all(self, path: str, entries: list[str]) -> None:
        """`entries` are the directory's files, as findings show them."""
        names = {basename(each): each for each in entries}
        own = (AGENT_CONFIG_FILE, RENDEZVOUS_FILE, MANIFESTS_FOLDER)
        misnamed = [names[name] for name in names if re.fullmatch(_MISNAMED, name) and AGENT_CONFIG_FILE not in names]
        self._directory.is_for_agent = any(name in own or re.fullmatch(AGENT_IMAGES, name) for name in names)
        if not (self._directory.is_for_agent or misnamed or NODES_CONFIG_FILE in names):
            return
        wanted = (AGENT_CONFIG_FILE, NODES_CONFIG_FILE, RENDEZVOUS_FILE, f"{MANIFESTS_FOLDER}/*.y*ml")
        patterns = [f"{escape(path)}/{name}" for name in (*wanted, *map(basename, misnamed[:1]))]
        configs, node_lists, addresses, manifests, *others = self._files.matching(patterns, self._problems)
        for each in self._problems:
            self._files.inputs.unused(each.file, each.reason)
        for file, text in configs.items():
            self.read_config(file, text)
        for file, text in node_lists.items():
            self.read_added(file, text)
        for file, text in addresses.items():
            if is_address(address := text.strip()):
                self._files.inputs.used("rendezvous address", file)
                self._directory.built_rendezvous = Setting(canonical_ip(address), Line(address, file))
        self._manifests = read_agent_manifests(manifests)
        for file in manifests:
            self._files.inputs.used("manifest", file)
        # Other programs have files of such names too.
        self._misnamed = {file: text for each in others for file, text in each.items() if re.search(_OWN_KEYS, text)}
        self._directory.is_for_agent |= bool(self._misnamed)
        if self._directory.is_for_agent:
            self._read_extra_manifests(path)

    def _read_extra_manifests(self, path: str) -> None:
        unread: list[Problem] = []
        found = self._files.matching([f"{escape(path)}/openshift/*.{end}" for end in ("yaml", "yml")], unread)
        self._directory.has_extra_manifests = any(found) or bool(unread)
        self._extras = {file: text for texts in found for file, text in texts.items()}
        for file, text in self._extras.items():
            if not has_mirror_set(text) and (problems := extra_manifest_problems(text, file)):  # those have a check
                self._files.inputs.used("manifest", file)
                self._problems += problems

    def read_scheduling(self, state: str) -> None:
        """The manifests can only make the masters schedulable: assisted-service overrides false for few workers."""
        found = schedulers(self._extras.items() or consumed_files(state, "*manifests.ExtraManifests"))
        for file, value in found if self._extras else ():
            if value is None:
                reason = f"of the Scheduler manifests and {basename(SCHEDULER_MANIFEST)}, the first by name is used"
                self._files.inputs.left_out(file, reason)
            else:
                self._files.inputs.used("manifest", file)
        is_set = self._manifests.get("AgentClusterInstall", "spec.mastersSchedulable") is True
        if "AgentClusterInstall" not in self._manifests.data:
            with suppress(YamlTooLarge):
                is_set = any(masters_schedulable(consumed_file(state, "*manifests.AgentClusterInstall")))
        self._directory.masters_schedulable = [True] * (is_set or any(value for _, value in found))

    def read_config(self, file: str, text: str) -> None:
        self._files.inputs.used("agent-config", file)
        self._directory.is_for_agent = True
        self._config = read_agent_config(text, file)
        self._config.problems += self._files.colour_problems([file])

    def read_added(self, file: str, text: str) -> None:
        self._files.inputs.used("list of nodes to add", file)
        self._directory.added_nodes = read_agent_config(text, file, adds_nodes=True)

    def read_copy(self, file: str, text: str) -> None:
        """From the state file. `text` is empty if the install had no agent-config.yaml."""
        self._directory.is_for_agent = True
        if text and not self._config:
            self._config = read_agent_config(text, file, recovered=True)

    @property
    def release_image(self) -> str:
        return self._manifests.release_image

    def install_config(self, saved: str) -> tuple[str, str]:
        """The file and the text of the install-config that the manifests stand for. Both are empty without them."""
        text, files = as_install_config(self._manifests, saved), self._manifests.files
        missing = [name for kind, name in NEEDED_MANIFESTS.items() if basename(files.get(kind, "")) != name]
        if files and missing and not (saved or self._directory.configs or self._manifests.problems):
            reason = f"there is no install-config.yaml, and the manifests lack {listing(missing)}"
            folder = dirname(next(iter(files.values())))
            self._problems.append(Problem(folder, 0, reason, "Add what is missing.", partial=False))
        return ("", "") if text == saved else (files["AgentClusterInstall"], text)

    def finish(self, install_config: str) -> None:
        """`install_config` is the text of the one in use."""
        directory = self._directory
        if not directory.is_for_agent:
            return
        for file, text in self._misnamed.items() if not self._config and not self._manifests.files else ():
            self.read_config(file, text)
            reason = f"the installer reads only the name {AGENT_CONFIG_FILE}"
            self._problems.append(Problem(file, 0, reason, "Rename the file.", partial=False))
        config = self._config or self._without_file()
        if config.recovered or not config.hosts:
            self._add_manifests(config)
        elif stale := self._manifests.files.get("NMStateConfig"):
            self._files.inputs.left_out(stale, f"the installer makes it again from {AGENT_CONFIG_FILE}")
        for source in directory.configs if not config.hosts and config.is_readable else ():
            config.hosts, problems = read_baremetal_hosts(install_config, source.file, recovered=source.recovered)
            config.problems += problems
        config.problems += self._problems
        config.is_readable = config.is_readable and not any(each.partial for each in config.problems)
        if config.recovered:
            config.rendezvous = config.rendezvous or directory.built_rendezvous
        directory.agent_config = config
        directory.time_servers += map(str, config.time_servers)

    def _without_file(self) -> AgentConfig:
        built = self._directory.built_rendezvous
        known = [self._manifests.files.get("NMStateConfig"), built and built.location.file]
        known += [*(each.file for each in self._problems), *(each.file for each in self._directory.configs)]
        return AgentConfig(str(next(filter(None, known), "")), recovered=True)

    def _add_manifests(self, config: AgentConfig) -> None:
        """Admins edit the manifests, so their networks win. Only the state file has host names and roles."""
        config.problems += self._manifests.problems
        config.time_servers = self._manifests.time_servers or config.time_servers
        config.hosts = _merged(config.hosts, self._manifests.hosts)


def _merged(saved: list[AgentHost], edited: list[AgentHost]) -> list[AgentHost]:
    if not edited:
        return saved
    by_mac = {nic.mac: host for host in saved for nic in host.nics}
    hosts, matched = [], set()
    for host in edited:
        old = next((by_mac[nic.mac] for nic in host.nics if nic.mac in by_mac), None)
        hosts.append(replace(old, nics=host.nics, network=host.network) if old else host)
        matched.add(old)
    return [*hosts, *(host for host in saved if not host.network and host not in matched)]
