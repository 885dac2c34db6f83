"""What was collected on one host."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Optional

from ..codec import Key

# One request's result, as the probe gave it. The readers turn its text into typed data when a check asks.
ProbeResult = dict[str, Any]
ProbeResults = dict[str, ProbeResult]
LeftOut = Literal["outside", "offline", "module", "not_run", "other_batch", "left_play", "no_groups"]


@dataclass
class Access:
    """How the first run of the probe connected. Later runs use the same settings."""

    python: Annotated[str, Key("python")] = ""
    timeout: Annotated[float, Key("patience")] = 60.0  # a login can wait this long for a dead name server
    needs_tty: Annotated[bool, Key("needs_tty")] = False
    become_error: Annotated[Optional[str], Key("become_error")] = None


@dataclass
class HostEvidence:
    """Empty for a host that was not contacted."""

    facts: Annotated[Optional[ProbeResults], Key("survey")] = None
    connectivity: Annotated[Optional[ProbeResults], Key("rehearsal")] = None
    access: Annotated[Optional[Access], Key("access")] = None
    collected_at: Annotated[float, Key("at")] = 0.0  # by the controller's clock
    # The least and the most by which the host's clock may be ahead of the controller's.
    clock_offset: Annotated[list[float], Key("clock")] = field(default_factory=list)
    unreachable: Annotated[Optional[str], Key("unreachable")] = None  # why there are no facts
    connected: Annotated[bool, Key("connected")] = False  # the login worked, but the probe failed
    left_play: Annotated[bool, Key("left_play")] = False
    lost: Annotated[Optional[str], Key("lost")] = None  # why a later run failed
    controller_error: Annotated[Optional[str], Key("controller_error")] = None
    # Why it was not contacted, where the kind of evidence does not tell.
    left_out: Annotated[Optional[LeftOut], Key("left_out")] = None
