"""The nodes' A, PTR and etcd SRV records."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ....evidence.site_options import Node
from ....knowledge.releases4 import NEEDS_ETCD_RECORDS
from ....knowledge.site4 import API, API_INT, ETCD_PEER_PORT, ETCD_SERVICE
from ....model.names import short
from ....model.openshift4.boot.naming import assignments
from ....model.openshift4.dns.records import node_answer
from ....model.openshift4.dns.sources import Answer, DnsSource
from ....model.openshift4.site import Site4
from ....readers.addresses import ip_version, of_version
from ....readers.dns.records import is_under
from ....wording import listing
from ...api import SITE4, Finding, MissingEvidence, check, fail, fail_or_warn, passed, unknown, warn
from .files import dot_cause
from .sources import inconclusive, over_sources, record_types


def needs_node_names(site: Site4) -> bool:
    """Whether the admin names the nodes, and not the cluster or the cloud. Raises if no node is known."""
    if not site.topology.needs_node_records:
        return False
    if not site.nodes:
        site.require_files()
        fix = "Provide the list of nodes (shiftready_nodes), or the DNS, load balancer or boot files."
        raise MissingEvidence("The nodes are not known.", fix=fix, status="skipped")
    return True


def _forward(site: Site4, source: DnsSource, name: str) -> Answer:
    answers = (source.addresses(each) for each in site.dns.full_names(name))
    return next((answer for answer in answers if answer.values), source.addresses(site.dns.full_names(name)[0]))


def _awaits_lease(site: Site4, source: DnsSource, name: str) -> bool:
    """dnsmasq answers for a DHCP client only once it has booted."""
    return source.is_live and any(map(site.dns.file_source.is_leased, site.dns.full_names(name)))


def _domain_cause(site: Site4, source: DnsSource) -> str | None:
    is_lost = site.known_domain and all(source.addresses(site.endpoint(label)).is_missing for label in (API, API_INT))
    return "dns.entrance" if is_lost else None


def _has_node_names(site: Site4) -> bool:
    """Hosts that need no record can still have one that contradicts them."""
    if site.topology.needs_address_records:
        return needs_node_names(site)
    return site.topology.needs_dns and any(node.name for node in site.nodes)


def _own_record(site: Site4, source: DnsSource, node: Node) -> Answer:
    """A host that needs no record is not the machine of the same short name in another domain."""
    own, *others = site.dns.full_names(node.name)
    answer = node_answer(site, source, node, own)
    if answer.values or not site.topology.needs_address_records:
        return answer
    answers = (node_answer(site, source, node, name) for name in others)
    return next((each for each in answers if each.values), answer)


@check("dns.node_record", SITE4, over=over_sources, applies=_has_node_names)
def node_record(site: Site4, source: DnsSource) -> Iterator[Finding]:
    """Each node's name resolves to its addresses. A host of an agent-based or in-place install may have no record."""
    named, is_needed = [node for node in site.nodes if node.name], site.topology.needs_address_records
    if not named:
        yield unknown("Only the nodes' addresses are known.", "Provide the list of nodes (shiftready_nodes).")
    if taken := list(filter(site.nodes.has_taken_name, named)):
        yield unknown(f"The record of {listing(taken)} is another node's.", caused_by="hostname.duplicate")
    answers = {node: _own_record(site, source, node) for node in named if node not in taken}
    missing = [n for n, answer in answers.items() if answer.is_missing and not _awaits_lease(site, source, n.name)]
    if missing and is_needed:
        names = [site.dns.full_names(node.name)[0] for node in missing]
        yield fail_or_warn(
            f"There is no address record for {listing(names)}. "
            "The cluster needs node names to reach the nodes and to approve their certificates.",
            f"Add {record_types(site)} for each node.",
            [line for node in missing for line in (*node.locations[:1], *answers[node].lines)],
            fatal=any(node.role != "bootstrap" and site.nodes.is_sure_to_boot(node) for node in missing),
            hosts=map(str, missing),
            caused_by=dot_cause(site, set(names)) or _domain_cause(site, source),
        )
    for node, answer in answers.items():
        if answer.values:
            yield _record_of(site, node, answer)
        elif not is_needed:
            claim = "Some nodes have no address record, which this install method does not need."
            yield passed(claim, answer.lines if answer.is_absent else [])
        elif answer.is_missing:
            yield from _leased(site, source, node.name, "dnsmasq will resolve a node's name once it has a lease.")
        else:
            yield inconclusive("some node names", source, answer)


def _record_of(site: Site4, node: Node, answer: Answer) -> Finding:
    name, lines = site.dns.full_names(node.name)[0], [*node.locations[:1], *answer.lines]
    stated = [node.address, *node.other_addresses] if node.address else []
    is_right = not set(stated).isdisjoint(answer.values)
    for version in dict.fromkeys(map(ip_version, stated)):
        own, found = of_version(version, stated), of_version(version, answer.values)
        if found and set(own).isdisjoint(found):
            is_sure = node.role != "bootstrap" and not node.is_login_address and not is_right
            return fail_or_warn(
                f"{name} resolves to {listing(found)}, but the node's address is {listing(own)}.",
                "Correct the record or the node's address.",
                lines,
                fatal=is_sure and site.topology.needs_address_records,
                hosts=[str(node)],
            )
    if site.ip_versions and set(site.ip_versions).isdisjoint(map(ip_version, answer.values)):
        return warn(
            f"A node's name has no address of IPv{site.ip_versions[0]}, the only family that the cluster uses.",
            f"Add {record_types(site)} for each node.",
            lines,
            hosts=[str(node)],
        )
    return passed("The nodes' names resolve, and match their addresses where those are known.", answer.lines)


def _leased(site: Site4, source: DnsSource, name: str, claim: str) -> Iterator[Finding]:
    if _awaits_lease(site, source, name):
        yield passed(claim, _forward(site, site.dns.file_source, name).lines)


def _has_pointers(site: Site4) -> bool:
    if site.topology.needs_address_records:
        return needs_node_names(site)
    return site.topology.needs_dns and any(map(site.nodes.addresses, site.nodes))


def _given_name(site: Site4, node: Node) -> str:
    """The host name that makes a PTR record unnecessary, if there is one."""
    if site.topology.needs_address_records:
        return ""
    if (host := site.nodes.agent_host(node)) and host.hostname:
        return host.hostname.value
    return next((each.hostname for each in assignments(site, node) if each.hostname), "")


def _needs_pointer(site: Site4, source: DnsSource, node: Node, address: str) -> bool:
    """One record names a dual-stack node, and NetworkManager tries IPv4 first."""
    ipv4 = of_version(4, site.nodes.addresses(node))
    return not _given_name(site, node) and (address in ipv4 or not any(source.pointers(each).values for each in ipv4))


@check("dns.pointer", SITE4, over=over_sources, applies=_has_pointers)
def ptr_record(site: Site4, source: DnsSource) -> Iterator[Finding]:
    """Each node has a PTR record, unless it needs none, and each record's name resolves back to its address."""
    asked = [(node, address, source.pointers(address)) for node in site.nodes for address in site.nodes.addresses(node)]
    if not asked:
        yield unknown("The nodes' addresses are not known.", caused_by="dns.node_record")
    needed = [(node, address, ptr) for node, address, ptr in asked if _needs_pointer(site, source, node, address)]
    if missing := [(n, a, ptr) for n, a, ptr in needed if ptr.is_missing and not _awaits_lease(site, source, n.name)]:
        yield warn(
            f"There is no PTR record for {listing(address for _, address, _ in missing)}. {_if_nameless(site)}",
            "Add a PTR record for each address, in a reverse zone for the nodes' network.",
            [line for _, _, answer in missing for line in answer.lines],
            hosts=[str(node) for node, _, _ in missing],
        )
    for node, address, answer in asked:
        if answer.values and (name := _given_name(site, node)):
            yield _ptr_of_named(site, node, name, address, answer)
        elif answer.values:
            yield _ptr_name(site, source, node, address, answer)
        elif answer.is_absent and _given_name(site, node):
            yield passed("Nodes that are given a host name need no PTR record.", answer.lines)
    for node, _, answer in needed:
        if answer.is_missing:
            yield from _leased(site, source, node.name, "dnsmasq will serve a node's PTR record once it has a lease.")
        elif not answer.values:
            yield inconclusive("some node addresses", source, answer)
    without_address = [node for node in site.nodes if not site.nodes.addresses(node) and not _given_name(site, node)]
    if asked and without_address:
        yield unknown(f"The address of {listing(without_address)} is not known.", caused_by="dns.node_record")


def _if_nameless(site: Site4) -> str:
    if site.topology.validates_dns:
        return "A host that gets no name from agent-config.yaml or DHCP is then named after its MAC address."
    return "A node that gets no host name from DHCP or ip= is then named localhost, and cannot join."


def _ptr_of_named(site: Site4, node: Node, name: str, address: str, answer: Answer) -> Finding:
    """Networks often give every address a name that is made of its numbers."""
    numbers = set(re.split("[.:]", address)[-2:])
    others = [
        each
        for each in answer.values
        if short(each) not in (short(name), API, API_INT, "apps")
        and not is_under(each, f"apps.{site.known_domain}")
        and not numbers <= set(re.findall(r"[0-9a-f]+" if ":" in address else r"\d+", each))
    ]
    if len(others) < len(answer.values):
        return passed("No PTR record gives a node's address to another machine.", answer.lines)
    return warn(
        f"{address} has the PTR record {listing(others)}, but it is the address of {name}. "
        "Another machine may be using it.",
        "Check that the address is free, and correct or delete the record.",
        [*node.locations[:1], *answer.lines],
        hosts=[str(node)],
    )


def _ptr_name(site: Site4, source: DnsSource, node: Node, address: str, answer: Answer) -> Finding:
    name = answer.values[0]
    back = source.addresses(name)
    is_own = name in site.dns.full_names(node.name)  # it may have records for one family only
    if len(answer.values) > 1:
        problem = f"has several PTR records ({listing(sorted(answer.values))})"
    elif back.is_missing and not is_own:
        problem = f"has the PTR record {name}, which does not resolve"
    elif back.values and address not in back.values and (of_version(ip_version(address), back.values) or not is_own):
        problem = f"has the PTR record {name}, which resolves to {listing(back.values)}"
    elif address in back.values:
        return passed("The name in each PTR record resolves back to the node's address.", answer.lines)
    elif back.values or (back.is_absent and not site.topology.needs_address_records):
        return passed("A node's PTR record has the node's own name.", answer.lines)
    else:
        return inconclusive("the name in a PTR record", source, back)
    return warn(
        f"{address} {problem}. The node may get the wrong host name.",
        f"Keep one PTR record, with the fully qualified name of {node}.",
        answer.lines,
        hosts=[str(node)],
    )


def _has_old_etcd(site: Site4) -> bool:
    if not site.topology.needs_node_records or not site.domain:
        return False
    if not NEEDS_ETCD_RECORDS.covers(site.release.minors):
        reason = f"Only {NEEDS_ETCD_RECORDS} need etcd records, and the release is not known."
        raise MissingEvidence(reason, fix="State the exact release (shiftready_version).", status="skipped")
    return True


@check("dns.etcd", SITE4, over=over_sources, releases=NEEDS_ETCD_RECORDS, applies=_has_old_etcd)
def etcd(site: Site4, source: DnsSource) -> Iterator[Finding]:
    """Each master has an etcd SRV record that points at its port 2380."""
    name, count = f"{ETCD_SERVICE}.{site.domain}", site.nodes.master_count or len(site.nodes.with_role("master")) or 3
    answer = source.ask(name, "SRV")
    effect = 'The etcd cluster does not form, and bootkube keeps logging "unhealthy cluster".'
    fix = (
        f"For each master N from 0, add an A record etcd-N.{site.domain} and `{name}. "
        f"SRV 0 10 {ETCD_PEER_PORT}` with that name."
    )
    if not answer.values and not answer.is_missing:
        yield inconclusive(name, source, answer)
        return
    targets = {target: port for port, _, target in (value.partition(" ") for value in answer.values)}
    if len(targets) != count:
        yield fail(f"{name} has SRV records for {len(targets)} of {count} masters. {effect}", fix, answer.lines)
    seen: set[str] = set()
    for target, port in sorted(targets.items()):
        found = source.addresses(target)
        masters = [node for node in site.nodes.with_role("master") if site.nodes.addresses(node)]
        is_on_master = any(node in masters for address in found.values for node in site.nodes.at(address))
        if port != str(ETCD_PEER_PORT):
            yield fail(f"The SRV record for {target} has port {port}. {effect}", fix, answer.lines)
        elif found.is_missing:
            yield fail(f"The SRV target {target} does not resolve. {effect}", fix, found.lines)
        elif not found.code:
            yield inconclusive(target, source, found)
        elif seen.intersection(found.values) or (len(masters) >= count and not is_on_master):
            message = f"{target} resolves to {listing(found.values)}, which is not a master or is used twice."
            yield fail(f"{message} {effect}", fix, found.lines)
        else:
            what = "master" if is_on_master else "address"
            claim = f"Each of the {count} SRV records points at port {ETCD_PEER_PORT} on a different {what}."
            yield passed(claim, [*answer.lines, *found.lines])
        seen.update(found.values)
