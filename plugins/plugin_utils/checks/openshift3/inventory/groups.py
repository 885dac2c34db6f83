"""Which hosts are in which of the installer's groups."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ....knowledge.releases import STATIC_PODS, since, until
from ....knowledge.spelling import did_you_mean
from ....knowledge.variables import GROUP_ROLES, PARENT_GROUP
from ....model.host import Host
from ....model.inventory import Inventory
from ....model.openshift3.site import Site3
from ....wording import listing
from ...api import SITE3, Finding, Line, check, fail, fail_or_warn, passed, warn
from ...hosts import each_host
from .missing_variables import assignment_location


def _misspelt_groups(inventory: Inventory) -> dict[str, str]:
    """Groups that look like one of the installer's but have hosts which that one lacks."""
    return {
        group: meant
        for group, hosts in inventory.groups.items()
        if (meant := did_you_mean(group, GROUP_ROLES)) and not set(hosts) <= set(inventory.members(meant))
    }


def _lacking(site: Site3, group: str, message: str, fix: str, **details: Any) -> Finding:
    """A finding about hosts that a group lacks. Its cause is a misspelling of the group, if there is one."""
    near = [typed for typed, meant in _misspelt_groups(site.inventory).items() if meant == group]
    evidence = site.inventory.group_location(near[0] if near else group)
    return fail_or_warn(message, fix, evidence, caused_by="inventory.misspelt_group" if near else None, **details)


@check("inventory.misspelt_group", SITE3)
def misspelt_group(site: Site3) -> Iterator[Finding]:
    """No group, and no file in group_vars, has a misspelt name."""
    inventory = site.inventory
    for group, meant in _misspelt_groups(inventory).items():
        yield warn(
            f"The installer does not read the group {group}, so its hosts do not get that role. Did you mean {meant}?",
            f"Rename the group to {meant}.",
            inventory.group_location(group),
            hosts=inventory.members(group),
        )
    for assignment in inventory.assignments:
        if assignment.group and (meant_group := did_you_mean(assignment.group, inventory.groups)):
            yield warn(
                f"{assignment.file} is for a group {assignment.group}, which does not exist, so Ansible ignores it. "
                f"Did you mean {meant_group}?",
                f"Rename it to {meant_group}.",
                [assignment_location(assignment)],
            )
    groups = [group for group, hosts in inventory.groups.items() if hosts and group not in ("all", "ungrouped")]
    yield passed("No host misses a role through a misspelt group name.", map(inventory.members_line, groups))


@check("inventory.no_masters", SITE3)
def no_masters(site: Site3) -> Iterator[Finding]:
    """The masters group has a host."""
    if site.inventory.members("masters"):
        yield passed("The masters group has a host.", [site.inventory.members_line("masters")])
    elif not any(site.inventory.groups.values()):
        fix = "Provide the installer's inventory (-i FILE), and list the masters under [masters]."
        yield fail("The inventory has no host, so there is no master to install.", fix)
    else:
        message = "The masters group is missing or empty, so the installer has no control plane to set up."
        yield _lacking(site, "masters", message, "List the masters under [masters].")


@check("inventory.parent_group", SITE3, applies=lambda site: site.hosts)
def parent_group(site: Site3) -> Iterator[Finding]:
    """Every cluster host is in OSEv3."""
    inventory = site.inventory
    inside = set(inventory.members(PARENT_GROUP))
    outside = [host.name for host in site.hosts if host.name not in inside]
    if not outside:
        yield passed(f"Every cluster host is in {PARENT_GROUP}.", [inventory.members_line(PARENT_GROUP)])
        return
    if inside:
        groups = [group for group in GROUP_ROLES if set(outside).intersection(inventory.members(group))]
        broken = any(found.group == PARENT_GROUP and found.kind == "undefined_child" for found in inventory.faults)
        yield warn(
            f"Some cluster hosts are not in {PARENT_GROUP}, so its variables do not reach them.",
            f"List {', '.join(groups)} under [{PARENT_GROUP}:children].",
            inventory.group_location(PARENT_GROUP),
            hosts=outside,
            caused_by="inventory.undefined_group" if broken else None,
        )
        return
    consequence = f"The install works, but uninstall.yml and other playbooks for {PARENT_GROUP} find no host."
    if typed := next((group for group in inventory.groups if did_you_mean(group, [PARENT_GROUP])), None):
        yield warn(
            f"The parent group is named {typed}. Did you mean {PARENT_GROUP}? {consequence}",
            f"Rename {typed} to {PARENT_GROUP} in every section header.",
            inventory.group_location(typed),
        )
    else:
        fix = f"Add [{PARENT_GROUP}:children] and list masters, nodes, etcd and the other groups under it."
        yield warn(f"No host is in a group {PARENT_GROUP}. {consequence}", fix)


@check("inventory.master_not_node", SITE3, each=each_host("master"))
def master_not_node(site: Site3, host: Host) -> Iterator[Finding]:
    """Every master is also a node."""
    if "node" in host.roles:
        yield passed("Every master is also a node.", [host.saw(f"roles: {', '.join(sorted(host.roles))}")])
        return
    fix = "List each master under [nodes] too, by exactly the same name."
    if STATIC_PODS.overlaps(site.release):
        message = (
            "A master is not in the nodes group. The kubelet runs the control plane, so the API never starts and the "
            'installer times out in "Wait for control plane pods to appear".'
        )
        yield _lacking(site, "nodes", message, fix, installers=STATIC_PODS)
    else:
        message = (
            "A master is not in the nodes group, so it is not on the pod network and cannot reach pods for the web "
            "console's proxy or for metrics."
        )
        yield warn(message, fix, site.inventory.host_location(host.name))


@check("inventory.no_etcd", SITE3, releases=since("3.7"), applies=lambda site: site.hosts)
def no_etcd(site: Site3) -> Iterator[Finding]:
    """The etcd group has a host."""
    embedded = "openshift_master_unsupported_embedded_etcd"
    if site.inventory.members("etcd"):
        yield passed("The etcd group has a host.", [site.inventory.members_line("etcd")])
    elif until("3.8").covers(site.release) and site.first_master.flag(embedded):
        yield passed("This release still allows embedded etcd.", site.first_master.location(embedded))
    else:
        yield _lacking(
            site,
            "etcd",
            "The etcd group is missing or empty. Embedded etcd is not supported: up to 3.9 the installer refuses to "
            "start, and later ones fail when the API finds no etcd.",
            "Add [etcd] with one, three or five hosts (such as the masters), and list etcd under "
            f"[{PARENT_GROUP}:children].",
        )


@check("inventory.etcd_count", SITE3, applies=lambda site: site.with_role("etcd"))
def etcd_count(site: Site3) -> Iterator[Finding]:
    """The number of etcd hosts is odd."""
    hosts = [host.name for host in site.with_role("etcd")]
    if len(hosts) % 2 == 0:
        yield warn(
            f"The etcd group has {len(hosts)} hosts. An even count survives no more failures than {len(hosts) - 1} "
            "would, and has one more host that can fail.",
            f"Use {len(hosts) - 1} or {len(hosts) + 1} etcd hosts.",
            site.inventory.group_location("etcd"),
            hosts=hosts,
        )
    else:
        yield passed("The number of etcd hosts is odd.", [Line(f"etcd runs on {listing(hosts)}")])


@check("inventory.nfs_hosts", SITE3, applies=lambda site: site.with_role("nfs"))
def nfs_hosts(site: Site3) -> Iterator[Finding]:
    """The nfs group has at most one host."""
    if len(hosts := site.inventory.members("nfs")) > 1:
        message = (
            f'The nfs group has {len(hosts)} hosts. The installer stops with "The nfs group must be limited to one '
            'host".'
        )
        yield fail(message, "Keep one host under [nfs].", site.inventory.group_location("nfs"), hosts=hosts)
    else:
        yield passed("The nfs group has one host.", [site.inventory.members_line("nfs")])
