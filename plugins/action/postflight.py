"""The steps by which the postflight role gathers evidence."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.action import Action
from ..plugin_utils.ansible_adapter.old_become import honour_old_become
from ..plugin_utils.ansible_adapter.options import asked_options
from ..plugin_utils.ansible_adapter.plays import NOT_STARTED, first_visits, new_workspace, refuse_loose_play, remote_hosts
from ..plugin_utils.ansible_adapter.postflight import Progress, new_postflight, visit_host
from ..plugin_utils.ansible_adapter.run_secrets import learn_secrets
from ..plugin_utils.ansible_adapter.task_host import TaskHost
from ..plugin_utils.ansible_adapter.unused import without_part
from ..plugin_utils.collect.vantage import Controller
from ..plugin_utils.collect.workspace import Workspace
from ..plugin_utils.errors import InputError, ProbeFailed
from ..plugin_utils.evidence.cluster_snapshot import SECTION
from ..plugin_utils.watch import Lookout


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
        visits = {} if evidence["offline"] else first_visits(evidence["hosts"], task_vars)
        evidence["hosts"] |= visits
        if evidence[SECTION]["generation"] != 3 and options["vantage"]:
            paths = filter(None, evidence[SECTION]["kubeconfig"].split(":"))
            if options["vantage"] != "localhost" and not all(path.startswith("/") for path in paths):
                raise InputError(f"the kubeconfig is read on {options['vantage']}, so its path must be absolute")
            evidence[SECTION]["vantage"] = options["vantage"]
        asked = evidence["asked"] = asked_options(options)
        generation = evidence[SECTION]["generation"]
        if options["settled"].role == "install":  # its preflight has said all this
            asked["unused"] = {}
        else:
            asked["unused"] |= without_part(generation, evidence, options, task_vars)
            if generation != 3 and not options["vantage"]:
                asked["remote_play"] = remote_hosts(options["settled"].holders, task_vars)
        workspace = new_workspace()
        workspace.save_evidence(evidence)
        return {"workspace": str(workspace.folder), "hosts": list(visits), "wait": options["wait"]}

    def _visit(self, workspace: Workspace, _options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        honour_old_become(self, task_vars)
        workspace.save("visit", task_vars["inventory_hostname"], visit_host(self, task_vars))
        return {}

    def _choose(self, workspace: Workspace, _options: dict[str, Any], _task_vars: dict[str, Any]) -> dict[str, Any]:
        """The host from which to look: for 3.x the first master that answered."""
        evidence = workspace.evidence()
        section = evidence[SECTION]
        if evidence["offline"]:
            return {"vantage": "", "on_controller": False}
        if section["generation"] == 3:
            masters = evidence["inventory"]["groups"].get("masters", [])
            section["vantage"] = next((host for host in masters if "survey" in evidence["hosts"][host]), "")
        section["failure"] = NOT_STARTED  # stands unless the look gets further
        workspace.save_evidence(evidence)
        vantage = section.get("vantage", "")
        return {"vantage": vantage, "on_controller": not vantage}

    def _look(self, workspace: Workspace, options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        evidence = workspace.evidence()
        section = evidence[SECTION]
        section["failure"] = ""
        if section["generation"] == 3 and section.get("vantage"):
            honour_old_become(self, task_vars)
        try:
            if not section.get("vantage"):
                lookout = Lookout(evidence, Controller())
            elif section["generation"] == 3:
                lookout = Lookout(evidence, Controller(), TaskHost(self, task_vars, section["vantage"]))
            else:
                lookout = Lookout(evidence, TaskHost(self, task_vars, section["vantage"]))
            lookout.watch(options["wait"], Progress())
        except ProbeFailed as failure:
            section["failure"] = str(failure)
        workspace.save_evidence(evidence)
        return {"waited": section.get("waited", 0)}

    def _finish(self, workspace: Workspace, _options: dict[str, Any], _task_vars: dict[str, Any]) -> dict[str, Any]:
        return {"evidence": workspace.publish(workspace.evidence())}
