"""The jobs by name, and a way to run one without Ansible."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from ..collect.vantage import Controller
from ..errors import InputError
from ..evidence.document import Evidence, PostflightEvidence
from ..evidence.storage import with_secrets_hidden
from ..options import Options
from ..readers.known_secrets import KNOWN_SECRETS
from ..report.judging import report_of
from .context import Context
from .policy import policy_of
from .report import Outcome, ShowStatus, publish, replay
from .secrets import learn_option_secrets


def _start(job: str, options: Options, context: Context) -> Evidence:
    """A job imports only its own code, which is much of the time that an offline run takes."""
    evidence: Evidence = import_module(f"{__package__}.{job}").start(options, context)
    return evidence


START = {job: partial(_start, job) for job in ("preflight", "diagnose", "postflight", "install")}


def run_locally(job: str, options: Options, show: ShowStatus) -> Outcome:
    """A whole job that needs no inventory and no SSH. Raises InputError for input that cannot be used."""
    if options.vantage and not options.evidence:
        raise InputError("only Ansible can reach a vantage host; run the playbook")
    try:
        if options.evidence:
            learn_option_secrets(options)
            return publish(*replay(options, policy_of(options, {})), options, show)
        evidence = _install(options, show) if job == "install" else _collect(job, options, show)
    except InputError as error:
        raise InputError(KNOWN_SECRETS.hide(str(error))) from None
    return publish(evidence, report_of(evidence), options, show)


def _collect(job: str, options: Options, show: ShowStatus) -> Evidence:
    learn_option_secrets(options)
    policy = policy_of(replace(options, findings=[]) if job == "diagnose" else options, {})
    evidence = START[job](options, Context())
    evidence.run_options.policy = policy
    if isinstance(evidence, PostflightEvidence) and not evidence.offline:
        from .postflight import WaitProgress
        from .watch import ClusterWatcher

        ClusterWatcher(evidence, Controller()).watch(options.wait or 0, WaitProgress(partial(show, "")))
    return with_secrets_hidden(evidence)


def _install(options: Options, show: ShowStatus) -> Evidence:
    from . import install

    with TemporaryDirectory() as scratch:
        installer = install.Installer(options, Path(scratch), partial(show, ""), partial(show, "warn"))
        evidence = installer.run_if_ready(_collect("install", options, show))
    run, known_before = evidence.install.run, list(KNOWN_SECRETS.values)
    if job := install.next_job(run):
        install.add_phase(evidence, _collect(job, install.next_options(options, run), show))
        install.hide_new_secrets(run, known_before, installer.warn)
    return with_secrets_hidden(evidence)
