"""Commands that open ports in a host's own firewall."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Sequence

from ..model.host import Host
from ..model.wanted import Port
from ..readers.packet_filter import Packet
from .scripts import Step

_MOST_SOURCES = 8
_SAVE_IPTABLES = (
    "if [ -f /etc/sysconfig/iptables ]; then cp -p /etc/sysconfig/iptables /etc/sysconfig/iptables.save; "
    "iptables-save >/etc/sysconfig/iptables; else echo 'Save the iptables rules, or a reboot undoes this.'; fi"
)


def opening(host: Host, check: str, ports: Mapping[Port, Sequence[str]], called: Sequence[str]) -> Iterator[Step]:
    """Each port comes with its callers' addresses. A rule against one caller was meant, and is left to its author.

    So is a hand-made nftables table, as the evidence does not say in which table and chain a rule stands.
    """
    survey = host.survey
    destination = next((address for address in called if address in survey.addresses), "")
    closed: dict[str, dict[Port, None]] = {}
    for port, sources in ports.items():
        for source in sources[:_MOST_SOURCES] or [""]:
            packet = Packet(port.protocol, port.number, source, destination, survey.device_of(destination))
            for block in survey.blocks("input", packet):
                if block.certain and not block.names_a_peer:
                    closed.setdefault(block.program, {})[port] = None
    if "firewalld" in closed:
        device = survey.device_of(destination or "".join(survey.addresses[:1]))
        yield Step(host, check, "Open the cluster's ports in firewalld.", _firewalld(list(closed["firewalld"]), device))
    elif "iptables" in closed:
        rules = [f"INPUT -p {port.protocol} --dport {port.number} -j ACCEPT" for port in closed["iptables"]]
        commands = [f"iptables -I {rule}" for rule in rules]
        yield Step(host, check, "Open the cluster's ports in iptables.", [*commands, _SAVE_IPTABLES])


def _firewalld(ports: list[Port], device: str) -> list[str]:
    added = " ".join(f"--add-port={port}" for port in ports)
    return [
        f"zone=$(firewall-cmd --get-zone-of-interface={shlex.quote(device)} 2>/dev/null)"
        " || zone=$(firewall-cmd --get-default-zone)",
        f'firewall-cmd --zone="$zone" {added}',
        f'firewall-cmd --permanent --zone="$zone" {added}',
    ]
