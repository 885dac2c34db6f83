"""The steps of the install role between its phases: the gate, the installer, and their evidence."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.utils.display import Display

from ..plugin_utils.ansible_adapter.action import Action
from ..plugin_utils.ansible_adapter.inventory_files import shown
from ..plugin_utils.ansible_adapter.live import show_now
from ..plugin_utils.ansible_adapter.options import check_wait, command_option, user_path
from ..plugin_utils.ansible_adapter.plays import new_workspace, refuse_loose_play
from ..plugin_utils.collect.install_secrets import SecretsWatch
from ..plugin_utils.collect.workspace import Workspace
from ..plugin_utils.errors import InputError
from ..plugin_utils.evidence.document import DiagnosisEvidence, Install, InstallEvidence, PostflightEvidence
from ..plugin_utils.evidence.install import InstallerRun
from ..plugin_utils.evidence.storage import load_evidence
from ..plugin_utils.installer import command as commands
from ..plugin_utils.installer.log_file import HEAD_LINES, hide_late_secrets, new_log
from ..plugin_utils.installer.output import Output
from ..plugin_utils.installer.process import run_installer
from ..plugin_utils.model.openshift4.site import Site4
from ..plugin_utils.readers.known_secrets import KNOWN_SECRETS
from ..plugin_utils.report.judging import report_of
from ..plugin_utils.report.terminal import headline
from ..plugin_utils.report.verdict import gate_failure
from ..plugin_utils.wording import listing


def _hide_in_log(path: str, known_before: list[str]) -> None:
    try:
        hide_late_secrets(Path(path), known_before)
    except (InputError, OSError) as error:
        Display().warning(f"{shown(Path(path))} may show a secret that the installer has made: {error}")


class ActionModule(Action):
    def perform(self, options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        if options["step"] == "start":
            refuse_loose_play(self, task_vars, "install")
            if not any(command_option(options["command"])):
                raise InputError("Set shiftready_installer_command to the installer's command line, as a list.")
            check_wait(options["wait"])
            return {"workspace": str(new_workspace().folder)}
        steps = {"run": self._run, "finish": self._finish}
        return steps[options["step"]](Workspace(options["workspace"]), options)

    def _run(self, workspace: Workspace, options: dict[str, Any]) -> dict[str, Any]:
        """The gate and the start are one step, so that no tag or condition can part them."""
        preflight, command = load_evidence(Path(options["evidence"])), command_option(options["command"])
        Workspace(str(Path(options["evidence"]).parent)).recall_secrets()  # preflight has learnt them
        has_bootstrapped = preflight.openshift4 is not None and Site4(preflight).directory.was_installed
        skip = [*options["skip"], *commands.outdated_checks(command, has_bootstrapped=has_bootstrapped)]
        report = report_of(preflight, skip)
        run = InstallerRun(commands.program_of(command), partial=commands.partial_step(command))
        if gate_failure(report.findings, options["fail_on"]):
            run.not_started = "gate"
        elif self._task.check_mode:
            run.not_started = "check_mode"
        else:
            faults = listing(finding.id for finding in report.findings if finding.is_fault)
            show_now(f"Preflight: {headline(report).partition(' (listed')[0]} {faults}".strip())
            folders = commands.named_folders(command)
            folders += [preflight.openshift4.options.install_dir, "."] if preflight.openshift4 else []
            watch = SecretsWatch(str(user_path(folder)) for folder in folders if folder)
            self._start_installer(run, command, workspace, watch, options)
        install = Install(preflight, run, skip)
        workspace.save_evidence(InstallEvidence(check_mode=bool(self._task.check_mode), install=install))
        following = "diagnosis" if run.status else "" if run.not_started or run.partial else "postflight"
        return {"changed": not run.not_started, "following": following, "log": run.log}

    def _start_installer(
        self, run: InstallerRun, command: list[str], workspace: Workspace, watch: SecretsWatch, options: dict[str, Any]
    ) -> None:
        stated = {str(name): str(value) for name, value in options["variables"].items()}
        environment = commands.environment_for(command, constants.CONFIG_FILE, workspace.folder, stated)  # type: ignore[attr-defined]
        path, log = new_log(user_path(options["report_dir"]))
        run.log, started = shown(path), time.monotonic()
        show_now(f"Starting {run.program}. Its output also goes to {run.log}.")
        output = Output(log, show_now, lines_before=HEAD_LINES)
        known_before = list(KNOWN_SECRETS.values)

        def take(data: bytes, is_shown: bool) -> None:
            watch.learn()
            output.take(data, is_shown)

        run.status = run_installer(commands.argv_of(command), environment, take)
        watch.learn()
        output.finish()
        with suppress(OSError):
            log.close()
        _hide_in_log(str(path), known_before)
        workspace.save("log", "", {"path": str(path), "known_before": list(KNOWN_SECRETS.values)})
        run.seconds, run.last_lines = round(time.monotonic() - started), output.quoted_end() if run.status else []
        if output.log_failure:
            Display().warning(f"{run.log} is incomplete: {output.log_failure}")

    def _finish(self, workspace: Workspace, options: dict[str, Any]) -> dict[str, Any]:
        evidence = workspace.evidence_as(InstallEvidence)
        if options["following"]:
            following = load_evidence(Path(options["evidence"]))
            evidence.install.postflight = following if isinstance(following, PostflightEvidence) else None
            evidence.install.diagnosis = following if isinstance(following, DiagnosisEvidence) else None
            Workspace(str(Path(options["evidence"]).parent)).recall_secrets()  # it may have read the vantage host's
            _hide_in_log(**workspace.load("log", ""))
        return {"evidence": workspace.publish(evidence)}
