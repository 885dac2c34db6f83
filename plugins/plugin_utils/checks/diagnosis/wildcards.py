"""Wildcard records that answer for names outside their domain."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...knowledge.logs.signature import Rank
from ...model.derived import grouped
from ...model.diagnosis import Case
from ...model.names import short
from ...readers.addresses import is_address
from ...readers.dns.records import is_under
from ...readers.logs.fact import Fact
from ..api import LOGS, check
from .name_resolution import MADE_UP
from .ranked_finding import RankedFindings, ranked

_FQDN = r".+\.(?:com|io|org|net|svc|local)"
_GIBBERISH = re.compile(r"[a-z]\d+[a-z]|[b-df-hj-np-tv-z]{5}")
Capture = tuple[str, Fact]  # the wildcard's domain, and what shows it


def _by_answers(case: Case, search: list[str]) -> Iterator[Capture]:
    answers = case.active("resolves")
    for fact in answers:
        name = fact["name"].lower()
        doubled = re.fullmatch(r".+?\.([\w-]+\.[\w.-]+)\.\1", name)
        if doubled and not search and " IN A " not in fact.location.text:  # in a zone, that is a missing trailing dot
            yield doubled[1], fact
        for domain in (domain for domain in search if is_under(name, domain) and name != domain):
            asked = name.removesuffix(f".{domain}")
            is_appended = re.fullmatch(_FQDN, asked) or is_under(asked, domain)
            if is_appended or ("." not in asked and (asked == "*" or MADE_UP.search(asked))):
                yield domain, fact
    odd = [f for f in answers if _GIBBERISH.search(short(f["name"])) and not case.is_machine(f["name"])]
    for (domain, _), facts in grouped(((f["name"].partition(".")[2], f["address"]), f) for f in odd).items():
        if len({fact["name"] for fact in facts}) > 1 and domain in search:
            yield from ((domain, fact) for fact in facts)


def _by_certificates(case: Case) -> Iterator[Capture]:
    """A request to a name outside the cluster got the routers' certificate."""
    for fact in case.active("x509_name", names=r"\*\..*"):
        domain = fact["names"].split(",")[0].partition(".apps.")[2]
        if domain and not is_under(fact["wanted"], domain) and not is_address(fact["wanted"]):
            yield domain, fact
        elif not domain and re.fullmatch(r"quay\.io|api\.openshift\.com|.*\.svc", fact["wanted"]):
            yield "a search domain", fact


@check("dns.search_wildcard", LOGS)
def search_wildcard(case: Case) -> RankedFindings:
    """A wildcard under a search domain captures the DNS lookups of pods."""
    searches = case.active("search")
    listed = [name for fact in searches for name in fact["domains"].split() if not is_under(name, "cluster.local")]
    for domain, facts in grouped([*_by_answers(case, listed), *_by_certificates(case)]).items():
        rank = Rank.PROVEN if case.has_failed or facts[0].kind == "x509_name" else Rank.POSSIBLE
        message = (
            f"A wildcard record under {domain} answers for any name. Pods try their search domains first, "
            "so they connect to the wildcard's address, usually a router."
        )
        fix = f"Limit the wildcard to a subdomain such as apps, or remove {domain} from the hosts' search list."
        yield ranked(rank, message, fix, facts, searches)
