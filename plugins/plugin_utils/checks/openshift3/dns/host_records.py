"""What the hosts' names resolve to on every host, and whether its name servers agree."""

from __future__ import annotations

from collections.abc import Iterator

from ....model.finding import Finding, MissingEvidence, fail_or_warn, passed, warn
from ....model.host import Host
from ....model.openshift3 import naming, records
from ....model.openshift3.site import Site3
from ....readers.addresses import is_address, is_loopback
from ....readers.source import Line
from ....wording import listing
from ...api import check
from ...hosts import each_host, on_host
from ...scopes import SITE3
from ..repeats import if_repeated, joining
from .lookups import hosts_at, resolved_line, unresolved
from .resolver import search_line

_HOSTS = each_host()
_IN_CLUSTER = {"master", "node", "etcd"}


def _hosts_needed_by(site: Site3, viewer: Host) -> list[Host]:
    if site.single_host:
        return [viewer]
    others = site.with_role("master", "etcd", *(["node"] if "master" in viewer.roles else []))
    return list(dict.fromkeys([*others, *([viewer] if viewer.roles & _IN_CLUSTER else [])]))


def _names_of(site: Site3, viewer: Host, host: Host) -> dict[str, bool]:
    """The host's names, each with whether the install depends on the viewer resolving it."""
    name = naming.installer_name(host, site.release)
    # On OpenStack the installer falls back on the address where the name does not resolve.
    names = {name: bool(viewer.roles & _IN_CLUSTER) and naming.naming_provider(host) != "openstack"}
    if "node" in host.roles and "master" in viewer.roles:
        names.setdefault(naming.kubelet_name(host, site.release), False)
    return {name: vital for name, vital in names.items() if not is_address(name) and not name.startswith("localhost")}


def _full_name_for(viewer: Host, host: Host, short: str) -> str | None:
    """A longer form of the short name that does resolve on the viewer."""
    longer = (name for name in naming.possible_names(host) if name.startswith(f"{short}."))
    return next((name for name in longer if viewer.connectivity.resolve(name)), None)


def _search_findings(site: Site3, viewer: Host, host: Host) -> Iterator[Finding]:
    for name, vital in _names_of(site, viewer, host).items():
        if "." in name:
            continue
        if addresses := viewer.connectivity.resolve(name):
            yield passed("The hosts' short names resolve.", [viewer.saw(f"{name} resolves to {listing(addresses)}")])
        elif full := _full_name_for(viewer, host, name):
            domain = full.partition(".")[2]
            yield fail_or_warn(
                f"Hosts go by short names, which do not resolve because the search list lacks {domain}. "
                + ("The API cannot call etcd or the kubelets." if vital else "oc logs and oc exec may fail."),
                f"Add `search {domain}` (nmcli connection modify NAME +ipv4.dns-search {domain}), or give the "
                "hosts their full names.",
                [search_line(viewer), viewer.saw(f"{full} resolves, {name} does not")],
                fatal=vital,
            )


@check("resolver.search_missing", SITE3, each=each_host(), live=True)
def search_missing(site: Site3, viewer: Host) -> Iterator[Finding]:
    """Where hosts go by short names, the search list holds their domain."""
    viewer.require_connectivity()
    for host in _hosts_needed_by(site, viewer):
        yield from on_host(viewer if host.surveyed else host, _search_findings, site, viewer, host)


def _general_effect(*, vital: bool) -> str:
    if vital:
        return "The cluster cannot call these hosts, so the API never starts or the nodes never become ready."
    return "The install can finish, but calls by name, such as oc logs and oc exec, may fail."


def _record_effect(host: Host, *, vital: bool) -> str:
    if not vital:
        return _general_effect(vital=False)
    if "etcd" in host.roles:
        return "The API cannot reach etcd there and never starts."
    return "Nodes and masters cannot call this host, so it never becomes ready."


def _record_findings(site: Site3, viewer: Host, host: Host) -> Iterator[Finding]:
    for name, vital in _names_of(site, viewer, host).items():
        effect = _record_effect(host, vital=vital)
        addresses = viewer.connectivity.resolve(name)
        right = listing(host.survey.addresses, "or")
        truth = Line(f"{name} should be {right}")
        if not addresses and "." not in name and _full_name_for(viewer, host, name):
            yield fail_or_warn(
                "Short host names do not resolve.",
                "Mend resolver.search_missing first.",
                [viewer.saw(f"{name} does not resolve")],
                fatal=vital,
                caused_by="resolver.search_missing",
            )
        elif not addresses:
            search = "" if "." in name else " and put its domain on the search list"
            finding = unresolved(
                site,
                viewer,
                name,
                "" if name == host.name else f", the name of {host.name},",
                effect,
                f"Add an A record for it with the address {right}{search}.",
                fatal=vital,
            )
            is_plain = not finding.caused_by and not records.echo_name(name)
            fix = f"Add an A record for each{search}." if is_plain else ""
            general = f"Several hosts' names do not resolve. {_general_effect(vital=vital)}"
            yield finding if finding.caused_by else if_repeated(finding, general, fix, truth)
        elif not any(map(host.owns, addresses)) and not (viewer is host and all(map(is_loopback, addresses))):
            finding = fail_or_warn(
                f"{name} resolves to {listing(addresses)}, but {host.name} has {right}. {effect}",
                f"Correct the record, or the line in /etc/hosts, to {right}.",
                [resolved_line(viewer, name, addresses)],
                fatal=vital,
            )
            yield if_repeated(
                finding,
                f"Hosts' names resolve to addresses that are not theirs. {_general_effect(vital=vital)}",
                "Correct the records, or the lines in /etc/hosts.",
                truth,
            )
        elif not any(address in host.survey.addresses or is_loopback(address) for address in addresses):
            finding = warn(
                f"{name} resolves to {listing(addresses)}, which the inventory gives for {host.name} but which is not "
                "on the host. The cluster's own traffic works only if NAT turns it back in.",
                f"Make the name resolve to {right} on the cluster's hosts.",
                [resolved_line(viewer, name, addresses)],
            )
            yield if_repeated(
                finding,
                "Hosts' names resolve to addresses that the inventory gives but that are not on the hosts. The "
                "cluster's own traffic works only if NAT turns it back in.",
                "Make each name resolve to the host's own address on the cluster's hosts.",
                truth,
            )
        else:
            claim = "The hosts' names resolve to their own addresses on each host that calls them."
            yield passed(claim, [viewer.saw(f"{name} resolves to {listing(addresses)}")])


@check("dns.host_record", SITE3, each=_HOSTS, over=joining(_HOSTS), live=True)
def host_record(site: Site3, viewer: Host) -> Iterator[Finding]:
    """Every host resolves itself, the masters and etcd to the right addresses; the masters resolve the nodes."""
    viewer.require_connectivity()
    for host in _hosts_needed_by(site, viewer):
        yield from on_host(viewer if host.surveyed else host, _record_findings, site, viewer, host)


@check("dns.servers_disagree", SITE3, each=each_host(), live=True, also_in=("check_resolv_conf",))
def servers_disagree(site: Site3, viewer: Host) -> Iterator[Finding]:
    """A host's name servers give the same answers."""
    asked = records.server_answers(site, viewer)
    serving = {server: given for server, given in asked.items() if records.is_serving(given)}
    in_hosts_file = {name for entry in viewer.survey.hosts_file for name in entry.names}
    for name in dict.fromkeys(name for given in serving.values() for name in given):
        # A lost packet is no disagreement.
        answers = {server: given[name] for server, given in serving.items() if given[name].code.isupper()}
        values = [set(answer.values) for answer in answers.values()]
        if len(values) < 2 or name == getattr(records.echo_name(name), "public_twin", None):
            continue
        is_wildcard = name.startswith(records.made_up_name(site, ""))
        shown = f"*.{name.partition('.')[2]}" if is_wildcard else name
        said = viewer.saw(f"{shown}: " + "; ".join(f"{server} says {answer}" for server, answer in answers.items()))
        if not any(values) or set.intersection(*values):
            yield passed("Where a host has several name servers, they agree about the cluster's names.", [said])
            continue
        # Servers may hand out different addresses of one outside balancer.
        is_vital = not all(values) or bool(hosts_at(site, [address for given in values for address in given]))
        yield fail_or_warn(
            f"The name servers {listing(answers)} disagree about the cluster's names. A node's dnsmasq asks "
            "whichever is faster, so the install fails or succeeds by chance.",
            "Give every server the same records, or keep only the servers that know the cluster.",
            [said],
            fatal=is_vital and name not in in_hosts_file and (not is_wildcard or shown in site.requirements.names),
        )
    if len(asked) > 1 and len(serving) < len(asked):
        raise MissingEvidence("A name server gave no answers to compare.", "resolver.nameserver_dead")
