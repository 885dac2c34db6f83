"""One finding for a fault that several ports of the load balancer share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Union

from ....knowledge.site4 import Service
from ....model.finding import Finding, MissingEvidence
from ....model.openshift4.site import Site4
from ....wording import listing

# These stand in a message or a fix for what differs from port to port. No file that is read holds a NUL.
PORTS, SERVICE, IF_LOST = "\0ports\0", "\0service\0", "\0if lost\0"
OnPort = Union[Finding, tuple[Service, Finding]]


def across_ports(site: Site4, rule: Callable[[Site4], Iterable[OnPort]]) -> Iterator[Finding]:
    """For `over`. Of findings with the same words, the worst gives the status and the consequence."""
    alike: dict[tuple[object, ...], list[tuple[Service, Finding]]] = {}
    try:
        for item in rule(site):
            if isinstance(item, Finding):
                yield item
            else:
                alike.setdefault((item[1].message, item[1].fix, item[1].caused_by), []).append(item)
    except MissingEvidence as gap:
        yield gap.finding
    yield from map(_joined, alike.values())


def _joined(group: list[tuple[Service, Finding]]) -> Finding:
    service, worst = min(group, key=lambda item: item[1].status != "fail")
    services = list(dict.fromkeys(each for each, _ in group))
    ports = f"port{'s' * (len(services) > 1)} {listing(each.port for each in services)}"

    def filled(text: str) -> str:
        names = listing(each.name for each in services)
        return text.replace(PORTS, ports).replace(SERVICE, names).replace(IF_LOST, service.if_lost)

    return replace(
        worst,
        message=filled(worst.message),
        fix=filled(worst.fix),
        evidence=tuple(dict.fromkeys(line for _, finding in group for line in finding.evidence)),
        hosts=tuple(dict.fromkeys(host for _, finding in group for host in finding.hosts)),
    )
