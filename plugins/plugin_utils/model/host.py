"""One host: its roles, its effective inventory values, and what the probe found on it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..readers.addresses import is_address, is_loopback, port_number
from ..readers.host.listeners import Listener
from ..readers.source import Line
from .finding import NotSeen
from .inventory import Setting
from .connectivity import Rehearsal
from .survey import Survey
from .system import System
from .requirements import Port

_DETACHED_PROBE = "shiftready"  # as probe/detach.py names its process
_TRUE = ("true", "yes", "on", "y", "1")


def as_flag(value: object) -> bool:
    return str(value).lower() in _TRUE


@dataclass(eq=False)
class Host:
    name: str
    number: int
    roles: set[str]
    # What collection recorded: "survey" and "rehearsal", or why there is none. Empty for a host outside the run.
    visit: Mapping[str, Any]
    settings: dict[str, Setting] = field(default_factory=dict)

    def has(self, variable: str) -> bool:
        return variable in self.settings

    def value(self, variable: str, default: Any = None) -> Any:
        """Raises NotSeen for a value that cannot be known."""
        value = self.settings[variable].read() if variable in self.settings else None
        return default if value is None else value

    def text(self, variable: str, default: str = "") -> str:
        return str(self.value(variable, default))

    def flag(self, variable: str, default: bool = False) -> bool:
        return as_flag(self.value(variable, default))

    def port(self, variable: str, default: int) -> int:
        if not (number := port_number(self.text(variable, str(default)))):
            raise NotSeen(f"{variable} is not a port number.", "inventory.port_number", self.place(variable))
        return number

    def place(self, *variables: str) -> list[Line]:
        """The lines that set these variables for this host."""
        return [self.settings[name].place for name in variables if name in self.settings]

    def saw(self, text: str, file: str | None = None, line: int | None = None) -> Line:
        return Line(text, file, line, self.name)

    def known_texts(self, *variables: str) -> list[str]:
        """The values of those of the variables that are set and known now."""
        settings = (self.settings.get(name) for name in variables)
        return [str(setting.value) for setting in settings if setting and setting.state == "set" and setting.value]

    @cached_property
    def login_name(self) -> str:
        """The name or address at which Ansible logs in."""
        return [*self.known_texts("ansible_host", "ansible_ssh_host"), self.name][0].lower()

    @cached_property
    def login(self) -> tuple[str, str]:
        """Hosts that share this name and port are one machine."""
        is_own_machine = self.login_name == "localhost" or is_loopback(self.login_name)
        port = [*self.known_texts("ansible_port", "ansible_ssh_port"), "22"][0]
        return self.name if is_own_machine else self.login_name, port

    def require_login(self) -> Line:
        """Where Ansible logs in. `login` falls back on the host's name where that cannot be known; this raises."""
        for variable in ("ansible_host", "ansible_ssh_host", "ansible_port", "ansible_ssh_port"):
            self.value(variable)
        return self.saw(f"logs in at {self.login_name}, port {self.login[1]}")

    @cached_property
    def listed_addresses(self) -> list[str]:
        """The addresses that the inventory gives. Behind NAT they need not be on the host."""
        given = [self.login_name, *self.known_texts("openshift_ip", "etcd_ip", "openshift_public_ip")]
        return list(dict.fromkeys(text for text in given if is_address(text) and not is_loopback(text)))

    @property
    def surveyed(self) -> bool:
        return "survey" in self.visit

    @property
    def failure(self) -> str:
        """Why the host was never reached, or was lost later. Empty if neither."""
        return str(self.visit.get("unreachable") or self.visit.get("lost") or "")

    def require_survey(self) -> None:
        if "unreachable" in self.visit:
            raise NotSeen("The host could not be reached.", "installer.unreachable")
        if not self.surveyed:
            raise NotSeen("The host is outside this play or its --limit.", status="skipped")

    def require_rehearsal(self) -> None:
        self.require_survey()
        if "lost" in self.visit:
            raise NotSeen("The host was lost during the run.", "installer.unreachable")
        if "rehearsal" in self.visit:
            return
        if "controller_error" in self.visit:
            raise NotSeen(
                "An error on the controller cut short a rehearsal that this check needs.",
                evidence=[self.saw(self.visit["controller_error"])],
                fix="Mend that on the controller and run again, with fewer --forks if it ran short of something.",
            )
        raise NotSeen(
            "The rehearsal on the host had expired before its results were fetched.",
            fix="Run again, with more --forks if the run was slow.",
        )

    @cached_property
    def survey(self) -> Survey:
        self.require_survey()
        return Survey(self.visit["survey"])

    @cached_property
    def system(self) -> System:
        self.require_survey()
        return System(self.visit["survey"])

    @cached_property
    def rehearsal(self) -> Rehearsal:
        self.require_rehearsal()
        return Rehearsal(self.visit["rehearsal"])

    def owns(self, address: str) -> bool:
        return address in self.survey.addresses or address in self.listed_addresses


def holders(host: Host, port: Port) -> list[Listener]:
    found = [listener for listener in host.survey.listeners if (listener.port, listener.protocol) == port]
    if any(listener.process == _DETACHED_PROBE for listener in found):
        raise NotSeen(
            "Another preflight, or one that was interrupted, still listens on the cluster's ports.",
            fix="Run again in a minute or two. That listener ends by itself.",
        )
    return found
