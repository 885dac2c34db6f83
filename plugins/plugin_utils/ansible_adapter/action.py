"""The base classes of the collection's action plugins."""

from __future__ import annotations

import gc
from typing import Any

from ansible.plugins.action import ActionBase
from ansible.plugins.loader import filter_loader

from ..checks.runner import all_checks
from ..collect.workspace import Workspace
from ..errors import InputError
from ..readers.known_secrets import KNOWN_SECRETS
from .arguments import module_spec, validated

Result = TaskVars = dict[str, Any]

# Ansible imports an action once, and runs it in a fork for each task and host.
# So what is loaded here is loaded once, and frozen objects are not copied when a fork collects garbage.
all_checks()
filter_loader.get("ansible.builtin.default")
gc.freeze()


class Action(ActionBase):
    """Supports check mode, and fails on bad input without a traceback."""

    _requires_connection = False  # those that need one connect when they first send a command
    _supports_check_mode = True
    _supports_async = False

    def run(self, tmp: str | None = None, task_vars: TaskVars | None = None) -> Result:
        super().run(tmp, task_vars)
        try:
            return {"changed": False, **self.execute(task_vars or {})}
        except InputError as error:
            return {"changed": False, "failed": True, "msg": KNOWN_SECRETS.hide(str(error))}

    def execute(self, task_vars: TaskVars) -> Result:
        raise NotImplementedError

    def cleanup(self, force: bool = False) -> None:
        """The probe forces it within its time limit. At the end of the task, Ansible would wait for a lost host."""
        if force:
            super().cleanup(force)


class ModuleAction(Action):
    """For a public module. Its arguments are validated."""

    @property
    def module(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    def execute(self, task_vars: TaskVars) -> Result:
        return self.perform(validated(module_spec(self.module), self._task.args), task_vars)

    def perform(self, options: dict[str, Any], task_vars: TaskVars) -> Result:
        raise NotImplementedError


class WorkspaceAction(Action):
    """For a task of a role, after its first. It gets its data from the workspace."""

    def execute(self, task_vars: TaskVars) -> Result:
        workspace = Workspace(self._task.args["workspace"])
        workspace.recall_secrets()
        return self.perform(workspace, task_vars)

    def perform(self, workspace: Workspace, task_vars: TaskVars) -> Result:
        raise NotImplementedError
