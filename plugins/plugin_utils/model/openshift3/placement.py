"""Which nodes the cluster's own pods can run on."""

from __future__ import annotations

from ...knowledge.node_groups import DEFAULT_NODE_GROUPS, EARLY_INFRA_LABEL, INFRA_LABEL, SELECTOR_VARIABLES
from ...knowledge.releases import STATIC_PODS, since
from ..derived import once_per_site
from ..finding import MissingEvidence
from ..host import Host
from .site import Site3

_SCHEDULABLE_MASTERS = since("3.9")


def _pairs(labels: object) -> set[str]:
    """Labels or a selector, written as a mapping, a list or `a=b,c=d`."""
    if isinstance(labels, dict):
        labels = [f"{key}={str(value).lower() if isinstance(value, bool) else value}" for key, value in labels.items()]
    items = labels if isinstance(labels, list) else str(labels).split(",")
    return {str(item).replace(" ", "") for item in items} - {""}


@once_per_site
def node_groups(site: Site3) -> dict[str, set[str]]:
    """The labels of each node group. Defining any group replaces the built-in ones."""
    defined = site.first_master.value("openshift_node_groups")
    if defined is None:
        return {name: set(labels) for name, labels in DEFAULT_NODE_GROUPS.items()}
    if not isinstance(defined, list) or not all(isinstance(group, dict) for group in defined):
        raise MissingEvidence("openshift_node_groups is not a list of groups.", "inventory.node_groups")
    return {str(group.get("name")): _pairs(group.get("labels") or []) for group in defined}


def labels_of(site: Site3, node: Host) -> set[str]:
    if not STATIC_PODS.covers_newest(site.release):
        return _pairs(node.value("openshift_node_labels", {}))
    labels = node_groups(site).get(node.text("openshift_node_group_name"))
    if labels is None:
        raise MissingEvidence("A node's labels are unknown without a valid node group.", "inventory.node_group_name")
    return labels


def is_schedulable(site: Site3, node: Host) -> bool:
    default = "master" not in node.roles or _SCHEDULABLE_MASTERS.covers_newest(site.release)
    return node.flag("openshift_schedulable", default)


def selector_of(site: Site3, component: str) -> set[str]:
    for variable in SELECTOR_VARIABLES[component]:
        if site.first_master.has(variable):
            return _pairs(site.first_master.value(variable, ""))
    return {INFRA_LABEL if STATIC_PODS.covers_newest(site.release) else EARLY_INFRA_LABEL}


def matches(site: Site3, node: Host, selector: set[str]) -> bool:
    return "node" in node.roles and is_schedulable(site, node) and selector <= labels_of(site, node)


@once_per_site
def router_selectors(site: Site3) -> list[set[str]]:
    """One for each router that the installer deploys."""
    master = site.first_master
    if not master.flag("openshift_hosted_manage_router", True):
        return []
    routers = master.value("openshift_hosted_routers")
    if not isinstance(routers, list):
        return [selector_of(site, "router")]
    return [_pairs(router.get("selector") or "") for router in routers if isinstance(router, dict)]


def runs_router(site: Site3, host: Host) -> bool:
    return any(matches(site, host, selector) for selector in router_selectors(site))
