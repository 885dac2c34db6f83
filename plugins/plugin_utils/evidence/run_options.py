"""What a run was told to do or leave."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class HostSkip:
    """The `shiftready_skip` that some hosts have as their own."""

    hosts: list[str]
    skip: list[str]
    left_out: list[str]  # the check ids that it matches


@dataclass
class Asked:
    skip: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # the check ids that it matches
    etcd_dir: str = ""  # empty unless the write test is wanted
    release_image: str = ""
    proxies: dict[str, str] = field(default_factory=dict)  # the controller's proxy variables
    host_skips: list[HostSkip] = field(default_factory=list)
    unused: dict[str, str] = field(default_factory=dict)  # variables and hosts, each with the reason
    remote_play: list[str] = field(default_factory=list)  # hosts that the user may think the 4.x files are read on

    def wants(self, *check_ids: str, host: str = "") -> bool:
        """`host` is for a request whose result is judged on that host alone."""
        own = (check_id for each in self.host_skips if host in each.hosts for check_id in each.left_out)
        return not set(check_ids) <= {*self.left_out, *own}
