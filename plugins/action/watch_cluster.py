# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Queries an installed cluster, and waits for it to become stable."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.action import Result, WorkspaceAction
from ..plugin_utils.ansible_adapter.legacy_become import apply_legacy_become
from ..plugin_utils.ansible_adapter.live import show_now
from ..plugin_utils.ansible_adapter.run import Run
from ..plugin_utils.ansible_adapter.task_host import TaskHost
from ..plugin_utils.collect.vantage import Controller
from ..plugin_utils.errors import ProbeFailed
from ..plugin_utils.evidence.document import PostflightEvidence
from ..plugin_utils.jobs.postflight import WaitProgress
from ..plugin_utils.jobs.watch import ClusterWatcher


class ActionModule(WorkspaceAction):
    def perform(self) -> Result:
        evidence = self.workspace.evidence_as(PostflightEvidence)
        section = evidence.postflight
        section.failure = ""
        try:
            if not section.vantage:
                watcher = ClusterWatcher(evidence, Controller())
            elif section.generation == 3:
                apply_legacy_become(self, self.task_vars)
                watcher = ClusterWatcher(evidence, Controller(), TaskHost(self, self.task_vars, section.vantage))
            else:
                watcher = ClusterWatcher(evidence, TaskHost(self, self.task_vars, section.vantage))
            watcher.watch(Run.load(self.workspace).options.wait or 0, WaitProgress(show_now))
        except ProbeFailed as failure:
            section.failure = str(failure)
        self.workspace.save_evidence(evidence)
        return {"waited": section.waited}
