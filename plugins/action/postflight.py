"""The steps by which the postflight role gathers evidence."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.action import Action
from ..plugin_utils.ansible_adapter.old_become import honour_old_become
from ..plugin_utils.ansible_adapter.options import run_options_of
from ..plugin_utils.ansible_adapter.plays import (
    NOT_STARTED,
    first_visits,
    new_workspace,
    refuse_loose_play,
    remote_hosts,
)
from ..plugin_utils.ansible_adapter.postflight import Progress, new_postflight, visit_host
from ..plugin_utils.ansible_adapter.run_secrets import learn_secrets
from ..plugin_utils.ansible_adapter.task_host import TaskHost
from ..plugin_utils.ansible_adapter.unused import without_part
from ..plugin_utils.collect.vantage import Controller
from ..plugin_utils.collect.workspace import Workspace
from ..plugin_utils.errors import InputError, ProbeFailed
from ..plugin_utils.evidence.document import PostflightEvidence
from ..plugin_utils.watch import ClusterWatcher


class ActionModule(Action):
    def perform(self, options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        if options["step"] == "start":
            return self._start(options, task_vars)
        steps = {"visit": self._visit, "choose": self._choose, "look": self._look, "finish": self._finish}
        workspace = Workspace(options["workspace"])
        workspace.recall_secrets()
        return steps[options["step"]](workspace, options, task_vars)

    def _start(self, options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        learn_secrets(self, options, task_vars)
        refuse_loose_play(self, task_vars, "postflight")
        evidence = new_postflight(self, options, task_vars)
        visits = {} if evidence.offline else first_visits(evidence.hosts, task_vars)
        evidence.hosts |= visits
        if evidence.postflight.generation != 3 and options["vantage"]:
            paths = filter(None, evidence.postflight.kubeconfig.split(":"))
            if options["vantage"] != "localhost" and not all(path.startswith("/") for path in paths):
                raise InputError(f"the kubeconfig is read on {options['vantage']}, so its path must be absolute")
            evidence.postflight.vantage = options["vantage"]
        asked = evidence.run_options = run_options_of(options)
        generation = evidence.postflight.generation
        if options["settled"].role == "install":  # its preflight has said all this
            asked.unused = {}
        else:
            asked.unused |= without_part(generation, evidence, options, task_vars)
            if generation != 3 and not options["vantage"]:
                asked.remote_play = remote_hosts(options["settled"].holders, task_vars)
        workspace = new_workspace()
        workspace.save_evidence(evidence)
        return {"workspace": str(workspace.folder), "hosts": list(visits), "wait": options["wait"]}

    def _visit(self, workspace: Workspace, _options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        honour_old_become(self, task_vars)
        workspace.save_host(task_vars["inventory_hostname"], visit_host(self, task_vars))
        return {}

    def _choose(self, workspace: Workspace, _options: dict[str, Any], _task_vars: dict[str, Any]) -> dict[str, Any]:
        """The host from which to look: for 3.x the first master that answered."""
        evidence = workspace.evidence_as(PostflightEvidence)
        section = evidence.postflight
        if evidence.offline:
            return {"vantage": "", "on_controller": False}
        if section.generation == 3:
            masters = evidence.require_inventory().groups.get("masters", [])
            section.vantage = next((host for host in masters if evidence.hosts[host].survey is not None), "")
        section.failure = NOT_STARTED  # stands unless the look gets further
        workspace.save_evidence(evidence)
        vantage = section.vantage
        return {"vantage": vantage, "on_controller": not vantage}

    def _look(self, workspace: Workspace, options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        evidence = workspace.evidence_as(PostflightEvidence)
        section = evidence.postflight
        section.failure = ""
        if section.generation == 3 and section.vantage:
            honour_old_become(self, task_vars)
        try:
            if not section.vantage:
                watcher = ClusterWatcher(evidence, Controller())
            elif section.generation == 3:
                watcher = ClusterWatcher(evidence, Controller(), TaskHost(self, task_vars, section.vantage))
            else:
                watcher = ClusterWatcher(evidence, TaskHost(self, task_vars, section.vantage))
            watcher.watch(options["wait"], Progress())
        except ProbeFailed as failure:
            section.failure = str(failure)
        workspace.save_evidence(evidence)
        return {"waited": section.waited}

    def _finish(self, workspace: Workspace, _options: dict[str, Any], _task_vars: dict[str, Any]) -> dict[str, Any]:
        return {"evidence": workspace.publish(workspace.evidence())}
