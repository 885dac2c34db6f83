"""The end of every job: printing the report, writing its files, and deciding whether the run has failed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..collect.vantage import Controller
from ..errors import InputError
from ..evidence.document import Evidence
from ..evidence.policy import Policy
from ..evidence.run_options import HostSkip
from ..evidence.storage import load_evidence
from ..option_values import user_path
from ..options import Options
from ..relay import Ending
from ..report.document import Report
from ..report.folder import ReportFolder
from ..report.judging import add_to_run, report_of
from ..report.outputs import report_path, write_outputs
from ..report.terminal import render, wrap
from ..report.verdict import failure_summary, gate_failure

ShowStatus = Callable[[str, str], None]  # gets a status, which may be empty, and text


class Outcome(NamedTuple):
    report: Report
    path: Path  # of report.json
    failure: str  # why the run has failed; empty if it has not


def replay(options: Options, policy: Policy, host_skips: Sequence[HostSkip] = ()) -> tuple[Evidence, Report]:
    evidence = load_evidence(user_path(options.evidence))
    try:
        add_to_run(evidence, policy, host_skips)
        return evidence, report_of(evidence, options.skip)
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{options.evidence} is damaged, or is from a newer release than this one") from error


def publish(evidence: Evidence, report: Report, options: Options, show: ShowStatus, run_id: str = "") -> Outcome:
    """The secrets in the evidence must be hidden already."""
    folder = user_path(options.report_dir)
    path = report_path(folder, report, run_id)
    for status, text in render(report, Controller().shown(str(path))):
        show(status, text)
    remarks = write_outputs(folder, report, evidence, anonymize=options.anonymize, run_id=run_id)
    show("", "\n".join(map(wrap, remarks)) + "\n ")
    return Outcome(report, path, _failure(report, options.fail_on))


def ending_of(outcome: Outcome) -> Ending:
    markdown = ReportFolder(outcome.path.parent, outcome.report).path("report.md")
    return Ending(str(outcome.path), str(markdown), outcome.failure, outcome.report.verdict)


def _failure(report: Report, fail_on: str) -> str:
    """A diagnosis succeeds whatever it finds."""
    if report.installer_failed:
        return "The installer failed."
    if report.stage is not None or not (reason := gate_failure(report.findings, fail_on)):
        return ""
    if failure_summary(report.findings, "fail" if fail_on == "fail" else "warn"):
        return report.outcome or "Not ready to install."
    is_unknown = bool(failure_summary(report.findings, fail_on))
    return f"Not everything could be checked, and shiftready_fail_on is unknown. {reason}" if is_unknown else reason
