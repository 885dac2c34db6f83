"""Support for ansible_sudo and ansible_su, which old inventories use and current Ansible no longer reads."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible import constants
from ansible.plugins.action import ActionBase
from ansible.plugins.loader import become_loader

from ..errors import InputError
from ..model.host import as_flag
from .internals import config_name


def apply_legacy_become(action: ActionBase, task_vars: Mapping[str, Any]) -> None:
    """As templated task keywords, this would cost more on each host than sending the probe."""
    task = action._task
    variables = task_vars.get("ansible_delegated_vars", {}).get(task.delegate_to, task_vars)

    def value(name: str) -> Any:
        return action._templar.template(variables[name]) if name in variables else None

    enabled = [method for method in ("sudo", "su") if as_flag(value(f"ansible_{method}"))]
    if not enabled or "ansible_become" in variables:
        return
    method = value("ansible_become_method") or enabled[0]
    if (become := become_loader.get(method)) is None:
        raise InputError(f"Ansible has no become method {method}")
    keywords = {name: getattr(task, name) for name in ("become_user", "become_exe", "become_flags")}
    keywords["become_pass"] = action._play_context.become_pass
    names = constants.config.get_plugin_vars("become", config_name(become))
    become.set_options(
        task_keys={name: given for name, given in keywords.items() if given},
        var_options={name: value(name) for name in names if name in variables},
    )
    action._connection.set_become_plugin(become)
