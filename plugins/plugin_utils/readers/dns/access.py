"""What a name server's configuration says about where it listens and whom it answers."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..source import Line


@dataclass
class Element:
    """One item of an address match list. An option that is no list has its value here."""

    text: str  # empty for a list in braces
    negated: bool = False
    nested: list[Element] = field(default_factory=list)

    def __str__(self) -> str:
        return "!" * self.negated + (self.text or braced(self.nested))


def braced(elements: list[Element]) -> str:
    return " ".join(["{", *(f"{element};" for element in elements), "}"])


@dataclass
class Setting:
    option: str
    elements: list[Element]
    place: Line
    port: str = ""  # of listen-on, if it names one

    @property
    def value(self) -> str:
        return self.elements[0].text if self.elements else ""


@dataclass
class Clause:
    """The options, a view or a zone of BIND; or all of dnsmasq's configuration."""

    title: str
    place: Line
    settings: list[Setting] = field(default_factory=list)
    zones: list[Clause] = field(default_factory=list)
    unread: list[Line] = field(default_factory=list)  # why it may hold more than was read

    def all(self, *options: str) -> list[Setting]:
        return [setting for setting in self.settings if setting.option in options]

    def get(self, option: str) -> Setting | None:
        return next(reversed(self.all(option)), None)

    def value(self, option: str) -> str:
        setting = self.get(option)
        return setting.value if setting else ""


@dataclass
class NameServerConfig:
    program: str  # BIND or dnsmasq
    file: str
    options: Clause
    views: list[Clause] = field(default_factory=list)  # without views in the file, one with no title has the zones
    acls: list[Setting] = field(default_factory=list)  # each with its name for the option
    domains: list[str] = field(default_factory=list)  # those that it answers for by itself
    pid: int = 0  # if it was found as that of a running server
    changed: list[Line] = field(default_factory=list)  # its files that are newer than what that server has loaded
    offered_to: list[str] = field(default_factory=list)  # an address of each range to which its DHCP hands it out
    # By its addresses, the zones of which the vantage host is shown another view than the nodes.
    seen_otherwise: dict[str, list[str]] = field(default_factory=dict)

    @property
    def has_views(self) -> bool:
        return any(view.title for view in self.views)

    @property
    def service(self) -> str:
        """Its systemd unit."""
        if self.program != "BIND":
            return self.program
        return "named-chroot" if self.file.startswith("/var/named/chroot/") else "named"
