"""The roles' variables as each host has them. A task that runs once is given only those of its first host."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

from ansible import errors
from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase
from ansible.template import Templar

from ..options import OPTIONS, PREFIX, options_of_role
from .plays import has_files_per_host, playbook_variables, variables_in_play
from .values import holds_template, is_vaulted, template_inputs

OMITTED = getattr(errors, "AnsibleValueOmittedError", ())  # before ansible-core 2.19, `omit` is a string


class Value:
    """Hosts share one if it must render the same for them, so that its lookups run once."""

    def __init__(self, action: ActionBase, raw: Any, variables: Mapping[str, Any]) -> None:
        self._action, self.raw, self._variables = action, raw, variables

    @cached_property
    def _result(self) -> tuple[Any, str]:
        try:
            value = Templar(loader=self._action._loader, variables=dict(self._variables)).template(self.raw)
            omit = self._variables.get("omit")
            return None if _is_omit(value, omit) else plain(value, omit), ""
        except AnsibleError as error:
            return None, "" if isinstance(error, OMITTED) else str(error)

    @property
    def rendered(self) -> Any:
        """As plain data. None if it cannot be rendered."""
        return self._result[0]

    @property
    def error(self) -> str:
        """Why it cannot be rendered. It may quote a secret."""
        return self._result[1]


def plain(value: Any, omit: object = None) -> Any:
    """JSON data, without omitted items and without Ansible's own types such as vaulted strings."""
    if isinstance(value, Mapping):
        return {str(key): plain(item, omit) for key, item in value.items() if not _is_omit(item, omit)}
    if isinstance(value, (list, tuple)):
        return [plain(item, omit) for item in value if not _is_omit(item, omit)]
    return value if value is None or isinstance(value, (bool, int, float)) else "".join(str(value))


def _is_omit(value: object, omit: object) -> bool:
    return isinstance(value, str) and value == omit


def _differs(first: object, second: object) -> bool:
    """Without opening a vault, whose password a run may lack."""
    return first is not second and (is_vaulted(first) or is_vaulted(second) or first != second)


class HostVariables:
    def __init__(self, action: ActionBase, task_vars: Mapping[str, Any]) -> None:
        self._action, self._task_vars = action, task_vars
        self._values: dict[tuple[object, ...], Value] = {}
        self._templates: dict[int, tuple[str, object]] = {}
        self._names = {PREFIX + name: name for name in options_of_role("install") if name != "output"}
        self.everything: dict[str, tuple[str, Any]] = {}  # each name met, with the first host and its raw value there
        self.used_in_templates: set[str] = set()
        self._own, self._in_play = cache(self._load_own), cache(self._load_in_play)
        own = self._own(task_vars["inventory_hostname"])
        self._play_adds = has_files_per_host(action) or any(
            _differs(task_vars[variable], own.get(variable, OPTIONS[name].default))
            for variable, name in self._names.items()
            if variable in task_vars
        )
        self._note("", {name: raw for name, raw in task_vars.items() if name not in own})

    def of(self, host: str, *, with_play: bool = True) -> dict[str, Value]:
        """Those that something sets for the host, without the prefix."""
        own = variables = self._own(host)
        if with_play and (
            self._play_adds or any(self._template_text(own[each]) for each in self._names if each in own)
        ):
            variables = self._in_play(host)
        self._note(host, variables)
        return {
            name: self._value(host, variable, variables)
            for variable, name in self._names.items()
            if variable in variables and (variable in own or _differs(variables[variable], OPTIONS[name].default))
            if is_vaulted(variables[variable]) or variables[variable] not in (None, "", [])
        }

    def every_value(self, name: str, host: str, *, with_play: bool) -> list[Value]:
        """The host's own and the playbook's, of which Ansible shows a task only one. No template is shared."""
        raws = (each.get(PREFIX + name) for each in (self._own(host), *(self._of_playbook(host) if with_play else ())))
        given = {id(raw): raw for raw in raws if is_vaulted(raw) or raw not in (None, "", [])}
        return [
            Value(self._action, raw, self._in_play(host))
            if self._template_text(raw)
            else self._value(host, PREFIX + name, {PREFIX + name: raw})
            for raw in given.values()
        ]

    def _of_playbook(self, host: str) -> list[Mapping[str, Any]]:
        needs_host = not self._in_playbook or has_files_per_host(self._action)
        return [self._in_playbook, *([self._in_play(host)] if needs_host else [])]

    @cached_property
    def _in_playbook(self) -> Mapping[str, Any]:
        with suppress(AnsibleError):  # vars_files or a vars plugin may need a real host
            return playbook_variables(self._action)
        return {}

    def _load_in_play(self, host: str) -> Mapping[str, Any]:
        with suppress(AnsibleError):  # a host outside the play may have no file in vars_files
            return variables_in_play(self._action, host)
        return self._own(host)

    def _load_own(self, host: str) -> Mapping[str, Any]:
        try:
            variables: Mapping[str, Any] = self._task_vars["hostvars"].raw_get(host)
        except AnsibleError:  # whoever needs this host's variables says why they cannot be loaded
            return {}
        return variables

    def _note(self, host: str, variables: Mapping[str, Any]) -> None:
        self.everything |= {name: (host, variables[name]) for name in variables.keys() - self.everything.keys()}

    def _template_text(self, raw: Any) -> str:
        """Empty for plain data. A long list of nodes is scanned once, and not for each host."""
        if id(raw) not in self._templates:
            self._templates[id(raw)] = repr(raw) if holds_template(raw) else "", raw  # kept, so its id is not reused
        return self._templates[id(raw)][0]

    def _value(self, host: str, variable: str, variables: Mapping[str, Any]) -> Value:
        text = self._template_text(raw := variables[variable])
        names = sorted(template_inputs(raw, variables)) if text else []
        self.used_in_templates.update(names)
        # A Value keeps its variables, so that these ids are not reused.
        inputs = (host if name == "vars" else id(variables.get(name)) for name in names if name != "hostvars")
        key = (variable, text or (raw if isinstance(raw, str) else id(raw)), *inputs)
        return self._values.setdefault(key, Value(self._action, raw, variables))
