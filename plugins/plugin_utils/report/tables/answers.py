"""Each name server's answer for each name."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...evidence.document import Evidence
from ...knowledge.site4 import API, API_INT, APPS
from ...model.connectivity import answered_queries
from ...model.openshift4.site import Site4
from ...model.sites import AnySite
from ...readers.dns.message import DnsAnswer

_FILES = "DNS files"
_WORDS = {"NXDOMAIN": "no such name", "NOERROR": "no record", "dropped": "no answer", "metadata": "not queried"}


class Cell(NamedTuple):
    text: str
    has_values: bool


class Row(NamedTuple):
    name: str
    type: str
    cells: list[list[Cell]]  # a server may give different hosts different answers
    remark: str


class Answers(NamedTuple):
    servers: list[str]
    rows: list[Row]  # those with a remark first


def dns_answers(site: AnySite | None, evidence: Evidence) -> Answers:
    made_up = f"shiftready-{evidence.token[:8]}"
    table: dict[tuple[str, str], dict[str, dict[Cell, None]]] = {}
    servers: dict[str, None] = {}
    for server, kind, name, answer in (*_of_hosts(evidence), *(_of_site(site) if isinstance(site, Site4) else ())):
        # Few sites use IPv6, and a made-up name outside the apps domain is meant not to resolve.
        is_aside = kind == "AAAA" or (name.startswith(made_up) and isinstance(site, Site4) and ".apps." not in name)
        if answer.values or not is_aside:
            text = ", ".join(value.rstrip(".") for value in answer.values) or _WORDS.get(answer.code, answer.code)
            row = table.setdefault((name.replace(made_up, "*"), kind), {})
            row.setdefault(server, {})[Cell(text, bool(answer.values))] = None
            servers[server] = None
    rows = [
        Row(name, kind, [list(cells.get(server, ())) for server in servers], _remark(cells))
        for (name, kind), cells in table.items()
    ]
    return Answers(list(servers), sorted(rows, key=lambda row: not row.remark))


def _remark(by_server: dict[str, dict[Cell, None]]) -> str:
    cells = {each for answers in by_server.values() for each in answers}
    if not any(each.has_values for each in cells):
        return "unresolved"
    return "answers differ" if len(cells) > 1 else ""


def _of_hosts(evidence: Evidence) -> Iterator[tuple[str, str, str, DnsAnswer]]:
    for host in evidence.hosts.values():
        for server, name, answer in answered_queries(host.connectivity or {}):
            yield server, "A", name, answer


def _of_site(site: Site4) -> Iterator[tuple[str, str, str, DnsAnswer]]:
    asked: dict[str, None] = {}
    # A short name is asked under several domains, of which one is meant.
    tried = {name for node in site.nodes for name in site.dns.full_names(node.name)[1:]}
    for server, answers in site.network.answers.items():
        for question, answer in answers.items():
            kind, _, name = question.partition(" ")
            if answer.values or name not in tried:
                asked[question] = None
                yield server, kind, name, DnsAnswer(answer.code, _as_in_files(answer.values))
    if not site.files.dns or not site.known_domain:
        return
    names = [
        *map(site.endpoint, (API, API_INT, APPS)),
        *(n for node in site.nodes for n in site.dns.full_names(node.name)[:1]),
    ]
    for question in asked or [f"{kind} {name}" for name in names for kind in ("A", "AAAA")]:
        kind, _, name = question.partition(" ")
        if (found := site.dns.file_source.ask(name, kind)).code:
            yield _FILES, kind, name, DnsAnswer(found.code, _as_in_files(found.values))


def _as_in_files(values: tuple[str, ...]) -> tuple[str, ...]:
    """Of an SRV record, the files' reader keeps the port and the target."""
    return tuple(sorted(" ".join(value.split()[-2:]) for value in values))
