"""What all of the collection's action plugins share."""

from __future__ import annotations

import gc
from typing import Any

from ansible.plugins.action import ActionBase
from ansible.plugins.loader import filter_loader

from ..checks.runner import all_checks
from ..errors import InputError
from ..readers.known_secrets import KNOWN_SECRETS
from .options import validated
from .settled import Settled

# Ansible imports an action once and runs it in a fork for each task and host, without a cache of bytecode.
# So what is loaded here is loaded once, and what is frozen is not copied when a fork collects garbage.
all_checks()
filter_loader.get("ansible.builtin.default")
gc.freeze()


class Action(ActionBase):
    """Validates the options of the module of the same name, never changes anything, and fails without a traceback."""

    _requires_connection = False  # some steps only think; the others connect when they first send a command
    _supports_check_mode = True
    _supports_async = False

    @property
    def module(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        try:
            arguments, variables = dict(self._task.args), task_vars or {}
            settled = Settled.load(arguments["settled"]) if arguments.get("settled") else None
            if settled:
                arguments |= settled.borrowed_options(self, arguments, variables)
                variables = {**variables, "groups": settled.own_groups(variables["groups"])}
            return {
                "changed": False,
                **self.perform(validated(self.module, arguments) | {"settled": settled}, variables),
            }
        except InputError as error:
            return {"changed": False, "failed": True, "msg": KNOWN_SECRETS.hide(str(error))}

    def perform(self, options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def _early_needs_tmp_path(self) -> bool:
        return False
