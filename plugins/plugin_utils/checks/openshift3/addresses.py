"""Whether the installer will use the right IP address of each host."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from ...knowledge import overrides
from ...knowledge.releases import Release, by_version
from ...model.derived import grouped
from ...model.host import Host
from ...model.openshift3 import naming
from ...model.openshift3.addresses import known_addresses, shared_addresses
from ...model.openshift3.site import Site3
from ...wording import listing
from ..api import SITE3, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, unknown, warn
from ..hosts import each_host, gaps
from .repeats import if_repeated, joining

_IP_CHECK = "openshift_ip_check"
_ETCD_HOSTS = each_host("etcd")
_SAVED_FACTS = "/etc/ansible/facts.d/openshift.fact"


def _address_lines(host: Host, *addresses: str) -> list[Line]:
    entries = (entry for entry in host.facts.interfaces if entry.address in addresses)
    return [host.saw(f"{e}{' (default route)' if e == host.facts.default_interface else ''}") for e in entries]


@check("address.default_route", SITE3, each=each_host(), live=True)
def default_route(site: Site3, host: Host) -> Iterator[Finding]:
    """Every host has a default route, from which the installer takes its address."""
    if interface := host.facts.default_interface:
        yield passed("Every host has a default route.", [host.saw(f"{interface} (default route)")])
    else:
        yield fail(
            "The host has no default IPv4 route, so Ansible finds no address for it and the installer fails while "
            "gathering facts, with KeyError: 'address'.",
            "Add one, even on a disconnected network: nmcli connection modify NAME ipv4.gateway ADDRESS",
            [host.saw(route.text) for route in host.facts.routes] or [host.saw("no route at all")],
        )


@check("address.not_on_host", SITE3, each=each_host(), live=True)
def not_on_host(site: Site3, host: Host) -> Iterator[Finding]:
    """openshift_ip, etcd_ip and any address saved by an earlier install are assigned to the host."""
    addresses = host.facts.addresses
    actual, effect = host.saw(f"has {listing(addresses)}"), 'services fail with "cannot assign requested address"'
    for name, installers in (("openshift_ip", overrides.READS_OPENSHIFT_IP), ("etcd_ip", overrides.READS_ETCD_IP)):
        if not (address := host.text(name)) or (name == "etcd_ip" and "etcd" not in host.roles):
            continue
        if address in addresses:
            yield passed(
                f"The value of {name} is an address of its host.", [*host.location(name), host.saw(f"has {address}")]
            )
        elif "etcd" not in host.roles and not host.flag(_IP_CHECK, True):
            yield warn(
                f"{name} is not an address of the host. With {_IP_CHECK}=false the installer continues, but a service "
                "that binds to it fails.",
                "Keep it only if that address is forwarded to the host.",
                [*host.location(name, _IP_CHECK), actual],
                installers=installers,
            )
        else:
            yield fail(
                f"{name} is not an address of the host, so {effect}.",
                f"Set {name} to one of the host's own addresses. A floating IP belongs in openshift_public_ip.",
                [*host.location(name), actual],
                installers=installers,
            )
    saved = naming.saved_address(host)
    line = host.saw(f"common.ip is {saved}", _SAVED_FACTS)
    if saved in addresses:
        yield passed("The host still has the address that an earlier install saved.", [line])
    elif saved:
        yield fail(
            f"An earlier install saved an address that the host no longer has. The installer reuses it, so {effect}.",
            f"Delete common.ip from {_SAVED_FACTS} on the host.",
            [line, actual],
            installers=overrides.IGNORES_OPENSHIFT_IP,
        )


def _only_address(host: Host) -> list[Line]:
    return [host.saw(str(host.facts.interfaces[0]))]


def _known_address(site: Site3, host: Host) -> str:
    if host not in known_addresses(site):
        raise MissingEvidence(
            "The host has several addresses, and its name resolves to none of them.", "dns.host_record"
        )
    return known_addresses(site)[host]


def _etcd_fix(release: Release, address: str, where: str) -> str:
    variable = "etcd_ip" if overrides.READS_ETCD_IP.covers(release) else "openshift_ip"
    ignored = " (openshift_ip is ignored from 3.11.116)" if overrides.IGNORES_OPENSHIFT_IP.overlaps(release) else ""
    return (
        f"Set {variable}={address} on {where} in the inventory{ignored}, or move the default route to that interface."
    )


@check("address.etcd_interface", SITE3, each=_ETCD_HOSTS, over=joining(_ETCD_HOSTS), live=True)
def etcd_interface(site: Site3, host: Host) -> Iterator[Finding]:
    """etcd will listen on the address that the masters and its peers connect to."""
    if len(host.facts.addresses) == 1:
        yield passed("An etcd host with one address cannot listen on the wrong one.", _only_address(host))
        return
    name, known = naming.installer_name(host, site.release), _known_address(site, host)
    bound_by_version = by_version(
        site.release, partial(naming.etcd_address, host), overrides.READS_OPENSHIFT_IP, overrides.READS_ETCD_IP
    )
    resolved = host.connectivity.resolve(name)
    for bound, installers in bound_by_version.items():
        # Go tries each address of a name in turn, but peers connect to the bound address itself.
        is_reachable = bound in resolved and (
            bound not in shared_addresses(site) or len(site.with_role("master", "etcd")) == 1
        )
        evidence = [*_address_lines(host, bound, known), *host.location("etcd_ip", "openshift_ip")]
        if bound == known or is_reachable:
            yield passed("Each etcd member will listen on an address that its clients connect to.", evidence)
        elif bound in host.facts.addresses:
            seen = f"etcd will listen only on {bound}, but the API will connect to {name}, which is {known}."
            effect = (
                'The API exits with "connection refused" on port 2379, its own port never opens, and the installer '
                "times out waiting for the control plane."
            )
            yield if_repeated(
                fail(f"{seen} {effect}", _etcd_fix(site.release, known, host.name), evidence, installers=installers),
                f"etcd will listen on an address that the API does not connect to. {effect}",
                _etcd_fix(site.release, "ADDRESS", "each host"),
                host.saw(f"{seen} {_etcd_fix(site.release, known, host.name)}"),
            )


@check("address.wrong_interface", SITE3, each=each_host("master", "node"), live=True, applies=Site3.is_whole_cluster)
def wrong_interface(site: Site3, host: Host) -> Iterator[Finding]:
    """The installer will use the address at which other hosts reach the host."""
    if not host.facts.addresses:
        raise MissingEvidence("The host has no IPv4 address.", "address.default_route")
    if len(host.facts.addresses) == 1:
        yield passed("On a host with one address the installer cannot use the wrong one.", _only_address(host))
        return
    known = _known_address(site, host)
    variable = "" if overrides.IGNORES_OPENSHIFT_IP.overlaps(site.release) else " Or set openshift_ip to it."
    fix = f"On each host, move the default route to the interface with the address that other hosts use.{variable}"
    by_release = by_version(site.release, partial(naming.installer_address, host), overrides.READS_OPENSHIFT_IP)
    for used, installers in by_release.items():
        evidence = _address_lines(host, used, known)
        if used == known:
            yield passed("The installer will use the address at which other hosts reach a host.", evidence)
        elif used in host.facts.addresses:
            fatal = "master" in host.roles and bool(site.with_role("lb")) and used in shared_addresses(site)
            message = (
                f"The installer will write {used}, the address of the default route, into the load balancer's "
                "configuration. Several hosts have that address, so the load balancer never reaches the API."
                if fatal
                else "The installer will use the address of the default route, but other hosts reach the host at "
                "another. Certificates, pod DNS and the API's endpoints will use the wrong network."
            )
            yield fail_or_warn(message, fix, evidence, fatal=fatal, installers=installers)


def _used_addresses(site: Site3, host: Host) -> list[str]:
    """A shared address on a secondary interface, such as a desktop VM's NAT adapter, is harmless by itself."""
    known = len(host.facts.addresses) > 1 and known_addresses(site).get(host)
    return [known] if known else host.facts.addresses


@check("address.duplicate", SITE3, over=joining(), live=True, applies=Site3.has_several_hosts)
def duplicate(site: Site3) -> Iterator[Finding]:
    """No two hosts use the same address."""
    unseen = gaps(site.hosts, lambda host: host.facts.addresses)
    yield from unseen.values()
    used = {host: _used_addresses(site, host) for host in site.hosts if host not in unseen}
    for address, hosts in grouped((address, host) for host in used for address in used[host]).items():
        evidence = [host.saw(f"{address} on {host.facts.device_of(address)}") for host in hosts]
        names = [host.name for host in hosts]
        if len(hosts) == 1:
            yield passed("No two hosts use the same address.", evidence)
        elif unsure := [host.name for host in hosts if len(used[host]) > 1]:
            message = "Hosts share an address, and it is not known whether the cluster will use it."
            yield unknown(message, evidence=evidence, hosts=unsure, caused_by="dns.host_record")
        elif len({(host.facts.hostname, host.facts.machine_id) for host in hosts}) == 1:
            message = (
                f"These inventory names are one machine, {address}. The installer will configure it several times in "
                "parallel."
            )
            fix = "Use one name for the machine in every group."
            shares_role = any(first.roles & second.roles for first, second in combinations(hosts, 2))
            finding = fail_or_warn(message, fix, evidence, fatal=shares_role, hosts=names)
            yield if_repeated(finding, "Machines have several inventory names each, and get configured once for each.")
        else:
            message = f"Several hosts have the address {address}, so traffic for one reaches another."
            finding = fail(message, "Give each host a unique address.", evidence, hosts=names)
            yield if_repeated(finding, "Hosts share addresses, so traffic for one reaches another.")
