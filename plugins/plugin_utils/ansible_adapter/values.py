"""Evaluating inventory values as the installer will, as far as that is possible before the install."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, Literal, NamedTuple

import jinja2
from ansible.parsing.dataloader import DataLoader
from ansible.template import Templar
from jinja2 import nodes

from ..collect.openshift3.redaction import Deferred, reduce_value
from ..evidence.inventory import Setting
from ..knowledge.variables import KNOWN

_LOOKUP_FUNCTIONS = ("lookup", "query", "q")
# Other lookups may run programs, write files or use the network.
_HARMLESS_LOOKUPS = ("env", "file")
_BUILT_IN = {*_LOOKUP_FUNCTIONS, *jinja2.Environment().globals, "loop", "now", "omit", "undef"}
_DIFFERENT_AT_INSTALL = ("ansible_facts", "hostvars", "openshift", "playbook_dir", "role_path", "vars")
_NEVER_TEMPLATES = ("groups", "group_names")
_NEEDS_VAULT = "it is encrypted, and no vault password that opens it was given"


class _References(NamedTuple):
    names: frozenset[str]
    lookups: frozenset[str]
    environment: frozenset[str]  # the environment variables that it reads without a default


class _Unusable(Exception):
    def __init__(self, state: Literal["malformed", "undefined"], note: str) -> None:
        super().__init__(note)
        self.state = state


def is_template(value: object) -> bool:
    return isinstance(value, str) and ("{{" in value or "{%" in value)


def is_vaulted(value: object) -> bool:
    return type(value).__name__ in ("AnsibleVaultEncryptedUnicode", "EncryptedString")  # before and from 2.19


def leaves(value: object) -> Iterator[object]:
    if isinstance(value, (Mapping, list, tuple)):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from leaves(item)
    else:
        yield value


def _lookup_of(node: nodes.Node) -> str:
    """The name of the lookup that the node calls; empty if it calls none."""
    if not (isinstance(node, nodes.Call) and isinstance(node.node, nodes.Name) and node.node.name in _LOOKUP_FUNCTIONS):
        return ""
    return str(node.args[0].value).rpartition(".")[2] if node.args and isinstance(node.args[0], nodes.Const) else "?"


def _needed_environment(node: nodes.Node) -> Iterator[str]:
    has_default = isinstance(node, (nodes.Or, nodes.CondExpr, nodes.If)) or getattr(node, "name", "") in (
        "default",
        "d",
    )
    if isinstance(node, nodes.Call) and _lookup_of(node) == "env":
        if not node.kwargs:
            yield from (str(name.value) for name in node.args[1:] if isinstance(name, nodes.Const))
    elif not has_default:
        for child in node.iter_child_nodes():
            yield from _needed_environment(child)


@cache
def _references(template: str) -> _References:
    try:
        tree = jinja2.Environment(extensions=["jinja2.ext.do"]).parse(template)
    except jinja2.TemplateSyntaxError:
        raise _Unusable("malformed", "it contains {{ or {% but is not a valid Jinja template") from None
    names = list(tree.find_all(nodes.Name))
    local = {name.name for name in names if name.ctx != "load"}
    lookups = set(map(_lookup_of, tree.find_all(nodes.Call))) - {""}
    free = {name.name for name in names} - local - _BUILT_IN
    return _References(frozenset(free), frozenset(lookups), frozenset(_needed_environment(tree)))


def _all_references(template: str, variables: Mapping[str, Any]) -> _References:
    """Also those of the templates that this one refers to."""
    names: set[str] = set()
    lookups: set[str] = set()
    environment: set[str] = set()
    waiting = [template]
    while waiting:
        found = _references(waiting.pop())
        lookups |= found.lookups
        environment |= found.environment
        for name in found.names - names:
            names.add(name)
            if name not in (*_NEVER_TEMPLATES, *_DIFFERENT_AT_INSTALL):
                waiting += [str(leaf) for leaf in leaves(variables.get(name)) if is_template(leaf)]
    return _References(frozenset(names), frozenset(lookups), frozenset(environment))


def holds_template(value: object) -> bool:
    """Text that a task has returned is never one."""
    return any(is_template(leaf) and not _is_marked_unsafe(leaf) for leaf in leaves(value))


def template_inputs(value: object, variables: Mapping[str, Any]) -> set[str]:
    """The variables on which a value depends. A lookup that may read any of them counts as `vars`."""
    names: set[str] = set()
    for template in filter(is_template, leaves(value)):
        with suppress(_Unusable):
            found = _all_references(str(template), variables)
            names |= found.names | ({"vars"} if found.lookups & {"vars", "template"} else set())
    return names


def _exists_at_install(name: str, variables: Mapping[str, Any]) -> bool:
    """Facts and the installer's own defaults."""
    is_theirs = name.startswith(("ansible_", "openshift_")) or name in KNOWN
    return name in _DIFFERENT_AT_INSTALL or (is_theirs and name not in variables)


class Evaluator:
    def __init__(self, loader: DataLoader) -> None:
        self._loader = loader
        self.used_in_templates: set[str] = set()
        # The inputs are kept with each result, so that their ids are not reused.
        self._rendered: dict[tuple[object, ...], tuple[Any, list[object]]] = {}

    def setting(self, name: str, variables: Mapping[str, Any]) -> Setting:
        try:
            value = self._resolve(variables[name], variables)
        except _Unusable as unusable:
            return Setting(name, unusable.state, note=str(unusable))
        except RecursionError:
            return Setting(name, "malformed", note="it contains itself")
        return reduce_value(name, value, templated=is_template(variables[name]))

    def secret(self, name: str, variables: Mapping[str, Any]) -> Any:
        """The value that evidence leaves out. None if it is not set or cannot be known now."""
        return self._known(variables.get(name), variables)

    def known_parts(self, raw: Any, variables: Mapping[str, Any]) -> Any:
        """Plain data, with None for each part that cannot be known now."""
        with suppress(RecursionError):
            if isinstance(raw, Mapping):
                return {str(key): self.known_parts(item, variables) for key, item in raw.items()}
            if isinstance(raw, (list, tuple)):
                return [self.known_parts(item, variables) for item in raw]
            return self._known(raw, variables)

    def _known(self, raw: Any, variables: Mapping[str, Any]) -> Any:
        with suppress(_Unusable, RecursionError):
            return None if isinstance(value := self._resolve(raw, variables), Deferred) else value

    def _resolve(self, raw: Any, variables: Mapping[str, Any] | None) -> Any:
        """Plain data. Each part is rendered alone, so that one that needs facts does not hide the others."""
        if is_vaulted(raw):
            try:
                return "".join(str(raw))
            except Exception:  # the type differs between Ansible's releases
                return Deferred(_NEEDS_VAULT)
        if isinstance(raw, Mapping):
            return {self._resolve(key, None): self._resolve(item, variables) for key, item in raw.items()}
        if isinstance(raw, (list, tuple)):
            return [self._resolve(item, variables) for item in raw]
        if variables is not None and is_template(raw) and not _is_marked_unsafe(raw):
            return self._render_once(raw, variables)
        return "".join(raw) if isinstance(raw, str) else raw

    def _render_once(self, template: str, variables: Mapping[str, Any]) -> Any:
        references = _all_references(str(template), variables)
        self.used_in_templates |= references.names
        inputs = [variables.get(name, self) for name in sorted(references.names) if name not in _DIFFERENT_AT_INSTALL]
        key = (str(template), *map(id, inputs))
        if key not in self._rendered:
            self._rendered[key] = self._render(template, references, variables), inputs
        return self._rendered[key][0]

    def _render(self, template: str, references: _References, variables: Mapping[str, Any]) -> Any:
        if late := sorted(name for name in references.names if _exists_at_install(name, variables)):
            return Deferred(f"it uses {late[0]}")
        if unsafe := sorted(references.lookups.difference(_HARMLESS_LOOKUPS)):
            return Deferred(f"it uses the {unsafe[0]} lookup, which is not run here")
        try:
            value = self._resolve(Templar(loader=self._loader, variables=dict(variables)).template(template), None)
        except Exception as error:  # whatever a filter or lookup raises; its text may quote a secret
            missing = sorted(name for name in references.names if name not in variables)
            if undefined := [name for name in missing if f"'{name}' is undefined" in str(error)]:
                raise _Unusable("undefined", undefined[0]) from None
            is_vault = "vault" in str(error).lower() or "decrypt" in str(error).lower()
            return Deferred(_NEEDS_VAULT if is_vault else "its template cannot be evaluated here")
        if (value in ("", None) and "env" in references.lookups) or not references.environment <= os.environ.keys():
            return Deferred("it comes from an environment variable that is not set here")
        return value


def _is_marked_unsafe(text: object) -> bool:
    """Text tagged !unsafe is never a template."""
    try:
        from ansible.template import is_trusted_as_template
    except ImportError:  # before 2.19
        from ansible.utils.unsafe_proxy import AnsibleUnsafe

        return isinstance(text, AnsibleUnsafe)
    return not is_trusted_as_template(text)
