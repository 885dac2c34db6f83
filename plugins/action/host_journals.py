# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads the journals, listening ports and pod names of a 3.x host."""

from __future__ import annotations

from contextlib import suppress

from ..plugin_utils.ansible_adapter.host_action import HostAction
from ..plugin_utils.ansible_adapter.probe import Probe
from ..plugin_utils.ansible_adapter.task_host import keep_output_private
from ..plugin_utils.collect.diagnosis.commands import ON_HOST_3
from ..plugin_utils.errors import ProbeFailed
from ..plugin_utils.jobs.diagnose import journals_of

_SECONDS, _TIMED_OUT = 60, "no answer in time"


class ActionModule(HostAction):
    def collect(self, host: str) -> None:
        facts = self.workspace.host(host)
        if not (facts and facts.access):
            return
        self.workspace.save("logs", host, journals_of(host, failure=_TIMED_OUT))  # remains if the task times out
        keep_output_private(self)
        with suppress(ProbeFailed):
            requests = {"logs": {"op": "run", "argv": ["sh", "-c", ON_HOST_3]}}
            result = Probe(self, self.task_vars, facts.access).run(requests=requests, seconds=_SECONDS)["logs"]
            failure = "" if "text" in result else result.get("error", _TIMED_OUT)
            self.workspace.save("logs", host, journals_of(host, result.get("text", ""), failure))
