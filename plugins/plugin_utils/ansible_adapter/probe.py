"""Runs the probe module on a task's host."""

from __future__ import annotations

import json
import re
import sys
import time
from contextlib import suppress
from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.plugins.action import ActionBase
from ansible.plugins.loader import module_loader

from ..collect.facts import BASE_FACTS, FACTS_SECONDS, Requests
from ..collect.program import login_timeout, with_parts
from ..errors import NO_ANSWER, ControllerFailed, ProbeFailed
from ..evidence.host import Access, HostEvidence
from .internals import discovered_interpreter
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

module_loader.find_plugin(_MODULE)  # Ansible caches the path, so the fork for each host need not search


def _failure(error: AnsibleError) -> ProbeFailed:
    """Ansible raises the same error for a refused sudo and for a controller that lacks ssh or sshpass."""
    if isinstance(error, AnsibleConnectionFailure):
        return ProbeFailed(str(error), connected="privilege escalation" in str(error))
    if isinstance(cause := error.__context__, OSError):
        return ControllerFailed(f"the controller cannot run the connection's command: {cause}", connected=False)
    return ProbeFailed(str(error), connected=bool(_BECOME_FAILED.search(str(error))))


class Probe:
    def __init__(self, action: ActionBase, task_vars: dict[str, Any], access: Access | None = None) -> None:
        self._action, self._task_vars = action, task_vars
        self.access = access or Access()
        self._clock: list[float] = []  # the least and the most by which the host's clock may be ahead

    def collect_facts(self, requests: Requests = BASE_FACTS) -> HostEvidence:
        """The host's facts, or why there are none. If become fails, it tries again with a tty or without become."""
        while True:
            start = time.monotonic()
            try:
                results = self.run(requests=requests, seconds=FACTS_SECONDS)
            except ProbeFailed as failure:
                if not self._change_access(failure):
                    return HostEvidence(unreachable=str(failure), connected=failure.connected)
            else:
                self.access.python = results["identity"]["python"]
                self.access.timeout = login_timeout(time.monotonic() - start)
                return HostEvidence(results, access=self.access, collected_at=time.time(), clock_offset=self._clock)

    def _change_access(self, failure: ProbeFailed) -> bool:
        if not failure.connected or self._action._connection.become is None:
            return False
        if _NEEDS_TTY.search(str(failure)) and not self.access.needs_tty:
            self.access.needs_tty = True
        elif _BECOME_FAILED.search(str(failure)):
            self.access.become_error = str(failure)  # most faults can be seen without root
        else:
            return False
        return True

    def run(self, **options: Any) -> Any:
        """Takes the options of the probe module, and returns its results."""
        # Pipelining takes one round trip in place of five and writes no file on the host.
        with suppress(KeyError, AnsibleError):
            self._action._connection.set_option("pipelining", not self.access.needs_tty)
        if self.access.become_error is not None:
            self._action._connection.set_become_plugin(None)  # type: ignore[arg-type]  # as Ansible does without become
        start = time.time()
        try:
            windows = [each.get("window", 0) for each in options.get("requests", {}).values()]
            with time_limit(self.access.timeout + (0 if "detach" in options else max([options["seconds"], *windows]))):
                result = self._execute(options)
            end = time.time()
        except OutOfTime:
            raise ProbeFailed(NO_ANSWER, connected=False) from None
        except AnsibleError as error:
            raise _failure(error) from error
        if "results_by_key" not in result:
            output = f"{result.get('module_stdout', '')} {result.get('module_stderr', '')}".strip()
            raise ProbeFailed(output or str(result.get("msg", "")), connected=True)
        self._clock = [float(result["clock"][1]) - end, float(result["clock"][0]) - start]
        return json.loads(json.dumps(result["results_by_key"]))  # drops Ansible's wrapper types

    def _execute(self, options: dict[str, Any]) -> Any:
        """Login banners break the interpreter discovery of an older Ansible, which then takes /usr/bin/python."""
        try:
            for python in (self.access.python, *_INTERPRETERS[:2]):
                result = self._action._execute_module(_MODULE, with_parts(options), task_vars=self._variables(python))
                if result.get("rc") != _COMMAND_NOT_FOUND or not discovered_interpreter(self._action):
                    break
            return result
        finally:
            if not isinstance(sys.exc_info()[1], OutOfTime):  # that host would hang here too
                with suppress(AnsibleError):
                    self._action.cleanup(force=True)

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
