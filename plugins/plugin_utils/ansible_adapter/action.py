"""The base classes of the collection's action plugins."""

from __future__ import annotations

import gc
from typing import Any

from ansible.plugins.action import ActionBase
from ansible.plugins.loader import filter_loader

from .. import relay
from ..checks.runner import all_checks
from ..collect.workspace import Workspace
from ..errors import InputError
from ..evidence.document import Evidence
from ..evidence.storage import evidence_from_data, evidence_to_data
from ..libraries import import_all
from ..readers.known_secrets import KNOWN_SECRETS
from ..readers.logs.scrub import scrubbed
from .internals import SHOWS_SOURCE_LINES, FailureWithoutExcerpt, source_lines_hidden

Result = dict[str, Any]

# Ansible imports an action once, and runs it in a fork for each task and host.
# So what is loaded here is loaded once, and frozen objects are not copied when a fork collects garbage.
import_all()
all_checks()
scrubbed("")
evidence_from_data(evidence_to_data(Evidence()))  # cattrs compiles its converters on first use
filter_loader.get("ansible.builtin.default")
gc.freeze()


class Action(ActionBase):
    """Supports check mode, and fails on bad input without a traceback."""

    _requires_connection = False  # those that need one connect when they first send a command
    _supports_check_mode = True
    _supports_async = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> Result:
        super().run(tmp, task_vars)
        self.task_vars = task_vars or {}
        try:
            with source_lines_hidden():
                return {"changed": False, **self.execute()}
        except InputError as error:
            message = KNOWN_SECRETS.hide(str(error))
        relay.send("error", message)
        return self.fail(message)

    def fail(self, message: str) -> Result:
        """An excerpt of the failed task helps only if the user wrote that task."""
        result = {"changed": False, "failed": True, "msg": message}
        if SHOWS_SOURCE_LINES and self.task_vars.get("ansible_collection_name") == "shiftready.openshift":
            raise FailureWithoutExcerpt(message, result=result)
        return result

    def execute(self) -> Result:
        raise NotImplementedError


class WorkspaceAction(Action):
    """An internal task of a role. It gets its data from the folder in the argument `workspace`."""

    def execute(self) -> Result:
        self.workspace = Workspace(self._task.args["workspace"])
        self.workspace.recall_secrets()
        return self.perform()

    def perform(self) -> Result:
        raise NotImplementedError
