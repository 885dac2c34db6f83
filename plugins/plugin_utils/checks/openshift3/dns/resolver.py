"""Each host's resolver: resolv.conf, its name servers, /etc/hosts and NetworkManager."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ....knowledge import networks
from ....knowledge.releases import STATIC_PODS, since
from ....model.host import Host
from ....model.openshift3 import naming, records
from ....model.openshift3.ports import uses_dnsmasq
from ....model.openshift3.site import Site3
from ....readers.addresses import is_loopback, parse_address
from ....wording import listing
from ...api import SITE3, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ...hosts import each_host
from ..sanity_checks import sanity_skipped

RESOLV_CONF = "/etc/resolv.conf"
_SET_SERVERS = "nmcli connection modify NAME ipv4.dns ADDRESSES ipv4.ignore-auto-dns yes"
_SET_SEARCH = "nmcli connection modify NAME ipv4.dns-search DOMAINS"
_NODE_DNSMASQ = since("3.2")
_NO_HOOK = (
    "The installer's DNS hook never runs, /etc/origin/node/resolv.conf is never written, and the node service fails to "
    "start."
)
_NO_ANSWER = {
    "dropped": "does not answer",
    "refused": "refuses the connection",
    "unreachable": "cannot be reached",
    "denied": "is blocked by the host's own firewall",
}


def search_line(host: Host) -> Line:
    conf = host.facts.resolv_conf
    text = f"search {' '.join(conf.search)}" if conf.search else "no search line"
    return host.saw(text, RESOLV_CONF, conf.search_line)


def _server_line(host: Host, server: str) -> Line:
    number = host.facts.resolv_conf.nameservers.get(server)
    return host.saw(f"nameserver {server}", RESOLV_CONF if number else None, number)


@check("resolver.syntax", SITE3, each=each_host(), live=True)
def syntax(site: Site3, host: Host) -> Iterator[Finding]:
    """The resolver reads every line of resolv.conf as intended."""
    conf = host.facts.resolv_conf
    for number, reason in conf.misread.items():
        message = f"The resolver ignores or misreads a line of {RESOLV_CONF}: {reason}."
        yield warn(message, "Correct the line.", [host.saw(reason, RESOLV_CONF, number)])
    for server in list(conf.nameservers)[networks.MAX_NAMESERVERS :]:
        message = f"The resolver uses only the first {networks.MAX_NAMESERVERS} name servers."
        yield warn(message, "Delete the others, or move up one that you need.", [_server_line(host, server)])
    lines = [_server_line(host, server) for server in conf.nameservers] + ([search_line(host)] if conf.search else [])
    yield passed(f"The resolver reads each setting in {RESOLV_CONF} as intended.", lines)


@check("resolver.no_nameserver", SITE3, each=each_host(), live=True)
def no_nameserver(site: Site3, host: Host) -> Iterator[Finding]:
    """Every host has a name server other than itself."""
    conf, is_node = host.facts.resolv_conf, "node" in host.roles
    servers = [*conf.nameservers, *host.facts.upstream_nameservers]
    seen = [_server_line(host, server) for server in servers] or [host.saw("no nameserver line", RESOLV_CONF)]
    is_local = (is_loopback(server) or server in host.facts.addresses for server in servers)
    if not servers:
        effect = "the node has no upstream DNS and fails to start" if is_node else "only names in /etc/hosts resolve"
        message = f"{RESOLV_CONF} lists no name server, so {effect}."
        yield fail_or_warn(message, f"Add one: {_SET_SERVERS}", seen, fatal=is_node)
    elif is_node and not conf.managed_by_openshift and all(is_local):
        message = (
            "The node's only name server is the node itself. The installer runs dnsmasq there with these servers as "
            "upstream, which causes a forwarding loop."
        )
        yield warn(message, f"Use a server on another host: {_SET_SERVERS}", seen, installers=_NODE_DNSMASQ)
    else:
        yield passed("Every host has a name server set.", seen)


@check("resolver.nameserver_dead", SITE3, each=each_host(), live=True, also_in=("check_dns",))
def nameserver_dead(site: Site3, host: Host) -> Iterator[Finding]:
    """Each name server answers."""
    answers = records.server_answers(site, host)
    asked = {server: given for server, given in answers.items() if not records.is_metadata(given)}
    dead = {server: given for server, given in asked.items() if not records.is_serving(given)}
    for server, given in dead.items():
        code = max((answer.code for answer in given.values()), key=lambda code: code not in _NO_ANSWER)
        is_only_server = len(dead) == len(answers) and code in _NO_ANSWER
        effect = (
            "No name outside /etc/hosts resolves, so hosts, repositories and registries are unreachable."
            if len(dead) == len(answers)
            else "Lookups sent to it hang or fail, which causes random timeouts."
        )
        yield fail_or_warn(
            f"The name server {server} {_NO_ANSWER.get(code, f'answers every query with {code}')}. {effect}",
            f"Start it and allow port 53, or replace it: {_SET_SERVERS}",
            [_server_line(host, server)],
            fatal=is_only_server or server in site.requirements.nameservers,
        )
    if len(asked) < len(answers):
        raise MissingEvidence("A name server is a cloud metadata address, which these checks never contact.")
    yield passed("Each name server that the hosts use answers.", [_server_line(host, server) for server in asked])


@check("resolver.search_length", SITE3, each=each_host(), live=True)
def search_length(site: Site3, host: Host) -> Iterator[Finding]:
    """The search list leaves room for the cluster's own domains."""
    own = [domain for domain in host.facts.resolv_conf.search if domain != networks.CLUSTER_DOMAIN]
    room = networks.MAX_SEARCH_DOMAINS - (networks.POD_SEARCH_DOMAINS if "node" in host.roles else 0)
    if len(own) > room or len(" ".join(own)) > networks.MAX_SEARCH_LENGTH:
        pods = " Pods get three search domains of the cluster first." if "node" in host.roles else ""
        yield warn(
            f"The search list is too long.{pods} The resolver reads at most {networks.MAX_SEARCH_DOMAINS} domains or "
            f"{networks.MAX_SEARCH_LENGTH} characters, so the last ones are dropped.",
            f"Keep at most {room} domains: {_SET_SEARCH}",
            [search_line(host)],
        )
    elif own:
        yield passed("The search lists leave room for the cluster's own domains.", [search_line(host)])


@check("resolver.search_wildcard", SITE3, each=each_host("node", "worker"), live=True)
def search_wildcard(site: Site3, host: Host) -> Iterator[Finding]:
    """No search domain has a wildcard record."""
    for domain in host.facts.resolv_conf.search:
        random_name = records.random_name(site, domain)
        if addresses := host.connectivity.resolve(f"{random_name}."):
            yield fail(
                f"The search domain {domain} has a wildcard record: any name under it resolves to "
                f"{listing(addresses)}. Pods try the search domains first (ndots:5), so external names such as a "
                "registry's resolve to that address in every pod, while the host itself is not affected.",
                f"Remove {domain} from the search list ({_SET_SEARCH}), or move the wildcard to a subdomain such as "
                f"*.apps.{domain}.",
                [search_line(host), host.saw(f"{random_name} resolves to {listing(addresses)}")],
            )
        elif not any(map(records.is_serving, records.server_answers(site, host).values())):
            raise MissingEvidence("No name server answered.", "resolver.nameserver_dead")
        else:
            yield passed(
                "No search domain of a node has a wildcard record.", [host.saw(f"{random_name} does not resolve")]
            )


@check("resolver.search_required", SITE3, each=each_host(), live=True, applies=lambda site: site.requirements.search)
def search_required(site: Site3, host: Host) -> Iterator[Finding]:
    """The search list contains the domains that a task requires."""
    if absent := [domain for domain in site.requirements.search if domain not in host.facts.resolv_conf.search]:
        message = f"The search list lacks {listing(absent)}, so short names in that domain do not resolve."
        yield fail(message, f"Add it: {_SET_SEARCH}", [search_line(host)])
    else:
        yield passed("The search list contains the domains that the task requires.", [search_line(host)])


def _resolves_to_loopback(site: Site3, host: Host) -> bool:
    """Whether the host is known to resolve its own name only to loopback."""
    with suppress(MissingEvidence):
        return all(map(is_loopback, host.connectivity.resolve(naming.installer_name(host, site.release)) or [""]))
    return False


@check("resolver.loopback_name", SITE3, each=each_host("master", "node", "etcd"), live=True)
def loopback_name(site: Site3, host: Host) -> Iterator[Finding]:
    """The host's own name is not mapped to a loopback address in /etc/hosts."""
    for entry in host.facts.hosts_file:
        if not is_loopback(entry.address):
            continue
        seen = [host.saw(str(entry), "/etc/hosts", entry.line)]
        names = {name for name in entry.names if not name.startswith("localhost")}
        if host.facts.hostname.lower() in names or (names and naming.installer_name(host, site.release) in names):
            fatal = "etcd" in host.roles and _resolves_to_loopback(site, host)
            effect = (
                "etcd does not listen there, so connections to it are refused and the control plane never starts"
                if fatal
                else "dnsmasq returns that address to pods, and the node may use it as its node IP"
            )
            yield fail_or_warn(
                f"/etc/hosts maps the host's own name to a loopback address: {effect}.",
                "Remove the name from that line. If it is not in DNS, add a line with the host's real address.",
                seen,
                fatal=fatal,
            )
        else:
            yield passed("No loopback line of /etc/hosts has the host's own name.", seen)


@check("resolver.filters_private", SITE3, each=each_host(), live=True)
def filters_private(site: Site3, host: Host) -> Iterator[Finding]:
    """No name server filters out the private addresses in nip.io names."""
    for server, answers in records.server_answers(site, host).items():
        for name, answer in answers.items():
            nip = records.nip_name(name)
            address = parse_address(nip.address) if nip else None
            if not nip or not address or address.is_global:
                continue
            if answer.values:
                line = host.saw(f"{name}: {server} answers {answer}")
                yield passed("The hosts' name servers answer for names that contain a private address.", [line])
            elif (
                answer.code not in _NO_ANSWER
                and (public_answer := answers.get(nip.public_example))
                and public_answer.values
            ):
                yield warn(
                    f"The name server {server} resolves {nip.domain} names, but not those with a private address: it "
                    "filters them as DNS rebinding protection.",
                    f"Exempt the domain there (dnsmasq: rebind-domain-ok=/{nip.domain}/), or use another server.",
                    [host.saw(f"{name}: {answer}"), host.saw(f"{nip.public_example}: {public_answer}")],
                )


@check("resolver.network_manager", SITE3, each=each_host("node"), live=True, releases=_NODE_DNSMASQ)
def network_manager(site: Site3, host: Host) -> Iterator[Finding]:
    """NetworkManager runs on every node, manages its default interface, and knows its name servers."""
    if not uses_dnsmasq(site, host):
        return
    unit = host.facts.network_manager
    if unit["ActiveState"] != "active":
        install = "yum install NetworkManager && " if unit.get("LoadState") == "not-found" else ""
        effect = 'The installer stops with "NetworkManager must be installed and enabled prior to installation".'
        if STATIC_PODS.covers(site.release) and sanity_skipped(site, host):
            effect = _NO_HOOK
        fix = f"Run: {install}systemctl enable --now NetworkManager"
        yield fail(f"NetworkManager is not running. {effect}", fix, [host.saw(f"ActiveState={unit['ActiveState']}")])
        return
    interface = host.facts.device_of(naming.default_address(host))
    device = host.facts.network_devices.get(interface)
    if device is None or not device.managed:
        yield fail(
            f"NetworkManager does not manage the interface of the default route. {_NO_HOOK}",
            "Delete NM_CONTROLLED=no from its ifcfg file, then run: nmcli connection reload",
            [host.saw(f"{interface} is unmanaged")],
        )
        return
    conf, upstream = host.facts.resolv_conf, host.facts.upstream_nameservers
    lost = [server for server in conf.nameservers if server not in upstream and not is_loopback(server)]
    if upstream and lost and not conf.managed_by_openshift:
        yield warn(
            f"The installer takes its upstream servers from NetworkManager ({listing(upstream)}), so {listing(lost)} "
            f"in {RESOLV_CONF} will no longer be used.",
            f"Set them in NetworkManager: {_SET_SERVERS}",
            [_server_line(host, server) for server in lost],
        )
    line = host.saw(f"ActiveState=active, and {interface} is managed")
    yield passed("NetworkManager runs on the nodes and manages the interface of the default route.", [line])
