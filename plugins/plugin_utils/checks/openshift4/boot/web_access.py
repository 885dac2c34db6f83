"""The access rules of the web server on the controller or the vantage host."""

from __future__ import annotations

from collections.abc import Iterator

from ....evidence.running import WebAccess
from ....knowledge.site4 import role_in_name
from ....model.openshift4 import helper
from ....model.openshift4.boot.kernel_args import file_name
from ....model.openshift4.load_balancer.source_rules import Client, Outcome, combined, first_denial, outcomes
from ....model.openshift4.site import Site4
from ....readers.addresses import overlaps
from ....readers.load_balancer.source_rules import ALLOW, DENY
from ....wording import listing
from ...api import SITE4, Finding, Line, check, fail, passed, unknown
from ...restarts import not_restarted
from ..shared import BOOT_STALLS, rule_lines


def _outcome(access: WebAccess, source: str) -> Outcome:
    return first_denial(combined(outcomes(stage, Client(source))) for stage in access.stages)


def own_outcomes(site: Site4, access: WebAccess) -> list[Outcome]:
    """A local connection to a secondary address, such as a VIP, comes from the first address on that network."""
    own = site.helper.facts.all_interfaces if site.helper else []
    beside = [each.address for each in own if overlaps(f"{each.address}/{each.prefix}", access.address)]
    return [_outcome(access, source) for source in dict.fromkeys([access.address, *beside[:1]])]


@check("boot.access", SITE4, live=True, applies=lambda site: site.network.running.web)
def web(site: Site4) -> Iterator[Finding]:
    """No access rule of nginx or Apache on the controller or the vantage host denies the nodes a boot URL."""
    for access in site.network.running.web:
        yield not_restarted("nginx", access.changed) if access.changed else _evaluate(site, access)


def _evaluate(site: Site4, access: WebAccess) -> Finding:
    if not access.stages:
        return passed("The web server's configuration has no access rule for the boot URLs.", [access.location])
    results = {source: _outcome(access, source) for source in _clients(site, access) or [""]}
    blocked = {source: each for source, each in results.items() if each.action != ALLOW}
    if not blocked:
        locations = rule_lines(rule for stage in access.stages for rule in stage)
        return passed("The web server's access rules allow the nodes to fetch the boot URLs.", locations)
    lines = [*rule_lines(each.rule for each in blocked.values()), Line(access.url)]
    fetched = site.network.fetched.get(access.url)
    # If these rules deny a local request that in fact succeeded, they are not the active ones.
    is_contradicted = fetched and fetched.status == 200 and all(e.action == DENY for e in own_outcomes(site, access))
    refused = [source for source, each in blocked.items() if each.action == DENY and source]
    if is_contradicted or not refused:
        return unknown(
            "The web server has access rules, and it is not known whether they allow the nodes.",
            "Provide the list of nodes (shiftready_nodes)."
            if "" in results
            else "Fetch the URL from a machine on the nodes' network.",
            lines,
        )
    return fail(
        f"The web server's configuration denies nodes access to their boot files. {BOOT_STALLS}",
        "Allow the nodes' network, and reload the web server. In nginx, put `allow NETWORK;` before the deny. "
        "In Apache, add `Require ip NETWORK`.",
        [*lines, Line(f"refused: {listing(refused)}")],
    )


def _clients(site: Site4, access: WebAccess) -> list[str]:
    """The file of one role, such as bootstrap.ign with its secrets, may be denied to the other roles on purpose."""
    role, clients = role_in_name(file_name(access.url).partition(".")[0]), helper.clients(site, access.address)
    nodes = [node for node in site.nodes if (not role or node.role == role) and site.nodes.is_sure_to_boot(node)]
    own = {address for node in nodes for address in site.nodes.addresses(node)}
    return [each for each in clients if each in own] or clients
