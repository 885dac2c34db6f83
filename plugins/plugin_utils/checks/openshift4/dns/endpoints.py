"""The names by which the cluster is entered: api, api-int and the apps wildcard."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge.site4 import API, API_INT, APPS, IF_UNRESOLVED, NEEDED_ROUTES
from ....model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, warn
from ....model.openshift4 import install_config
from ....model.openshift4.dns.sources import Answer, DnsSource
from ....model.openshift4.site import Site4
from ....model.openshift4.site_options import same_address
from ....readers.addresses import is_loopback
from ....wording import listing
from ...api import check
from ...scopes import SITE4
from .files import doubled
from .views import cannot_tell, over_views


def _labels(site: Site4) -> tuple[str, ...]:
    return site.topology.endpoints


def _answers(site: Site4, view: DnsSource) -> dict[str, Answer]:
    return {label: view.addresses(site.endpoint(label)) for label in _labels(site)}


def _missing(site: Site4, label: str, answer: Answer, *, fatal: bool = True) -> Finding:
    name = f"{label}.{site.domain}"
    target = (
        "the load balancer"
        if site.topology.needs_load_balancer or not site.topology.needs_dns
        else "its VIP"
        if site.topology.uses_vips
        else "the node"
    )
    fix = f"Add an A record for {name} that points at {target}."
    if label == API_INT and not site.dns.node_nameservers and site.has_probed:
        fix += " If the nodes use other name servers than this host, set shiftready_nameservers."
    lines = [line._replace(text=line.text.replace(site.made_up_label, "*")) for line in answer.lines]
    if zone := next((each for each in site.files.dns if each.view and each.file in {x.file for x in lines}), None):
        fix += f" BIND's view {zone.view} loads {zone.file}; if the nodes are to get another, correct match-clients."
    cause = "dns.final_dot" if name in (meant for _, _, meant in doubled(site)) else None
    return fail_or_warn(f"{name} does not resolve. {IF_UNRESOLVED[label]}", fix, lines, fatal=fatal, caused_by=cause)


@check("dns.entrance", SITE4)
def endpoint(site: Site4) -> Iterator[Finding]:
    """api, api-int and *.apps resolve under the cluster's domain."""
    if site.domain and site.topology.needs_dns:
        yield from over_views(site, _made_by_admin)
    elif judged := [view for view in site.dns.sources if _shows_installers_records(site, view)]:
        yield from (finding for view in judged for finding in _made_by_installer(site, view))
    elif site.topology.is_private:
        names = listing(f"{label}.{site.domain}" for label in _labels(site))
        raise MissingEvidence(
            "The installer makes this private cluster's records, and they resolve only inside its network. "
            "A miss before the install or from outside proves nothing.",
            fix=f"Once the infrastructure stands, confirm {names} "
            "from a host in that network (shiftready_vantage), "
            "or give an export of the private zone in shiftready_dns_files.",
        )
    else:
        raise MissingEvidence("The installer makes the records on this platform.", status="skipped")


def _made_by_admin(site: Site4, view: DnsSource) -> Iterator[Finding]:
    answers = _answers(site, view)
    missing = {label: answer for label, answer in answers.items() if answer.is_missing}
    records = (record for source in site.files.dns for record in source.records)
    elsewhere = {r.name.partition(".")[2]: r.location for r in records if r.name.startswith(f"{API_INT}.")}
    elsewhere = {domain: location for domain, location in elsewhere.items() if not domain.startswith(f"{site.domain}.")}
    if not any(answer.values for answer in answers.values()) and elsewhere and site.domain not in elsewhere:
        typed = site.known_config.location("metadata.name", "baseDomain") if site.known_config else []
        yield fail(
            f"No name of the cluster {site.domain} resolves. The DNS files are for {listing(elsewhere)}. "
            f"{IF_UNRESOLVED[API]}",
            "Make metadata.name and baseDomain agree with DNS, or add this cluster's records.",
            [*typed, *elsewhere.values()],
        )
        return
    yield from (_missing(site, label, answer) for label, answer in missing.items())
    yield from _resolving(site, view, answers)


def _resolving(site: Site4, view: DnsSource, answers: dict[str, Answer]) -> Iterator[Finding]:
    names = {f"{label}.{site.domain}": answer for label, answer in answers.items()}
    if unknown := {name: answer for name, answer in names.items() if not (answer.values or answer.is_missing)}:
        yield cannot_tell(listing(unknown), view, *unknown.values())
    yield passed(f"{listing(names)} resolve.", [line for answer in answers.values() for line in answer.lines])


def _shows_installers_records(site: Site4, view: DnsSource) -> bool:
    """An export of the cluster's own zone, or a view from inside at a time when the records have been made."""
    is_export = not view.is_live and any(site.domain in source.zones for source in site.files.dns)
    return is_export or bool(view.addresses(site.endpoint(API_INT)).values)


def _made_by_installer(site: Site4, view: DnsSource) -> Iterator[Finding]:
    answers = _answers(site, view)
    for label, answer in answers.items():
        if answer.is_missing:
            # The ingress operator adds the wildcard late, and a public zone holds no api-int.
            is_public = label != API and not site.topology.is_private and bool(answers[API].values)
            is_excused = is_public or (label == APPS and view.is_live)
            yield _missing(site, label, answer, fatal=not is_excused)
    yield from _resolving(site, view, answers)


def _is_admins(site: Site4) -> bool:
    return bool(site.domain) and site.topology.needs_dns


@check("dns.entrance_target", SITE4, over=over_views, applies=_is_admins)
def endpoint_target(site: Site4, view: DnsSource) -> Iterator[Finding]:
    """They point at the VIPs or the single node, or else neither at loopback nor at one node of many."""
    answers = _answers(site, view)
    if not any(answer.values for answer in answers.values()):
        yield MissingEvidence("None of the names resolves.", "dns.entrance").finding
        return
    for label, answer in answers.items():
        said = f"{label}.{site.domain} points at {listing(answer.values)}"
        if not answer.values:
            yield MissingEvidence("Not all of the names resolve.", "dns.entrance").finding
        elif any(map(is_loopback, answer.values)):
            yield fail(
                f"{said}, which on every machine is that machine itself.", "Write the real address.", answer.lines
            )
        elif site.topology.uses_vips:
            vips = list(map(same_address, install_config.vips(site.config, "api" if label == API else "ingress")))
            if vips and set(vips).isdisjoint(answer.values) and not site.topology.needs_load_balancer:
                fix = "Point it at the VIP, unless a load balancer at that address forwards to it."
                yield warn(f"{said}, but its VIP is {listing(vips)}.", fix, answer.lines)
            is_vip = not set(vips).isdisjoint(answer.values)
            yield passed(f"{said}, its VIP." if is_vip else f"{said}, which is not loopback.", answer.lines)
        elif site.topology.needs_load_balancer:
            yield from _past_the_lb(site, label, said, answer)
        elif not any(map(site.nodes.at, answer.values)) and (own := _master_addresses(site)):
            fix = "Point it at the node, unless a load balancer at that address forwards to it."
            yield warn(f"{said}, but the single node is at {listing(own)}.", fix, answer.lines)
        else:
            is_node = any(map(site.nodes.at, answer.values))
            yield passed(f"{said}, the node." if is_node else f"{said}, which is not loopback.", answer.lines)


def _master_addresses(site: Site4) -> list[str]:
    return [address for node in site.nodes.with_role("master") for address in site.nodes.addresses(node)]


def _past_the_lb(site: Site4, label: str, said: str, answer: Answer) -> Iterator[Finding]:
    # A balancer with a name like infra-1 may have been taken for a worker.
    nodes = [n for address in answer.values for n in site.nodes.at(address) if site.options.nodes or n.role != "worker"]
    if not nodes or (site.topology.is_single_node and nodes[0].role == "master"):
        what = "the node" if nodes else "neither loopback nor a known node" if site.nodes else "not loopback"
        yield passed(f"{said}, which is {what}.", answer.lines)
        return
    if label == APPS:
        is_workable = any(
            node.role == "worker" or (node.role == "master" and site.nodes.masters_schedulable is not False)
            for node in nodes
        )
    else:
        is_workable = set(site.nodes.with_role("bootstrap", "master")) <= set(nodes)
    effect = (
        "Connections fail whenever it does not serve them."
        if is_workable
        else "The install needs others behind that name."
    )
    yield fail_or_warn(
        f"{said}, which is {listing(nodes)} and not a load balancer. {effect}",
        "Point it at the load balancer.",
        answer.lines,
        fatal=not is_workable,
    )


@check("dns.routes", SITE4, over=over_views, applies=_is_admins)
def routes(site: Site4, view: DnsSource) -> Iterator[Finding]:
    """The console's and the OAuth server's names follow the apps wildcard."""
    wildcard = view.addresses(site.endpoint(APPS))
    if not wildcard.values:
        yield MissingEvidence("The apps wildcard does not resolve.", "dns.entrance").finding
        return
    for name in (site.endpoint(f"{route}.apps") for route in NEEDED_ROUTES):
        answer = view.addresses(name)
        if answer.is_missing or (answer.values and set(answer.values).isdisjoint(wildcard.values)):
            yield fail_or_warn(
                f"{name} gives {listing(answer.values) or 'no address'}, "
                f"unlike the wildcard at {listing(wildcard.values)}. "
                f"{IF_UNRESOLVED[APPS]}",
                "Delete the records at and under that name, or point it at the routers' load balancer.",
                answer.lines,
                fatal=answer.is_missing,
            )
        elif answer.values:
            yield passed("The console's and the OAuth server's names follow the apps wildcard.", answer.lines)
        else:
            yield cannot_tell(name, view, answer)


@check("dns.required_name", SITE4, over=over_views, applies=lambda site: site.options.names)
def required_name(site: Site4, view: DnsSource) -> Iterator[Finding]:
    """Each name that a task lists resolves, to the address that it gives."""
    for name, wanted in site.options.names.items():
        answer = view.addresses(name.replace("*", site.made_up_label))
        if answer.is_missing:
            yield fail(f"{name} does not resolve.", "Add its record.", answer.lines)
        elif not answer.code:
            yield cannot_tell(name, view, answer)
        elif wanted and not set(answer.values) <= set(map(same_address, wanted)):
            yield fail(
                f"{name} gives {listing(answer.values)}, not {listing(wanted, 'or')}.",
                "Correct its record.",
                answer.lines,
            )
        else:
            yield passed("Each listed name resolves, and to its address where one is given.", answer.lines)
