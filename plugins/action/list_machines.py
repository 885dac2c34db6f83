# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Lists the 4.x machines whose SSH port is open."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.action import Result, WorkspaceAction
from ..plugin_utils.evidence.document import DiagnosisEvidence


class ActionModule(WorkspaceAction):
    def perform(self) -> Result:
        machines = self.workspace.evidence_as(DiagnosisEvidence).diagnosis.paths.machines
        logins = {machine.name: machine.login for machine in machines if machine.login}
        return {"machines": [{"name": name, "login": login} for name, login in logins.items()]}
