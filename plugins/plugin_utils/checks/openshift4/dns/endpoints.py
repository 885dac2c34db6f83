"""The cluster's endpoints in DNS: api, api-int and the apps wildcard."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge.site4 import API, API_INT, API_ROLES, APPS, IF_UNRESOLVED, IF_UNRESOLVED_OUTSIDE, NEEDED_ROUTES
from ....model.derived import grouped
from ....model.openshift4.dns.records import endpoint_targets, front_addresses, single_node_name
from ....model.openshift4.dns.sources import Answer, DnsSource
from ....model.openshift4.site import Site4
from ....readers.addresses import canonical_ip, ip_version, is_loopback, of_version, overlaps
from ....wording import listing
from ...api import SITE4, Finding, MissingEvidence, check, fail, fail_or_warn, passed, unknown, warn
from ..load_balancer.ports import port_list
from .files import dot_cause
from .sources import inconclusive, over_sources, record_types


def endpoint_answers(site: Site4, source: DnsSource) -> dict[str, Answer]:
    return {label: source.addresses(site.endpoint(label)) for label in site.topology.endpoints}


def _missing(site: Site4, label: str, answer: Answer, *, fatal: bool = True) -> Finding:
    name = f"{label}.{site.domain}"
    is_balanced = site.topology.needs_load_balancer or not site.topology.needs_dns
    target = "the load balancer" if is_balanced else "its VIP" if site.topology.uses_vips else single_node_name(site)
    fix = f"Add {record_types(site)} for {name} that points at {target}."
    if label == API_INT and not site.dns.node_nameservers and site.has_probed:
        fix += " If the nodes use other name servers than this host, list them (shiftready_nameservers)."
    lines = [line._replace(text=line.text.replace(site.random_label, "*")) for line in answer.lines]
    if zone := next((each for each in site.files.dns if each.view and each.file in {x.file for x in lines}), None):
        fix += f" BIND's view {zone.view} loads {zone.file}. If that is the wrong view, correct match-clients."
    cause = dot_cause(site, [name])
    effect, is_certain = _if_unresolved(site, label)
    return fail_or_warn(f"{name} does not resolve. {effect}", fix, lines, fatal=fatal and is_certain, caused_by=cause)


def _if_unresolved(site: Site4, label: str) -> tuple[str, bool]:
    """What follows, and whether that surely stops the install."""
    topology = site.topology
    if topology.resolves_endpoints:
        own = map(canonical_ip, site.network.own_lookups.get(site.endpoint(label), ()))  # as from /etc/hosts
        if label == API and not set(own).isdisjoint(endpoint_targets(site, label)):
            return "The nodes and this host resolve it in other ways, but no other client reaches the API.", False
        return IF_UNRESOLVED_OUTSIDE[label], label == API
    if topology.is_single_node and label != API:
        effect = "The node cannot reach its own API by that name." if label == API_INT else IF_UNRESOLVED[label]
        if site.is_installed and label == API_INT:
            effect = "A new node cannot reach the cluster's API or fetch its configuration by that name."
        if topology.validates_dns:  # the installer asks for dnsmasq on OKD too
            return f"On OKD the node may not answer that name itself. {effect}", False
        return effect, True
    if topology.validates_dns and not topology.is_single_node:
        return 'Every host fails the validation "Couldn\'t resolve domain name", so the install never starts.', True
    return IF_UNRESOLVED[label], True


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
    answers = endpoint_answers(site, source)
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
    answers = endpoint_answers(site, source)
    for label, answer in answers.items():
        if answer.is_missing:
            # The ingress operator adds the wildcard late, and a public zone has no api-int.
            is_public = label != API and not site.topology.is_private and bool(answers[API].values)
            is_excused = is_public or (label == APPS and source.is_live)
            yield _missing(site, label, answer, fatal=not is_excused)
    yield from _resolving(site, source, answers)


def needs_records(site: Site4) -> bool:
    return bool(site.domain) and site.topology.needs_dns


@check("dns.entrance_target", SITE4, over=over_sources, applies=needs_records)
def endpoint_target(site: Site4, source: DnsSource) -> Iterator[Finding]:
    """api, api-int and *.apps point at their VIPs or the single node, and never at loopback or one of many nodes."""
    answers = endpoint_answers(site, source)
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
        vips = endpoint_targets(site, label)
        fronts = front_addresses(site, label, answer.values)
        if vips and not site.topology.needs_load_balancer:
            direct = answer._replace(values=tuple(each for each in answer.values if each not in fronts))
            yield from _stray(site, label, direct, vips, "its VIP", "the VIP")
        if fronts:
            yield "not a node, and the load balancer's configuration forwards it to the VIP"
        else:
            yield "the VIP" if set(answer.values) <= set(vips) else "not loopback"
    elif site.topology.needs_load_balancer:
        yield from _bypasses_lb(site, label, target, answer)
    else:
        yield from _single_node_target(site, label, answer)


def _stray(site: Site4, label: str, answer: Answer, right: list[str], subject: str, what: str) -> Iterator[Finding]:
    """Clients use every address of a name, so one right record does not make up for a stale one."""
    if stray := [address for address in answer.values if address not in right]:
        expected = [address for address in right if of_version(ip_version(address), stray)] or right
        effect = " Clients that pick that address do not reach the cluster." * (len(stray) < len(answer.values))
        fix = f"Point it at {what}, unless a load balancer at that address forwards to it."
        if site.files.load_balancers and (ports := site.lb.unforwarded_ports(label, stray[0], right)):
            effect += f" The load balancer's configuration does not pass {port_list(ports)} from there to {what}."
            fix = f"Point it at {what}, or forward {port_list(ports)} to {what} alone, with TCP passthrough."
        yield warn(
            f"{label}.{site.domain} points at {listing(stray)}, but {subject} is {listing(expected)}.{effect}",
            fix,
            answer.lines,
        )


def _single_node_target(site: Site4, label: str, answer: Answer) -> Iterator[Finding | str]:
    own = endpoint_targets(site, label)
    roles = ("master", "worker") if label == APPS else ("master",)  # no worker serves the API
    at_nodes = [each for each in answer.values if each in own or any(n.role in roles for n in site.nodes.at(each))]
    # The node may get its address of the second family from DHCP or a router.
    unknown_versions = {ip_version(each) for each in answer.values if not of_version(ip_version(each), own)}
    unknown_versions &= set(site.ip_versions or unknown_versions)
    undecided = [address for address in answer.values if ip_version(address) in unknown_versions]
    if own:
        known = answer._replace(values=tuple(address for address in answer.values if address not in undecided))
        yield from _stray(site, label, known, [*own, *at_nodes], "the single node's address", single_node_name(site))
    outside = [
        address
        for address in undecided
        if (networks := of_version(ip_version(address), site.machine_networks))
        and address not in at_nodes
        and not any(overlaps(each, address) for each in networks)
    ]
    if outside and label == API_INT:  # the other names often point at a public address in front
        yield warn(
            f"{label}.{site.domain} points at {listing(outside)}, outside machineNetwork "
            f"{listing(site.machine_networks)}. The single node reaches its own API by that name.",
            "Point it at the node, or list the node's network under networking.machineNetwork.",
            [*answer.lines, *site.config.location("networking.machineNetwork")],
        )
    yield "the node" if len(at_nodes) == len(answer.values) else "not loopback"


def _bypasses_lb(site: Site4, label: str, target: str, answer: Answer) -> Iterator[Finding | str]:
    # A load balancer with a name like infra-1 may have been mistaken for a worker.
    found = dict.fromkeys(node for address in answer.values for node in site.nodes.at(address))
    nodes = [node for node in found if site.options.nodes or site.nodes.agent_host(node) or node.role != "worker"]
    if not nodes or (site.topology.is_single_node and nodes[0].role == "master"):
        yield "the node" if nodes else "neither loopback nor a known node" if site.nodes else "not loopback"
        return
    if site.topology.validates_dns and not site.topology.is_single_node:
        yield fail(
            f"{target}, which is {listing(nodes)} and not a load balancer. "
            'That host fails the validation "must not point at", so the install never starts.',
            "Point it at a load balancer on another machine, or use platform baremetal with VIPs.",
            answer.lines,
        )
        return
    if label == APPS:
        is_workable = any(node.role in site.nodes.router_roles for node in nodes)
    else:
        is_workable = set(site.nodes.with_role(*API_ROLES)) <= set(nodes)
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


def _differs(answer: Answer, wildcard: Answer) -> bool:
    """In any family that both have, or altogether."""
    pairs = [(of_version(version, answer.values), of_version(version, wildcard.values)) for version in (4, 6)]
    pairs = [pair for pair in pairs if all(pair)]
    return not pairs or any(set(own).isdisjoint(others) for own, others in pairs)


@check("dns.routes", SITE4, over=over_sources, applies=needs_records)
def routes(site: Site4, source: DnsSource) -> Iterator[Finding]:
    """The console and OAuth names resolve to the same address as *.apps."""
    wildcard = source.addresses(site.endpoint(APPS))
    if not wildcard.values:
        yield unknown("The apps wildcard does not resolve.", caused_by="dns.entrance")
        return
    effect = (IF_UNRESOLVED_OUTSIDE if site.topology.resolves_endpoints else IF_UNRESOLVED)[APPS]
    for name in (site.endpoint(f"{route}.apps") for route in NEEDED_ROUTES):
        answer = source.addresses(name)
        if answer.is_missing or (answer.values and _differs(answer, wildcard)):
            yield fail_or_warn(
                f"{name} resolves to {listing(answer.values) or 'no address'}, but the wildcard resolves to "
                f"{listing(wildcard.values)}. {effect}",
                "Delete the records at and under that name, or point it at the routers' load balancer.",
                answer.lines,
                fatal=answer.is_missing and not site.topology.resolves_endpoints,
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
