"""Finding the secrets in the variables of a run, before it reads or prints anything."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.parsing.dataloader import DataLoader
from ansible.parsing.vault import is_encrypted_file
from ansible.plugins.action import ActionBase
from ansible.vars.manager import VariableManager

from ..collect.openshift3.redaction import is_collected, reduce_value
from ..errors import InputError
from ..jobs.secrets import learn_option_secrets
from ..option_values import user_path
from ..options import OPTIONS, PREFIX, Options
from ..readers.known_secrets import KNOWN_SECRETS
from ..readers.secret_values import SecretFinder, is_secret_name, is_site_name
from .inventory_files import InventoryFiles
from .values import Evaluator, is_template, is_vaulted, leaves

# Ansible's own, some of which render every template that they lead to, and those that contain a log.
_NO_SETTING = re.compile(
    r"_.*|vars|hostvars|groups|omit|shiftready_output|ansible_(?:facts|delegated_vars|failed_\w+|play_\w+|(?:\w+_)?role_names)"
)
# An address, a network, a version, a host's name or a URL.
_NO_SECRET = re.compile(
    r"[\d.]+\.\d+(?:/\d+)?|[\da-f]*(?::[\da-f]*){2,}(?:/\d+)?|(?:[a-z\d-]+\.){2,}[a-z]+(?:[:/]\S*)?|\w+://\S+"
)
_MAY_CONTAIN_SECRET = re.compile(r"""[@=]|^\s*[{\[](?![{%])|["'] ?: ?["']|://|PRIVATE KEY""")
_FREE_TEXT = (f"{PREFIX}findings", f"{PREFIX}waivers")  # a secret is no less secret for being quoted there


def learn_secrets(
    action: ActionBase, options: Mapping[str, Any], task_vars: Mapping[str, Any], *, of_all_hosts: bool = True
) -> None:
    """Those of the variables, the options, the environment and the install directory, if it is on the controller."""
    loader, hostvars = action._loader, task_vars.get("hostvars", {})
    sources = [*task_vars.get("ansible_inventory_sources", ()), task_vars.get("playbook_dir"), options.get("inventory")]
    search = _Search(loader, [user_path(str(source)) for source in sources if source])
    search.variables(task_vars)
    for host in task_vars.get("groups", {}).get("all", ()) if of_all_hosts else ():
        with suppress(AnsibleError):  # reading the inventory reports this later
            search.variables(hostvars.raw_get(host))
    for variables in _named_inventory(loader, options.get("inventory")):
        search.variables(variables)
    found = search.found
    found.names.update(map(str, task_vars.get("groups", {}).get("all", ())))
    found.search({name: value for name, value in options.items() if name not in OPTIONS})
    found.search([action._play_context.password, action._play_context.become_pass], is_secret=True)
    KNOWN_SECRETS.add(found.values | search.vaulted_values(), found.names)
    learn_option_secrets(Options.of(options))


def _named_inventory(loader: DataLoader, path: str | None) -> Iterator[Mapping[str, Any]]:
    with suppress(AnsibleError, InputError):
        if path:
            inventory = InventoryFiles(loader, [user_path(path)]).manager
            manager = VariableManager(loader=loader, inventory=inventory)
            yield from (manager.get_vars(host=host, include_hostvars=False) for host in inventory.get_hosts())


def _names_in_vault_files(loader: DataLoader, sources: Iterable[Path]) -> Iterator[str]:
    folders = {source if os.path.isdir(source) else source.parent for source in sources}
    walks = (os.walk(folder / kind) for folder in folders for kind in ("group_vars", "host_vars"))
    paths = (Path(folder, name) for walk in walks for folder, _, names in walk for name in names)
    for path in filter(os.path.isfile, paths):
        with suppress(AnsibleError, OSError, TypeError), path.open("rb") as file:
            if is_encrypted_file(file, count=64):
                yield from map(str, loader.load_from_file(str(path)))


class _Search:
    """Over the variables of many hosts, most of which they share."""

    def __init__(self, loader: DataLoader, sources: list[Path]) -> None:
        self.found, self._vaulted = SecretFinder(), SecretFinder()
        self._evaluator, self._in_vault_files = Evaluator(loader), set(_names_in_vault_files(loader, sources))
        self._done: dict[tuple[str, int], object] = {}  # the value is kept, so that its id is not reused
        self._public: set[str] = set()

    def variables(self, variables: Mapping[str, Any]) -> None:
        for name, raw in variables.items():
            if (name, id(raw)) not in self._done:
                with suppress(RecursionError):  # it contains itself
                    self._variable(str(name), raw, variables)

    def vaulted_values(self) -> set[str]:
        """People also encrypt values that are not secret, and checks need some of them."""
        public = "\n".join(self._public)
        return {value for value in self._vaulted.values if value not in public and not _NO_SECRET.fullmatch(value)}

    def _variable(self, name: str, raw: Any, variables: Mapping[str, Any]) -> None:
        is_result = isinstance(raw, Mapping) and "changed" in raw
        parts = [] if is_result or _NO_SETTING.fullmatch(name) else list(leaves(raw))
        is_secret = is_secret_name(name)
        # A template may give each host another secret. For other names one host's value is enough.
        if not (is_secret and any(map(is_template, parts))):
            self._done[name, id(raw)] = raw
        is_encrypted = name in self._in_vault_files or any(map(is_vaulted, parts))
        is_plain = isinstance(raw, str) and not (is_encrypted or is_site_name(name) or _MAY_CONTAIN_SECRET.search(raw))
        is_checked = is_collected(name) or (name.startswith(PREFIX) and name not in _FREE_TEXT)
        if not parts or (is_plain and not (is_secret or is_checked)):
            return
        value = self._evaluator.known_parts(raw, variables)
        self.found.search(value, name)
        if is_checked and not is_secret:
            kept = reduce_value(name, value).value if is_collected(name) else value
            self._public.update(part for part in leaves(kept) if isinstance(part, str))
        for part in parts if is_encrypted else ():
            if is_vaulted(part) or (name in self._in_vault_files and part is raw):
                self._vaulted.search(self._evaluator.known_parts(part, variables), is_secret=True)
