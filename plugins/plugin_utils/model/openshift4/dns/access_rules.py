"""The settings of BIND and dnsmasq that a query has to get past, and what each makes of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from ....readers.dns.access import Clause, Element, NameServerConfig, Setting
from ....readers.dns.records import is_under, parents
from ....readers.source import Line
from ..site_options import same_address
from .address_match import Matcher, Maybe, Peer

_ANY, _LOCAL = [Element("any")], [Element("localhost"), Element("localnets")]
# Each option with those from which it inherits, in order, and its default. Source: bin/named/server.c.
_FOR_ZONES = ((("allow-query",), _ANY), (("allow-query-on",), _ANY))
_FOR_RECURSION = (
    (("allow-recursion", "allow-query-cache", "allow-query"), _LOCAL),
    (("allow-query-cache", "allow-recursion", "allow-query"), _LOCAL),
    (("allow-recursion-on", "allow-query-cache-on"), _ANY),
    (("allow-query-cache-on", "allow-recursion-on"), _ANY),
)
_ANSWERS_ITSELF = ("master", "primary", "slave", "secondary")
DNS_PORT = "53"


class AccessRule(NamedTuple):
    setting: Setting  # a default has no line number
    allows: Maybe
    name: str = ""  # the name asked for, where that matters
    is_for_recursion: bool = False


def any_of(verdicts: Iterable[Maybe]) -> Maybe:
    seen = set(verdicts)
    return True if True in seen else None if None in seen else False


def _default(config: NameServerConfig, option: str, elements: list[Element]) -> Setting:
    text = f"{option} is not set, and so is {' and '.join(map(str, elements))}"
    return Setting(option, elements, Line(text, config.options.location.file))


def bind_listens(config: NameServerConfig, server: Peer) -> AccessRule:
    option = "listen-on" if server.network.version == 4 else "listen-on-v6"
    settings = config.options.all(option) or [_default(config, option, _ANY)]
    port, matcher = config.options.get("port"), Matcher(config, server)
    on_port = [each for each in settings if (each.port or config.options.value("port") or DNS_PORT) == DNS_PORT]
    if not on_port:
        return AccessRule(port if port and not settings[0].port else settings[0], False)
    gates = [AccessRule(each, matcher.allows(each.elements)) for each in on_port]
    best = any_of(gate.allows for gate in gates)
    return next(gate for gate in gates if gate.allows is best)


class BindQuery:
    """From one client to one address of the server."""

    def __init__(self, config: NameServerConfig, client: Peer, server: Peer) -> None:
        self._config, self._client, self._server = config, Matcher(config, client), Matcher(config, server)

    def _allows(self, setting: Setting) -> Maybe:
        is_about_server = setting.option.endswith("-on") or setting.option == "match-destinations"
        return (self._server if is_about_server else self._client).allows(setting.elements)

    def gates(self, names: list[str]) -> Iterator[AccessRule]:
        """The first of the names is one of the cluster's."""
        if blackhole := self._config.options.get("blackhole"):
            is_listed = self._allows(blackhole)
            yield AccessRule(blackhole, None if is_listed is None else not is_listed)
        passed_by = []
        for view in self._config.views:
            gates = [AccessRule(each, self._allows(each)) for each in view.all("match-clients", "match-destinations")]
            if closed := [gate for gate in gates if gate.allows is False]:
                passed_by.append((view, closed[0]))
                continue
            yield from gates
            if all(gate.allows for gate in gates):
                for name in names:
                    if view.unread and name == names[0] and not zone_for(view, name):  # its zone may be in there
                        yield AccessRule(Setting("include", [], view.unread[0]), None, name)
                    else:
                        yield from self._in_view(view, name, passed_by)
            return
        yield _best_view(passed_by, names)

    def view(self) -> Clause | None:
        """None if no view takes the query, or it is open which does."""
        for view in self._config.views:
            verdicts = [self._allows(each) for each in view.all("match-clients", "match-destinations")]
            if False not in verdicts:
                return view if all(verdicts) else None
        return None

    def _in_view(self, view: Clause, name: str, passed_by: list[tuple[Clause, AccessRule]]) -> Iterator[AccessRule]:
        options = self._config.options
        view, zone = loaded_zone(self._config, view, name)
        if zone and zone.value("type") in _ANSWERS_ITSELF:
            yield from self._lists(_FOR_ZONES, [zone, view, options], name, is_for_recursion=False)
        elif not zone and (others := [each for each in self._config.views if _has(each, name)]):
            # The zone is in another view: the client missed that one, or an earlier one took it.
            missed = next((gate for each, gate in passed_by if each in others), None)
            taken = view.get("match-clients") or Setting("match-clients", _ANY, view.location)
            yield missed._replace(name=name) if missed else AccessRule(replace(taken, option="view"), False, name)
        elif not name.endswith(".arpa"):
            switch = view.get("recursion") or options.get("recursion")
            if switch:
                yield AccessRule(switch, switch.value not in ("no", "false", "0"), name, True)
            yield from self._lists(_FOR_RECURSION, [view, options], name, is_for_recursion=True)

    def _lists(
        self, table: Iterable[tuple[tuple[str, ...], list[Element]]], clauses: list[Clause], name: str, **kind: bool
    ) -> Iterator[AccessRule]:
        for chain, default in table:
            found = (setting for option in chain for clause in clauses if (setting := clause.get(option)))
            setting = next(found, None) or _default(self._config, min(chain, key=_is_cache), default)
            if setting.location.line or not chain[0].endswith("-on"):
                is_open = self._allows(setting)
                # What was not read may hold a setting that comes first.
                nearer = clauses if setting.option != chain[0] else _before(clauses, setting)
                yield AccessRule(setting, None if any(each.unread for each in nearer) else is_open, name, **kind)


def _is_cache(option: str) -> bool:
    return "cache" in option or option == "allow-query"


def _before(clauses: list[Clause], setting: Setting) -> list[Clause]:
    """The view that stands for a file without views has no settings."""
    position = next((number for number, each in enumerate(clauses) if setting in each.settings), len(clauses))
    return [each for each in clauses[:position] if each.title or each is clauses[-1]]


def zone_for(view: Clause, name: str) -> Clause | None:
    zones = {zone.title: zone for zone in view.zones if zone.value("type") != "hint"}
    return next((zones[parent] for parent in parents(name) if parent in zones), None)


def loaded_zone(config: NameServerConfig, view: Clause, name: str) -> tuple[Clause, Clause | None]:
    """The zone that answers for the name, and the view that loads it, which in-view makes another."""
    if (zone := zone_for(view, name)) and (shared := zone.value("in-view")):
        view = next((each for each in config.views if each.title.lower() == shared), view)
    return view, zone_for(view, name)


def _has(view: Clause, name: str) -> bool:
    return any(
        zone.title and is_under(name, zone.title) and zone.value("type") in _ANSWERS_ITSELF for zone in view.zones
    )


def _best_view(passed_by: list[tuple[Clause, AccessRule]], names: Iterable[str]) -> AccessRule:
    """Of the views that all turn a client away, the one that should take it."""
    return next((gate for name in names for view, gate in passed_by if _has(view, name)), passed_by[0][1])


def dnsmasq_rules(
    config: NameServerConfig, client: Peer, address: str, devices: tuple[str, str]
) -> Iterator[AccessRule]:
    """`devices` are the one that has the address and the one on which the query arrives. What is not known is empty.

    Source: iface_check in src/network.c.
    """
    options = config.options
    if port := options.get("port"):
        yield AccessRule(port, port.value == DNS_PORT)
    is_bound = bool(options.all("bind-interfaces", "bind-dynamic"))
    device = devices[0] if is_bound else devices[1]
    at_address = [AccessRule(each, _names_address(each, address, is_bound)) for each in options.all("listen-address")]
    if exact := [gate for gate in at_address if gate.allows]:  # it even overrides except-interface
        yield exact[0]
        return
    if chosen := [*(AccessRule(each, _names_device(each, device)) for each in options.all("interface")), *at_address]:
        best = any_of(gate.allows for gate in chosen)
        yield next(gate for gate in chosen if gate.allows is best)
    for each in options.all("except-interface"):
        is_named = _names_device(each, device)
        yield AccessRule(each, None if is_named is None else not is_named)
    if (local := options.get("local-service")) and not options.all("except-interface", "auth-server") and not chosen:
        is_for_host = all(each.value == "host" for each in options.all("local-service"))
        yield AccessRule(local, False if is_for_host else client.is_localnet)


def _names_address(setting: Setting, address: str, is_bound: bool) -> Maybe:
    listed = {same_address(element.text) for element in setting.elements}
    return address in listed or (is_bound and ("::" if ":" in address else "0.0.0.0") in listed)


def _names_device(setting: Setting, device: str) -> Maybe:
    names = [element.text for element in setting.elements if element.text != "lo"]
    if not device:
        return None if names else False
    # An alias such as eth0:1 stands for one address of the device, and the survey does not say which.
    return any_of(fnmatchcase(device, name) or (None if name.startswith(f"{device}:") else False) for name in names)
