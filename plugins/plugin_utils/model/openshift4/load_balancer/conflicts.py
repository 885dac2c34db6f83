"""Load balancer configurations that bind the same ports. Each must be correct by itself."""

from __future__ import annotations

from copy import copy
from dataclasses import replace

from ....knowledge.site4 import API, API_INT, APPS, SERVICES
from ....readers.load_balancer.config import LoadBalancer
from ...derived import once_per_site
from ..site import Site4
from .pools import are_conflicting, frontends_on
from .services import LoadBalancing


@once_per_site
def site_per_load_balancer(site: Site4) -> list[Site4]:
    """A copy of the site for each conflicting load balancer, or else the site itself."""
    load_balancers = site.files.load_balancers
    conflicting = [one for one in load_balancers if any(are_conflicting(one, other) for other in load_balancers)]
    return [_with_only(site, each) for each in conflicting] or [site]


def _with_only(site: Site4, chosen: LoadBalancer) -> Site4:
    kept = [each for each in site.files.load_balancers if not are_conflicting(chosen, each)]
    # If the names have different addresses, an internal and an external load balancer may split the ports.
    if len({frozenset(site.dns.endpoint_addresses(label)) for label in (API, API_INT, APPS)} - {frozenset()}) > 1:
        lacking = [service.port for service in SERVICES if not frontends_on(kept, service.port, ())]
        others = [each for port in lacking for each in frontends_on(site.files.load_balancers, port, ())]
        kept.append(replace(chosen, frontends=others))
    single = copy(site)
    single.derived = {}
    single.lb = LoadBalancing(single, site.dns)  # `nodes` stays, so that a node missing here is reported
    single.files = replace(site.files, load_balancers=kept)
    return single
