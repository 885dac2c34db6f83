"""Commands that open ports in a host's own firewall."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from ..model.firewall import Closed, arriving, closed, opening_commands
from ..model.host import Host
from ..model.requirements import Port
from .scripts import Step

_SAVE_IPTABLES = (
    "if [ -f /etc/sysconfig/{0} ]; then cp -p /etc/sysconfig/{0} /etc/sysconfig/{0}.save; "
    "{0}-save >/etc/sysconfig/{0}; else echo 'Save the {0} rules, or they are lost on reboot.'; fi"
)
_SAVING = {
    "iptables": _SAVE_IPTABLES.format("iptables"),
    "ip6tables": _SAVE_IPTABLES.format("ip6tables"),
    "nftables": "echo 'Add the same rules to the file that nftables loads, or they are lost on reboot.'",
}


def opening(host: Host, check: str, ports: Mapping[Port, Sequence[str]], targets: Sequence[str]) -> Iterator[Step]:
    """`ports` maps each port to its clients' addresses."""
    facts = host.facts
    address = next(filter(facts.holds, (*targets, *facts.addresses)), "")
    packets = [packet for port, sources in ports.items() for packet in arriving(facts, port, sources, address)]
    yield from opening_step(host, check, closed(facts, packets))


def opening_step(host: Host, check: str, found: list[Closed]) -> Iterator[Step]:
    if commands := opening_commands(found):
        programs = dict.fromkeys(each.block.program for each in found if opening_commands([each]))
        saving = [_SAVING[program] for program in programs if program in _SAVING]
        yield Step(host, check, f"Open the cluster's ports in {' and '.join(programs)}.", commands + saving)
