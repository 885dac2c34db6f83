"""Which of a host's addresses the installer will use, and whether that is the right one."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge import overrides
from ...knowledge.releases import Release, by_version
from ...model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, warn
from ...model.host import Host
from ...model.openshift3 import naming
from ...model.openshift3.addresses import known_addresses, shared_addresses
from ...model.openshift3.site import Site3
from ...readers.source import Line
from ...wording import listing
from ..api import check
from ..hosts import each_host
from ..scopes import SITE3
from .repeats import if_repeated, joining
from .subjects import in_cluster_run

_IP_CHECK = "openshift_ip_check"
_MOVE_ROUTE = "move the default route to that interface"
_ETCD_HOSTS = each_host("etcd")
_SAVED_FACTS = "/etc/ansible/facts.d/openshift.fact"


def _address_lines(host: Host, used: str, known: str) -> list[str]:
    return [
        f"{entry}{' (default route)' if entry == host.survey.default_interface else ''}"
        for entry in host.survey.interfaces
        if entry.address in (used, known)
    ]


@check("address.default_route", SITE3, each=each_host(), live=True)
def default_route(site: Site3, host: Host) -> Iterator[Finding]:
    """Every host has a default route, from which the installer takes its address."""
    if interface := host.survey.default_interface:
        yield passed("Every host has a default route.", [host.saw(f"{interface} (default route)")])
    else:
        yield fail(
            "The host has no default IPv4 route, so Ansible finds no address for it and the installer fails "
            "while gathering facts, with KeyError: 'address'.",
            "Add one, even on a closed network: nmcli connection modify NAME ipv4.gateway ADDRESS",
            [host.saw(route.text) for route in host.survey.routes] or [host.saw("no route at all")],
        )


@check("address.not_on_host", SITE3, each=each_host(), live=True)
def not_on_host(site: Site3, host: Host) -> Iterator[Finding]:
    """openshift_ip, etcd_ip and an address saved by an earlier install are addresses of the host."""
    addresses = host.survey.addresses
    for name, installers in (("openshift_ip", overrides.READS_OPENSHIFT_IP), ("etcd_ip", overrides.READS_ETCD_IP)):
        if not (address := host.text(name)) or (name == "etcd_ip" and "etcd" not in host.roles):
            continue
        if address in addresses:
            yield passed(f"{name} is an address of its host.", [*host.location(name), host.saw(f"has {address}")])
        elif "etcd" not in host.roles and not host.flag(_IP_CHECK, True):
            yield warn(
                f"{name} is not an address of the host. With {_IP_CHECK}=false the installer goes on, but a service "
                "that binds to it fails.",
                "Keep it only if that address is forwarded to the host.",
                [*host.location(name, _IP_CHECK), host.saw(f"has {listing(addresses)}")],
                installers=installers,
            )
        else:
            yield fail(
                f'{name} is not an address of the host, so services fail with "cannot assign requested address".',
                f"Set {name} to one of the host's own addresses. A floating one belongs in openshift_public_ip.",
                [*host.location(name), host.saw(f"has {listing(addresses)}")],
                installers=installers,
            )
    if (saved := naming.saved_address(host)) and saved not in addresses:
        yield fail(
            "An earlier install saved an address that the host no longer has. The installer will use it again, "
            'so services fail with "cannot assign requested address".',
            f"Delete common.ip from {_SAVED_FACTS} on the host.",
            [host.saw(f"common.ip is {saved}", _SAVED_FACTS), host.saw(f"has {listing(addresses)}")],
            installers=overrides.IGNORES_OPENSHIFT_IP,
        )
    elif saved:
        line = host.saw(f"common.ip is {saved}", _SAVED_FACTS)
        yield passed("The address that an earlier install saved is still the host's.", [line])


def _only_address(host: Host) -> list[Line]:
    return [host.saw(str(host.survey.interfaces[0]))]


def _known_address(site: Site3, host: Host) -> str:
    if host not in known_addresses(site):
        raise MissingEvidence(
            "The host has several addresses, and its name resolves to none of them.", "dns.host_record"
        )
    return known_addresses(site)[host]


def _etcd_fix(release: Release, address: str, where: str) -> str:
    variable = "etcd_ip" if overrides.READS_ETCD_IP.covers(release) else "openshift_ip"
    ignored = " (openshift_ip is ignored from 3.11.116)" if overrides.IGNORES_OPENSHIFT_IP.touches(release) else ""
    return f"Set {variable}={address} on {where} in the inventory{ignored}, or {_MOVE_ROUTE}."


@check("address.etcd_interface", SITE3, each=_ETCD_HOSTS, over=joining(_ETCD_HOSTS), live=True)
def etcd_interface(site: Site3, host: Host) -> Iterator[Finding]:
    """etcd will listen on the address at which the masters and its peers call it."""
    if len(host.survey.addresses) == 1:
        yield passed("An etcd host with one address cannot listen on the wrong one.", _only_address(host))
        return
    name, known = naming.installer_name(host, site.release), _known_address(site, host)
    bound_by_version = by_version(
        site.release,
        lambda release: naming.etcd_address(host, release),
        overrides.READS_OPENSHIFT_IP,
        overrides.READS_ETCD_IP,
    )
    resolved = host.connectivity.resolve(name)
    for bound, installers in bound_by_version.items():
        # Go tries each address of a name in turn, but peers call the bound address itself.
        is_reachable = bound in resolved and (
            bound not in shared_addresses(site) or len(site.with_role("master", "etcd")) == 1
        )
        evidence = [*map(host.saw, _address_lines(host, bound, known)), *host.location("etcd_ip", "openshift_ip")]
        if bound == known or is_reachable:
            yield passed("etcd will listen on an address at which it is called.", evidence)
        elif bound in host.survey.addresses:
            seen = f"etcd will listen only on {bound}, but the API will call it as {name}, which is {known}."
            effect = (
                'The API exits with "connection refused" on port 2379, its own port never opens, and the installer '
                "times out waiting for the control plane."
            )
            yield if_repeated(
                fail(f"{seen} {effect}", _etcd_fix(site.release, known, host.name), evidence, installers=installers),
                f"etcd will listen only on another address than the one at which the API will call it. {effect}",
                _etcd_fix(site.release, "ADDRESS", "each host"),
                host.saw(f"{seen} {_etcd_fix(site.release, known, host.name)}"),
            )


@check("address.wrong_interface", SITE3, each=each_host("master", "node"), live=True, applies=in_cluster_run)
def wrong_interface(site: Site3, host: Host) -> Iterator[Finding]:
    """The address that the installer takes for a host is the one by which the cluster knows it."""
    if not host.survey.addresses:
        raise MissingEvidence("The host has no IPv4 address.", "address.default_route")
    if len(host.survey.addresses) == 1:
        yield passed("On a host with one address the installer cannot take the wrong one.", _only_address(host))
        return
    known = _known_address(site, host)
    by_release = by_version(
        site.release, lambda release: naming.installer_address(host, release), overrides.READS_OPENSHIFT_IP
    )
    for used, installers in by_release.items():
        if used == known:
            claim = "The installer will take the address by which the cluster knows a host."
            yield passed(claim, map(host.saw, _address_lines(host, used, known)))
        if used == known or used not in host.survey.addresses:
            continue
        variable = "" if overrides.IGNORES_OPENSHIFT_IP.touches(site.release) else " Or set openshift_ip to it."
        fix = f"On each host, {_MOVE_ROUTE} that has the address by which the cluster knows it.{variable}"
        evidence = map(host.saw, _address_lines(host, used, known))
        if "master" in host.roles and site.with_role("lb") and used in shared_addresses(site):
            yield fail(
                f"The installer will write {used}, the address of the default route, into the balancer's "
                "configuration. Several hosts have that address, so the balancer never reaches the API.",
                fix,
                evidence,
                installers=installers,
            )
        else:
            yield warn(
                "The installer will take the address of the default route, but the cluster knows the host by "
                "another. Certificates, pods' DNS and the API's endpoints will use the wrong network.",
                fix,
                evidence,
                installers=installers,
            )


@check(
    "address.duplicate",
    SITE3,
    over=joining(),
    live=True,
    applies=lambda site: in_cluster_run(site) and len(site.hosts) > 1,
)
def duplicate(site: Site3) -> Iterator[Finding]:
    """No two hosts are known by the same address."""
    by_address: dict[str, list[Host]] = {}
    for host in site.hosts:
        try:
            addresses = host.survey.addresses
        except MissingEvidence as gap:
            yield gap.on(host.name)
            continue
        # A shared address on a side interface, such as a desktop VM's NAT adapter, does no harm by itself.
        known = known_addresses(site).get(host) if len(addresses) > 1 else None
        for address in [known] if known else addresses:
            by_address.setdefault(address, []).append(host)
    for address, hosts in by_address.items():
        evidence = [host.saw(f"{address} on {host.survey.device_of(address)}") for host in hosts]
        if len(hosts) == 1:
            yield passed("No two hosts are known by the same address.", evidence)
        elif unsure := [h for h in hosts if len(h.survey.addresses) > 1 and h not in known_addresses(site)]:
            doubt = MissingEvidence(
                "Hosts share an address, and it is not known whether they go by it.", "dns.host_record", evidence
            )
            yield from (doubt.on(host.name) for host in unsure)
        elif len({(host.survey.hostname, host.survey.machine_id) for host in hosts}) == 1:
            shares_role = any(first.roles & second.roles for first in hosts for second in hosts if first is not second)
            finding = fail_or_warn(
                f"These inventory names are one machine, {address}. The installer will configure it several "
                "times at once.",
                "Use one name for the machine in every group.",
                evidence,
                fatal=shares_role,
                hosts=[host.name for host in hosts],
            )
            yield if_repeated(finding, "Machines have several inventory names each, and get configured once for each.")
        else:
            finding = fail(
                f"Several hosts have the address {address}, so traffic for one reaches another.",
                "Give each host an address of its own.",
                evidence,
                hosts=[host.name for host in hosts],
            )
            yield if_repeated(finding, "Hosts share addresses, so traffic for one reaches another.")
