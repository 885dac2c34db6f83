"""The pods of the router and of the 3.x registry."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.cluster import HOSTED_NAMESPACE
from ...model.postflight.cluster3 import Cluster3
from ...model.postflight.cluster4 import Cluster4
from ...readers.cluster.kubernetes import Pod
from ..api import CLUSTER3, CLUSTER4, Finding, Line, check, fail_or_warn, passed

_NO_ROUTES = "No route works, not even the console's."


def _shortfall(what: str, pods: list[Pod], wanted: int, if_lost: str, namespace: str) -> Iterator[Finding]:
    ready, is_stated = sum(pod.is_ready for pod in pods), bool(wanted)
    wanted = max(wanted or len(pods), 1)
    if ready >= wanted:
        counted = "as many pods ready as it asks for" if is_stated else "all its pods ready"
        yield passed(f"{what} has {counted}.", [Line(str(pod)) for pod in pods])
        return
    state = f"has {ready} of {wanted} pods ready." if pods else "has no pod."
    yield fail_or_warn(
        f"{what} {state} {'' if ready else if_lost}".strip(),
        f"Run: oc -n {namespace} get events. A pod stays Pending if no node that matches its selector has room.",
        [Line(str(pod)) for pod in pods],
        fatal=not ready,
        hosts=dict.fromkeys(pod.node for pod in pods if pod.node and not pod.is_ready),
    )


def _hosted(cluster: Cluster3, name: str, what: str, if_lost: str) -> Iterator[Finding]:
    pods = cluster.pods_of(name)
    configs = cluster.having("deployment_configs", may_be_absent=True).deployment_configs
    wanted = sum(each.replicas for each in configs if each.name == name)
    yield from _shortfall(f"The {what} (dc/{name})", pods, wanted, if_lost, HOSTED_NAMESPACE)


@check("cluster.router", CLUSTER3, applies=lambda cluster: cluster.router_names)
def router3(cluster: Cluster3) -> Iterator[Finding]:
    """Each router that the installer deploys has all its pods ready."""
    for name in cluster.router_names:
        yield from _hosted(cluster, name, "router", "None of its routes works.")


@check("registry.running", CLUSTER3, applies=lambda cluster: cluster.registry_names)
def registry(cluster: Cluster3) -> Iterator[Finding]:
    """The image registry has all its pods ready."""
    for name in cluster.registry_names:
        yield from _hosted(cluster, name, "image registry", "Builds have nowhere to push.")


@check("cluster.router", CLUSTER4)
def router4(cluster: Cluster4) -> Iterator[Finding]:
    """The default router has all its pods ready."""
    wanted = sum(each.replicas for each in cluster.having("ingresses", may_be_absent=True).ingresses)
    yield from _shortfall("The default router", cluster.routers, wanted, _NO_ROUTES, "openshift-ingress")
