"""Wildcard records that intercept the lookups of pods."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge.networks import NIP_DOMAINS
from ....model.openshift4.dns.records import search_test_names
from ....model.openshift4.dns.sources import DnsSource
from ....model.openshift4.site import Site4
from ....readers.dns.records import is_under
from ....wording import listing
from ...api import SITE4, Finding, check, fail_or_warn, passed
from .sources import inconclusive, over_sources

_EFFECT = (
    "Pods try their search domains first, so even quay.io resolves to that address. "
    "Operators then fail with x509 errors that name the wrong host."
)
_REFUSED = 'Every host fails the validation of "DNS wildcard", so the install never starts.'


def _wildcard(site: Site4, source: DnsSource, name: str, domain: str, fix: str, *, fatal: bool) -> Finding:
    """Queries a random name under the domain."""
    answer = source.addresses(name)
    if answer.values:
        effect = _REFUSED if site.topology.validates_dns and fatal else _EFFECT
        message = f"Any name under {domain} resolves to {listing(answer.values)}. {effect}"
        return fail_or_warn(message, fix, answer.lines, fatal=fatal)
    if answer.is_absent:
        return passed(f"A random name under {domain} does not resolve.", answer.lines)
    return inconclusive(f"a random name under {domain}", source, answer)


@check("dns.catch_all", SITE4, over=over_sources, applies=lambda site: site.domain and site.topology.needs_dns)
def catch_all(site: Site4, source: DnsSource) -> Iterator[Finding]:
    """There is no wildcard record directly under the cluster's domain."""
    fix = f"Limit the wildcard to *.apps.{site.domain}. In dnsmasq, address=/DOMAIN/ covers every name under it."
    is_nip_domain = any(is_under(site.domain, each) for each in NIP_DOMAINS)
    yield _wildcard(
        site, source, site.endpoint("*"), site.domain, fix, fatal=site.topology.validates_dns or not is_nip_domain
    )


def _has_search_domains(site: Site4) -> bool:
    return bool(site.known_domain and search_test_names(site))


@check("resolver.search_wildcard", SITE4, over=over_sources, applies=_has_search_domains)
def search_wildcard(site: Site4, source: DnsSource) -> Iterator[Finding]:
    """No other domain on the nodes' search list has a wildcard."""
    # For the other domains it is only likely that the nodes search them.
    for domain, name in search_test_names(site).items():
        fix = f"Delete the wildcard, or remove {domain} from the nodes' search list."
        yield _wildcard(
            site, source, name, f"the search domain {domain}", fix, fatal=domain in site.dns.given_search_domains
        )
