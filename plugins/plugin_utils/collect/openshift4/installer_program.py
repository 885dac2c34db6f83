"""Asks openshift-install for its release, and has it validate a private copy of the configuration."""

from __future__ import annotations

import re
from glob import escape
from posixpath import basename, dirname

from ... import limits
from ...decoding import without_bom
from ...errors import InputError
from ...evidence.host import ProbeResult
from ...evidence.installer_program import InstallerCall, InstallerProgram, Verdict
from ...evidence.site_options import SiteOptions
from ...knowledge import installer_program as known
from ...knowledge.agent_config import AGENT_CONFIG_FILE
from ...knowledge.releases4 import ANY_4X, Minors, parse_release4
from ...model.names import url_host
from ...model.openshift4 import install_config
from ...model.openshift4.inputs import SiteInputs
from ...readers.installer.state import CONFIG_FILE, release_image_in
from ...readers.known_secrets import KNOWN_SECRETS
from ...readers.secret_values import SecretFinder
from ...wording import listing
from ..vantage import READ_SECONDS, Vantage

VALIDATION = "installer.validation"
_CHECKS = (VALIDATION, "installer.release")
_AGENT_FILES = (
    AGENT_CONFIG_FILE,
    "openshift/*.y*ml",
    "cluster-manifests/*.y*ml",
    "mirror/registries.conf",
    "mirror/*.crt",
)
_ZTP_FILE = "cluster-manifests/agent-cluster-install.yaml"
_NAME_IT = "name it with its full path (shiftready_installer_command)"
_BY_HAND = "Run `{}` on a copy of the directory, where the installer may do that."
VERSION_SECONDS = 20
VALIDATION_SECONDS = 90  # it waits 60 for a vCenter that does not answer
_SPARE_SECONDS = 15  # to look up the vCenter's name, and to clean up


class _NoAnswer(Exception):
    def __init__(self, verdict: Verdict, obstacle: str, fix: str) -> None:
        super().__init__(obstacle)
        self.parts = verdict, obstacle, fix


def ask_installer(site: SiteInputs, vantage: Vantage, given: SiteOptions, *, is_live: bool) -> InstallerProgram:
    """`given` may name a folder above the install directory. No program is taken from there either."""
    call, directory = site.options.installer, site.directory
    has_files = directory.configs or directory.ignitions or directory.is_for_agent
    if site.is_installed or not (call and has_files and site.run_options.wants(*_CHECKS)):
        return InstallerProgram()
    interview = _Interview(site, call, vantage, given.install_dir, is_live)
    try:
        if interview.find():
            interview.identify()
            if site.run_options.wants(VALIDATION):
                interview.validate()
    except _NoAnswer as gap:
        interview.answer.verdict, interview.answer.obstacle, interview.answer.fix = gap.parts
    return interview.answer


class _Interview:
    def __init__(self, site: SiteInputs, call: InstallerCall, vantage: Vantage, root: str, live: bool) -> None:
        self._site, self._call, self._vantage, self._is_live = site, call, vantage, live
        self.answer = InstallerProgram(is_named=bool(call.program))
        self._path = vantage.path(site.options.install_dir)
        # install_dir may name one file.
        self._is_file = any(each.file == vantage.shown(self._path) for each in site.directory.configs)
        self._is_file |= self._path.endswith((".yaml", ".yml", ".ign"))
        folders = [dirname(self._path)] if self._is_file else [self._path, vantage.path(root)]
        self._scope = {"untrusted": folders, "search_path": call.environment.get("PATH")}
        self._tools: dict[str, str] = {}

    def find(self) -> bool:
        program, site = self._call.program, self._site
        if self._call.wrapper:
            obstacle = f"the command starts it through {self._call.wrapper}, which may give another one than the PATH"
            raise _NoAnswer("failed", obstacle, f"For a preflight, {_NAME_IT}.")
        wanted = known.FIPS if site.setting("fips") else known.BAREMETAL if site.setting("platform.baremetal") else ""
        names = [program] if program else sorted(known.NAMES, key=lambda name: name != wanted)
        bare = [name for name in (*names, known.NMSTATECTL, known.OC) if "/" not in name]
        result = self._vantage.run({"which": {"op": "which", "names": bare, **self._scope}}, READ_SECONDS)["which"]
        self._tools, avoided = result.get("found", {}), result.get("avoided", {})
        self.answer.path = next((self._tools[name] for name in names if name in self._tools), "")
        if "/" in program:
            try:
                self.answer.path = self._vantage.path(program)
            except InputError:
                raise _NoAnswer(
                    "failed", f"{program} is not an absolute path", f"On the vantage host, {_NAME_IT}."
                ) from None
        if not self.answer.path and (found := [avoided[name] for name in names if name in avoided]):
            obstacle = f"the PATH leads to {found[0]} through the checked folder or a relative entry"
            raise _NoAnswer("not_asked", obstacle, f"If you trust that program, {_NAME_IT}.")
        if not self.answer.path and program:
            raise _NoAnswer(
                "failed", f"{program} is not on the PATH of {self._vantage.name}", f"Install it, or {_NAME_IT}."
            )
        return bool(self.answer.path)

    def identify(self) -> None:
        from ...readers.installer.answers import read_identity  # most runs have no installer

        result = self._run(["version"], VERSION_SECONDS)
        if result["rc"] or not (identity := read_identity(result["text"])):
            raise self._failure(["version"], result)
        answer = self.answer
        answer.version, answer.release_image, answer.architecture = identity
        answer.version = answer.version if self._minors() != ANY_4X else ""
        if override := result.get("reported"):
            answer.release_image, answer.architecture = release_image_in(override), ""

    def _minors(self) -> Minors:
        try:
            return parse_release4(self.answer.version, "").minors
        except InputError:
            return ANY_4X

    def validate(self) -> None:
        from .installer_reasons import note_verdict

        answer, is_for_agent = self.answer, self._site.directory.is_for_agent
        words = list(known.VALIDATE_AGENT if is_for_agent else known.VALIDATE)
        sources, texts = self._read_inputs()
        if not {CONFIG_FILE, _ZTP_FILE} & texts.keys():  # it has consumed them, and so accepted them
            return
        answer.command = " ".join(words)
        answer.missing_tools = [known.OC] if is_for_agent and known.OC not in self._tools else []
        contacts = self._contacts(texts[CONFIG_FILE]) if CONFIG_FILE in texts else []
        if self._site.check_mode:
            raise _NoAnswer("not_asked", "check mode writes no copy of the files", "Run without --check.")
        result = self._run(words, VALIDATION_SECONDS, sources, contacts)
        shown = {name: self._vantage.shown(path) for name, path in sources.items()}
        answer.files = list(shown.values())
        if not note_verdict(answer, result["rc"], result["text"], texts, shown):
            raise self._failure(words, result)

    def _read_inputs(self) -> tuple[dict[str, str], dict[str, str]]:
        """The path and the text of each, by its name in the copy. The state file would hide what has changed."""
        directory, folder = self._site.directory, dirname(self._path) if self._is_file else self._path
        names = (CONFIG_FILE, *(_AGENT_FILES if directory.is_for_agent else ()), "image-based-*.yaml")
        patterns, renamed = [f"{escape(folder)}/{name}" for name in names], {}
        if self._is_file and all(each.recovered for each in directory.configs):
            return {}, {}
        if self._is_file:  # whatever its name is. An agent's file is read with the install-config beside it
            renamed = {self._path: AGENT_CONFIG_FILE if directory.is_for_agent else CONFIG_FILE}
            patterns = [escape(self._path), *(patterns[:1] if directory.is_for_agent else ())]
        results = self._vantage.run({each: {"op": "files", "pattern": each} for each in patterns}, READ_SECONDS)
        sources, texts, secrets = {}, {}, SecretFinder()
        for pattern, result in results.items():
            for path, file in result["files"].items() if "files" in result else [(pattern, result)]:
                name = renamed.get(path) or path.removeprefix(f"{folder}/")
                if name.startswith("image-based-"):
                    raise _NoAnswer("not_asked", "an image-based install has rules of its own", "")
                if "text" not in file:
                    obstacle = f"{self._vantage.shown(path)} cannot be copied: {file.get('error', 'no answer')}"
                    raise _NoAnswer("failed", obstacle, "Correct the file, or move it out of the directory.")
                if not file.get("in_folder"):
                    sources[name], texts[name] = path, without_bom(file["text"])
                    secrets.search_file(texts[name])
        KNOWN_SECRETS.add(secrets.values, secrets.names)
        return sources, texts

    def _contacts(self, text: str) -> list[str]:
        """The names that it would look up or connect to. Raises if it must not be asked."""
        from ...readers.installer.field_paths import descendants, find, read_fields

        root, by_hand = read_fields(text), _BY_HAND.format(f"{basename(self.answer.path)} {self.answer.command}")
        platforms = {key.key.lower(): key for each in find(root, "platform") for key in each.children() if key}
        config = self._site.known_config
        if not (platforms and config):
            raise _NoAnswer("not_asked", "the platform is not known, and on some it logs in", "Correct the file first.")
        if others := [name for name in platforms if name not in known.VALIDATED_PLATFORMS]:
            named = listing(name for name in others if re.fullmatch("[a-z]{1,20}", name)) or "this platform"
            raise _NoAnswer("not_asked", f"on {named} it may log in to the platform", by_hand)
        contacts, action = [], ""
        if "vsphere" in platforms:
            servers = (each for key in find(root, "platform", "vsphere") for each in descendants(key))
            written = (each.scalar for each in servers if each.key.lower() in ("server", "vcenter") and each.scalar)
            contacts = [url_host(each if "://" in each else f"https://{each}") or each for each in written]
            action = "on vSphere it logs in to vCenter"
        if "baremetal" in platforms:
            if known.CONNECTS_TO_LIBVIRT.covers(self._minors()):
                raise _NoAnswer("not_asked", "for baremetal this release connects to libvirt", by_hand)
            if not (install_config.vips(config, "api") and install_config.vips(config, "ingress")):
                contacts += [f"{label}.{install_config.cluster_domain(config)}" for label in ("api", "test.apps")]
                action = "it looks up a missing VIP in DNS"
        if action and not self._is_live:
            raise _NoAnswer("not_asked", f"{action}, and this run opens no connection", "Run preflight online.")
        return list(dict.fromkeys(contacts))

    def _run(
        self,
        words: list[str],
        seconds: float,
        files: dict[str, str] | None = None,
        contacts: list[str] | None = None,
    ) -> ProbeResult:
        request = {
            "op": "run_privately",
            "argv": [self.answer.path, *words],
            "files": files or {},
            "contacts": contacts or [],
            "environment": self._call.environment,
            "tools": {known.OC: "", known.NMSTATECTL: self._tools.get(known.NMSTATECTL)},
            "report": known.RELEASE_OVERRIDE,
            "limit": seconds,
            **self._scope,
        }
        result = self._vantage.run({"installer": request}, seconds + _SPARE_SECONDS)["installer"]
        command, outcome = f"`{' '.join(words)}`", result.get("outcome")
        if outcome == "ended":
            return result
        if outcome == "metadata":
            obstacle = "it would contact a cloud metadata address, as vCenter or as the name server"
            raise _NoAnswer("not_asked", obstacle, "Correct that address.")
        if "error" in result and result.get("step") == "start":
            fix = f"Use an installer that is built for this machine, and {_NAME_IT}."
            raise _NoAnswer("failed", f"{self.answer.path} cannot be started: {result['error']}", fix)
        if "error" in result:
            fix = "Make room in the temporary folder, or set TMPDIR."
            raise _NoAnswer("failed", f"no private copy could be made: {result['error']}", fix)
        ends = {"flood": f"printed more than {limits.FILE_SIZE}", "stopped": "was interrupted"}
        obstacle = f"{command} {ends.get(str(outcome), f'did not end within {seconds} seconds')}"
        raise _NoAnswer("failed", obstacle, "Run it yourself on a copy of the directory, to see where it stops.")

    def _failure(self, words: list[str], result: ProbeResult) -> _NoAnswer:
        from ...readers.installer.answers import read_output, split_error

        error, status = read_output(result["text"]).error, result["rc"]
        if re.search(known.NO_NMSTATECTL, error):
            obstacle = "it needs nmstatectl for networkConfig, and none is on the PATH outside the checked folder"
            return _NoAnswer("failed", obstacle, "Install the package nmstate. `agent create image` needs it too.")
        end = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        end = end if status else "did not print the installer's version"
        said = f": {split_error(error)[0].text.rstrip('.')}" if error else ""
        fix = "Run it yourself on a copy of the directory, and correct what it lacks on this machine."
        if re.search(r"GLIBC_|error while loading shared libraries", error):
            fix = "Use the installer that is built for this machine's system, such as the one for RHEL 8."
        return _NoAnswer("failed", f"`{' '.join(words)}` {end}{said}", fix)
