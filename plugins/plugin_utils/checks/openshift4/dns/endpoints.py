"""The cluster's endpoints in DNS: api, api-int and the apps wildcard."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge.site4 import API, API_INT, APPS, IF_UNRESOLVED, NEEDED_ROUTES
from ....model.derived import grouped
from ....model.openshift4 import install_config
from ....model.openshift4.dns.sources import Answer, DnsSource
from ....model.openshift4.site import Site4
from ....readers.addresses import canonical_ip, is_loopback
from ....wording import listing
from ...api import SITE4, Finding, MissingEvidence, check, fail, fail_or_warn, passed, unknown, warn
from .files import dot_cause
from .sources import inconclusive, over_sources


def _answers(site: Site4, source: DnsSource) -> dict[str, Answer]:
    return {label: source.addresses(site.endpoint(label)) for label in site.topology.endpoints}


def _missing(site: Site4, label: str, answer: Answer, *, fatal: bool = True) -> Finding:
    name = f"{label}.{site.domain}"
    is_balanced = site.topology.needs_load_balancer or not site.topology.needs_dns
    target = "the load balancer" if is_balanced else "its VIP" if site.topology.uses_vips else "the node"
    fix = f"Add an A record for {name} that points at {target}."
    if label == API_INT and not site.dns.node_nameservers and site.has_probed:
        fix += " If the nodes use other name servers than this host, list them (shiftready_nameservers)."
    lines = [line._replace(text=line.text.replace(site.random_label, "*")) for line in answer.lines]
    if zone := next((each for each in site.files.dns if each.view and each.file in {x.file for x in lines}), None):
        fix += f" BIND's view {zone.view} loads {zone.file}. If that is the wrong view, correct match-clients."
    cause = dot_cause(site, [name])
    return fail_or_warn(f"{name} does not resolve. {IF_UNRESOLVED[label]}", fix, lines, fatal=fatal, caused_by=cause)


@check("dns.entrance", SITE4)
def endpoint(site: Site4) -> Iterator[Finding]:
    """api, api-int and *.apps resolve under the cluster's domain."""
    if site.domain and site.topology.needs_dns:
        yield from over_sources(site, _admin_records)
    elif sources := [source for source in site.dns.sources if _shows_installers_records(site, source)]:
        yield from (finding for source in sources for finding in _installer_records(site, source))
    elif site.topology.is_private:
        names = listing(f"{label}.{site.domain}" for label in site.topology.endpoints)
        raise MissingEvidence(
            "The installer creates this private cluster's records, and they resolve only inside its network. "
            "A failed lookup before the install or from outside is expected.",
            fix=(
                f"Once the infrastructure exists, check {names} from a host in that network (shiftready_vantage), or "
                "provide an export of the private zone (shiftready_dns_files)."
            ),
        )
    else:
        raise MissingEvidence("The installer creates the DNS records on this platform.", status="skipped")


def _admin_records(site: Site4, source: DnsSource) -> Iterator[Finding]:
    answers = _answers(site, source)
    missing = {label: answer for label, answer in answers.items() if answer.is_missing}
    records = (record for each in site.files.dns for record in each.records)
    elsewhere = {r.name.partition(".")[2]: r.location for r in records if r.name.startswith(f"{API_INT}.")}
    elsewhere = {domain: location for domain, location in elsewhere.items() if not domain.startswith(f"{site.domain}.")}
    if not any(answer.values for answer in answers.values()) and elsewhere and site.domain not in elsewhere:
        typed = site.known_config.location("metadata.name", "baseDomain") if site.known_config else []
        yield fail(
            f"No name of the cluster {site.domain} resolves. The DNS files are for {listing(elsewhere)}. "
            f"{IF_UNRESOLVED[API]}",
            "Change metadata.name and baseDomain to match DNS, or add this cluster's records.",
            [*typed, *elsewhere.values()],
        )
        return
    yield from (_missing(site, label, answer) for label, answer in missing.items())
    yield from _resolving(site, source, answers)


def _resolving(site: Site4, source: DnsSource, answers: dict[str, Answer]) -> Iterator[Finding]:
    names = {f"{label}.{site.domain}": answer for label, answer in answers.items()}
    if undecided := {name: answer for name, answer in names.items() if not (answer.values or answer.is_missing)}:
        yield inconclusive(listing(undecided), source, *undecided.values())
    yield passed(f"The names {listing(names)} resolve.", [line for answer in answers.values() for line in answer.lines])


def _shows_installers_records(site: Site4, source: DnsSource) -> bool:
    """An export of the cluster's own zone, or an internal name server that already has the records."""
    is_export = not source.is_live and any(site.domain in each.zones for each in site.files.dns)
    return is_export or bool(source.addresses(site.endpoint(API_INT)).values)


def _installer_records(site: Site4, source: DnsSource) -> Iterator[Finding]:
    answers = _answers(site, source)
    for label, answer in answers.items():
        if answer.is_missing:
            # The ingress operator adds the wildcard late, and a public zone has no api-int.
            is_public = label != API and not site.topology.is_private and bool(answers[API].values)
            is_excused = is_public or (label == APPS and source.is_live)
            yield _missing(site, label, answer, fatal=not is_excused)
    yield from _resolving(site, source, answers)


def _needs_records(site: Site4) -> bool:
    return bool(site.domain) and site.topology.needs_dns


@check("dns.entrance_target", SITE4, over=over_sources, applies=_needs_records)
def endpoint_target(site: Site4, source: DnsSource) -> Iterator[Finding]:
    """api, api-int and *.apps point at their VIPs or the single node, and never at loopback or one of many nodes."""
    answers = _answers(site, source)
    if not any(answer.values for answer in answers.values()):
        yield unknown("None of the names resolves.", caused_by="dns.entrance")
        return
    results = [(label, each) for label, answer in answers.items() for each in _target(site, label, answer)]
    yield from (each for _, each in results if isinstance(each, Finding))
    correct = (((listing(answers[label].values), each), label) for label, each in results if isinstance(each, str))
    for (addresses, what), labels in grouped(correct).items():
        names = listing(f"{label}.{site.domain}" for label in labels)
        subject = f"The names {names} point" if labels[1:] else f"The name {names} points"
        lines = [line for label in labels for line in answers[label].lines]
        yield passed(f"{subject} at {addresses}, which is {what}.", lines)


def _target(site: Site4, label: str, answer: Answer) -> Iterator[Finding | str]:
    """A problem, or else what the name points at."""
    target = f"{label}.{site.domain} points at {listing(answer.values)}"
    if not answer.values:
        yield unknown("Not all of the names resolve.", caused_by="dns.entrance")
    elif any(map(is_loopback, answer.values)):
        yield fail(f"{target}, a loopback address.", "Use an address that the nodes can reach.", answer.lines)
    elif site.topology.uses_vips:
        vips = list(map(canonical_ip, install_config.vips(site.config, "api" if label == API else "ingress")))
        if vips and set(vips).isdisjoint(answer.values) and not site.topology.needs_load_balancer:
            fix = "Point it at the VIP, unless a load balancer at that address forwards to it."
            yield warn(f"{target}, but its VIP is {listing(vips)}.", fix, answer.lines)
        yield "not loopback" if set(vips).isdisjoint(answer.values) else "the VIP"
    elif site.topology.needs_load_balancer:
        yield from _bypasses_lb(site, label, target, answer)
    elif not any(map(site.nodes.at, answer.values)) and (own := _master_addresses(site)):
        fix = "Point it at the node, unless a load balancer at that address forwards to it."
        yield warn(f"{target}, but the single node's address is {listing(own)}.", fix, answer.lines)
    else:
        yield "the node" if any(map(site.nodes.at, answer.values)) else "not loopback"


def _master_addresses(site: Site4) -> list[str]:
    return [address for node in site.nodes.with_role("master") for address in site.nodes.addresses(node)]


def _bypasses_lb(site: Site4, label: str, target: str, answer: Answer) -> Iterator[Finding | str]:
    # A load balancer with a name like infra-1 may have been mistaken for a worker.
    nodes = [n for address in answer.values for n in site.nodes.at(address) if site.options.nodes or n.role != "worker"]
    if not nodes or (site.topology.is_single_node and nodes[0].role == "master"):
        yield "the node" if nodes else "neither loopback nor a known node" if site.nodes else "not loopback"
        return
    if label == APPS:
        router_roles = site.nodes.router_roles
        is_workable = any(node.role in router_roles for node in nodes)
    else:
        is_workable = set(site.nodes.with_role("bootstrap", "master")) <= set(nodes)
    effect = (
        "Connections fail whenever that node does not serve them"
        if is_workable
        else "The install also needs to reach other nodes by that name"
    )
    yield fail_or_warn(
        f"{target}, which is {listing(nodes)} and not a load balancer. {effect}.",
        "Point it at the load balancer.",
        answer.lines,
        fatal=not is_workable,
    )


@check("dns.routes", SITE4, over=over_sources, applies=_needs_records)
def routes(site: Site4, source: DnsSource) -> Iterator[Finding]:
    """The console and OAuth names resolve to the same address as *.apps."""
    wildcard = source.addresses(site.endpoint(APPS))
    if not wildcard.values:
        yield unknown("The apps wildcard does not resolve.", caused_by="dns.entrance")
        return
    for name in (site.endpoint(f"{route}.apps") for route in NEEDED_ROUTES):
        answer = source.addresses(name)
        if answer.is_missing or (answer.values and set(answer.values).isdisjoint(wildcard.values)):
            yield fail_or_warn(
                f"{name} resolves to {listing(answer.values) or 'no address'}, but the wildcard resolves to "
                f"{listing(wildcard.values)}. {IF_UNRESOLVED[APPS]}",
                "Delete the records at and under that name, or point it at the routers' load balancer.",
                answer.lines,
                fatal=answer.is_missing,
            )
        elif answer.values:
            yield passed("The console and OAuth names resolve to the same address as *.apps.", answer.lines)
        else:
            yield inconclusive(name, source, answer)


@check("dns.required_name", SITE4, over=over_sources, applies=lambda site: site.options.names)
def required_name(site: Site4, source: DnsSource) -> Iterator[Finding]:
    """Each name listed in a task resolves, and matches its address if one is given."""
    for name, expected in site.options.names.items():
        answer = source.addresses(name.replace("*", site.random_label))
        if answer.is_missing:
            yield fail(f"{name} does not resolve.", "Add its record.", answer.lines)
        elif not answer.code:
            yield inconclusive(name, source, answer)
        elif expected and not set(answer.values) <= set(map(canonical_ip, expected)):
            message = f"{name} resolves to {listing(answer.values)}, not {listing(expected, 'or')}."
            yield fail(message, "Correct its record.", answer.lines)
        else:
            yield passed("Each listed name resolves, and matches its address if one is given.", answer.lines)
