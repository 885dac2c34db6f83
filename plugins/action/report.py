# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Prints the report, writes its files, and returns whether the play must stop."""

from __future__ import annotations

from ..plugin_utils import relay
from ..plugin_utils.ansible_adapter.action import Result, WorkspaceAction
from ..plugin_utils.ansible_adapter.finishing import saved_findings
from ..plugin_utils.ansible_adapter.internals import is_rescued
from ..plugin_utils.ansible_adapter.live import show
from ..plugin_utils.ansible_adapter.plays import may_continue_after_failure, run_id
from ..plugin_utils.ansible_adapter.run import Run
from ..plugin_utils.collect.vantage import Controller
from ..plugin_utils.evidence.storage import load_evidence
from ..plugin_utils.jobs.context import NOT_STARTED
from ..plugin_utils.jobs.report import ending_of, publish, replay
from ..plugin_utils.report.judging import report_of, report_with
from ..plugin_utils.report.stats import stats
from ..plugin_utils.report.terminal import last_words

_COLOURS = {"fail": "red", "warn": "yellow", "pass": "green"}
_REGISTERED = {
    "preflight": "shiftready_preflight",
    "diagnose": "shiftready_diagnosis",
    "postflight": "shiftready_postflight",
}


def _show(status: str, text: str) -> None:
    if not relay.send("report", status, text):
        show(text, _COLOURS.get(status))


class ActionModule(WorkspaceAction):
    def perform(self) -> Result:
        run = Run.load(self.workspace)
        if run.options.evidence:
            evidence, report = replay(run.options, run.policy, run.host_skips)
        else:
            evidence = load_evidence(self.workspace.evidence_file)
            findings = saved_findings(self.workspace.evidence_file)
            report = report_of(evidence) if findings is None else report_with(evidence, findings)
        if NOT_STARTED in repr(report.findings):  # it refers to an error of Ansible
            relay.send("see_above")
        _, path, failure = outcome = publish(evidence, report, run.options, _show, run_id())
        relay.send("ending", *ending_of(outcome))
        halts = bool(failure) and may_continue_after_failure(self, self.task_vars)
        result = {"changed": False, "failed": bool(failure), "msg": failure, "report": str(path), **report.as_data()}
        registered = {"name": _REGISTERED.get(run.role, ""), "result": result}
        return {
            "failure": failure,
            "last_words": last_words(report, failure, Controller().shown(str(path))),
            "halts": halts,
            "is_rescued": is_rescued(self),
            "stats": stats(report, path),
            **registered,
        }
