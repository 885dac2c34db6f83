"""What the load balancer and the web server on the vantage host really run with."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated

from ..codec import Key
from ..readers.load_balancer.source_rules import SourceRule
from ..readers.source import Line


@dataclass
class RunningLoadBalancer:
    command: Annotated[Line, Key("command")]
    # Files that it loads, but that were not checked.
    other_files: Annotated[list[str], Key("other_files")] = field(default_factory=list)
    changed: Annotated[list[Line], Key("changed")] = field(default_factory=list)  # since it loaded them


@dataclass
class WebAccess:
    """The rules that the web server's configuration has for one URL."""

    url: Annotated[str, Key("url")]
    address: Annotated[str, Key("address")]
    location: Annotated[Line, Key("place")]  # the main file
    # A client must be allowed by each.
    stages: Annotated[list[list[SourceRule]], Key("stages")] = field(default_factory=list)
    changed: Annotated[list[Line], Key("changed")] = field(default_factory=list)


@dataclass
class Running:
    load_balancers: Annotated[list[RunningLoadBalancer], Key("balancers")] = field(default_factory=list)
    web: Annotated[list[WebAccess], Key("web")] = field(default_factory=list)
