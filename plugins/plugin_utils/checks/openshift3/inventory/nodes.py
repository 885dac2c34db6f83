"""Node groups, and whether the cluster's own pods have a node to run on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ....knowledge.node_groups import COMPUTE_LABEL, INFRA_LABEL, MASTER_LABEL, SELECTOR_VARIABLES
from ....knowledge.releases import STATIC_PODS, Span, since
from ....model.host import Host
from ....model.openshift3 import placement
from ....model.openshift3.site import Site3
from ....wording import listing
from ...api import SITE3, Finding, Line, check, fail, fail_or_warn, passed, warn
from ...hosts import each_host
from ...wording import suggestion
from ..sanity_checks import sanity_failure, sanity_skipped
from .missing_variables import missing_variable

_GROUP_NAME = "openshift_node_group_name"
_GROUPS = "openshift_node_groups"
_NODES = each_host("node")
_BROKER = "template service broker"


def _stop(site: Site3, error: str) -> str:
    """Without the sanity checks, a node that has no group fails later."""
    return "Such a node gets no configuration." if sanity_skipped(site) else f'The installer stops with "{error}".'


@check("inventory.node_group_name", SITE3, each=_NODES, releases=STATIC_PODS)
def node_group_name(site: Site3, host: Host) -> Iterator[Finding]:
    """Every node is in a node group that exists, and each master's group has the master label."""
    name = host.text(_GROUP_NAME)
    if not name:
        stop = _stop(site, f"{_GROUP_NAME} must be defined for all nodes")
        fix = f"Give each node one, such as {_GROUP_NAME}=node-config-compute (or -master, -infra)."
        yield missing_variable(site, host, (_GROUP_NAME,), f"A node has no {_GROUP_NAME}. {stop}", fix)
        return
    groups = placement.node_groups(site)
    if name not in groups:
        replaced = f" Setting {_GROUPS} replaces the built-in groups." if site.first_master.has(_GROUPS) else ""
        yield fail(
            f"{_GROUP_NAME} is {name}, but no such node group exists.{suggestion(name, groups)}{replaced} "
            + _stop(site, f"Group: {name} not found in {_GROUPS}"),
            f"Use {listing(groups, 'or')}; or define {name} in {_GROUPS}.",
            host.location(_GROUP_NAME),
        )
    elif "master" in host.roles and MASTER_LABEL not in groups[name]:
        yield warn(
            f"A master is in the node group {name}, which lacks the label {MASTER_LABEL}. The web console and the "
            "service catalog select masters by it.",
            "Use node-config-master, node-config-master-infra or your own group with that label.",
            host.location(_GROUP_NAME),
        )
    else:
        yield passed("Every node is in a node group that exists.", host.location(_GROUP_NAME))


@check("inventory.node_groups", SITE3, releases=STATIC_PODS, applies=_NODES)
def node_groups(site: Site3) -> Iterator[Finding]:
    """Node groups that the inventory defines are named, labelled and complete."""
    master = site.first_master
    groups = master.value(_GROUPS)
    if groups is None:
        return
    problems = []
    if not isinstance(groups, list) or not groups or not all(isinstance(group, dict) for group in groups):
        problems.append("is not a list of groups")
    else:
        names = Counter(str(group.get("name") or "") for group in groups)
        problems += ["has a group without a name"] if "" in names else []
        problems += [f"defines {name} more than once" for name, count in names.items() if name and count > 1]
        unlabelled = [group for group in groups if not isinstance(group.get("labels"), list)]
        problems += [f"gives {group.get('name')} no list of labels" for group in unlabelled]
        labels = {str(label) for group in groups if group not in unlabelled for label in group["labels"]}
        problems += [f"has no group labelled {label}" for label in (MASTER_LABEL, INFRA_LABEL) if label not in labels]
    if problems:
        yield sanity_failure(
            site,
            f"{_GROUPS} {listing(problems)}.",
            "The installer stops in its node group checks.",
            "nodes may be left without their configuration or their labels.",
            "Give each group a unique name and a list of labels, and include the master and the infra label.",
            master.location(_GROUPS),
        )
    else:
        claim = "Each node group has a unique name and labels, and the master and infra labels are used."
        yield passed(claim, master.location(_GROUPS))


@check("inventory.unschedulable_master", SITE3, each=each_host("master"), releases=since("3.9"))
def unschedulable_master(site: Site3, host: Host) -> Iterator[Finding]:
    """No master is marked unschedulable."""
    seen = host.location("openshift_schedulable")
    if not host.flag("openshift_schedulable", True):
        yield fail(
            "A master has openshift_schedulable=false. The web console runs on the masters, and the installer stops "
            'with "No schedulable masters found" if even one has it.',
            "Delete openshift_schedulable from every master.",
            seen,
        )
    else:
        yield passed("No master is marked unschedulable.", seen or site.inventory.variables_read)


def _selectors(site: Site3) -> Iterator[tuple[str, set[str]]]:
    master = site.first_master
    yield from (("router", selector) for selector in placement.router_selectors(site))
    if master.flag("openshift_hosted_manage_registry", True):
        yield "registry", placement.selector_of(site, "registry")
    has_broker = master.flag("openshift_enable_service_catalog", True)
    if Span("3.9").covers(site.release) and has_broker and master.flag("template_service_broker_install", True):
        yield _BROKER, placement.selector_of(site, _BROKER)
    if Span("3.11").overlaps(site.release) and master.flag("openshift_cluster_monitoring_operator_install", True):
        yield "monitoring", placement.selector_of(site, "monitoring")


def _matching_node(site: Site3, selector: set[str]) -> Line | None:
    """The labels of the first node that can run such pods."""
    node = next((node for node in site.with_role("node") if placement.matches(site, node, selector)), None)
    return node.saw(f"labels: {', '.join(sorted(placement.labels_of(site, node))) or 'none'}") if node else None


@check("inventory.no_infra_node", SITE3, applies=_NODES)
def no_infra_node(site: Site3) -> Iterator[Finding]:
    """The router, the registry and monitoring each have a schedulable node that matches their selector."""
    unplaced, placed = {}, {}
    for component, selector in _selectors(site):
        if node_line := _matching_node(site, selector):
            placed[component] = node_line
        else:
            unplaced[component] = ",".join(sorted(selector)) or "any label"
    if not unplaced:
        yield passed(f"A schedulable node matches the selector of {listing(placed)}.", placed.values())
        return
    variables = list(dict.fromkeys(name for component in unplaced for name in SELECTOR_VARIABLES[component]))
    ending = ' The installer stops with "No schedulable nodes found matching node selector"'
    if "monitoring" in unplaced and Span("3.11").covers(site.release):
        ending += ' or in "Wait for the ServiceMonitor CRD to be created".'
    else:
        ending = f"{ending}." if _BROKER in unplaced else ""
    if own := site.first_master.location(*variables):
        fix = "Give a schedulable node those labels, or correct the selector."
    elif STATIC_PODS.covers_newest(site.release):
        fix = f"Set {_GROUP_NAME}=node-config-infra on a node, or node-config-master-infra on a master."
    else:
        fix = "Set openshift_node_labels=\"{'region': 'infra'}\" on a node; on a master add openshift_schedulable=true."
    yield fail_or_warn(
        f"There is no infra node: no schedulable node matches {listing(unplaced.values())}, so the pods of "
        f"{listing(unplaced)} stay Pending.{ending}",
        fix,
        own or site.inventory.group_location("nodes"),
        fatal=bool(ending),
    )


@check("inventory.no_compute_node", SITE3, releases=STATIC_PODS, applies=_NODES)
def no_compute_node(site: Site3) -> Iterator[Finding]:
    """Applications have a node to run on."""
    master = site.first_master
    selector = set(master.text("osm_default_node_selector", COMPUTE_LABEL).replace(" ", "").split(",")) - {""}
    if node_line := _matching_node(site, selector):
        yield passed("A schedulable node matches the selector for applications.", [node_line])
    else:
        yield warn(
            f"No schedulable node matches {listing(sorted(selector))}, so application pods will stay Pending.",
            "Put a node into node-config-compute or node-config-all-in-one, or set osm_default_node_selector.",
            master.location("osm_default_node_selector") or site.inventory.group_location("nodes"),
        )
