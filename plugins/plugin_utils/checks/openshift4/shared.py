"""Conditions, evidence lines and sentences that several OpenShift 4 checks share."""

from __future__ import annotations

from collections.abc import Iterable

from ...evidence.site_options import Node
from ...knowledge.adding_nodes import IF_MASTER_IS_REPLACED, IF_WORKER_IS_REPLACED
from ...model.finding import Finding, fail, unknown
from ...model.host import Host
from ...model.openshift4 import helper
from ...model.openshift4.site import Site4
from ...readers.load_balancer.source_rules import SourceRule
from ...readers.source import Line
from ..api import fail_or_warn, warn

BOOT_STALLS = "Machines stop in the initramfs, or install without a configuration."
CHMOD_FIX = "Make each file world-readable: run chmod 644, and restorecon under SELinux."
GIVE_ADDRESSES = "Provide the nodes' addresses (shiftready_nodes) or the DNS files (shiftready_dns_files)."


def needs_lb(site: Site4) -> bool:
    return site.topology.needs_load_balancer


def lb_hosts(site: Site4) -> list[Host]:
    return site.lb_hosts if needs_lb(site) else []


def helper_hosts(site: Site4) -> list[Host]:
    """The controller or the vantage host, if it runs services for the nodes."""
    return [site.helper] if site.helper and helper.required_ports(site) else []


def node_lines(nodes: Iterable[Node]) -> list[Line]:
    return [line for node in nodes for line in node.locations[:1]]


def clash_with_running(
    site: Site4, new: Node, old: Node, message: str, fix: str, lines: list[Line], *, is_sure: bool = True
) -> Finding:
    """A new node has something of a node of the cluster, which it may be meant to replace."""
    if site.nodes.may_replace(new, old):
        removal = IF_WORKER_IS_REPLACED if new.role == "worker" else IF_MASTER_IS_REPLACED
        fix = f"{removal} Otherwise {fix[0].lower()}{fix[1:]}"
        return warn(f"{message} That is right only for a replacement.", fix, lines, hosts=[str(new)])
    if site.nodes.agent_host(new):
        fix = f"{fix} To replace that node, set role: {old.role}."
    return fail_or_warn(message, fix, lines, fatal=is_sure, hosts=[str(new)])


def rule_lines(rules: Iterable[SourceRule | None]) -> list[Line]:
    return list(dict.fromkeys(line for rule in rules if rule for line in (rule.location, *rule.acl_locations)))


def fail_or_unknown(message: str, fix: str, evidence: Iterable[Line], *, is_certain: bool) -> Finding:
    return (fail if is_certain else unknown)(message, fix, evidence)
