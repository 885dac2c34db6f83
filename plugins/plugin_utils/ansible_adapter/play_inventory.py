"""The inventory of the play, as the jobs need it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from ansible.errors import AnsibleError
from ansible.parsing.dataloader import DataLoader

from ..evidence.host import HostEvidence, LeftOut
from ..evidence.inventory import InventoryEvidence
from ..jobs.context import NOT_STARTED
from ..model.requirements import plain_name
from .inventory import loaded_inventory, named_inventory

# Ansible does not tell a task why a host is gone.
_LEFT = (
    "it left the play before these checks began: it was unreachable, or failed an earlier task such as gathering "
    "facts; Ansible's error is printed above the report"
)


class PlayInventory:
    def __init__(self, loader: DataLoader, task_vars: Mapping[str, Any]) -> None:
        self._loader, self._task_vars = loader, task_vars
        self.groups: Mapping[str, list[str]] = task_vars["groups"]
        self.sources: Sequence[str] = list(map(str, task_vars.get("ansible_inventory_sources", ())))
        self.active_hosts: Collection[str] = set(task_vars["ansible_play_batch"])

    def login_name(self, host: str) -> str:
        try:
            name = plain_name(self._task_vars["hostvars"][host].get("ansible_host", ""))
        except AnsibleError:
            return ""
        return "" if "{" in name else name  # a template whose value exists only later

    def read(self, path: str = "") -> InventoryEvidence:
        return named_inventory(self._loader, path) if path else loaded_inventory(self._loader, self._task_vars)

    def pending_hosts(self, hosts: Iterable[str]) -> dict[str, HostEvidence]:
        in_play = set(self._task_vars["ansible_play_hosts_all"])
        lost = in_play.difference(self._task_vars["ansible_play_hosts"])
        return {
            host: HostEvidence(unreachable=_LEFT if host in lost else NOT_STARTED, left_play=host in lost)
            for host in hosts
            if host in in_play
        }

    def left_out(self, host: str) -> LeftOut | None:
        if host in self.active_hosts:
            return None
        if host not in self._task_vars["ansible_play_hosts_all"]:
            return "outside"
        return "other_batch" if host in self._task_vars["ansible_play_hosts"] else "left_play"
