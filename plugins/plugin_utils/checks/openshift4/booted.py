"""The addresses, host names and clocks of nodes that are booted into a temporary system."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations

from ...knowledge.site4 import API, API_INT, APPS, IF_UNRESOLVED, MOST_CLOCK_SKEW
from ...model.clocks import Offset, offset_from_controller
from ...model.derived import once_per_site
from ...model.host import Host
from ...model.openshift4 import booted
from ...model.openshift4.boot.naming import assignments, is_localhost, is_valid_node_name, static_entries
from ...model.openshift4.site import Site4
from ...readers.addresses import canonical_ip, overlaps
from ...wording import duration, listing
from ..api import SITE4, Finding, Line, MissingEvidence, check, fail_or_warn, passed, warn
from ..hosts import each_host
from ..wording import X509_ERROR
from .certificates import valid_from
from .hostnames import HOSTNAME_FIX


def _is_configured_at_boot(site: Site4, host: Host) -> bool:
    """The installed system gets its network from kernel arguments, so the temporary system may differ."""
    return bool(static_entries(site, site.booted[host]))


@check("address.not_on_host", SITE4, each=each_host(), live=True, module="check_dns")
def not_on_host(site: Site4, host: Host) -> Iterator[Finding]:
    """Each node has the address that DNS or the node list gives it."""
    own, wanted = [entry.address for entry in host.facts.global_addresses], booted.final_addresses(site, host)
    if not wanted:
        raise MissingEvidence("Neither DNS nor the node list gives the node's address.", "dns.node_record")
    if not set(own) & set(wanted):
        yield fail_or_warn(
            "The machine does not have its expected address. The load balancer and the other nodes will connect to "
            "that address, but the connectivity test used another one.",
            "Correct the DHCP reservation, the DNS record or the node list.",
            [host.saw(f"has {listing(own) or 'no address'}, not {listing(wanted)}")],
            fatal=not _is_configured_at_boot(site, host),
        )
    else:
        yield passed("Each node has its expected address.", [host.saw(f"has {listing(own)}")])


@check("address.default_route", SITE4, each=each_host(), live=True, module="check_dns")
def default_route(site: Site4, host: Host) -> Iterator[Finding]:
    """Each node has a default route."""
    if not host.facts.has_default_route:
        yield fail_or_warn(
            "The machine has no default route. "
            "The network plugin needs one to find the node's interface, and will not start.",
            "Configure a default gateway, even on an isolated network.",
            [host.saw("ip route shows no default")],
            fatal=not _is_configured_at_boot(site, host),
        )
    else:
        routes = [route.text for route in host.facts.routes if route.destination == "default"]
        yield passed("Each node has a default route.", [host.saw(routes[0] if routes else "ip -6 route: default")])


@check("address.host_subnets", SITE4, each=each_host(), live=True, module="check_dns")
def host_subnets(site: Site4, host: Host) -> Iterator[Finding]:
    """No two interfaces of a node are in overlapping subnets."""
    for one, other in combinations(host.facts.global_addresses, 2):
        if one.device != other.device and overlaps(f"{one.address}/{one.prefix}", f"{other.address}/{other.prefix}"):
            yield warn(
                "Two interfaces are in overlapping subnets. "
                "Replies may leave through the wrong one, and the kubelet and etcd may choose different addresses.",
                "Bond the interfaces, or leave one without an address.",
                [host.saw(f"{one} and {other}")],
            )
    if addresses := host.facts.global_addresses:
        yield passed("No node has two interfaces in overlapping subnets.", [host.saw(listing(addresses))])


@once_per_site
def _hostname_counts(site: Site4) -> Counter[str]:
    return Counter(host.facts.hostname.lower() for host in site.reached)


@check("hostname.on_node", SITE4, each=each_host(), live=True, module="check_dns", also_in=("check_hostname",))
def on_node(site: Site4, host: Host) -> Iterator[Finding]:
    """Each booted node's host name is valid, unique and not localhost."""
    name = host.facts.hostname.lower()
    if "bootstrap" in host.roles or any(each.hostname for each in assignments(site, site.booted[host])):
        return  # the other hostname checks cover the name in the files
    if is_localhost(name):
        problem = "is localhost"
    elif not is_valid_node_name(name):
        problem = "is not a valid node name"
    elif _hostname_counts(site)[name] > 1:
        problem = "is also used by another node"
    else:
        claim = "Each node that has no host name in the files uses a valid, unique one."
        claim = "The host's name is a valid node name, and not localhost." if site.single_host else claim
        yield passed(claim, [host.saw(f"hostname: {name}")])
        return
    has_pointer = any(
        source.pointers(a).values for source in site.dns.sources for a in booted.final_addresses(site, host)
    )
    yield fail_or_warn(
        f"The machine's host name {problem}. If the installed system gets the same name, the node cannot join.",
        HOSTNAME_FIX,
        [host.saw(f"hostname: {name}")],
        fatal=not has_pointer,
    )


def _needs_records(site: Site4) -> bool:
    return site.topology.needs_node_records and not site.topology.resolves_endpoints


@check("dns.from_nodes", SITE4, each=each_host(), live=True, module="check_dns", applies=_needs_records)
def from_nodes(site: Site4, host: Host) -> Iterator[Finding]:
    """Each booted node resolves api, api-int and *.apps to the same addresses as the vantage host."""
    names = {label: site.endpoint(label) for label in (API_INT, API, APPS)}
    found = {label: list(map(canonical_ip, host.connectivity.resolve(name))) for label, name in names.items()}
    expected = {label: site.dns.resolve(name) for label, name in names.items()}
    fix = "Give the nodes the name servers that have the cluster's records."

    def full(labels: Iterable[str]) -> str:
        return listing(f"{label}.{site.domain}" for label in labels)

    def seen(labels: Iterable[str]) -> list[Line]:
        return [host.saw(f"{full([label])}: {listing(found[label]) or 'no address'}") for label in labels]

    # A name that the vantage host cannot resolve either is a separate fault, with another cause.
    for is_known in (True, False):
        if failed := [label for label in names if not found[label] and bool(expected[label]) == is_known]:
            yield fail_or_warn(
                f"The node cannot resolve {full(failed)}. {IF_UNRESOLVED[failed[0]]}",
                fix,
                [*seen(failed), host.saw(f"name servers: {listing(host.facts.resolv_conf.nameservers) or 'none'}")],
                fatal=not _is_configured_at_boot(site, host),
                caused_by=None if is_known else "dns.entrance",
            )
    if other := [e for e in names if found[e] and expected[e] and set(found[e]).isdisjoint(expected[e])]:
        yield warn(
            f"The node and the vantage host get different addresses for {full(other)}, so the wrong load balancer may "
            "have been tested.",
            f"{fix} If split DNS is intended, list the nodes' name servers (shiftready_nameservers).",
            [
                *seen(other),
                *(Line(f"{full([label])} from the vantage host: {listing(expected[label])}") for label in other),
            ],
        )
    agreed = " to the same addresses as the vantage host" if all(expected.values()) else ""
    yield passed(f"Each node resolves api, api-int and *.apps{agreed}.", seen(names))


@check("time.hardware_clock", SITE4, each=each_host(), live=True, module="check_time")
def hardware_clock(site: Site4, host: Host) -> Iterator[Finding]:
    """Each node's hardware clock, which the installed system boots with, is correct and in UTC."""
    offset = offset_from_controller(host).plus(Offset(host.system.hardware_clock_lead, 1))
    seen = [
        host.saw(f"{duration(abs(offset.seconds))} {'ahead of' if offset.seconds > 0 else 'behind'} the controller")
    ]
    if offset.least > MOST_CLOCK_SKEW:
        is_too_early = offset.seconds < 0 and site.now - offset.least < valid_from(site)
        yield fail_or_warn(
            f"The hardware clock is more than {duration(MOST_CLOCK_SKEW)} off, or is not in UTC. "
            f"Ignition runs before NTP, and {'fails' if is_too_early else 'may fail'} with {X509_ERROR}.",
            "Correct the system clock, then run `hwclock --systohc --utc`. "
            "For a virtual machine, correct the hypervisor's clock.",
            seen,
            fatal=is_too_early,
        )
    elif offset.most > MOST_CLOCK_SKEW:
        raise MissingEvidence("The hardware clock could not be measured precisely enough.", evidence=seen)
    else:
        yield passed(f"Each hardware clock is within {duration(MOST_CLOCK_SKEW)} of the controller's, in UTC.", seen)
