"""The arbiter machines of a site, compared with install-config."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.openshift4.boot.kernel_args import ignition_source, installs, role_of_file
from ...model.openshift4.master_count import lists_masters
from ...model.openshift4.site import Site4
from ...wording import listing
from ..api import SITE4, Finding, Line, check, fail_or_warn, passed, unknown, warn
from .shared import node_lines


def _has_arbiter(site: Site4) -> bool:
    """The hosts of agent-config.yaml are counted with their own rules."""
    is_expected = site.nodes.arbiter_count > 0 or site.nodes.with_role("arbiter")
    return bool(site.known_config and is_expected and not site.directory.is_for_agent and lists_masters(site))


@check("install_config.arbiter_nodes", SITE4, applies=_has_arbiter)
def arbiter_nodes(site: Site4) -> Iterator[Finding]:
    """The site has as many arbiters as install-config asks for, and a boot entry that uses arbiter.ign."""
    arbiters, wanted = site.nodes.with_role("arbiter"), site.nodes.arbiter_count
    setting = site.config.location("arbiter.replicas") or [Line("arbiter is not set", site.config.file)]
    lines, is_listed = [*setting, *node_lines(arbiters)], bool(site.options.nodes)
    if len(arbiters) > wanted:
        yield fail_or_warn(
            f"The site has the arbiter {listing(arbiters)}, but arbiter.replicas is {wanted}. "
            + ("Bootstrap does not wait for the others." if wanted else "The installer then writes no arbiter.ign."),
            "Correct the arbiter pool in install-config, or give the machine another role.",
            lines,
            fatal=is_listed and not wanted,
        )
    elif len(arbiters) < wanted <= len(arbiters) + len(site.nodes.with_role("master")) - site.nodes.master_count:
        message = "There are more masters than replicas, and it is not known which of them is the arbiter."
        yield unknown(message, "List the nodes with their roles (shiftready_nodes).", lines)
    elif len(arbiters) < wanted:
        yield warn(
            f"arbiter.replicas is {wanted}, but the site has {listing(arbiters) or 'no arbiter'}. "
            "Without it etcd lacks its third member, and bootstrap does not complete.",
            "Add the arbiter. If it is there under another name, list it with the role arbiter (shiftready_nodes).",
            lines,
        )
    else:
        yield passed("The number of arbiters matches arbiter.replicas.", lines)
    yield from _boot_entry(site, setting) if wanted else ()


def _boot_entry(site: Site4, setting: list[Line]) -> Iterator[Finding]:
    entries = list(filter(installs, site.possible_entries))
    roles = {role_of_file(ignition_source(entry)) for entry in entries}
    if "master" in roles and roles.isdisjoint(("arbiter", "")) and not any(entry.is_scripted for entry in entries):
        yield warn(
            "No boot entry uses arbiter.ign. A machine that is installed with master.ign becomes a full master.",
            "Add an entry for the arbiter. Ignore this if it boots another way.",
            [*setting, *(entry.location for entry in entries)],
        )
