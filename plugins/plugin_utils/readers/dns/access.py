"""Where a name server listens and which clients it answers, for BIND and dnsmasq."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated

from ...codec import Key
from ..source import Line


@dataclass
class Element:
    """One item of an address match list. An option that is not a list has its value here."""

    text: Annotated[str, Key("text")]  # empty for a list in braces
    negated: Annotated[bool, Key("negated")] = False
    nested: Annotated[list[Element], Key("nested")] = field(default_factory=list)

    def __str__(self) -> str:
        return "!" * self.negated + (self.text or braced(self.nested))


def braced(elements: list[Element]) -> str:
    return " ".join(["{", *(f"{element};" for element in elements), "}"])


@dataclass
class Setting:
    option: Annotated[str, Key("option")]
    elements: Annotated[list[Element], Key("elements")]
    location: Annotated[Line, Key("place")]
    port: Annotated[str, Key("port")] = ""  # of listen-on, if it names one

    @property
    def value(self) -> str:
        return self.elements[0].text if self.elements else ""


@dataclass
class Clause:
    """The options, a view or a zone of BIND; or all of dnsmasq's configuration."""

    title: Annotated[str, Key("title")]
    location: Annotated[Line, Key("place")]
    settings: Annotated[list[Setting], Key("settings")] = field(default_factory=list)
    zones: Annotated[list[Clause], Key("zones")] = field(default_factory=list)
    unread: Annotated[list[Line], Key("unread")] = field(default_factory=list)  # the parts that could not be read

    def all(self, *options: str) -> list[Setting]:
        return [setting for setting in self.settings if setting.option in options]

    def get(self, option: str) -> Setting | None:
        return next(reversed(self.all(option)), None)

    def value(self, option: str) -> str:
        setting = self.get(option)
        return setting.value if setting else ""


@dataclass
class NameServerConfig:
    program: Annotated[str, Key("program")]  # BIND or dnsmasq
    file: Annotated[str, Key("file")]
    options: Annotated[Clause, Key("options")]
    # Without views in the file, one with no title has the zones.
    views: Annotated[list[Clause], Key("views")] = field(default_factory=list)
    acls: Annotated[list[Setting], Key("acls")] = field(default_factory=list)  # each with its name for the option
    domains: Annotated[list[str], Key("domains")] = field(default_factory=list)  # it is authoritative for these
    pid: Annotated[int, Key("pid")] = 0  # of the running server, if any
    changed: Annotated[list[Line], Key("changed")] = field(default_factory=list)  # since that server loaded them
    # An address of each DHCP range whose clients get it as their name server.
    offered_to: Annotated[list[str], Key("offered_to")] = field(default_factory=list)
    # By server address, the zones in which the vantage host gets a different DNS view than the nodes.
    zones_in_other_view: Annotated[dict[str, list[str]], Key("seen_otherwise")] = field(default_factory=dict)

    @property
    def has_views(self) -> bool:
        return any(view.title for view in self.views)

    @property
    def service(self) -> str:
        """Its systemd unit."""
        if self.program != "BIND":
            return self.program
        return "named-chroot" if self.file.startswith("/var/named/chroot/") else "named"
