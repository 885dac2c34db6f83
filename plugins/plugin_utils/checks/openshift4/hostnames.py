"""The host names that the nodes will get: from agent-config.yaml, ip=, DHCP, or else from a PTR record."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...evidence.site_options import Node
from ...knowledge.site4 import JOINING_ROLES
from ...model.derived import grouped, once_per_site
from ...model.names import is_dns_name
from ...model.openshift4.boot.naming import LONGEST_NAME, assignments, is_localhost, is_valid_node_name
from ...model.openshift4.site import Site4
from ...wording import listing
from ..api import SITE4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, warn
from .dns.nodes import needs_node_names
from .dns.sources import require_sources
from .shared import clash_with_running

HOSTNAME_FIX = "Give each node a unique host name in ip=, in the DHCP host-name option, or in a PTR record."


class _Name(NamedTuple):
    node: Node
    text: str  # empty if the node is known to get none
    lines: list[Line]


def _name_of(site: Site4, node: Node) -> _Name | None:
    if (host := site.nodes.agent_host(node)) and host.hostname:
        return _Name(node, host.hostname.value, [host.hostname.location])
    given = assignments(site, node)
    if named := next((each for each in given if each.hostname), None):
        return _Name(node, named.hostname, [named.location])
    answers = [source.pointers(address) for source in site.dns.sources for address in site.nodes.addresses(node)]
    if found := next((answer for answer in answers if answer.values), None):
        return _Name(node, found.values[0], list(found.lines))
    if given and (missing := [answer for answer in answers if answer.is_missing]):
        return _Name(node, "", [given[0].location, *missing[0].lines])
    return None


@once_per_site
def _names(site: Site4) -> list[_Name]:
    """The bootstrap machine does not join, so its name does not matter."""
    return [name for node in site.nodes if node.role in JOINING_ROLES and (name := _name_of(site, node))]


def _predicts_names(site: Site4) -> bool:
    """A task that checks one host has none of the site's files."""
    return not site.single_host and bool(site.nodes.of_agent or needs_node_names(site))


def _may_be_nameless(site: Site4) -> bool:
    """The agent replaces localhost by a name that it makes from a MAC address."""
    return not site.agent and _predicts_names(site)


def _fix(site: Site4) -> str:
    return "Give each host its own hostname." if site.agent else HOSTNAME_FIX


def _if_all_named(site: Site4, names: list[_Name], claim: str) -> Finding:
    known = {name.node for name in names}
    unnamed = [node for node in site.nodes if node.role in JOINING_ROLES and node not in known]
    if unnamed and _may_be_nameless(site):
        require_sources(site)
        message = f"No host name for {listing(unnamed)} was found in a PTR record, DHCP reservation or ip= argument."
        raise MissingEvidence(message, fix="Provide the DHCP and boot files (shiftready_boot_files).")
    return passed(claim, [line for name in names if name.text for line in name.lines])


@check("hostname.localhost", SITE4, applies=_may_be_nameless, also_in=("check_hostname",))
def localhost(site: Site4) -> Iterator[Finding]:
    """Every node gets a host name, and it is not localhost."""
    names = _names(site)
    if nameless := [name for name in names if not name.text or is_localhost(name.text)]:
        yield fail_or_warn(
            f"{listing(name.node for name in nameless)} will get the host name localhost, because no other name is "
            "set. Such nodes fail to join, or register as one node.",
            HOSTNAME_FIX,
            [line for name in nameless for line in name.lines],
            hosts=[str(name.node) for name in nameless],
            fatal=any(site.nodes.is_sure_to_boot(name.node) for name in nameless),
        )
    yield _if_all_named(site, names, "Each master and worker gets a host name other than localhost.")


@check("hostname.duplicate", SITE4, applies=_predicts_names, also_in=("check_hostname",))
def duplicate(site: Site4) -> Iterator[Finding]:
    """No two nodes get the same host name."""
    names = _names(site)
    listed = [_Name(node, node.name, node.locations) for node in site.options.nodes]
    for candidates in (names, listed):
        for text, group in grouped((name.text, name) for name in candidates).items():
            if len(group) > 1 and text and not is_localhost(text):
                yield fail(
                    f"{len(group)} nodes will get the host name {text}. They overwrite each other's Node object.",
                    _fix(site),
                    [line for name in group for line in name.lines],
                    hosts=[str(name.node) for name in group],
                )
    known = {name.node: name for name in names if name.text}
    for new in site.nodes:
        name = known.get(new) or _Name(new, new.name, new.locations[:1])
        for old in site.nodes.namesakes(new, name.text):
            is_same = old.name == name.text.lower()  # otherwise only DNS takes them for one
            form = "" if is_same else f", as {old.name}"
            message = f"The new {new.role} gets the host name {name.text}, which the cluster's {old.role} has{form}."
            lines = [*name.lines, *old.locations]
            yield clash_with_running(site, new, old, message, "Give the new node its own name.", lines, is_sure=is_same)
    yield _if_all_named(site, names, "The masters and workers all get different host names.")


@check("hostname.invalid", SITE4, applies=_predicts_names, also_in=("check_hostname",))
def invalid(site: Site4) -> Iterator[Finding]:
    """Each host name is a DNS name of at most 63 characters."""
    names = _names(site)
    for name in names:
        if site.agent and is_localhost(name.text):
            message = f"The agent does not accept the host name {name.text}, and names the node after a MAC address."
            yield warn(message, _fix(site), name.lines, hosts=[str(name.node)])
        elif name.text and not is_valid_node_name(name.text):
            yield fail_or_warn(
                f'The host name "{name.text}" is not a valid node name, so the kubelet fails to register.',
                f"Use at most {LONGEST_NAME} lower-case letters, digits, hyphens and dots.",
                name.lines,
                fatal=bool(site.agent)
                or not is_dns_name(name.text),  # newer boot images cut a long name at its first dot
                hosts=[str(name.node)],
            )
    yield _if_all_named(site, names, f"The host names are DNS names of at most {LONGEST_NAME} characters.")
