"""The records that the hosts looked for in vain, or found wrong."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...model.finding import MissingEvidence
from ...model.host import Host
from ...model.openshift3 import naming, records
from ...model.openshift3.needs import routers
from ...model.openshift3.site import Site3
from ...readers.addresses import is_address, is_loopback
from ..network import Record, RecordState, address_records
from ..plan import Faults
from .addresses import sure_address

_BY_VARIABLE = {
    records.CLUSTER_NAME: "dns.cluster_name",
    records.PUBLIC_NAME: "dns.public_name",
    records.APPS_DOMAIN: "dns.apps_wildcard",
}
CHECKS = ("dns.host_record", *_BY_VARIABLE.values())


def wanted_records(site: Site3, faults: Faults) -> list[Record]:
    found = list(_host_records(site, faults))
    names = {record.name for record in found}
    for variable in _BY_VARIABLE:
        with suppress(MissingEvidence):
            found += [record for record in _cluster_records(site, faults, variable) if record.name not in names]
            names |= {record.name for record in found}
    # A short name needs a search domain too, and nip.io has no records to add.
    return [r for r in found if "." in r.name and not is_address(r.name) and not records.echo_name(r.name)]


def _viewers(site: Site3, faults: Faults, check: str) -> list[Host]:
    """Those that miss a name for no other reason, such as a dead name server."""
    findings = (each for each in faults.of(check) if each.caused_by in (None, "dns.servers_disagree"))
    return [site.host(name) for name in dict.fromkeys(host for each in findings for host in each.hosts)]


def _answers(viewers: list[Host], name: str) -> Iterator[list[str]]:
    """What DNS, and not /etc/hosts, gave each viewer."""
    for viewer in viewers:
        with suppress(MissingEvidence):
            if not any(name in entry.names for entry in viewer.survey.hosts_file):
                yield viewer.connectivity.resolve(name)


def _host_records(site: Site3, faults: Faults) -> Iterator[Record]:
    viewers = _viewers(site, faults, "dns.host_record")
    masters, is_viewer = [viewer for viewer in viewers if "master" in viewer.roles], set(viewers)
    for host in site.with_role("master", "etcd", "node") if viewers else ():
        asking = viewers if host.roles & {"master", "etcd"} else [*masters, *is_viewer & {host}]
        with suppress(MissingEvidence):
            names = [naming.installer_name(host, site.release), naming.kubelet_name(host, site.release)]
            for name in dict.fromkeys(name for name in names if naming.is_usable(name)):
                answers = list(_answers(asking, name))
                wrong = {
                    a: None for each in answers if not any(map(host.owns, each)) for a in each if not is_loopback(a)
                }
                if wrong or not all(answers):
                    state: RecordState = "wrong" if wrong else "missing"
                    yield from address_records(name, [sure_address(site, host)], state, host.name, tuple(wrong))


def _cluster_records(site: Site3, faults: Faults, variable: str) -> list[Record]:
    check, name = _BY_VARIABLE[variable], records.configured_name(site, variable)
    if not name or any(name == host.name.lower() for host in site.hosts if not host.surveyed):
        return []
    if variable == records.APPS_DOMAIN:
        name, targets, points_at = f"*.{name}", routers(site), "a router host, or of a balancer in front of them"
    else:
        targets = site.with_role("lb") or site.with_role("master")
        targets, points_at = targets if len(targets) == 1 else [], "the load balancer"
    addresses = [sure_address(site, host) for host in targets]
    addresses = addresses if all(addresses) else []
    if site.offline and faults.was_not_checked(check):
        return address_records(name, addresses, "not checked", points_at)
    answers = list(_answers(_viewers(site, faults, check), records.concrete_name(site, name)))
    wrong = tuple({address: None for each in answers for address in each if addresses and address not in addresses})
    if not wrong and all(answers):
        return []
    return address_records(name, addresses, "wrong" if wrong else "missing", points_at, wrong)
