"""Install: runs the installer if preflight passes. The caller then runs the job that `next_job` names."""

from __future__ import annotations

import time
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..collect.install_secrets import SecretsWatch
from ..collect.vantage import Controller
from ..errors import InputError
from ..evidence.document import DiagnosisEvidence, Evidence, Install, InstallEvidence, PostflightEvidence
from ..evidence.install import InstallerRun
from ..installer import command as commands
from ..installer.log_file import HEAD_LINES, hide_late_secrets, new_log
from ..installer.output import Output
from ..installer.process import run_installer
from ..model.openshift4.site import Site4
from ..option_values import user_path
from ..options import Options
from ..readers.known_secrets import KNOWN_SECRETS
from ..report.judging import report_of
from ..report.terminal import headline
from ..report.verdict import gate_failure
from ..wording import listing
from . import preflight
from .context import Context, Show
from .install_watch import InstallWatch
from .postflight import check_wait
from .rounds import RoundSource, interval_of

_DEFAULT_WAIT = 300


def start(options: Options, context: Context) -> Evidence:
    if not any(options.installer_command):
        raise InputError("Set shiftready_installer_command to the installer's command line, as a list.")
    if options.add_nodes:
        raise InputError("No installer is run to add nodes. Use shiftready_add_nodes with preflight.")
    check_wait(options)
    interval_of(options.watch_interval)
    return preflight.start(options, context)


def next_job(run: InstallerRun) -> str:
    return "diagnose" if run.status else "" if run.not_started or run.partial else "postflight"


def next_options(options: Options, run: InstallerRun) -> Options:
    wait = _DEFAULT_WAIT if options.wait is None else options.wait
    return replace(options, logs=[run.log, *options.logs], wait=wait, findings=[])  # preflight has reported those


def add_phase(evidence: InstallEvidence, phase: Evidence) -> None:
    evidence.install.postflight = phase if isinstance(phase, PostflightEvidence) else None
    evidence.install.diagnosis = phase if isinstance(phase, DiagnosisEvidence) else None


def hide_new_secrets(run: InstallerRun, known_before: list[str], warn: Show) -> None:
    """Rewrites the installer's log."""
    try:
        hide_late_secrets(Path(run.log), known_before)
    except (InputError, OSError) as error:
        warn(f"{run.log} may show a secret that the installer created: {error}")


@dataclass
class Installer:
    options: Options
    scratch: Path  # a folder for temporary files
    show: Show
    warn: Show
    ansible_config: str | None = None  # the ansible.cfg of the caller, which the installer must not read
    follows_parent: bool = False  # in a worker of Ansible, which must not outlive it
    rounds: RoundSource = field(default_factory=RoundSource)  # the caller says how Ansible reaches the hosts

    def run_if_ready(self, evidence: Evidence) -> InstallEvidence:
        """The gate and the start are one step, so that no tag or condition can separate them."""
        command = self.options.installer_command
        has_bootstrapped = evidence.openshift4 is not None and Site4(evidence).directory.was_installed
        skip = [*self.options.skip, *commands.outdated_checks(command, has_bootstrapped=has_bootstrapped)]
        report = report_of(evidence, skip)
        run = InstallerRun(commands.program_of(command), partial=commands.partial_step(command))
        if gate_failure(report.findings, self.options.fail_on):
            run.not_started = "gate"
        elif evidence.check_mode:
            run.not_started = "check_mode"
        else:
            faults = listing(finding.id for finding in report.findings if finding.is_fault)
            self.show(f"Preflight: {headline(report).partition(' (listed')[0]} {faults}".strip())
            folders = commands.named_folders(command)
            folders += [Site4(evidence).options.install_dir, "."] if evidence.openshift4 else []
            self._run(run, SecretsWatch(str(user_path(folder)) for folder in folders if folder))
        return InstallEvidence(check_mode=evidence.check_mode, install=Install(evidence, run, skip))

    def _run(self, run: InstallerRun, watch: SecretsWatch) -> None:
        command = self.options.installer_command
        variables = {str(name): str(value) for name, value in self.options.installer_environment.items()}
        environment = commands.environment_for(command, self.ansible_config, self.scratch, variables)
        path, log = new_log(user_path(self.options.report_dir))
        run.log, started = Controller().shown(str(path)), time.monotonic()
        self.show(f"Starting {run.program}. Its output also goes to {run.log}.")
        output, known_before = Output(log, self.show, lines_before=HEAD_LINES), list(KNOWN_SECRETS.values)

        def on_output(data: bytes, is_shown: bool) -> None:
            watch.learn()
            output.write(data, is_shown)

        with closing(InstallWatch(self.options, self.rounds, path, self.show, self.warn)) as rounds:
            run.status = run_installer(
                commands.argv_of(command),
                environment,
                on_output,
                follows_parent=self.follows_parent,
                on_tick=rounds.tick,
            )
        watch.learn()
        output.finish()
        with suppress(OSError):
            log.close()
        hide_new_secrets(run, known_before, self.warn)
        run.seconds, run.last_lines = (
            round(time.monotonic() - started),
            output.quoted_last_lines() if run.status else [],
        )
        if output.log_failure:
            self.warn(f"{run.log} is incomplete: {output.log_failure}")
