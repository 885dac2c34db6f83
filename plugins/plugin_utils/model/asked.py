"""What a run was told to do or leave, where that decides what is collected."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Asked:
    skip: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # the check ids that it matches
    etcd_dir: str = ""  # empty unless the write test is wanted
    release_image: str = ""
    proxies: dict[str, str] = field(default_factory=dict)  # the controller's proxy variables

    def wants(self, *check_ids: str) -> bool:
        return not set(check_ids) <= set(self.left_out)
