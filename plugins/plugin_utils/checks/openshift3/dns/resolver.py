"""How each host finds names: resolv.conf, its name servers, /etc/hosts and NetworkManager."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ....knowledge import networks
from ....knowledge.releases import STATIC_PODS, since
from ....model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, warn
from ....model.host import Host
from ....model.openshift3 import naming, records
from ....model.openshift3.needs import uses_dnsmasq
from ....model.openshift3.site import Site3
from ....readers.addresses import is_loopback, parse_address
from ....readers.source import Line
from ....wording import listing
from ...api import check
from ...hosts import each_host
from ...scopes import SITE3
from ..sanity import sanity_skipped

RESOLV_CONF = "/etc/resolv.conf"
_SET_SERVERS = "nmcli connection modify NAME ipv4.dns ADDRESSES ipv4.ignore-auto-dns yes"
_SET_SEARCH = "nmcli connection modify NAME ipv4.dns-search DOMAINS"
_NODE_DNSMASQ = since("3.2")
_NO_HOOK = (
    "The installer's DNS hook never runs, /etc/origin/node/resolv.conf is never written, and the node service fails "
    "to start."
)
_SILENCE = {
    "dropped": "does not answer",
    "refused": "refuses the connection",
    "unreachable": "cannot be reached",
    "denied": "is blocked by the host's own firewall",
}


def search_line(host: Host) -> Line:
    conf = host.survey.resolv_conf
    return host.saw(
        f"search {' '.join(conf.search)}" if conf.search else "no search line", RESOLV_CONF, conf.search_line
    )


def _server_line(host: Host, server: str) -> Line:
    number = host.survey.resolv_conf.nameservers.get(server)
    return host.saw(f"nameserver {server}", RESOLV_CONF if number else None, number)


@check("resolver.syntax", SITE3, each=each_host(), live=True)
def syntax(site: Site3, host: Host) -> Iterator[Finding]:
    """The resolver reads every line of resolv.conf as it was meant."""
    conf = host.survey.resolv_conf
    for number, reason in conf.misread.items():
        yield warn(
            f"The resolver ignores or misreads a line of {RESOLV_CONF}: {reason}.",
            "Correct the line.",
            [host.saw(reason, RESOLV_CONF, number)],
        )
    for server in list(conf.nameservers)[networks.MAX_NAMESERVERS :]:
        yield warn(
            f"The resolver asks only the first {networks.MAX_NAMESERVERS} name servers.",
            "Delete the others, or move up one that matters.",
            [_server_line(host, server)],
        )
    lines = [_server_line(host, server) for server in conf.nameservers] + ([search_line(host)] if conf.search else [])
    yield passed(f"The resolver reads each setting in {RESOLV_CONF} as it was meant.", lines)


@check("resolver.no_nameserver", SITE3, each=each_host(), live=True)
def no_nameserver(site: Site3, host: Host) -> Iterator[Finding]:
    """Every host has a name server besides itself."""
    conf = host.survey.resolv_conf
    servers = [*conf.nameservers, *host.survey.upstream_nameservers]
    is_node = "node" in host.roles
    if not servers:
        ending = (
            "the node gets no upstream DNS and fails to start" if is_node else "it finds only what is in /etc/hosts"
        )
        yield fail_or_warn(
            f"{RESOLV_CONF} names no name server, so {ending}.",
            f"Add one: {_SET_SERVERS}",
            [host.saw("no nameserver line", RESOLV_CONF)],
            fatal=is_node,
        )
    elif (
        is_node and not conf.managed_by_openshift and all(is_loopback(s) or s in host.survey.addresses for s in servers)
    ):
        yield warn(
            "The node's only name server is the node itself. The installer puts its own dnsmasq there and gives "
            "it these servers as upstream, so queries go round in a loop.",
            f"Name a server on another host: {_SET_SERVERS}",
            [_server_line(host, server) for server in servers],
            installers=_NODE_DNSMASQ,
        )
    else:
        yield passed("Every host has a name server set.", [_server_line(host, server) for server in servers])


@check("resolver.nameserver_dead", SITE3, each=each_host(), live=True, also_in=("check_dns",))
def nameserver_dead(site: Site3, host: Host) -> Iterator[Finding]:
    """Each name server answers."""
    answers = records.server_answers(site, host)
    asked = {server: given for server, given in answers.items() if not records.is_metadata(given)}
    dead = {server: given for server, given in asked.items() if not records.is_serving(given)}
    for server, given in dead.items():
        code = max((answer.code for answer in given.values()), key=lambda code: code not in _SILENCE)
        alone = len(dead) == len(answers) and code in _SILENCE
        effect = (
            "No name outside /etc/hosts resolves, so hosts, repositories and registries are out of reach."
            if len(dead) == len(answers)
            else "Look-ups that go to it stall or fail, which shows as random timeouts."
        )
        yield fail_or_warn(
            f"The name server {server} {_SILENCE.get(code, f'answers every query with {code}')}. {effect}",
            f"Bring it up and let port 53 through, or replace it: {_SET_SERVERS}",
            [_server_line(host, server)],
            fatal=alone or server in site.requirements.nameservers,
        )
    if len(asked) < len(answers):
        raise MissingEvidence("A name server is a cloud metadata address, which these checks never contact.")
    yield passed("Each name server that the hosts ask answers.", [_server_line(host, server) for server in asked])


@check("resolver.search_length", SITE3, each=each_host(), live=True)
def search_length(site: Site3, host: Host) -> Iterator[Finding]:
    """The search list leaves room for the cluster's own domains."""
    own = [domain for domain in host.survey.resolv_conf.search if domain != networks.CLUSTER_DOMAIN]
    room = networks.MAX_SEARCH_DOMAINS - (networks.POD_SEARCH_DOMAINS if "node" in host.roles else 0)
    if len(own) > room or len(" ".join(own)) > networks.MAX_SEARCH_LENGTH:
        reader = (
            "Pods get three search domains of the cluster first, and the resolver"
            if "node" in host.roles
            else "The resolver"
        )
        yield warn(
            f"The search list is too long. {reader} reads at most {networks.MAX_SEARCH_DOMAINS} domains or "
            f"{networks.MAX_SEARCH_LENGTH} characters, so the last ones are dropped.",
            f"Keep at most {room} domains: {_SET_SEARCH}",
            [search_line(host)],
        )
    elif own:
        yield passed("The search lists leave room for the cluster's own domains.", [search_line(host)])


@check("resolver.search_wildcard", SITE3, each=each_host("node"), live=True)
def search_wildcard(site: Site3, host: Host) -> Iterator[Finding]:
    """No search domain has a wildcard record."""
    for domain in host.survey.resolv_conf.search:
        made_up = records.made_up_name(site, domain)
        if addresses := host.connectivity.resolve(f"{made_up}."):
            yield fail(
                f"The search domain {domain} has a wildcard record: any name under it is {listing(addresses)}. Pods "
                "try the search domains first (ndots:5), so outside names such as a registry's resolve to that address "
                "in every pod, while the host itself looks fine.",
                f"Take {domain} off the search list ({_SET_SEARCH}), or move the wildcard to a subdomain such as "
                f"*.apps.{domain}.",
                [search_line(host), host.saw(f"{made_up} resolves to {listing(addresses)}")],
            )
        elif not any(map(records.is_serving, records.server_answers(site, host).values())):
            raise MissingEvidence("No name server answered.", "resolver.nameserver_dead")
        else:
            yield passed("No search domain of a node has a wildcard record.", [host.saw(f"{made_up} does not resolve")])


@check("resolver.search_required", SITE3, each=each_host(), live=True, applies=lambda site: site.requirements.search)
def search_required(site: Site3, host: Host) -> Iterator[Finding]:
    """The search list holds the domains that a task requires."""
    if absent := [domain for domain in site.requirements.search if domain not in host.survey.resolv_conf.search]:
        yield fail(
            f"The search list lacks {listing(absent)}, so short names in there do not resolve.",
            f"Add to it: {_SET_SEARCH}",
            [search_line(host)],
        )
    else:
        yield passed("The search list holds the domains that the task requires.", [search_line(host)])


def _is_stranded(site: Site3, host: Host) -> bool:
    """Whether the host is known to resolve its own name to loopback alone."""
    with suppress(MissingEvidence):
        return all(map(is_loopback, host.connectivity.resolve(naming.installer_name(host, site.release)) or [""]))
    return False


@check("resolver.loopback_name", SITE3, each=each_host("master", "node", "etcd"), live=True)
def loopback_name(site: Site3, host: Host) -> Iterator[Finding]:
    """The host's own name is not on a loopback address in /etc/hosts."""
    for entry in host.survey.hosts_file:
        if not is_loopback(entry.address):
            continue
        names = {name for name in entry.names if not name.startswith("localhost")}
        if host.survey.hostname.lower() in names or (names and naming.installer_name(host, site.release) in names):
            fatal = "etcd" in host.roles and _is_stranded(site, host)
            effect = (
                "etcd does not listen there, so calls to it are refused and the control plane never starts"
                if fatal
                else "dnsmasq hands that address to pods, and the node may take it for its own"
            )
            yield fail_or_warn(
                f"/etc/hosts puts the host's own name on a loopback address: {effect}.",
                "Take the name off that line; give it a line with the host's real address if DNS lacks it.",
                [host.saw(str(entry), "/etc/hosts", entry.line)],
                fatal=fatal,
            )
        else:
            line = host.saw(str(entry), "/etc/hosts", entry.line)
            yield passed("No loopback line of /etc/hosts holds the host's own name.", [line])


@check("resolver.filters_private", SITE3, each=each_host(), live=True)
def filters_private(site: Site3, host: Host) -> Iterator[Finding]:
    """No name server hides the private addresses in nip.io names."""
    for server, answers in records.server_answers(site, host).items():
        for name, answer in answers.items():
            echo = records.echo_name(name)
            address = parse_address(echo.address) if echo else None
            if not echo or not address or address.is_global:
                continue
            if answer.values:
                line = host.saw(f"{name}: {server} says {answer}")
                yield passed("Names that hold a private address get an answer from these name servers.", [line])
            elif answer.code not in _SILENCE:
                twin = answers.get(echo.public_twin)
                if twin and twin.values:
                    yield warn(
                        f"The name server {server} resolves {echo.domain} names, but not those with a private "
                        "address: it filters them as a guard against DNS rebinding.",
                        f"Exempt the domain there (dnsmasq: rebind-domain-ok=/{echo.domain}/), or use another server.",
                        [host.saw(f"{name}: {answer}"), host.saw(f"{echo.public_twin}: {twin}")],
                    )


@check("resolver.network_manager", SITE3, each=each_host("node"), live=True, releases=_NODE_DNSMASQ)
def network_manager(site: Site3, host: Host) -> Iterator[Finding]:
    """NetworkManager runs on every node, manages its default interface, and knows its name servers."""
    if not uses_dnsmasq(site, host):
        return
    unit = host.survey.network_manager
    if unit["ActiveState"] != "active":
        install = "yum install NetworkManager && " if unit.get("LoadState") == "not-found" else ""
        effect = 'The installer stops with "NetworkManager must be installed and enabled prior to installation".'
        if STATIC_PODS.covers(site.release) and sanity_skipped(site, host):
            effect = _NO_HOOK
        yield fail(
            f"NetworkManager is not running. {effect}",
            f"Run: {install}systemctl enable --now NetworkManager",
            [host.saw(f"ActiveState={unit['ActiveState']}")],
        )
        return
    interface = host.survey.device_of(naming.default_address(host))
    device = host.survey.network_devices.get(interface)
    if device is None or not device.managed:
        yield fail(
            f"NetworkManager does not manage the interface of the default route. {_NO_HOOK}",
            "Delete NM_CONTROLLED=no from its ifcfg file, then run: nmcli connection reload",
            [host.saw(f"{interface} is unmanaged")],
        )
        return
    conf, upstream = host.survey.resolv_conf, host.survey.upstream_nameservers
    if (
        upstream
        and not conf.managed_by_openshift
        and (lost := [s for s in conf.nameservers if s not in upstream and not is_loopback(s)])
    ):
        yield warn(
            f"The installer takes its upstream servers from NetworkManager ({listing(upstream)}), so "
            f"{listing(lost)} in {RESOLV_CONF} will no longer be asked.",
            f"Tell NetworkManager: {_SET_SERVERS}",
            [_server_line(host, server) for server in lost],
        )
    line = host.saw(f"ActiveState=active, and {interface} is managed")
    yield passed("NetworkManager runs on the nodes and manages the interface of the default route.", [line])
