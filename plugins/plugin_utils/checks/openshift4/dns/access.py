"""The name server's own configuration against the nodes' addresses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ....model.finding import Finding, MissingEvidence, fail_or_warn, passed, warn
from ....model.openshift4.dns.access_rules import AccessRule, zone_for
from ....model.openshift4.dns.name_servers import NameServer, local_name_servers, servers_in_use
from ....model.openshift4.inputs import not_given
from ....model.openshift4.site import Site4
from ....readers.dns.access import Element, NameServerConfig, Setting, braced
from ....readers.dns.records import is_under
from ....readers.source import Line
from ....wording import listing
from ...api import check
from ...restarts import not_restarted
from ...scopes import SITE4
from ...severity import softened

_LISTENING = ("listen-on", "listen-on-v6", "port", "interface", "except-interface", "listen-address")
_GIVE_IT = "Give named.conf or dnsmasq.conf, with the files that it includes, in shiftready_dns_files."
_MAY_BE_ANOTHER = "This does no harm if the nodes ask another name server; shiftready_nameservers says which they ask."
_NOT_IN_USE = "The running server reads another file, so this strikes when this one is put in its place."


@dataclass
class _Stop:
    """One setting, with all that it turns away."""

    setting: Setting
    gates: list[AccessRule] = field(default_factory=list)
    addresses: dict[str, None] = field(default_factory=dict)
    clients: dict[str, None] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(gate.name for gate in self.gates if gate.name))


@check("dns.access", SITE4, applies=lambda site: site.topology.needs_dns)
def access(site: Site4) -> Iterator[Finding]:
    """BIND or dnsmasq listens where the nodes ask, and its access rules let them look up the names that they need."""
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
            f"The name server {listing(own)} is this host, so its answers here do not show that it answers the nodes. "
            "The configuration of a running BIND or dnsmasq could not be read.",
            fix=f"Run as root. Or: {_GIVE_IT} Or ask from another host, with shiftready_vantage.",
        )
    elif site.offline and site.files.dns:  # online, another machine's server has answered for itself
        raise not_given("named.conf or dnsmasq.conf was", "dns_files")


def is_shut_out(site: Site4, server: NameServer) -> bool:
    """Whether dns.access fails for the server."""
    return site.run_options.wants("dns.access") and any(finding.status == "fail" for finding in _judge(site, server))


def _judge(site: Site4, server: NameServer) -> Iterator[Finding]:
    config = server.config
    examined: dict[Line, None] = {}
    stops: dict[tuple[object, ...], _Stop] = {}
    for address, client, gate in server.queries():
        examined[gate.setting.location] = None
        if not gate.allows:
            stop = stops.setdefault((gate.setting.location, gate.setting.option, gate.allows), _Stop(gate.setting))
            stop.gates.append(gate)
            stop.addresses |= dict.fromkeys(filter(None, [address]))
            stop.clients |= dict.fromkeys(filter(None, [client]))
    unread = config.options.unread
    for stop in stops.values():
        # Further addresses to listen on add up, so they may be in what was not read.
        may_be_lifted = unread and (config.program == "dnsmasq" or stop.setting.option in _LISTENING)
        if stop.gates[0].allows is False and not may_be_lifted:
            finding = _refusal(site, server, stop)
            yield softened(finding, _MAY_BE_ANOTHER) if server.may_be_unused else finding
        elif not unread:
            yield _undecided(server, stop)
    if unread:
        yield MissingEvidence(
            f"A part of the configuration in {config.file} was not read.", None, unread, _GIVE_IT
        ).finding
    elif config.program == "BIND" and not server.names:
        yield MissingEvidence("The cluster's domain is not known.", fix="Set shiftready_cluster_domain.").finding
    elif config.program == "BIND" and not config.pid:
        yield from _undeclared(site, config)
    where = f"at {listing(server.addresses)}" if server.addresses else "on more than loopback"
    yield passed(
        f"By {config.file}, {config.program} listens {where} and has no rule that turns the nodes away.",
        examined or [Line("no interface, listen-address or local-service option", config.file)],
    )


def _undeclared(site: Site4, config: NameServerConfig) -> Iterator[Finding]:
    """Only a warning, as the zone file may be that of a server to which this one forwards."""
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


def _undecided(server: NameServer, stop: _Stop) -> Finding:
    views = server.config.views
    unread = [line for view in views for clause in (view, *view.zones) for line in clause.unread]
    if server.host or unread:
        fix = _GIVE_IT if unread else "Set shiftready_nodes, or look up a name from a host in the nodes' network."
    else:
        fix = "Run online on the name server, or name it in shiftready_vantage, so that its interfaces are known."
    return MissingEvidence(
        f"Whether {server.config.program}'s {stop.setting.option} lets the nodes in cannot be told from what was seen.",
        evidence=[stop.setting.location, *unread],
        fix=fix,
    ).finding


def _refusal(site: Site4, server: NameServer, stop: _Stop) -> Finding:
    program, option, names = server.config.program, stop.setting.option, stop.names
    known = [client for client in stop.clients if not client.endswith("/0")]
    nodes = f"the nodes at {listing(known)}" if known else "the nodes"
    is_fatal, effect = True, "Without DNS, nodes find neither the API nor the release image."
    if option in _LISTENING:
        where = (
            f"port 53 of {listing(stop.addresses)}" if stop.addresses else "port 53 of an address that nodes can reach"
        )
        said = f"{program} does not answer on {where}, because of {option}."
    elif option == "view":
        said = f"{nodes.capitalize()} match a view of BIND that has no record of {listing(names)}."
    elif all(gate.is_for_recursion for gate in stop.gates):
        said = f"BIND refuses to look up {listing(names)} for {nodes}, because of {option}."
        if not any(is_under(name, site.known_domain) for name in names if site.known_domain):
            effect = "Nodes need that to pull the release image, unless another of their name servers does it."
            is_fatal = bool(server.stated) and set(server.stated) <= set(server.addresses)
    else:
        said = f"{program} turns away {nodes}, because of {option}."
    if names and all(name.endswith(".arpa") for name in names):
        is_fatal, effect = False, "Nodes cannot look up their PTR records, from which they may take their names."
    fix = f"{(_bind_fix if program == 'BIND' else _dnsmasq_fix)(server, stop)} Then restart {server.config.service}."
    return fail_or_warn(f"{said} {effect}", fix, [stop.setting.location], fatal=is_fatal)


def _bind_fix(server: NameServer, stop: _Stop) -> str:
    setting, option = stop.setting, stop.setting.option
    location, addresses = setting.location, list(stop.addresses) or ["any"]
    if option == "view":
        return f"Add the cluster's zone to the view at line {location.line} of {location.file}, or reorder the views."
    if option in ("recursion", "port"):
        statement = "recursion yes;" if option == "recursion" else "port 53;"
    else:
        is_about_server = option.endswith(("-on", "-v6", "-destinations"))
        added = addresses if is_about_server else server.networks_of(list(stop.clients))
        new = [Element(each, negated=option == "blackhole") for each in added]
        kept = [each for each in setting.elements if each.text.lower() != "none"]
        # The first match decides, so they go before whatever may deny them.
        may_deny = option == "blackhole" or any(_may_deny(server, each) for each in kept)
        port = " port 53" * option.startswith("listen-on")
        statement = f"{option}{port} {braced([*new, *kept] if may_deny else [*kept, *new])};"
    if not location.line or setting.port not in ("", "53"):
        return f"Add `{statement}` to the options in {location.file}."
    return f"Write `{statement}` in place of the statement at line {location.line} of {location.file}."


def _may_deny(server: NameServer, element: Element) -> bool:
    return element.negated or not element.text or element.text.lower() in (acl.option for acl in server.config.acls)


def _dnsmasq_fix(server: NameServer, stop: _Stop) -> str:
    location = stop.setting.location
    if stop.setting.option in ("port", "except-interface") or not location.line:
        return f"Delete {location.text} from {location.file}."
    if not server.addresses:
        return f"In {location.file}, add a line listen-address= with the server's address on the nodes' network."
    # Alone, listen-address would take loopback away from this host's own lookups.
    loopback = ["127.0.0.1"] * (stop.setting.option == "local-service")
    return f"Add the line `listen-address={','.join([*loopback, *server.addresses])}` to {location.file}."
