"""Running the probe on a task's host, by whatever way in works."""

from __future__ import annotations

import json
import re
import time
from contextlib import suppress
from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.plugins.action import ActionBase

from ..collect.plan import patience, time_allowed
from ..collect.program import with_parts
from ..collect.survey import SURVEY, SURVEY_SECONDS, Requests
from ..errors import NO_ANSWER, ProbeFailed
from ..evidence.host import Access, HostEvidence
from .time_limit import OutOfTime, time_limit

_MODULE = "shiftready.openshift.probe"
# Ansible's own list has dropped the interpreters of RHEL 7 and 8.
_INTERPRETERS = [
    "/usr/bin/python3",
    "/usr/libexec/platform-python",
    "/usr/bin/python",
    "python3",
    "python2",
    "python",
    *(f"python3.{minor}" for minor in range(15, 5, -1)),
    "python2.7",
]
_COMMAND_NOT_FOUND = 127
_NEEDS_TTY = re.compile(r"must have a tty|no tty present")
_BECOME_FAILED = re.compile(r"\b(?:sudo|sudoers|su|become|privilege escalation|unprivileged user)\b", re.IGNORECASE)


def _follows_login(error: AnsibleError) -> bool:
    """Ansible raises the same error for a refused sudo and for a controller that lacks ssh or sshpass."""
    if isinstance(error, AnsibleConnectionFailure):
        return "privilege escalation" in str(error)
    return bool(_BECOME_FAILED.search(str(error)))


class Probe:
    def __init__(self, action: ActionBase, task_vars: dict[str, Any], access: Access | None = None) -> None:
        self._action, self._task_vars = action, task_vars
        self.access = access or Access()
        self._clock: list[float] = []  # the least and the most by which the host's may be ahead of this one's

    def survey(self, requests: Requests = SURVEY) -> HostEvidence:
        """The host's survey, or why there is none. A way in that fails has not started the probe."""
        while True:
            start = time.monotonic()
            try:
                results = self.run(requests=requests, seconds=SURVEY_SECONDS)
            except ProbeFailed as failure:
                if not self._try_another_way(failure):
                    return HostEvidence(unreachable=str(failure), connected=failure.connected)
            else:
                self.access.python = results["identity"]["python"]
                self.access.timeout = patience(time.monotonic() - start)
                return HostEvidence(results, access=self.access, surveyed_at=time.time(), clock_offset=self._clock)

    def _try_another_way(self, failure: ProbeFailed) -> bool:
        if not failure.connected or self._action._connection.become is None:
            return False
        if _NEEDS_TTY.search(str(failure)) and not self.access.needs_tty:
            self.access.needs_tty = True
        elif _BECOME_FAILED.search(str(failure)):
            self.access.become_error = str(failure)  # most faults can be seen without root
        else:
            return False
        return True

    def run(self, **arguments: Any) -> Any:
        connection = self._action._connection
        # Pipelining takes one round trip in place of five and writes no file on the host.
        with suppress(KeyError, AnsibleError):
            connection.set_option("pipelining", not self.access.needs_tty)
        self._action._play_context.pipelining = not self.access.needs_tty
        if self.access.become_error is not None:
            connection.become = None
        start, seconds = time.time(), time_allowed(self.access, arguments)
        try:
            with time_limit(seconds):
                result = self._execute(arguments)
            end = time.time()
        except OutOfTime:
            connection._shell.tmpdir = None  # or Ansible would wait for the host once more, to remove it
            raise ProbeFailed(NO_ANSWER, connected=False) from None
        except AnsibleError as error:
            raise ProbeFailed(str(error), connected=_follows_login(error)) from error
        if "results_by_key" not in result:
            output = f"{result.get('module_stdout', '')} {result.get('module_stderr', '')}".strip()
            raise ProbeFailed(output or str(result.get("msg", "")), connected=True)
        self._clock = [float(result["clock"][1]) - end, float(result["clock"][0]) - start]
        return json.loads(json.dumps(result["results_by_key"]))  # sheds Ansible's wrapper types

    def _execute(self, arguments: dict[str, Any]) -> Any:
        try:
            result = self._run_module(arguments)
        except AnsibleError:
            self._remove_files()
            raise
        self._remove_files()  # not in a finally: a host that is out of time would hang here too
        return result

    def _run_module(self, arguments: dict[str, Any]) -> Any:
        """Noise at login defeats the discovery of an older Ansible, which then takes /usr/bin/python."""
        for python in (self.access.python, *_INTERPRETERS[:2]):
            result = self._action._execute_module(_MODULE, with_parts(arguments), task_vars=self._variables(python))
            if result.get("rc") != _COMMAND_NOT_FOUND or not self._action._discovered_interpreter_key:
                break
        return result

    def _remove_files(self) -> None:
        with suppress(AnsibleError):
            self._action._remove_tmp_path(self._action._connection._shell.tmpdir)

    def _variables(self, python: str | None) -> dict[str, Any]:
        """A copy, so that the interpreter found here does not become that of the user's later tasks."""

        def with_interpreter(variables: dict[str, Any]) -> dict[str, Any]:
            chosen = python or variables.get("ansible_python_interpreter", "auto_silent")
            return {
                **variables,
                "ansible_facts": {},
                "ansible_python_interpreter": chosen,
                "ansible_interpreter_python_fallback": _INTERPRETERS,
            }

        delegated = self._task_vars.get("ansible_delegated_vars", {})
        return with_interpreter(self._task_vars) | {
            "ansible_delegated_vars": {host: with_interpreter(variables) for host, variables in delegated.items()}
        }
