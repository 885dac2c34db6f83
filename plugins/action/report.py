"""Prints the report, writes its files, and says whether the play must stop."""

from __future__ import annotations

from typing import Any

from ansible.utils.display import Display

from ..plugin_utils.ansible_adapter.action import Action
from ..plugin_utils.ansible_adapter.inventory_files import shown
from ..plugin_utils.ansible_adapter.options import user_path
from ..plugin_utils.ansible_adapter.plays import may_go_on_after_failure, run_id
from ..plugin_utils.errors import InputError
from ..plugin_utils.evidence.document import Evidence
from ..plugin_utils.evidence.storage import load_evidence
from ..plugin_utils.model.finding import Finding
from ..plugin_utils.report.document import Report
from ..plugin_utils.report.judging import add_host_skips, report_of, report_with
from ..plugin_utils.report.outputs import report_path, write_outputs
from ..plugin_utils.report.stats import stats
from ..plugin_utils.report.terminal import render, wrap
from ..plugin_utils.report.verdict import failure_summary, gate_failure

_COLOURS = {"fail": "red", "warn": "yellow", "pass": "green"}


def _assembled(evidence: Evidence, results: list[dict[str, Any]]) -> Report:
    findings = [Finding.from_data(item) for result in results for item in result.get("findings", ())]
    return report_with(evidence, findings)


def _replayed(evidence: Evidence, options: dict[str, Any]) -> Report:
    try:
        add_host_skips(evidence, options["settled"].host_skips)
        return report_of(evidence, options["skip"])
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{options['evidence']} is damaged, or is from a newer release than this one") from error


def _failure(report: Report, fail_on: str) -> str:
    """A diagnosis has done its job whatever it finds."""
    if report.installer_failed:
        return "The installer failed."
    if report.stage is not None or not (reason := gate_failure(report.findings, fail_on)):
        return ""
    if failure_summary(report.findings, "fail" if fail_on == "fail" else "warn"):
        return report.outcome or "Not ready to install."
    is_unknown = bool(failure_summary(report.findings, fail_on))
    return f"Not everything could be checked, and shiftready_fail_on is unknown. {reason}" if is_unknown else reason


class ActionModule(Action):
    def perform(self, options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        evidence, results = load_evidence(user_path(options["evidence"])), options["results"]
        report = _replayed(evidence, options) if results is None else _assembled(evidence, results)
        folder = user_path(options["report_dir"])
        path = report_path(folder, report, run_id())
        for status, text in render(report, shown(path)):
            Display().display(text, color=_COLOURS.get(status))
        remarks = write_outputs(folder, report, evidence, anonymize=options["anonymize"], run_id=run_id())
        Display().display("\n".join(map(wrap, remarks)) + "\n ")
        failure = _failure(report, options["fail_on"])
        return {
            "verdict": report.verdict,
            "path": str(path),
            "failure": failure,
            "halts": bool(failure) and may_go_on_after_failure(self, task_vars),
            "stats": stats(report, path),
        }
