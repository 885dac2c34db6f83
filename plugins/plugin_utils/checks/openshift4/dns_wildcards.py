"""Wildcards that capture the look-ups of pods."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.networks import ECHO_DOMAINS
from ...model.finding import Finding, fault
from ...model.openshift4.records import search_probes
from ...model.openshift4.site import Site4
from ...model.openshift4.views import View
from ...readers.dns_data import is_under
from ...wording import listing
from .dns_views import cannot_tell, dns_check

_EFFECT = (
    "Pods try their search domains first, so a name such as quay.io resolves to that address too. "
    "Operators then fail with x509 errors that name the wrong host."
)


@dns_check("dns.catch_all", applies=lambda site: site.domain and not site.installer_makes_dns)
def catch_all(site: Site4, view: View) -> Iterator[Finding]:
    """A made-up name directly under the cluster's domain does not resolve."""
    answer = view.addresses(site.entrance("*"))
    if answer.values:
        yield fault(
            f"Any name under {site.domain} resolves, to {listing(answer.values)}. {_EFFECT}",
            f"Keep the wildcard to *.apps.{site.domain}. In dnsmasq, address=/DOMAIN/ covers every name under it.",
            answer.lines,
            fatal=not any(is_under(site.domain, echo) for echo in ECHO_DOMAINS),
        )
    elif not answer.code:
        yield cannot_tell(site.domain)


@dns_check("resolver.search_wildcard", applies=lambda site: site.known_domain and search_probes(site))
def search_wildcard(site: Site4, view: View) -> Iterator[Finding]:
    """No other domain on the nodes' search list has a wildcard."""
    from_dhcp = {domain.strip('".') for dhcp in site.contents.dhcp for domain in dhcp.search}
    for domain, name in search_probes(site).items():
        answer = view.addresses(name)
        if answer.values:
            yield fault(
                f"Any name under the search domain {domain} resolves, to {listing(answer.values)}. {_EFFECT}",
                f"Delete the wildcard, or keep {domain} off the nodes' search list.",
                answer.lines,
                fatal=domain in from_dhcp,  # otherwise it is only likely that the nodes search it
            )
        elif not answer.code:
            yield cannot_tell(domain)
