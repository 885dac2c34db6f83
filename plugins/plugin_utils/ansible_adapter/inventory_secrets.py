"""The secrets in a host's inventory variables that its connectivity test needs. They are never saved."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from ansible.parsing.dataloader import DataLoader

from ..collect.secrets import Secrets
from ..model.openshift3.settings import EPEL_URL, EXTRA_AUTH, EXTRA_REPOS, OREG_AUTH, PROXIES
from ..readers.installer.images import login_scope
from ..readers.inventory.structured_text import read_structure
from .values import Evaluator


def inventory_secrets(loader: DataLoader, task_vars: Mapping[str, Any], host: str) -> Secrets:
    hostvars, evaluator, secrets = task_vars["hostvars"], Evaluator(loader), Secrets()
    variables = hostvars.raw_get(host) if host in hostvars else {}
    login = [evaluator.secret(name, variables) for name in OREG_AUTH]
    if None not in login:
        secrets.add_login(OREG_AUTH[1], *login)
    for entry in _entries(evaluator.secret(EXTRA_AUTH, variables)):
        if all(isinstance(entry.get(key), (str, int)) for key in ("host", "user", "password")):
            secrets.add_login(f"{EXTRA_AUTH} {login_scope(str(entry['host']))}", entry["user"], entry["password"])
    for name in (*PROXIES, EPEL_URL):
        secrets.add_url(evaluator.secret(name, variables))
    for entry in _entries(evaluator.secret(EXTRA_REPOS, variables)):
        secrets.add_url(entry.get("baseurl"))
    return secrets


def _entries(value: Any) -> Iterator[dict[str, Any]]:
    with suppress(ValueError):
        value = read_structure(value)[0] if isinstance(value, str) else value
    return (entry for entry in (value if isinstance(value, list) else []) if isinstance(entry, dict))
