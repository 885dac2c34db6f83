"""The access rules of BIND and dnsmasq, evaluated for one query."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from ....readers.addresses import canonical_ip
from ....readers.dns.access import Clause, Element, NameServerConfig, Setting
from ....readers.dns.records import is_under, parents
from ....readers.source import Line
from ..maybe import Maybe, any_of, negated
from .address_match import Matcher, Peer

_ANY, _LOCAL = [Element("any")], [Element("localhost"), Element("localnets")]
# Each option, the options that it inherits from in order, and its default. Source: bin/named/server.c.
_FOR_ZONES = ((("allow-query",), _ANY), (("allow-query-on",), _ANY))
_FOR_RECURSION = (
    (("allow-recursion", "allow-query-cache", "allow-query"), _LOCAL),
    (("allow-query-cache", "allow-recursion", "allow-query"), _LOCAL),
    (("allow-recursion-on", "allow-query-cache-on"), _ANY),
    (("allow-query-cache-on", "allow-recursion-on"), _ANY),
)
_AUTHORITATIVE = ("master", "primary", "slave", "secondary")
_DNS_PORT = "53"


class AccessRule(NamedTuple):
    setting: Setting  # a default has no line number
    allows: Maybe
    name: str = ""  # the queried name, if the rule depends on it
    is_for_recursion: bool = False


def _default(config: NameServerConfig, option: str, elements: list[Element]) -> Setting:
    text = f"{option} is not set, so it defaults to {' and '.join(map(str, elements))}"
    return Setting(option, elements, Line(text, config.options.location.file))


def _most_permissive(rules: list[AccessRule]) -> AccessRule:
    return min(rules, key=lambda rule: (True, None, False).index(rule.allows))


def bind_listens(config: NameServerConfig, server: Peer) -> AccessRule:
    option = "listen-on" if server.network.version == 4 else "listen-on-v6"
    settings = config.options.all(option) or [_default(config, option, _ANY)]
    port, matcher = config.options.get("port"), Matcher(config, server)
    on_port = [each for each in settings if (each.port or config.options.value("port") or _DNS_PORT) == _DNS_PORT]
    if not on_port:
        return AccessRule(port if port and not settings[0].port else settings[0], False)
    return _most_permissive([AccessRule(each, matcher.allows(each.elements)) for each in on_port])


class BindQuery:
    """A query from one client to one address of the server."""

    def __init__(self, config: NameServerConfig, client: Peer, server: Peer) -> None:
        self._config, self._client, self._server = config, Matcher(config, client), Matcher(config, server)

    def _allows(self, setting: Setting) -> Maybe:
        is_about_server = setting.option.endswith("-on") or setting.option == "match-destinations"
        return (self._server if is_about_server else self._client).allows(setting.elements)

    def rules(self, names: list[str]) -> Iterator[AccessRule]:
        """`names[0]` must be in the cluster's domain."""
        if blackhole := self._config.options.get("blackhole"):
            yield AccessRule(blackhole, negated(self._allows(blackhole)))
        unmatched = []
        for view in self._config.views:
            rules = [AccessRule(each, self._allows(each)) for each in view.all("match-clients", "match-destinations")]
            if denying := [rule for rule in rules if rule.allows is False]:
                unmatched.append((view, denying[0]))
                continue
            yield from rules
            if all(rule.allows for rule in rules):
                for name in names:
                    if view.unread and name == names[0] and not zone_for(view, name):  # the zone may be in it
                        yield AccessRule(Setting("include", [], view.unread[0]), None, name)
                    else:
                        yield from self._in_view(view, name, unmatched)
            return
        yield _best_view(unmatched, names)

    def view(self) -> Clause | None:
        """The view that the query matches. None if there is none, or if that cannot be decided."""
        for view in self._config.views:
            results = [self._allows(each) for each in view.all("match-clients", "match-destinations")]
            if False not in results:
                return view if all(results) else None
        return None

    def _in_view(self, view: Clause, name: str, unmatched: list[tuple[Clause, AccessRule]]) -> Iterator[AccessRule]:
        options = self._config.options
        view, zone = loaded_zone(self._config, view, name)
        if zone and zone.value("type") in _AUTHORITATIVE:
            yield from self._acl_rules(_FOR_ZONES, [zone, view, options], name, is_for_recursion=False)
        elif not zone and (others := [each for each in self._config.views if _serves(each, name)]):
            # The zone is in another view: the client did not match it, or matched an earlier one.
            missed = next((rule for each, rule in unmatched if each in others), None)
            matched = view.get("match-clients") or Setting("match-clients", _ANY, view.location)
            yield missed._replace(name=name) if missed else AccessRule(replace(matched, option="view"), False, name)
        elif not name.endswith(".arpa"):
            switch = view.get("recursion") or options.get("recursion")
            if switch:
                yield AccessRule(switch, switch.value not in ("no", "false", "0"), name, True)
            yield from self._acl_rules(_FOR_RECURSION, [view, options], name, is_for_recursion=True)

    def _acl_rules(
        self, table: Iterable[tuple[tuple[str, ...], list[Element]]], clauses: list[Clause], name: str, **kind: bool
    ) -> Iterator[AccessRule]:
        for chain, default in table:
            found = (setting for option in chain for clause in clauses if (setting := clause.get(option)))
            setting = next(found, None) or _default(self._config, min(chain, key=_is_cache), default)
            if setting.location.line or not chain[0].endswith("-on"):
                allows = self._allows(setting)
                # An include that was not read may override the setting.
                nearer = clauses if setting.option != chain[0] else _clauses_before(clauses, setting)
                yield AccessRule(setting, None if any(each.unread for each in nearer) else allows, name, **kind)


def _is_cache(option: str) -> bool:
    return "cache" in option or option == "allow-query"


def _clauses_before(clauses: list[Clause], setting: Setting) -> list[Clause]:
    """The clauses that take precedence over the setting. A file without views has one untitled, empty view."""
    position = next((number for number, each in enumerate(clauses) if setting in each.settings), len(clauses))
    return [each for each in clauses[:position] if each.title or each is clauses[-1]]


def zone_for(view: Clause, name: str) -> Clause | None:
    zones = {zone.title: zone for zone in view.zones if zone.value("type") != "hint"}
    return next((zones[parent] for parent in parents(name) if parent in zones), None)


def loaded_zone(config: NameServerConfig, view: Clause, name: str) -> tuple[Clause, Clause | None]:
    """The view that loads the name's zone (another one with in-view), and the zone."""
    if (zone := zone_for(view, name)) and (shared := zone.value("in-view")):
        view = next((each for each in config.views if each.title.lower() == shared), view)
    return view, zone_for(view, name)


def _serves(view: Clause, name: str) -> bool:
    return any(
        zone.title and is_under(name, zone.title) and zone.value("type") in _AUTHORITATIVE for zone in view.zones
    )


def _best_view(unmatched: list[tuple[Clause, AccessRule]], names: Iterable[str]) -> AccessRule:
    """If no view matches the client, the rule of the view that should have."""
    return next((rule for name in names for view, rule in unmatched if _serves(view, name)), unmatched[0][1])


def dnsmasq_rules(
    config: NameServerConfig, client: Peer, address: str, devices: tuple[str, str]
) -> Iterator[AccessRule]:
    """`devices` are the interface that has the address and the one where the query arrives; empty if unknown.

    Source: iface_check in src/network.c.
    """
    options = config.options
    if port := options.get("port"):
        yield AccessRule(port, port.value == _DNS_PORT)
    is_bound = bool(options.all("bind-interfaces", "bind-dynamic"))
    device = devices[0] if is_bound else devices[1]
    at_address = [AccessRule(each, _lists_address(each, address, is_bound)) for each in options.all("listen-address")]
    if exact := [rule for rule in at_address if rule.allows]:  # it even overrides except-interface
        yield exact[0]
        return
    if chosen := [*(AccessRule(each, _lists_device(each, device)) for each in options.all("interface")), *at_address]:
        yield _most_permissive(chosen)
    for each in options.all("except-interface"):
        yield AccessRule(each, negated(_lists_device(each, device)))
    if (local := options.get("local-service")) and not options.all("except-interface", "auth-server") and not chosen:
        is_for_host = all(each.value == "host" for each in options.all("local-service"))
        yield AccessRule(local, False if is_for_host else client.is_localnet)


def _lists_address(setting: Setting, address: str, is_bound: bool) -> Maybe:
    listed = {canonical_ip(element.text) for element in setting.elements}
    return address in listed or (is_bound and ("::" if ":" in address else "0.0.0.0") in listed)


def _lists_device(setting: Setting, device: str) -> Maybe:
    names = [element.text for element in setting.elements if element.text != "lo"]
    if not device:
        return None if names else False
    # An alias such as eth0:1 means one address of the interface, and the host facts do not show which.
    return any_of(fnmatchcase(device, name) or (None if name.startswith(f"{device}:") else False) for name in names)
