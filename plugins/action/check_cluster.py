"""Checks an installed cluster."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.action import ModuleAction
from ..plugin_utils.ansible_adapter.cluster_host import cluster_host_facts
from ..plugin_utils.ansible_adapter.live import show_now
from ..plugin_utils.ansible_adapter.play_inventory import PlayInventory
from ..plugin_utils.ansible_adapter.probe import Probe
from ..plugin_utils.ansible_adapter.run_secrets import learn_secrets
from ..plugin_utils.ansible_adapter.task_host import TaskHost
from ..plugin_utils.checks.runner import judge
from ..plugin_utils.errors import InputError, ProbeFailed
from ..plugin_utils.evidence.document import Evidence, PostflightEvidence
from ..plugin_utils.evidence.storage import load_evidence, with_secrets_hidden
from ..plugin_utils.jobs.postflight import WaitProgress, new_evidence
from ..plugin_utils.jobs.watch import ClusterWatcher
from ..plugin_utils.model.sites import cluster_of
from ..plugin_utils.option_values import user_path
from ..plugin_utils.options import Options
from ..plugin_utils.report.postflight import build_postflight
from ..plugin_utils.report.verdict import module_failure


class ActionModule(ModuleAction):
    def perform(self, options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        try:
            given = options["evidence"]
            evidence = (
                load_evidence(user_path(given)) if given else with_secrets_hidden(self._collect(options, task_vars))
            )
        except ProbeFailed as failure:
            return {"unreachable": True, "msg": str(failure), "findings": []}
        if not isinstance(evidence, PostflightEvidence):
            raise InputError(f"{given} is not the evidence of a postflight run")
        cluster = cluster_of(evidence)
        report = build_postflight(cluster, judge(cluster, self.module, options["skip"]))
        result = {"findings": [finding.as_data() for finding in report.findings], "version": report.version}
        summary = module_failure(report.findings, options["fail_on"])
        return {**result, "failed": True, "msg": summary} if summary else result

    def _collect(self, options: dict[str, Any], task_vars: dict[str, Any]) -> Evidence:
        learn_secrets(self, options, task_vars, of_all_hosts=False)
        name = str(self._task.delegate_to or task_vars["inventory_hostname"])
        evidence = new_evidence(Options.of(options), PlayInventory(self._loader, task_vars))
        if evidence.offline:
            return evidence
        is_cluster_host = name in evidence.hosts
        is_master = is_cluster_host and name in task_vars["groups"].get("masters", [])
        if not (options["kubeconfig"] or options["install_dir"] or is_master):
            raise InputError("give kubeconfig or install_dir, or run the task on a master of OpenShift 3")
        host = TaskHost(self, task_vars, name)
        if is_cluster_host:
            evidence.hosts[name] = cluster_host_facts(Probe(self, task_vars))
        ClusterWatcher(evidence, host, host if is_master else None).watch(options["wait"] or 0, WaitProgress(show_now))
        if is_cluster_host and evidence.postflight.waited:
            evidence.hosts[name] = cluster_host_facts(Probe(self, task_vars))
        return evidence
