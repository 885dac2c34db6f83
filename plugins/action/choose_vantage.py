# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Chooses the host from which postflight queries the cluster: for 3.x the first master that answered."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.action import Result, WorkspaceAction
from ..plugin_utils.evidence.document import PostflightEvidence
from ..plugin_utils.jobs.context import NOT_STARTED


class ActionModule(WorkspaceAction):
    def perform(self) -> Result:
        evidence = self.workspace.evidence_as(PostflightEvidence)
        section = evidence.postflight
        if evidence.offline:
            return {"vantage": "", "on_controller": False}
        if section.generation == 3:
            masters = evidence.require_inventory().groups.get("masters", [])
            section.vantage = next((host for host in masters if evidence.hosts[host].facts is not None), "")
        section.failure = NOT_STARTED  # remains if the next task cannot start
        self.workspace.save_evidence(evidence)
        return {"vantage": section.vantage, "on_controller": not section.vantage}
