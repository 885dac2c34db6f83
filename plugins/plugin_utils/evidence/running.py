"""What the load balancer and the web server on the vantage host really run with."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..readers.source import Line
from ..readers.load_balancer.source_rules import SourceRule


@dataclass
class RunningBalancer:
    command: Line
    other_files: list[str] = field(default_factory=list)  # that it loads, and that are not among those judged
    changed: list[Line] = field(default_factory=list)  # since it loaded them


@dataclass
class WebAccess:
    """The rules that the web server's configuration has for one URL."""

    url: str
    address: str
    place: Line  # the main file
    stages: list[list[SourceRule]] = field(default_factory=list)  # a client must get past each
    changed: list[Line] = field(default_factory=list)


@dataclass
class Running:
    balancers: list[RunningBalancer] = field(default_factory=list)
    web: list[WebAccess] = field(default_factory=list)
