"""The ports that each host needs."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ...knowledge.ports import SERVICES, Service
from ...knowledge.releases import since
from ..derived import once_per_site
from ..finding import MissingEvidence
from ..host import Host
from ..requirements import Port
from .placement import runs_router
from .site import Site3

_ALWAYS_DNSMASQ = since("3.7")


class RequiredPort(NamedTuple):
    service: Service
    port: Port


@dataclass
class HostPorts:
    roles: set[str]  # with "router" where one may run
    known: list[RequiredPort] = field(default_factory=list)
    gaps: list[MissingEvidence] = field(default_factory=list)  # why there may be more


def uses_dnsmasq(site: Site3, host: Host) -> bool:
    return _ALWAYS_DNSMASQ.covers(site.release) or host.flag("openshift_use_dnsmasq", True)


def _has_feature(site: Site3, host: Host, feature: str) -> bool:
    if feature == "embedded_etcd":
        return not site.with_role("etcd")
    if feature == "monitoring":
        return site.first_master.flag("openshift_cluster_monitoring_operator_install", True)
    if feature == "dnsmasq":
        return uses_dnsmasq(site, host)
    return not feature or host.flag(f"openshift_use_{feature}", feature == "openshift_sdn")


def _ports_of(site: Site3, host: Host) -> HostPorts:
    needs = HostPorts(set(host.roles))
    try:
        if runs_router(site, host):
            needs.roles.add("router")
    except MissingEvidence as gap:
        needs.gaps.append(gap)
    for service in SERVICES:
        if service.role in needs.roles and service.installers.covers_newest(site.release):
            try:
                if _has_feature(site, host, service.feature):
                    number = host.port(service.port_variable, service.port)
                    needs.known.append(RequiredPort(service, Port(number, service.protocol)))
            except MissingEvidence as gap:
                needs.gaps.append(gap)
    return needs


@once_per_site
def required_ports(site: Site3) -> dict[Host, HostPorts]:
    return {host: _ports_of(site, host) for host in site.hosts}


@once_per_site
def routers(site: Site3) -> list[Host]:
    """The hosts on which a router may run."""
    return [host for host, needs in required_ports(site).items() if "router" in needs.roles]
