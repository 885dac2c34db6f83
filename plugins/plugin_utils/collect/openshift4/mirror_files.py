"""Reading the files that set mirrors, apart from install-config."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from glob import escape
from posixpath import dirname

from ...evidence.site_files import InstallDirectory, MirrorFiles
from ...knowledge.content import PUBLIC_REGISTRIES
from ...model.openshift4 import install_config
from ...readers.certificates import read_certificates
from ...readers.file_kinds import why_unrelated
from ...readers.installer.images import registry_of
from ...readers.installer.mirror_sets import (
    MirrorRule,
    has_mirror_set,
    is_mirror_output,
    read_mirror_output,
    read_mirror_sets,
)
from ...readers.installer.registries_conf import read_registries_conf
from ...readers.installer.state import STATE_FILE, consumed_file, consumed_files
from ...readers.source import Problem
from ..secrets import Secrets
from ..vantage import READ_SECONDS, Vantage
from .file_reader import FileReader
from .input_log import InputLog

# Where oc-mirror writes, seen from each folder that is called its workspace: v2, then v1.
_OUTPUT_FOLDERS = ("working-dir/cluster-resources", "cluster-resources", "oc-mirror-workspace/results-*", "results-*")
_OUTPUT = "output of a mirroring tool"
_NO_MIRRORS = "it has no mirror set, and is not the output of `oc adm release mirror`"
_GIVE_OUTPUT = (
    "Give oc-mirror's workspace or cluster-resources folder, or the text that `oc adm release mirror` printed."
)


def _without_lines(rules: list[MirrorRule]) -> list[MirrorRule]:
    """For a file in the installer's state, whose lines are not those of the state file."""
    return [replace(rule, location=rule.location._replace(line=None)) for rule in rules]


class MirrorReader:
    def __init__(self, vantage: Vantage, inputs: InputLog, directory: InstallDirectory) -> None:
        self._vantage, self._inputs, self._directory = vantage, inputs, directory
        self._reader, self.files = FileReader(vantage, inputs), MirrorFiles()

    def read_directory(self, install_dir: str, secrets: Secrets) -> None:
        path = escape(self._vantage.path(install_dir))
        patterns = [f"{path}/{folder}/*.{end}" for folder in ("openshift", "manifests") for end in ("y*ml", "json")]
        manifests = {file: text for found in self._reader.matching(patterns, []) for file, text in found.items()}
        sets = {file: text for file, text in manifests.items() if has_mirror_set(text)}
        is_for_agent = self._directory.is_for_agent
        # The agent-based installer loads no others.
        loaded = [file for file in manifests if not is_for_agent or re.search(r"(?:^|/)openshift/[^/]*\.ya?ml$", file)]
        for file, text in sets.items():
            if file not in loaded:
                self._inputs.unused(file, "the agent-based installer reads only YAML files in openshift/")
                continue
            rules, problems = read_mirror_sets(text, file)
            self.files.manifests += rules
            self.files.directory_problems += [*problems, *self._reader.colour_problems([file])]
            self._inputs.used("mirror set", file)
        for file in (file for file in manifests if dirname(file) in set(map(dirname, sets))):
            self._inputs.seen(file)  # the report no longer lists their folder as a whole
        if is_for_agent:
            states = self._reader.matching([f"{path}/{STATE_FILE}"], [])[0]
            if not loaded and all(config.recovered for config in self._directory.configs):
                self._read_consumed_sets(states)
            self._read_mirror_folder(path, states, secrets)

    def _read_consumed_sets(self, states: dict[str, str]) -> None:
        for file, state in states.items():
            extras = (text for _, text in consumed_files(state, "*manifests.ExtraManifests"))
            for text in filter(has_mirror_set, extras):
                rules, problems = read_mirror_sets(text, file)
                self.files.manifests += _without_lines(rules)
                self.files.directory_problems += [replace(each, line=0) for each in problems]

    def _read_mirror_folder(self, path: str, states: dict[str, str], secrets: Secrets) -> None:
        problems, configs = self.files.directory_problems, self._directory.configs
        unreadable: list[Problem] = []
        confs, bundles = self._reader.matching(
            [f"{path}/mirror/registries.conf", f"{path}/mirror/ca-bundle.crt"], unreadable
        )
        for each in unreadable:
            self._inputs.unused(each.file, each.reason)
        problems += unreadable
        is_replaced = any(not config.recovered for config in configs)
        for file, text in confs.items():
            self._inputs.used("registries.conf", file)
            self.files.registries_conf, unread = read_registries_conf(text, file)
            problems += [each for each in unread if each.partial or not is_replaced]  # it is parsed even then
        if is_replaced:
            for file in bundles:
                self._inputs.unused(file, "the installer makes it anew from install-config.yaml")
            return
        self._inputs.used("CA bundle", *bundles)
        for file, state in states.items():
            if not confs:
                self._read_consumed_conf(file, consumed_file(state, "*mirror.RegistriesConf"))
            if not bundles and not any(config.trust_bundle for config in configs):
                bundles = {file: consumed_file(state, "*mirror.CaBundle")}
        for file, text in bundles.items():
            with suppress(ValueError):
                self.files.ca_bundle = read_certificates(text.encode(), file)
            if self.files.ca_bundle:
                secrets.trust = text
            elif text.strip():
                problems.append(Problem(file, 0, "it has no complete PEM certificate", "Copy the mirror's CA again."))

    def _read_consumed_conf(self, file: str, text: str) -> None:
        """One that was only made from install-config adds nothing."""
        rules, problems = read_registries_conf(text, file)
        if {rule.mirror for rule in rules} != set(self._config_mirrors()):
            self.files.registries_conf = _without_lines(rules)
            self.files.directory_problems += [replace(each, line=0) for each in problems if not each.partial]

    def _config_mirrors(self) -> list[str]:
        return [mirror for config in self._directory.configs for mirror in install_config.mirrors(config).values()]

    def read_given(self, typed: list[str]) -> None:
        texts: dict[str, str] = {}
        for each in typed:
            problems: list[Problem] = []
            given = self._reader.given(self._output_folders(each) or [each], problems)
            own = {file: text for file, text in given.items() if self._is_output(file, text, is_listed="*" in each)}
            if not own and not problems:
                problems.append(Problem(self._vantage.shown(self._vantage.path(each)), 0, _NO_MIRRORS, _GIVE_OUTPUT))
            self.files.output_problems += problems
            texts |= own
        self._add({file: read_mirror_output(text, file) for file, text in texts.items()})

    def _output_folders(self, typed: str) -> list[str]:
        """Empty unless it is a workspace. The rest of that is images and logs."""
        path = self._vantage.path(typed)
        pattern = path if "*" in path else escape(path)
        requests = {
            "outputs": {"op": "find", "patterns": [f"{pattern}/{folder}/" for folder in _OUTPUT_FOLDERS]},
            "filled": {"op": "find", "patterns": [f"{pattern}/{folder}/*.yaml" for folder in _OUTPUT_FOLDERS]},
            "all": {"op": "find", "patterns": [f"{pattern}/*"]},
        }
        found = {key: each.get("paths", []) for key, each in self._vantage.run(requests, READ_SECONDS).items()}
        for entry in (*found["all"], *found["outputs"]) if found["filled"] else ():
            self._inputs.seen(self._vantage.shown(entry.rstrip("/")))
        return list(dict.fromkeys(map(dirname, found["filled"])))

    def _is_output(self, file: str, text: str, *, is_listed: bool) -> bool:
        reason = why_unrelated(file, text) if is_listed or file in self._reader.from_folders else ""
        if reason := reason or ("" if is_mirror_output(text) else "it sets no mirror"):
            self._inputs.unused(file, reason)
        return not reason

    def read_found(self, paths: list[str]) -> None:
        """A folder may hold the output for another site, so a file counts only if it names this cluster's registry."""
        own = set(map(registry_of, [*self._config_mirrors(), *(rule.mirror for rule in self.files.registries_conf)]))
        secrets = (config.pull_secret for config in self._directory.configs)
        # If the mirrors were forgotten, the pull secret may still name the registry.
        own = own or {registry_of(key) for each in secrets for key in each.registries}.difference(PUBLIC_REGISTRIES)
        read = {}
        unreadable: list[Problem] = []
        for texts in self._reader.matching(list(map(escape, paths)), unreadable):
            for file, text in self._reader.discovered(texts).items():
                rules, problems = read_mirror_output(text, file)
                if problems:
                    unreadable.append(problems[0])
                elif own.isdisjoint(registry_of(rule.mirror) for rule in rules):
                    self._inputs.passed_over(file, "it names no registry that install-config has as a mirror")
                else:
                    self._inputs.found.add(file)
                    read[file] = rules, problems
        for each in unreadable:
            self._inputs.passed_over(each.file, each.reason)
        self._add(read)

    def _add(self, read: dict[str, tuple[list[MirrorRule], list[Problem]]]) -> None:
        """oc-mirror v1 makes a folder for each run, and leaves the release out where it has not changed."""
        runs = {
            file: (found[1], int(found[2]))
            for file, (rules, _) in read.items()
            if (found := re.fullmatch(r"(.*)results-(\d{1,18})/[^/]+", file))
            and any(not rule.is_for_other_images for rule in rules)
        }
        for file, (rules, problems) in read.items():
            if file in runs and any(run[0] == runs[file][0] and run > runs[file] for run in runs.values()):
                self._inputs.unused(file, "a later run of oc-mirror has the release too")
                continue
            self._inputs.used(_OUTPUT, file)
            self.files.output += rules
            self.files.output_problems += problems
