"""The DNS records that are missing or wrong."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...model.finding import MissingEvidence
from ...model.host import Host
from ...model.openshift3 import naming, records
from ...model.openshift3.addresses import unambiguous_address
from ...model.openshift3.ports import routers
from ...model.openshift3.site import Site3
from ...readers.addresses import is_address, is_loopback
from ..network import Record, RecordState, address_records
from ..plan import Faults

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
    return [r for r in found if "." in r.name and not is_address(r.name) and not records.nip_name(r.name)]


def _clients(site: Site3, faults: Faults, check: str) -> list[Host]:
    """The hosts on which a lookup failed without another cause, such as a dead name server."""
    findings = (each for each in faults.of(check) if each.caused_by in (None, "dns.servers_disagree"))
    return [site.host(name) for name in dict.fromkeys(host for each in findings for host in each.hosts)]


def _answers(clients: list[Host], name: str) -> Iterator[list[str]]:
    """What DNS, and not /etc/hosts, gave each client."""
    for client in clients:
        with suppress(MissingEvidence):
            if not any(name in entry.names for entry in client.facts.hosts_file):
                yield client.connectivity.resolve(name)


def _host_records(site: Site3, faults: Faults) -> Iterator[Record]:
    clients = _clients(site, faults, "dns.host_record")
    masters, is_client = [client for client in clients if "master" in client.roles], set(clients)
    for host in site.with_role("master", "etcd", "node") if clients else ():
        asking = clients if host.roles & {"master", "etcd"} else [*masters, *is_client & {host}]
        with suppress(MissingEvidence):
            names = [naming.installer_name(host, site.release), naming.kubelet_name(host, site.release)]
            for name in dict.fromkeys(name for name in names if naming.is_usable(name)):
                answers = list(_answers(asking, name))
                foreign = (each for each in answers if not any(map(host.owns, each)))
                wrong = {address: None for each in foreign for address in each if not is_loopback(address)}
                if wrong or not all(answers):
                    state: RecordState = "wrong" if wrong else "missing"
                    yield from address_records(name, [unambiguous_address(site, host)], state, host.name, tuple(wrong))


def _cluster_records(site: Site3, faults: Faults, variable: str) -> list[Record]:
    check, name = _BY_VARIABLE[variable], records.configured_name(site, variable)
    if not name or any(name == host.name.lower() for host in site.hosts if not host.reached):
        return []
    if variable == records.APPS_DOMAIN:
        name, targets, points_at = f"*.{name}", routers(site), "a router host, or of a load balancer in front of them"
    else:
        targets = site.with_role("lb") or site.with_role("master")
        targets, points_at = targets if len(targets) == 1 else [], "the load balancer"
    addresses = [unambiguous_address(site, host) for host in targets]
    addresses = addresses if all(addresses) else []
    if site.offline and faults.was_not_checked(check):
        return address_records(name, addresses, "not checked", points_at)
    answers = list(_answers(_clients(site, faults, check), records.lookup_name(site, name)))
    wrong = tuple({address: None for each in answers for address in each if addresses and address not in addresses})
    if not wrong and all(answers):
        return []
    return address_records(name, addresses, "wrong" if wrong else "missing", points_at, wrong)
