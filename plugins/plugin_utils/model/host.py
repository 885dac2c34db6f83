"""One host: its roles, its effective inventory values, and what the probe found on it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..evidence.host import HostEvidence, ProbeResults
from ..evidence.inventory import Setting
from ..readers.addresses import is_address, is_loopback, port_number
from ..readers.host.listeners import Listener
from ..readers.source import Line
from .connectivity import ConnectivityTest
from .facts import HostFacts
from .finding import MissingEvidence
from .inventory import value_of
from .left_out import REASONS
from .requirements import Port, PortRange
from .system import System

_DETACHED_PROBE = "shiftready"  # as probe/detach.py names its process
_TRUE = ("true", "yes", "on", "y", "1")


def as_flag(value: object) -> bool:
    return str(value).lower() in _TRUE


@dataclass(eq=False)
class Host:
    name: str
    number: int
    roles: set[str]
    evidence: HostEvidence
    settings: dict[str, Setting] = field(default_factory=dict)

    def has(self, variable: str) -> bool:
        return variable in self.settings

    def value(self, variable: str, default: Any = None) -> Any:
        """Raises MissingEvidence for a value that cannot be known."""
        value = value_of(self.settings[variable]) if variable in self.settings else None
        return default if value is None else value

    def text(self, variable: str, default: str = "") -> str:
        return str(self.value(variable, default))

    def flag(self, variable: str, default: bool = False) -> bool:
        return as_flag(self.value(variable, default))

    def port(self, variable: str, default: int) -> int:
        if not (number := port_number(self.text(variable, str(default)))):
            raise MissingEvidence(f"{variable} is not a port number.", "inventory.port_number", self.location(variable))
        return number

    def location(self, *variables: str) -> list[Line]:
        """The lines that set these variables for this host."""
        return [self.settings[name].location for name in variables if name in self.settings]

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
    def reached(self) -> bool:
        return self.evidence.facts is not None

    @property
    def failure(self) -> str:
        """Why the host was never reached, or was lost later. Empty if neither."""
        return self.evidence.unreachable or self.evidence.lost or ""

    def require_facts(self) -> ProbeResults:
        if self.evidence.unreachable is not None:
            raise MissingEvidence("The host could not be reached.", "installer.unreachable")
        if self.evidence.facts is None:
            raise MissingEvidence(REASONS[self.evidence.left_out or "not_run"], status="skipped", host=self.name)
        return self.evidence.facts

    def require_connectivity(self) -> ProbeResults:
        self.require_facts()
        if self.evidence.lost is not None:
            raise MissingEvidence("The host was lost during the run.", "installer.unreachable")
        if self.evidence.connectivity is not None:
            return self.evidence.connectivity
        if self.evidence.controller_error is not None:
            raise MissingEvidence(
                "An error on the controller interrupted a connectivity test that this check needs.",
                evidence=[self.saw(self.evidence.controller_error)],
                fix="Fix that and run again. If the controller ran out of resources, use fewer processes (--forks).",
            )
        raise MissingEvidence(
            "The connectivity test on the host had expired before its results were fetched.",
            fix="Run again. If the run was slow, check more hosts at once (--forks).",
        )

    @cached_property
    def facts(self) -> HostFacts:
        return HostFacts(self.require_facts())

    @cached_property
    def system(self) -> System:
        return System(self.require_facts())

    @cached_property
    def connectivity(self) -> ConnectivityTest:
        return ConnectivityTest(self.require_connectivity())

    def owns(self, address: str) -> bool:
        return address in self.facts.addresses or address in self.listed_addresses


def listeners_on(host: Host, port: Port) -> list[Listener]:
    return listeners_in(host, PortRange.of(port))


def listeners_in(host: Host, ports: PortRange) -> list[Listener]:
    found = [
        listener
        for listener in host.facts.listeners
        if listener.protocol == ports.protocol and ports.first <= (listener.port or 0) <= ports.last
    ]
    if any(listener.process == _DETACHED_PROBE for listener in found):
        raise MissingEvidence(
            "Another preflight, or one that was interrupted, still listens on the cluster's ports.",
            fix="Run again in a minute or two. That listener ends by itself.",
        )
    return found
