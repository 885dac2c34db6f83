"""The options of a run that also matter when its evidence is replayed."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated

from ..codec import Key
from .policy import Policy


@dataclass
class HostSkip:
    """The `shiftready_skip` that some hosts have as their own."""

    hosts: Annotated[list[str], Key("hosts")]
    skip: Annotated[list[str], Key("skip")]
    left_out: Annotated[list[str], Key("left_out")]  # the check ids that it matches


@dataclass
class RunOptions:
    skip: Annotated[list[str], Key("skip")] = field(default_factory=list)
    left_out: Annotated[list[str], Key("left_out")] = field(default_factory=list)  # the check ids that it matches
    etcd_dir: Annotated[str, Key("etcd_dir")] = ""  # empty unless the write test is wanted
    release_image: Annotated[str, Key("release_image")] = ""
    proxies: Annotated[dict[str, str], Key("proxies")] = field(default_factory=dict)  # the controller's proxy variables
    host_skips: Annotated[list[HostSkip], Key("host_skips")] = field(default_factory=list)
    policy: Annotated[Policy, Key("policy")] = field(default_factory=Policy)
    # Variables and hosts, each with the reason.
    unused: Annotated[dict[str, str], Key("unused")] = field(default_factory=dict)
    # Hosts that the user may think the 4.x files are read on.
    remote_play: Annotated[list[str], Key("remote_play")] = field(default_factory=list)

    def wants(self, *check_ids: str, host: str = "") -> bool:
        """`host` is for a request whose result concerns that host alone."""
        own = (check_id for each in self.host_skips if host in each.hosts for check_id in each.left_out)
        return not set(check_ids) <= {*self.left_out, *own}
