"""The steps by which the roles gather evidence."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from glob import escape
from typing import Any

from ..plugin_utils.ansible_adapter import diagnosis
from ..plugin_utils.ansible_adapter.action import Action
from ..plugin_utils.ansible_adapter.helper_root import survey_as_root
from ..plugin_utils.ansible_adapter.old_become import honour_old_become
from ..plugin_utils.ansible_adapter.options import argument_spec
from ..plugin_utils.ansible_adapter.progress import progress
from ..plugin_utils.ansible_adapter.run_secrets import learn_secrets
from ..plugin_utils.ansible_adapter.start import Start, collect_from
from ..plugin_utils.ansible_adapter.task_host import TaskHost
from ..plugin_utils.codec import to_data
from ..plugin_utils.collect.install_secrets import learn_install_secrets
from ..plugin_utils.collect.workspace import Workspace
from ..plugin_utils.errors import ProbeFailed
from ..plugin_utils.evidence.document import DiagnosisEvidence

argument_spec("collect")  # read once, and not in the fork for each host


class ActionModule(Action):
    def perform(self, options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        step = options["step"]
        if step == "start":
            with progress(lambda: "Still reading files and looking at the network"):
                learn_secrets(self, options, task_vars)
                return Start(self, options, task_vars).perform()
        if step == "journals":
            honour_old_become(self, task_vars)
        workspace = Workspace(options["workspace"])
        workspace.recall_secrets()
        steps: dict[str, Callable[[], dict[str, Any] | None]] = {
            "vantage": lambda: self._visit_vantage(workspace, options, task_vars),
            "journals": lambda: diagnosis.read_host(self, workspace, task_vars),
            "machines": lambda: self._machines(workspace),
            "machine": lambda: diagnosis.read_machine(self, workspace, options["machine"]),
            "finish": lambda: self._finish(workspace),
        }
        return steps[step]() or {}

    def _visit_vantage(self, workspace: Workspace, options: dict[str, Any], task_vars: dict[str, Any]) -> None:
        evidence = workspace.evidence()
        section = evidence.require_openshift4()
        given = replace(section.options, ignition_url=options["ignition_url"] or "")  # evidence leaves out its login
        if not given.vantage:  # the controller has looked already, but not as root
            survey_as_root(self, task_vars, evidence)
            workspace.save_evidence(evidence)
            return
        try:
            with progress(lambda: f"Still looking from {given.vantage}"):
                vantage = TaskHost(self, task_vars, given.vantage)
                learn_install_secrets(vantage, [escape(vantage.path(given.install_dir))] if given.install_dir else [])
                found = collect_from(vantage, evidence, given)
            if given.booted:
                workspace.save_secrets(found)
            section.failure = ""
        except ProbeFailed as failure:
            section.failure = str(failure)
        workspace.save_evidence(evidence)

    def _machines(self, workspace: Workspace) -> dict[str, Any]:
        machines = workspace.evidence_as(DiagnosisEvidence).diagnosis.paths.machines
        return {"machines": list({machine.name: to_data(machine) for machine in machines if machine.login}.values())}

    def _finish(self, workspace: Workspace) -> dict[str, Any]:
        workspace.forget_secrets()
        evidence = workspace.evidence()
        if isinstance(evidence, DiagnosisEvidence):
            diagnosis.with_hosts_logs(workspace, evidence)
        return {"evidence": workspace.publish(evidence)}
