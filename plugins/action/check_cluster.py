# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks an installed cluster."""

from __future__ import annotations

from dataclasses import replace

from ..plugin_utils.ansible_adapter.action import Result
from ..plugin_utils.ansible_adapter.cluster_host import cluster_host_facts
from ..plugin_utils.ansible_adapter.live import show_now
from ..plugin_utils.ansible_adapter.module_action import ModuleAction
from ..plugin_utils.ansible_adapter.play_inventory import PlayInventory
from ..plugin_utils.ansible_adapter.probe import Probe
from ..plugin_utils.ansible_adapter.task_host import TaskHost
from ..plugin_utils.checks.runner import judge
from ..plugin_utils.errors import InputError
from ..plugin_utils.evidence.document import PostflightEvidence
from ..plugin_utils.evidence.host import HostEvidence
from ..plugin_utils.jobs.postflight import WaitProgress, new_evidence
from ..plugin_utils.jobs.watch import ClusterWatcher
from ..plugin_utils.model.finding import Finding
from ..plugin_utils.model.sites import cluster_of
from ..plugin_utils.report.postflight import build_postflight


class ActionModule(ModuleAction):
    def evaluate(self) -> tuple[list[Finding], Result]:
        if not isinstance(evidence := self.evidence(), PostflightEvidence):
            raise InputError(f"{self.options.evidence} is not the evidence of a postflight run")
        cluster = cluster_of(evidence)
        report = build_postflight(cluster, judge(cluster, self.module, self.options.skip))
        return report.findings, {"version": report.version}

    def collect(self) -> PostflightEvidence:
        options, task_vars = replace(self.options, discover=False), self.task_vars
        evidence = self.with_waivers(new_evidence(options, PlayInventory(self._loader, task_vars)))  # for the wait
        if evidence.offline:
            return evidence
        evidence.hosts = {host: HostEvidence(left_out="module") for host in evidence.hosts}
        is_cluster_host = self.host in evidence.hosts
        is_master = is_cluster_host and self.host in task_vars["groups"].get("masters", [])
        if not (options.kubeconfig or options.install_dir or is_master):
            raise InputError("give kubeconfig or install_dir, or run the task on a master of OpenShift 3")
        host = TaskHost(self, task_vars, self.host)
        if is_cluster_host:
            evidence.hosts[self.host] = cluster_host_facts(Probe(self, task_vars))
        ClusterWatcher(evidence, host, host if is_master else None).watch(options.wait or 0, WaitProgress(show_now))
        if is_cluster_host and evidence.postflight.waited:
            evidence.hosts[self.host] = cluster_host_facts(Probe(self, task_vars))
        return evidence
