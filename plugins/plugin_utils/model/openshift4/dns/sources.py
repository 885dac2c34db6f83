"""Sources of DNS answers: the site's files, or one name server. The same checks run on both."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ....readers.addresses import canonical_ip
from ....readers.dns.message import DnsAnswer
from ....readers.dns.records import DnsData, is_under, lookup
from ....readers.dns.zone_origin import reverse_name
from ....readers.source import Line

ADDRESS_TYPES = ("A", "AAAA")
TYPE_OF_VERSION = {4: "A", 6: "AAAA"}
_MEANINGS = {
    "NXDOMAIN": "NXDOMAIN (no such name)",
    "NOERROR": "an empty answer (the name has no record of that type)",
    "SERVFAIL": "SERVFAIL (the zone did not load, or a forwarder failed)",
    "REFUSED": "REFUSED (it does not serve that name to this client)",
    "dropped": "a timeout (no answer)",
    "refused": "a refused connection (nothing listens on port 53)",
    "unreachable": "no route to host",
    "denied": "a block by the local firewall",
}


def describe_code(code: str) -> str:
    return _MEANINGS.get(code, code)


class Answer(NamedTuple):
    values: tuple[str, ...] = ()
    lines: tuple[Line, ...] = ()
    code: str = ""  # NOERROR or NXDOMAIN; empty if unknown, and then `lines` may say why
    has_failed: bool = False  # a name server returned an error or did not answer

    @property
    def is_absent(self) -> bool:
        """The record does not exist."""
        return bool(self.code) and not self.values

    @property
    def is_missing(self) -> bool:
        """The lookup fails, whether or not the record exists."""
        return self.is_absent or self.has_failed


class DnsSource:
    is_live = False

    def ask(self, name: str, *types: str) -> Answer:
        raise NotImplementedError

    def addresses(self, name: str) -> Answer:
        return self.ask(name, *ADDRESS_TYPES)

    def pointers(self, address: str) -> Answer:
        return self.ask(reverse_name(address), "PTR")


class FileSource(DnsSource):
    def __init__(self, sources: list[DnsData], domain: str, is_complete: bool) -> None:
        self.sources, self._is_complete = sources, is_complete
        records = [record for source in sources for record in source.records]
        self._has_cluster = any(is_under(r.name, domain) or r.name.startswith("api-int.") for r in records)
        self._has_pointers = any(record.type == "PTR" for record in records) or any(
            source.program == "dnsmasq" and source.records for source in sources
        )
        self._domain = domain
        self.doubtful = [source for source in sources if source.doubtful_origin]

    def __str__(self) -> str:
        return "the DNS files"

    def _is_authoritative(self, name: str) -> bool:
        if not self._is_complete or any(source.delegates(name) for source in self.sources):
            return False
        if name.endswith(".arpa") and self._has_pointers:
            return True
        in_zone = any(is_under(name, zone) for source in self.sources for zone in source.zones)
        return in_zone or (self._has_cluster and is_under(name, self._domain))

    def is_leased(self, name: str) -> bool:
        return any(record.on_lease for record in lookup(self.sources, name, *ADDRESS_TYPES, "PTR"))

    def ask(self, name: str, *types: str) -> Answer:
        records = lookup(self.sources, name, *types)
        values = tuple(dict.fromkeys(canonical_ip(record.value) for record in records if record.type in types))
        lines = tuple(record.location for record in records)
        if values:
            return Answer(values, lines, "NOERROR")
        last = records[-1].value if records else name
        if guessed := [each for each in self.doubtful if each.zones[0].endswith(".arpa") == last.endswith(".arpa")]:
            return Answer((), tuple(Line(f"the zone's name is a guess: {s.zones[0]}", s.file) for s in guessed))
        if not self._is_authoritative(last):
            return Answer()
        nearest = max(self.sources, key=lambda s: max((len(z) for z in s.zones if is_under(last, z)), default=0))
        return Answer((), (*lines, Line(f"no record for {last}", nearest.file)), "NXDOMAIN")


class ServerSource(DnsSource):
    is_live = True

    def __init__(self, server: str, answers: Mapping[str, DnsAnswer], domain: str, other_zones: Sequence[str]) -> None:
        self.server, self.answers, self._domain = server, answers, domain
        self.split_zones = other_zones  # zones in which this host gets another DNS view than the nodes

    def __str__(self) -> str:
        return self.server

    @property
    def is_silent(self) -> bool:
        """It was queried and never replied. Only the codes of real replies are in capitals."""
        return bool(self.answers) and not any(answer.code.isupper() for answer in self.answers.values())

    @property
    def is_serving(self) -> bool:
        """It answers for the cluster's domain. A server whose zone is broken may still answer for others."""
        asked = (
            answer for key, answer in self.answers.items() if key.startswith("A ") and is_under(key[2:], self._domain)
        )
        return any(answer.is_definitive for answer in asked)

    def ask(self, name: str, *types: str) -> Answer:
        return Answer() if any(is_under(name, zone) for zone in self.split_zones) else self.received(name, *types)

    def received(self, name: str, *types: str) -> Answer:
        """The answer that this host got, even if the nodes get another view."""
        answers = [self.answers[key] for kind in types if (key := f"{kind} {name}") in self.answers]
        if len(answers) < len(types) or not all(answer.code for answer in answers):
            return Answer()
        # An SRV record keeps its port and target, as in the files.
        values = tuple(canonical_ip(" ".join(value.split()[-2:]).rstrip(".")) for a in answers for value in a.values)
        errors = [answer.code for answer in answers if not answer.is_definitive]
        has_failed = bool(errors) and not values and answers[0].code != "NXDOMAIN"  # that code holds for every type
        code = "NOERROR" if values else "" if has_failed else answers[0].code
        text = ", ".join(values) or describe_code(code or errors[0])
        return Answer(values, (Line(f"{name}: {text}", host=self.server),), code, has_failed)
