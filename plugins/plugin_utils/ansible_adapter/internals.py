"""The private names of Ansible that have no supported equivalent. They are read or called here, and never replaced."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from operator import attrgetter
from typing import Any

import ansible
from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase
from ansible.release import __version__

from ..errors import InputError

SHOWS_SOURCE_LINES = tuple(map(int, __version__.split(".")[:2])) >= (2, 19)  # in its warnings and errors


class FailureWithoutExcerpt(AnsibleActionFail):
    """Fails a task with its message alone. An Ansible that no longer asks for this property just prints more."""

    @property
    def omit_exception_key(self) -> bool:
        return True


class UnsupportedAnsible(InputError):
    """This release of ansible-core has removed or renamed a private name."""


def _private(owner: object, path: str) -> Any:
    try:
        return attrgetter(path)(owner)
    except AttributeError:
        raise UnsupportedAnsible(
            f"shiftready.openshift does not work with ansible-core {__version__}: {type(owner).__name__} has no "
            f"{path}. Upgrade the collection, or use an older ansible-core."
        ) from None


def play_of(action: ActionBase) -> Any:
    """ansible-core 2.14 has no Task.get_play."""
    return _private(action._task, "_parent._play")


def is_rescued(action: ActionBase) -> bool:
    """Whether a block around the task has a `rescue` section."""
    parent = _private(action._task, "_parent")
    while parent and not getattr(parent, "rescue", None):
        parent = _private(parent, "_parent")
    return bool(parent)


def inventory_of(action: ActionBase) -> Any:
    """The run's InventoryManager. `hostvars` has no Host or Group objects, which VariableManager.get_vars needs."""
    return _private(action._task.get_variable_manager(), "_inventory")


def run_raw(action: ActionBase, command: str) -> dict[str, Any]:
    """Runs a shell command on the task's host, without become. Unlike a module, it needs no Python there."""
    return dict(_private(action, "_low_level_execute_command")(command, sudoable=False))


def config_name(plugin: object) -> str:
    """The name under which Ansible's configuration lists the plugin's options."""
    return str(_private(plugin, "_load_name"))


def discovered_interpreter(action: ActionBase) -> bool:
    """Whether Ansible chose the Python of the last module itself."""
    return bool(_private(action, "_discovered_interpreter_key"))


def source_lines_hidden() -> AbstractContextManager[object]:
    """From ansible-core 2.19 on, a warning about a file quotes the lines around it, which may hold passwords."""
    if not SHOWS_SOURCE_LINES:
        return nullcontext()
    return _private(ansible, "_internal._errors._error_utils.RedactAnnotatedSourceContext")()  # type: ignore[no-any-return]
