"""A and AAAA records of the cluster's endpoints, compared with the cluster's IP families."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge.site4 import API_INT, APPS, IF_UNRESOLVED
from ....model.openshift4.dns.records import endpoint_targets
from ....model.openshift4.dns.sources import TYPE_OF_VERSION, Answer, DnsSource
from ....model.openshift4.site import Site4
from ....readers.addresses import ip_version, of_version
from ....wording import listing
from ...api import SITE4, Finding, check, fail_or_warn, passed, unknown, warn
from .endpoints import endpoint_answers, needs_records
from .sources import over_sources


def _uses_ipv6(site: Site4) -> bool:
    if not site.ip_versions or not site.known_domain or not needs_records(site):
        return False
    return 6 in site.ip_versions or bool(of_version(6, site.dns.endpoint_addresses(*site.topology.endpoints)))


@check("dns.ip_family", SITE4, over=over_sources, applies=_uses_ipv6)
def ip_family(site: Site4, source: DnsSource) -> Iterator[Finding]:
    """api, api-int and *.apps have A or AAAA records for the cluster's IP families."""
    answers = endpoint_answers(site, source)
    for label, answer in answers.items():
        lacking = [version for version in site.ip_versions if not of_version(version, answer.values)]
        if not answer.values:
            yield unknown("Not all of the names resolve.", caused_by="dns.entrance")
        elif lacking == site.ip_versions:
            yield _unusable(site, label, answer)
        elif lacking and label != API_INT and (known := of_version(lacking[0], _targets(site, label, answers))):
            kind = TYPE_OF_VERSION[lacking[0]]
            yield warn(
                f"{label}.{site.domain} has no {kind} record, though the cluster is dual-stack. "
                f"The install does not need one, but clients with only IPv{lacking[0]} cannot connect.",
                f"Add an {kind} record that points at {listing(known)}.",
                answer.lines,
            )
        elif lacking:
            kind = TYPE_OF_VERSION[ip_version(answer.values[0])]
            yield passed(f"A name with only an {kind} record is enough to install a dual-stack cluster.", answer.lines)
        else:
            yield passed(f"The name {label}.{site.domain} has a record for each IP family in use.", answer.lines)


def _targets(site: Site4, label: str, answers: dict[str, Answer]) -> list[str]:
    """The addresses at which the site is known to offer that name's service."""
    if site.topology.uses_vips or not site.topology.needs_load_balancer:
        return endpoint_targets(site, label)
    own = set(answers[label].values)
    return list(dict.fromkeys(a for each in answers.values() if own.intersection(each.values) for a in each.values))


def _unusable(site: Site4, label: str, answer: Answer) -> Finding:
    """Pods have only the cluster's family. The nodes, and the installer's host, may have both."""
    version, other = site.ip_versions[0], ip_version(answer.values[0])
    is_needed = label == APPS or (label == API_INT and site.nodes.has_only(version))
    is_needed = is_needed and not (site.topology.resolves_endpoints or site.topology.uses_vips)
    is_needed = is_needed and not (label == APPS and site.setting("proxy"))
    return fail_or_warn(
        f"{label}.{site.domain} has only an {TYPE_OF_VERSION[other]} record ({listing(answer.values)}), but the "
        f"cluster has only IPv{version}. "
        f"{IF_UNRESOLVED[APPS] if is_needed and label == APPS else f'Machines without IPv{other} cannot use it.'}",
        f"Add an {TYPE_OF_VERSION[version]} record for it.",
        [*answer.lines, *site.config.location("networking.serviceNetwork")],
        fatal=is_needed,
    )
