"""A task's host as the vantage host."""

from __future__ import annotations

from typing import Any

from ansible.plugins.action import ActionBase

from ..collect.facts import BASE_FACTS, Requests
from ..collect.vantage import LocalPaths
from ..errors import InputError, ProbeFailed
from ..evidence.host import ProbeResults
from .probe import Probe

_LOST = "the connection was lost during the run"
_SLOW_BECOME = "sudo did not answer in time during the run, as when the host cannot resolve its own name"


def keep_output_private(action: ActionBase) -> None:
    """Files and journals hold secrets, and the SSH plugin prints a command's output at -vvv.

    The keyword no_log would do the same, but would also hide the task's findings and error messages.
    """
    action._play_context.no_log = action._connection._play_context.no_log = True


class TaskHost(LocalPaths):
    def __init__(self, action: ActionBase, task_vars: dict[str, Any], name: str) -> None:
        self.name, self._probe = name, Probe(action, task_vars)
        self._is_local = action._connection.transport == "local"
        if (host := self._probe.collect_facts({"identity": BASE_FACTS["identity"]})).unreachable is not None:
            raise ProbeFailed(host.unreachable, connected=host.connected)
        self.become_error = self._probe.access.become_error
        keep_output_private(action)

    def run(self, requests: Requests, seconds: float) -> ProbeResults:
        try:
            return dict(self._probe.run(requests=requests, seconds=seconds))
        except ProbeFailed as failure:  # its text may quote a file
            reason = _SLOW_BECOME if "waiting for privilege escalation" in str(failure) else _LOST
            raise ProbeFailed(reason, connected=True) from None

    def path(self, typed: str) -> str:
        if not self._is_local and not typed.startswith("/"):
            raise InputError(f'the files are read on {self.name}, so "{typed}" must be an absolute path there')
        return super().path(typed)

    def shown(self, path: str) -> str:
        return super().shown(path) if self._is_local else path
