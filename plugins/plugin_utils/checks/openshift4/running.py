"""The configurations that HAProxy and the web server on the controller or the vantage host run with."""

from __future__ import annotations

from collections.abc import Iterator

from ...evidence.running import WebAccess
from ...knowledge.site4 import role_in_name
from ...model.finding import Finding, MissingEvidence, fail, passed
from ...model.openshift4 import helper
from ...model.openshift4.boot.kernel_args import file_name
from ...model.openshift4.load_balancer.source_rules import Client, Outcome, combined, first_denial, outcomes
from ...model.openshift4.site import Site4
from ...readers.addresses import overlaps
from ...readers.load_balancer.source_rules import ADMIT, REFUSE, SourceRule
from ...readers.source import Line
from ...wording import listing
from ..api import check
from ..restarts import not_restarted
from ..scopes import SITE4


@check("lb.running", SITE4, live=True, applies=lambda site: site.network.running.load_balancers)
def load_balancer(site: Site4) -> Iterator[Finding]:
    """A HAProxy on the controller or the vantage host runs with the configuration that was judged."""
    for each in site.network.running.load_balancers:
        if each.other_files:
            yield MissingEvidence(
                f"The running HAProxy loads {listing(each.other_files)}, which is not the configuration judged.",
                evidence=[each.command],
                fix="Name the files that it loads in shiftready_lb_config, or restart it with the ones you gave.",
            ).finding
        elif each.changed:
            yield not_restarted("haproxy", each.changed)
        else:
            yield passed(
                "HAProxy runs with the configuration that was judged, and is not known to be older.", [each.command]
            )


def _outcome(access: WebAccess, source: str) -> Outcome:
    return first_denial(combined(outcomes(stage, Client(source))) for stage in access.stages)


def own_outcomes(site: Site4, access: WebAccess) -> list[Outcome]:
    """A call to a secondary address, such as a virtual one, comes from the first address on that network."""
    own = site.helper.survey.all_interfaces if site.helper else []
    beside = [each.address for each in own if overlaps(f"{each.address}/{each.prefix}", access.address)]
    return [_outcome(access, source) for source in dict.fromkeys([access.address, *beside[:1]])]


def _lines(rule: SourceRule | None) -> list[Line]:
    return [rule.location, *rule.acl_locations] if rule else []


@check("boot.access", SITE4, live=True, applies=lambda site: site.network.running.web)
def web(site: Site4) -> Iterator[Finding]:
    """No source rule of nginx or Apache on the controller or the vantage host keeps the nodes from a boot URL."""
    for access in site.network.running.web:
        yield not_restarted("nginx", access.changed) if access.changed else _judged(site, access)


def _judged(site: Site4, access: WebAccess) -> Finding:
    if not access.stages:
        return passed("The web server's configuration has no source rule for these URLs.", [access.location])
    results = {source: _outcome(access, source) for source in _callers(site, access) or [""]}
    stopped = {source: each for source, each in results.items() if each.action != ADMIT}
    if not stopped:
        locations = [line for stage in access.stages for rule in stage for line in _lines(rule)]
        return passed("The web server's source rules let the nodes fetch these URLs.", locations)
    lines = [*dict.fromkeys(line for each in stopped.values() for line in _lines(each.rule)), Line(access.url)]
    fetched = site.network.fetched.get(access.url)
    # Rules that would have refused the machine's own call, which got through, are not the ones in force.
    is_belied = fetched and fetched.status == 200 and all(e.action == REFUSE for e in own_outcomes(site, access))
    refused = [source for source, each in stopped.items() if each.action == REFUSE and source]
    if is_belied or not refused:
        return MissingEvidence(
            "The web server has source rules, and whether they let in the nodes is not known.",
            evidence=lines,
            fix="Set shiftready_nodes." if "" in results else "Fetch the URL from a machine on the nodes' network.",
        ).finding
    return fail(
        "The web server's configuration keeps nodes from the files that they boot from. Machines stop in the "
        "initramfs, or install without a configuration.",
        "Let the nodes' network in, and reload the web server. In nginx, put `allow NETWORK;` before the deny. In "
        "Apache, add `Require ip NETWORK`.",
        [*lines, Line(f"refused: {listing(refused)}")],
    )


def _callers(site: Site4, access: WebAccess) -> list[str]:
    """The file of one role, such as bootstrap.ign with its secrets, may rightly be kept from the others."""
    role, callers = role_in_name(file_name(access.url).partition(".")[0]), helper.clients(site, access.address)
    nodes = [node for node in site.nodes if (not role or node.role == role) and site.nodes.is_sure_to_boot(node)]
    own = {address for node in nodes for address in site.nodes.addresses(node)}
    return [each for each in callers if each in own] or callers
