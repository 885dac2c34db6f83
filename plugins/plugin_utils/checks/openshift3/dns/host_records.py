"""How each host resolves the host names, and whether its name servers agree."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ....model.host import Host
from ....model.openshift3 import naming, records
from ....model.openshift3.site import Site3
from ....readers.addresses import is_address, is_loopback
from ....wording import listing
from ...api import SITE3, Finding, Line, MissingEvidence, check, fail_or_warn, passed, warn
from ...hosts import each_host, on_host
from ..repeats import if_repeated, joining
from .lookups import hosts_at, resolved_line, unresolved
from .resolver import search_line

_HOSTS = each_host()
_IN_CLUSTER = {"master", "node", "etcd"}


def _for_needed_hosts(site: Site3, client: Host, rule: Callable[..., Iterator[Finding]]) -> Iterator[Finding]:
    """Runs `rule(site, client, host)` for each host whose name the client must resolve."""
    client.require_connectivity()
    others = site.with_role("master", "etcd", *(["node"] if "master" in client.roles else []))
    needed = [client] if site.single_host else [*others, *([client] if client.roles & _IN_CLUSTER else [])]
    for host in dict.fromkeys(needed):
        yield from on_host(client if host.reached else host, rule, site, client, host)


def _names_of(site: Site3, client: Host, host: Host) -> dict[str, bool]:
    """The host's names, each with whether the install depends on the client resolving it."""
    name = naming.installer_name(host, site.release)
    # On OpenStack the installer falls back to the address where the name does not resolve.
    names = {name: bool(client.roles & _IN_CLUSTER) and naming.naming_provider(host) != "openstack"}
    if "node" in host.roles and "master" in client.roles:
        names.setdefault(naming.kubelet_name(host, site.release), False)
    return {
        name: essential
        for name, essential in names.items()
        if not is_address(name) and not name.startswith("localhost")
    }


def _search_findings(site: Site3, client: Host, host: Host) -> Iterator[Finding]:
    for name, essential in _names_of(site, client, host).items():
        if "." in name:
            continue
        if addresses := client.connectivity.resolve(name):
            yield passed("The hosts' short names resolve.", [client.saw(f"{name} resolves to {listing(addresses)}")])
        elif full := naming.resolvable_fqdn(client, host, name):
            domain = full.partition(".")[2]
            yield fail_or_warn(
                f"Hosts use short names, which do not resolve because the search list lacks {domain}. "
                + ("The API cannot connect to etcd or the kubelets." if essential else "oc logs and oc exec may fail."),
                f"Add `search {domain}` (nmcli connection modify NAME +ipv4.dns-search {domain}), or give the hosts "
                "their FQDNs.",
                [search_line(client), client.saw(f"{full} resolves, {name} does not")],
                fatal=essential,
            )


@check("resolver.search_missing", SITE3, each=each_host(), live=True)
def search_missing(site: Site3, client: Host) -> Iterator[Finding]:
    """Where hosts use short names, the search list contains their domain."""
    return _for_needed_hosts(site, client, _search_findings)


def _general_effect(*, essential: bool) -> str:
    if essential:
        return "The cluster cannot connect to these hosts, so the API never starts or the nodes never become ready."
    return "The install can finish, but connections by name, such as oc logs and oc exec, may fail."


def _record_effect(host: Host, *, essential: bool) -> str:
    if not essential:
        return _general_effect(essential=False)
    if "etcd" in host.roles:
        return "The API cannot reach etcd there and never starts."
    return "Nodes and masters cannot connect to this host, so it never becomes ready."


def _record_findings(site: Site3, client: Host, host: Host) -> Iterator[Finding]:
    for name, essential in _names_of(site, client, host).items():
        effect = _record_effect(host, essential=essential)
        addresses = client.connectivity.resolve(name)
        correct = listing(host.facts.addresses, "or")
        expected = Line(f"{name} should be {correct}")
        if not addresses and "." not in name and naming.resolvable_fqdn(client, host, name):
            cause, seen = "resolver.search_missing", [client.saw(f"{name} does not resolve")]
            yield fail_or_warn(
                "Short host names do not resolve.", f"Fix {cause} first.", seen, fatal=essential, caused_by=cause
            )
        elif not addresses:
            search = "" if "." in name else " and put its domain on the search list"
            what = "" if name == host.name else f", the name of {host.name},"
            fix = f"Add an A record for it with the address {correct}{search}."
            finding = unresolved(site, client, name, what, effect, fix, fatal=essential)
            fix = "" if records.nip_name(name) else f"Add an A record for each{search}."
            general = f"Several hosts' names do not resolve. {_general_effect(essential=essential)}"
            yield finding if finding.caused_by else if_repeated(finding, general, fix, expected)
        elif not any(map(host.owns, addresses)) and not (client is host and all(map(is_loopback, addresses))):
            message = f"{name} resolves to {listing(addresses)}, but {host.name} has {correct}. {effect}"
            fix = f"Correct the record, or the line in /etc/hosts, to {correct}."
            finding = fail_or_warn(message, fix, [resolved_line(client, name, addresses)], fatal=essential)
            general = f"Host names resolve to wrong addresses. {_general_effect(essential=essential)}"
            yield if_repeated(finding, general, "Correct the records, or the lines in /etc/hosts.", expected)
        elif not any(address in host.facts.addresses or is_loopback(address) for address in addresses):
            effect = "Traffic within the cluster works only with hairpin NAT."
            finding = warn(
                f"{name} resolves to {listing(addresses)}, which the inventory gives for {host.name} but which is not "
                f"on the host. {effect}",
                f"Make the name resolve to {correct} on the cluster's hosts.",
                [resolved_line(client, name, addresses)],
            )
            general = f"Host names resolve to addresses from the inventory that are not on the hosts. {effect}"
            fix = "Make each name resolve to the host's own address on the cluster's hosts."
            yield if_repeated(finding, general, fix, expected)
        else:
            claim = "The hosts' names resolve to their own addresses on each host that connects to them."
            yield passed(claim, [client.saw(f"{name} resolves to {listing(addresses)}")])


@check("dns.host_record", SITE3, each=_HOSTS, over=joining(_HOSTS), live=True)
def host_record(site: Site3, client: Host) -> Iterator[Finding]:
    """Every host resolves itself, the masters and etcd to the right addresses; the masters resolve the nodes."""
    return _for_needed_hosts(site, client, _record_findings)


@check("dns.servers_disagree", SITE3, each=each_host(), live=True, also_in=("check_resolv_conf",))
def servers_disagree(site: Site3, client: Host) -> Iterator[Finding]:
    """A host's name servers give the same answers."""
    asked = records.server_answers(site, client)
    serving = {server: given for server, given in asked.items() if records.is_serving(given)}
    in_hosts_file = {name for entry in client.facts.hosts_file for name in entry.names}
    for name in dict.fromkeys(name for given in serving.values() for name in given):
        # A lost packet is not a disagreement.
        answers = {server: given[name] for server, given in serving.items() if given[name].code.isupper()}
        values = [set(answer.values) for answer in answers.values()]
        if len(values) < 2 or name == getattr(records.nip_name(name), "public_example", None):
            continue
        is_wildcard = name.startswith(records.random_name(site, ""))
        shown = f"*.{name.partition('.')[2]}" if is_wildcard else name
        said = client.saw(f"{shown}: " + "; ".join(f"{server} answers {answer}" for server, answer in answers.items()))
        if not any(values) or set.intersection(*values):
            yield passed("Where a host has several name servers, they agree about the cluster's names.", [said])
            continue
        # Servers may return different addresses of one external load balancer.
        is_essential = not all(values) or bool(hosts_at(site, [address for given in values for address in given]))
        yield fail_or_warn(
            f"The name servers {listing(answers)} disagree about the cluster's names. A node's dnsmasq uses whichever "
            "answers first, so the install fails or succeeds by chance.",
            "Give every server the same records, or keep only the servers that know the cluster.",
            [said],
            fatal=is_essential and name not in in_hosts_file and (not is_wildcard or shown in site.requirements.names),
        )
    if len(asked) > 1 and len(serving) < len(asked):
        raise MissingEvidence("A name server gave no answers to compare.", "resolver.nameserver_dead")
