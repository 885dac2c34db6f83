"""Reading the install directory, at any stage of the install."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from glob import escape
from pathlib import PurePosixPath
from posixpath import basename, dirname

from ...decoding import decode, without_bom
from ...errors import InputError
from ...evidence.site_files import InstallDirectory
from ...evidence.site_options import SiteOptions
from ...knowledge.agent_config import AGENT_CONFIG_FILE, MANIFESTS_FOLDER, NODES_CONFIG_FILE
from ...knowledge.releases4 import parse_release4
from ...readers.file_kinds import unsupported_installer_file, unsupported_kind
from ...readers.host.time_sources import read_ntp_servers
from ...readers.installer import state as installer_state
from ...readers.installer.agent_config import is_agent_file
from ...readers.installer.credentials import read_auths, read_pull_secret
from ...readers.installer.ignition import read_ignition
from ...readers.installer.install_config import InstallConfig, read_with_secrets
from ...readers.installer.progress import PROGRESS_LINES, read_progress
from ...readers.installer.state import CONFIG_FILE, CONFIG_MANIFEST, LOG_FILE, SCHEDULER_MANIFEST, STATE_FILE
from ...readers.source import Problem
from ...readers.yaml_text import YamlTooLarge
from ..secrets import Secrets
from ..vantage import READ_SECONDS, Vantage
from .agent_files import AgentFiles
from .file_reader import FileReader
from .input_log import InputLog


def read_directory(vantage: Vantage, options: SiteOptions, secrets: Secrets, inputs: InputLog) -> InstallDirectory:
    """`install_dir` may also name one install-config or Ignition file."""
    path = vantage.path(options.install_dir)
    listed = vantage.run(
        {
            "names": {"op": "find", "patterns": [escape(path), f"{escape(path)}/", f"{escape(path)}/*"]},
            "log": {"op": "read", "path": f"{path}/{LOG_FILE}", "match": rf"OpenShift Installer \S+|{PROGRESS_LINES}"},
        },
        READ_SECONDS,
    )
    paths = listed["names"].get("paths", [])
    files = FileReader(vantage, inputs)
    reader = _DirectoryReader(files, secrets)
    is_one_file = path in paths and f"{path}/" not in paths
    if is_one_file:
        reader.read_one(options.install_dir)
    else:
        reader.read_log(listed["log"].get("text", ""))
        entries = [vantage.shown(each) for each in paths if each.rstrip("/") != path]
        reader.read_all(path, entries)
        if "text" in listed["log"]:
            inputs.used("installer's log", vantage.shown(f"{path}/{LOG_FILE}"))
        _note_others(entries, inputs)
    directory, names = reader.directory, [PurePosixPath(each).name for each in paths]
    has_input = directory.configs or directory.ignitions or (options.add_nodes and directory.added_nodes)
    if not (has_input or directory.config_problems):
        # A playbook that knows the domain may run before it has written install-config.
        has_hosts = directory.added_nodes or (is_one_file and directory.agent_config)
        may_lack = options.cluster_domain or options.may_lack_config or has_hosts
        is_fatal = not (names if options.add_nodes else may_lack)
        problem = Problem(vantage.shown(path), 0, *_no_config(names, files.path_fix), is_fatal)
        directory.config_problems.append(problem)
        inputs.unused(problem.file, problem.reason)
    return directory


def read_additions(
    vantage: Vantage, options: SiteOptions, paths: list[str], directory: InstallDirectory, inputs: InputLog
) -> None:
    """Files for new nodes that lie outside the install directory replace its own."""
    for path in paths:
        found = read_directory(vantage, replace(options, install_dir=path), Secrets(), inputs)
        directory.added_nodes = found.added_nodes or directory.added_nodes
        for old in [each for each in directory.ignitions if basename(each.file) == basename(path)]:
            directory.ignitions.remove(old)
            inputs.left_out(old.file, f"{vantage.shown(path)} is used instead")
        directory.ignitions += found.ignitions
        directory.ignition_problems += found.config_problems


def _note_others(entries: list[str], inputs: InputLog) -> None:
    folders_read = {dirname(each.file) for each in inputs.all() if not each.unused}
    for entry in entries:
        if kind := unsupported_installer_file(basename(entry)):
            inputs.unsupported(entry, kind)
        elif entry not in folders_read:
            inputs.seen(entry)


def _no_config(names: list[str], path_fix: str) -> tuple[str, str]:
    """The reason and the fix."""
    if not names:
        return "there is no such directory", path_fix.replace("the path", "the path (shiftready_install_dir)")
    near = [name for name in names[1:] if name.lower().replace("_", "-").startswith("install-config")]
    fix = f"The installer reads only that name; copy {near[0]} to it." if near else "Put it there, or correct the path."
    return f"there is no {CONFIG_FILE}, and no file generated from one", fix


class _DirectoryReader:
    def __init__(self, files: FileReader, secrets: Secrets) -> None:
        self._files, self._secrets, self.directory = files, secrets, InstallDirectory()
        self._copies: list[tuple[str, str]] = []  # of install-config, in generated files
        self._pull_secret = ""
        self._agent = AgentFiles(files, self.directory)
        self._texts: dict[str, str] = {}  # of each install-config that was read, by file

    def _note_version(self, version: str, source: str) -> None:
        with suppress(InputError):
            if not self.directory.version and parse_release4(version, source):
                self.directory.version, self.directory.version_source = version, source

    def _read_config(self, text: str, file: str, *, recovered: bool = False) -> InstallConfig:
        self._texts[file] = text
        config, whole = read_with_secrets(text, file, recovered=recovered)
        config.problems += [] if recovered else self._files.colour_problems([file])
        self._secrets.auths |= read_auths(whole.get("pullSecret") or "")
        self._secrets.trust = whole.get("additionalTrustBundle") or ""
        for key in ("httpProxy", "httpsProxy"):
            self._secrets.add_url((whole.get("proxy") or {}).get(key))
        return config

    def read_log(self, lines: str) -> None:
        self._note_version(installer_state.last_logged_version(lines), "the installer's log")
        self.directory.progress = read_progress(lines)
        self.directory.was_installed = bool(self.directory.progress)

    def read_one(self, typed: str) -> None:
        for file, text in self._files.given([typed], self.directory.config_problems).items():
            if file.endswith(".ign"):
                self._read_ignition(file, text)
            elif basename(file) == NODES_CONFIG_FILE:
                self._agent.read_added(file, text)
            elif is_agent_file(text) or basename(file) == AGENT_CONFIG_FILE:
                self._agent.read_config(file, text)
                beside = f"{escape(dirname(self._files.path(file)))}/{CONFIG_FILE}"
                for name, config in self._files.matching([beside], [])[0].items():
                    self._files.inputs.used("install-config", name)
                    self.directory.configs.append(self._read_config(config, name))
            elif kind := unsupported_kind(text):
                self._files.inputs.unsupported(file, kind)
            else:
                self._files.inputs.used("install-config", file)
                self.directory.configs.append(self._read_config(text, file))
        self._recover()

    def read_all(self, path: str, entries: list[str]) -> None:
        directory, inputs, problems = self.directory, self._files.inputs, list[Problem]()
        patterns = [
            f"{escape(path)}/{name}" for name in (CONFIG_FILE, STATE_FILE, CONFIG_MANIFEST, SCHEDULER_MANIFEST, "*.ign")
        ]
        patterns += [f"{escape(path)}/{folder}/*chrony*.y*ml" for folder in ("openshift", "manifests")]
        configs, states, manifests, schedulers, ignitions, *chrony = self._files.matching(patterns, problems)
        for file, text in (each for found in chrony for each in found.items()):
            inputs.used("manifest", file)
            self._read_time_servers(file, text)
        inputs.used("install-config", *configs)
        inputs.used("installer's state", *states)
        inputs.used("manifest", *manifests, *schedulers)
        for each in problems:
            inputs.unused(each.file, each.reason)
            (directory.ignition_problems if each.file.endswith(".ign") else directory.config_problems).append(each)
        directory.configs = [self._read_config(text, file) for file, text in configs.items()]
        directory.has_manifests = bool(manifests)
        self._agent.read_all(path, entries)
        for file, text in states.items():
            self._read_state(file, text)
        for file, text in manifests.items():
            self._read_manifest(CONFIG_MANIFEST, file, text)
        for file, text in schedulers.items():
            self._read_manifest(SCHEDULER_MANIFEST, file, text)
        for file, text in ignitions.items():
            self._read_ignition(file, text)
        if directory.is_for_agent:
            self._agent.read_scheduling("".join(states.values()))
            for file in schedulers:
                inputs.left_out(file, "the agent-based installer reads openshift/, and not manifests/")
        self._recover()

    def _read_manifest(self, manifest: str, file: str, text: str) -> None:
        try:
            if manifest == CONFIG_MANIFEST:
                self._copies.append((file, installer_state.config_in_manifest(text, file)))
            else:
                self.directory.masters_schedulable = installer_state.masters_schedulable(text, file)
        except YamlTooLarge as error:
            self.directory.config_problems.append(error.args[0])

    def _read_time_servers(self, file: str, manifest: str) -> None:
        with suppress(YamlTooLarge):  # no check depends on them
            self.directory.time_servers += installer_state.time_servers(manifest, file)

    def _read_state(self, file: str, text: str) -> None:
        try:
            state, saved = installer_state.read_state(without_bom(text), file)
        except ValueError:
            problem = Problem(file, 0, "the installer's state file is damaged", "Start again in a new directory.")
            self.directory.ignition_problems.append(problem)
            return
        self.directory.states.append(state)
        self._copies.append((file, saved.install))
        if saved.is_for_agent:
            self._agent.read_copy(file, saved.agent)
        self.directory.release_image = state.release_image
        self._note_version(state.release, "the release image")

    def _read_ignition(self, file: str, text: str) -> None:
        self._files.inputs.used("Ignition file", file)
        ignition, embedded = read_ignition(text, file, is_verbatim=file not in self._files.cleaned)
        ignition.problems += self._files.colour_problems([file])
        self.directory.ignitions.append(ignition)
        for path, content in embedded.items():
            text = decode(content)
            if (manifest := path.removeprefix("/opt/openshift/")) in (CONFIG_MANIFEST, SCHEDULER_MANIFEST):
                self._read_manifest(manifest, file, text)
            elif path == installer_state.CHRONY_CONF:
                self.directory.time_servers += read_ntp_servers(text)
            elif manifest.startswith(("openshift/", "manifests/")):
                self._read_time_servers(file, text)
            elif path == "/root/.docker/config.json":
                self._pull_secret = text
            elif path.startswith("/usr/local/bin/release-image"):
                self.directory.release_image = self.directory.release_image or installer_state.release_image_in(text)
                self._note_version(installer_state.release_in(text), "the release image")

    def _recover(self) -> None:
        """The installer deletes install-config.yaml, so fall back to a copy in the generated files."""
        if image := self._agent.release_image:
            self.directory.release_image = installer_state.release_image_in(image) or self.directory.release_image
            self._note_version(installer_state.release_in(image), "the release image")
        saved = (text for file, text in self._copies if basename(file) == STATE_FILE)
        self._copies.insert(0, self._agent.install_config(next(saved, "")))
        copies = (self._read_config(text, file, recovered=True) for file, text in self._copies if text)
        if not self.directory.configs and (config := next((copy for copy in copies if copy.values), None)):
            if self._pull_secret:
                config.pull_secret = read_pull_secret(self._pull_secret)
                self._secrets.auths = read_auths(self._pull_secret)
            config.is_from_manifests = basename(dirname(config.file)) == MANIFESTS_FOLDER
            self.directory.configs.append(config)
        self._agent.finish("".join(self._texts[each.file] for each in self.directory.configs))
