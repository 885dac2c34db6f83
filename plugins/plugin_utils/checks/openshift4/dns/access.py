"""Whether the name server's configuration allows queries from the nodes."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePosixPath

from ....model.derived import grouped
from ....model.openshift4.dns.access_rules import AccessRule, zone_for
from ....model.openshift4.dns.name_servers import NameServer, local_name_servers, servers_in_use
from ....model.openshift4.inputs import not_given
from ....model.openshift4.site import Site4
from ....readers.dns.access import Element, NameServerConfig, braced
from ....readers.dns.records import is_under
from ....wording import listing
from ...api import SITE4, Finding, Line, MissingEvidence, check, fail_or_warn, passed, unknown, warn
from ...restarts import not_restarted
from ...severity import softened

_LISTENING = ("listen-on", "listen-on-v6", "port", "interface", "except-interface", "listen-address")
_ADD_CONFIG = "Provide named.conf or dnsmasq.conf, and the files that it includes (shiftready_dns_files)."
_LIST_NODES = "Provide the list of nodes (shiftready_nodes), or test a lookup from a host on the nodes' network."
_MAY_BE_ANOTHER = "This does no harm if the nodes use another name server. If so, name it (shiftready_nameservers)."
_NOT_IN_USE = "The running server reads another file, so this applies only once you deploy this one."


class _Denial:
    """One setting, with all the queries that it denies."""

    def __init__(self, queries: list[tuple[str, str, AccessRule]]) -> None:
        self.rules = [rule for _, _, rule in queries]
        self.setting = self.rules[0].setting
        self.addresses = list(dict.fromkeys(address for address, _, _ in queries if address))
        self.clients = list(dict.fromkeys(client for _, client, _ in queries if client))
        self.names = list(dict.fromkeys(rule.name for rule in self.rules if rule.name))


@check("dns.access", SITE4, applies=lambda site: site.topology.needs_dns)
def access(site: Site4) -> Iterator[Finding]:
    """BIND or dnsmasq listens on the address the nodes use, and allows them to resolve the names that they need."""
    site.require_files()
    own = local_name_servers(site)
    in_use = servers_in_use(site) if own else []
    files = {server.config.file for server in in_use}
    given = [NameServer(site, config) for config in site.files.name_servers if config.file not in files]
    if in_use:
        findings = [finding for server in in_use for finding in _judge(site, server)]
        yield from findings
        if not any(finding.status == "fail" for finding in findings):  # its fix ends in a restart
            yield from (not_restarted(s.config.service, s.config.changed) for s in in_use if s.config.changed)
        if not any(finding.is_fault for finding in findings):
            copies = (server for server in given if server.config.program == "BIND")
            yield from (softened(each, _NOT_IN_USE) for s in copies for each in _judge(site, s) if each.is_fault)
    elif given:
        yield from (finding for server in given for finding in _judge(site, server))
    elif own:
        raise MissingEvidence(
            f"The name server {listing(own)} is this host, and a local query does not show that it answers the nodes. "
            "The configuration of the running BIND or dnsmasq could not be read.",
            fix=f"{_ADD_CONFIG} Or run as root, or query from another host (shiftready_vantage).",
        )
    elif site.offline and site.files.dns:  # online, a remote server was tested by querying it
        raise not_given("named.conf or dnsmasq.conf was", "dns_files")


def denies_nodes(site: Site4, server: NameServer) -> bool:
    """Whether dns.access fails for the server."""
    return site.run_options.wants("dns.access") and any(finding.status == "fail" for finding in _judge(site, server))


def _judge(site: Site4, server: NameServer) -> Iterator[Finding]:
    config, queries = server.config, list(server.queries())
    examined = dict.fromkeys(rule.setting.location for _, _, rule in queries)
    denied = grouped(
        ((rule.setting.location, rule.setting.option, rule.allows), (address, client, rule))
        for address, client, rule in queries
        if not rule.allows
    )
    unread = config.options.unread
    for denial in map(_Denial, denied.values()):
        # Listen addresses are cumulative, so more may be in a file that was not read.
        may_be_overridden = unread and (config.program == "dnsmasq" or denial.setting.option in _LISTENING)
        if denial.rules[0].allows is False and not may_be_overridden:
            finding = _refusal(site, server, denial)
            yield softened(finding, _MAY_BE_ANOTHER) if server.may_be_unused else finding
        elif not unread:
            yield _undecided(server, denial)
    if unread:
        yield unknown(f"Part of the configuration in {config.file} was not read.", _ADD_CONFIG, unread)
    elif config.program == "BIND" and not server.names:
        yield unknown("The cluster's domain is not known.", "State the cluster's domain (shiftready_cluster_domain).")
    elif config.program == "BIND" and not config.pid:
        yield from _undeclared(site, config)
    where = f"at {listing(server.addresses)}" if server.addresses else "on a non-loopback address"
    yield passed(
        f"According to {config.file}, {config.program} listens {where} and does not deny the nodes.",
        examined or [Line("no interface, listen-address or local-service option", config.file)],
    )


def _undeclared(site: Site4, config: NameServerConfig) -> Iterator[Finding]:
    """Only a warning, because this server may forward to the one that has the zone."""
    if any(view.unread or zone_for(view, site.known_domain) for view in config.views):
        return
    for zone in (each for each in site.files.dns if each.program == "BIND"):
        if is_under(site.known_domain, zone.zones[0]):
            statement = f'zone "{zone.zones[0]}" {{ type master; file "{PurePosixPath(zone.file).name}"; }};'
            yield warn(
                f"{config.file} declares no zone for {site.known_domain}, so this server does not load {zone.file}.",
                f"Add `{statement}` to {config.file}, unless another server has the zone. Then restart named.",
                [Line(f"no zone for {site.known_domain}", config.file)],
            )


def _undecided(server: NameServer, denial: _Denial) -> Finding:
    views = server.config.views
    unread = [line for view in views for clause in (view, *view.zones) for line in clause.unread]
    if server.host or unread:
        fix = _ADD_CONFIG if unread else _LIST_NODES
    else:
        fix = "Run the checks online on the name server (shiftready_vantage), so that its interfaces are known."
    return unknown(
        f"It is not known whether {server.config.program}'s {denial.setting.option} setting allows the nodes.",
        fix,
        [denial.setting.location, *unread],
    )


def _refusal(site: Site4, server: NameServer, denial: _Denial) -> Finding:
    program, option, names = server.config.program, denial.setting.option, denial.names
    known = [client for client in denial.clients if not client.endswith("/0")]
    nodes = f"the nodes at {listing(known)}" if known else "the nodes"
    is_fatal, effect = True, "Without DNS, nodes cannot reach the API or pull the release image."
    if option in _LISTENING:
        where = listing(denial.addresses) or "an address that nodes can reach"
        problem = f"{program} does not answer on port 53 of {where}, because of its `{option}` setting."
    elif option == "view":
        problem = f"{nodes.capitalize()} match a BIND view that has no record for {listing(names)}."
    elif all(rule.is_for_recursion for rule in denial.rules):
        problem = (
            f"BIND refuses recursive queries for {listing(names)} from {nodes}, because of its `{option}` setting."
        )
        if not any(is_under(name, site.known_domain) for name in names if site.known_domain):
            effect = "Nodes need that to pull the release image, unless another of their name servers allows it."
            is_fatal = bool(server.stated) and set(server.stated) <= set(server.addresses)
    else:
        problem = f"{program} refuses queries from {nodes}, because of its `{option}` setting."
    if names and all(name.endswith(".arpa") for name in names):
        is_fatal, effect = False, "Nodes cannot look up their PTR records, from which they may get their host names."
    fix = f"{(_bind_fix if program == 'BIND' else _dnsmasq_fix)(server, denial)} Then restart {server.config.service}."
    return fail_or_warn(f"{problem} {effect}", fix, [denial.setting.location], fatal=is_fatal)


def _bind_fix(server: NameServer, denial: _Denial) -> str:
    setting, option = denial.setting, denial.setting.option
    location, addresses = setting.location, denial.addresses or ["any"]
    if option == "view":
        return f"Add the cluster's zone to the view at line {location.line} of {location.file}, or reorder the views."
    if option in ("recursion", "port"):
        statement = "recursion yes;" if option == "recursion" else "port 53;"
    else:
        is_about_server = option.endswith(("-on", "-v6", "-destinations"))
        added = addresses if is_about_server else server.networks_of(denial.clients)
        new = [Element(each, negated=option == "blackhole") for each in added]
        kept = [each for each in setting.elements if each.text.lower() != "none"]
        # The first match wins, so they go before any element that may deny them.
        may_deny = option == "blackhole" or any(_may_deny(server, each) for each in kept)
        port = " port 53" * option.startswith("listen-on")
        statement = f"{option}{port} {braced([*new, *kept] if may_deny else [*kept, *new])};"
    if not location.line or setting.port not in ("", "53"):
        return f"Add `{statement}` to the options in {location.file}."
    return f"Write `{statement}` in place of the statement at line {location.line} of {location.file}."


def _may_deny(server: NameServer, element: Element) -> bool:
    return element.negated or not element.text or element.text.lower() in (acl.option for acl in server.config.acls)


def _dnsmasq_fix(server: NameServer, denial: _Denial) -> str:
    location = denial.setting.location
    if denial.setting.option in ("port", "except-interface") or not location.line:
        return f"Delete {location.text} from {location.file}."
    if not server.addresses:
        return f"In {location.file}, add a line listen-address= with the server's address on the nodes' network."
    # listen-address alone would stop this host's own lookups on loopback.
    loopback = ["127.0.0.1"] * (denial.setting.option == "local-service")
    return f"Add the line `listen-address={','.join([*loopback, *server.addresses])}` to {location.file}."
