"""Wildcard records that intercept the lookups of pods."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge.networks import NIP_DOMAINS
from ....model.finding import Finding, fail_or_warn, passed
from ....model.openshift4.dns.records import search_test_names
from ....model.openshift4.dns.sources import DnsSource
from ....model.openshift4.site import Site4
from ....readers.dns.records import is_under
from ....wording import listing
from ...api import check
from ...scopes import SITE4
from .views import inconclusive, over_views

_EFFECT = (
    "Pods try their search domains first, so even quay.io resolves to that address. "
    "Operators then fail with x509 errors that name the wrong host."
)


@check("dns.catch_all", SITE4, over=over_views, applies=lambda site: site.domain and site.topology.needs_dns)
def catch_all(site: Site4, view: DnsSource) -> Iterator[Finding]:
    """There is no wildcard record directly under the cluster's domain."""
    answer = view.addresses(site.endpoint("*"))
    if answer.values:
        yield fail_or_warn(
            f"Any name under {site.domain} resolves to {listing(answer.values)}. {_EFFECT}",
            f"Limit the wildcard to *.apps.{site.domain}. In dnsmasq, address=/DOMAIN/ covers every name under it.",
            answer.lines,
            fatal=not any(is_under(site.domain, echo) for echo in NIP_DOMAINS),
        )
    elif answer.is_absent:
        yield passed(f"A random name directly under {site.domain} does not resolve.", answer.lines)
    else:
        yield inconclusive(f"a random name under {site.domain}", view, answer)


@check(
    "resolver.search_wildcard",
    SITE4,
    over=over_views,
    applies=lambda site: site.known_domain and search_test_names(site),
)
def search_wildcard(site: Site4, view: DnsSource) -> Iterator[Finding]:
    """No other domain on the nodes' search list has a wildcard."""
    from_dhcp = {domain.strip('".') for dhcp in site.files.dhcp for domain in dhcp.search}
    for domain, name in search_test_names(site).items():
        answer = view.addresses(name)
        if answer.values:
            yield fail_or_warn(
                f"Any name under the search domain {domain} resolves to {listing(answer.values)}. {_EFFECT}",
                f"Delete the wildcard, or remove {domain} from the nodes' search list.",
                answer.lines,
                fatal=domain in from_dhcp,  # otherwise it is only likely that the nodes search it
            )
        elif answer.is_absent:
            yield passed("A random name does not resolve under the nodes' other search domains.", answer.lines)
        else:
            yield inconclusive(f"a random name under {domain}", view, answer)
