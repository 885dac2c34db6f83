"""The site's machines compared with the replicas in install-config.yaml."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.openshift4 import install_config
from ...model.openshift4.master_count import count_masters, lists_masters
from ...model.openshift4.site import Site4
from ...wording import listing
from ..api import SITE4, Finding, MissingEvidence, check, fail_or_warn, passed, warn
from .config_rules import (
    location_of,
    require_typed,
)
from .shared import node_lines


def _lists_nodes(site: Site4) -> bool:
    if site.agent and not site.options.nodes:  # agent.replicas compares them
        return False
    return bool(site.config and lists_masters(site)) and site.topology.needs_dns


def _masters(site: Site4) -> Iterator[Finding]:
    (masters, left_over, without_entry, without_record), wanted = count_masters(site), site.nodes.master_count
    lines = [*location_of(site.config, "controlPlane.replicas"), *node_lines(masters)]
    problem = f"controlPlane.replicas is {wanted}, but the site has {len(masters)} ({listing(masters)})."
    if wanted < 1:
        raise MissingEvidence("controlPlane.replicas is not a valid control plane size.", "install_config.pools")
    if len(masters) < wanted:
        message = f"{problem} Bootstrap waits for exactly that many masters."
        yield fail_or_warn(message, "Add masters, or correct replicas.", lines, fatal=bool(site.options.nodes))
    elif len(masters) > wanted + install_config.arbiter_count(site.config):  # an arbiter may be named like a master
        yield warn(
            f"{problem} The installer configures a single-master control plane, which cannot be changed later."
            if wanted == 1
            else f"{problem} Bootstrap ends once {wanted} have joined, and does not wait for the others.",
            "Correct replicas, or remove machines that are not part of this cluster from the files.",
            lines,
        )
    elif len(masters) - len(without_entry) < wanted:
        yield warn(
            f"controlPlane.replicas is {wanted}, but the boot menus have entries for only "
            f"{len(masters) - len(without_entry)} of the masters, and none for {listing(without_entry)}. "
            "Bootstrap waits for all of them.",
            "Add the entry, or provide the file that has it (shiftready_boot_files). "
            "Ignore this if the machine boots another way.",
            lines,
        )
    elif len(masters) - len(without_record) < wanted:
        yield warn(
            f"controlPlane.replicas is {wanted}, but the DNS files have records for only "
            f"{len(masters) - len(without_record)} of the masters, and none for {listing(without_record)}.",
            "Add its A and PTR records, or correct its address if that is a typo.",
            lines,
        )
    else:
        yield passed("The number of masters matches controlPlane.replicas.", lines)
        if left_over:
            claim = "Other masters, which are in no pool or boot menu, were treated as spares."
            yield passed(claim, node_lines(left_over))


@check("install_config.replicas", SITE4, applies=_lists_nodes)
def replicas(site: Site4) -> Iterator[Finding]:
    """The site has as many masters as install-config expects, and enough nodes for the routers."""
    config, workers = site.config, site.nodes.with_role("worker")
    require_typed(config, "controlPlane.replicas")
    yield from _masters(site)
    require_typed(config, "compute")
    is_stated = bool(site.options.nodes)  # files may not show every machine
    if site.nodes.masters_schedulable is False and len(workers) < site.topology.router_replicas:
        yield fail_or_warn(
            f"The masters will not be schedulable and the site has {'one worker' if workers else 'no worker'}. "
            "Not every router pod can be scheduled, so the ingress, console and authentication operators do not become "
            "healthy.",
            "Add workers, or set compute replicas to 0 and leave mastersSchedulable true.",
            location_of(config, "compute.0.replicas"),
            fatal=not workers and (is_stated or site.directory.masters_schedulable == [False]),
        )
    elif len(workers) >= site.topology.router_replicas:
        yield passed("There are enough workers for the routers.", node_lines(workers))
