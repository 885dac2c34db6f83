"""Running a rule on each port of the load balancer. A fault that several ports share becomes one finding."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ....knowledge.site4 import Service
from ....model.derived import grouped
from ....model.finding import Finding, MissingEvidence
from ....model.openshift4.site import Site4
from ....wording import listing

# Placeholders in a message or a fix for what differs from port to port. No file that is read contains a NUL.
PORTS, SERVICE, IF_LOST = "\0ports\0", "\0service\0", "\0if lost\0"
PortRule = Callable[[Site4, Service], Iterable[Finding]]


def each_port(site: Site4, rule: PortRule, variants: Iterable[Site4] = ()) -> Iterator[Finding]:
    """For `over`. Of findings with the same text, the worst gives the status and the consequence."""
    found = grouped(
        ((finding.message, finding.fix, finding.caused_by), (service, finding))
        for each in variants or [site]
        for service in site.topology.services
        for finding in _on_port(each, rule, service)
    )
    return map(_joined, found.values())


def _on_port(site: Site4, rule: PortRule, service: Service) -> Iterator[Finding]:
    try:
        yield from rule(site, service)
    except MissingEvidence as gap:
        yield gap.finding


def port_list(ports: Iterable[int]) -> str:
    numbers = dict.fromkeys(ports)
    return f"port{'s' * (len(numbers) > 1)} {listing(numbers)}"


def _joined(group: list[tuple[Service, Finding]]) -> Finding:
    service, worst = min(group, key=lambda item: item[1].status != "fail")
    services = list(dict.fromkeys(each for each, _ in group))
    ports = port_list(each.port for each in services)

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
