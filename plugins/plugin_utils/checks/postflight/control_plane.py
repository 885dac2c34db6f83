"""The masters of OpenShift 3, and their load balancer."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.releases import STATIC_PODS
from ...model.host import Host
from ...model.openshift3 import naming
from ...model.postflight.cluster3 import Cluster3
from ..api import CLUSTER3, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ..hosts import each_host, on_host


def _awaited_name(cluster: Cluster3, host: Host) -> str:
    if not host.reached and (node := cluster.joined.get(cluster.machines[host])):
        return node.name
    return naming.expected_name(host, cluster.site.release)


@check("cluster.control_plane", CLUSTER3, each=each_host("master"), releases=STATIC_PODS)
def control_plane(cluster: Cluster3, host: Host) -> Iterator[Finding]:
    """Each master's control plane pods are ready, under the names that the installer waits for."""
    pods = {pod.name: pod for pod in cluster.having("control_plane_pods").control_plane_pods}
    awaited, node = _awaited_name(cluster, host), cluster.joined.get(cluster.machines[host])
    for component in naming.STATIC_POD_COMPONENTS:
        if component == "etcd" and "etcd" not in host.roles:
            continue
        name = naming.static_pod_name(component, awaited)
        pod = pods.get(name) or (node and pods.get(naming.static_pod_name(component, node.name)))
        if not pod:
            yield fail(
                "A control plane pod is missing from kube-system.",
                "On the master, run: journalctl -u origin-node -u atomic-openshift-node",
                [host.saw(f"no pod {name}")],
                caused_by="cluster.node_missing",
            )
            continue
        if pod.name != name:
            yield fail_or_warn(
                "The control plane's pods run under another name than the installer waits for, so its playbooks "
                "time out on them.",
                "Make `hostname` and `hostname -f` give the name under which the node has registered.",
                [host.saw(f"{pod.name}, not {name}")],
                # Only a first run waits for the full name.
                fatal=pod.name != naming.static_pod_name(component, host.facts.hostname),
            )
        if not pod.is_ready:
            yield fail(
                "A control plane pod is not ready.",
                "On the master, run: master-logs api api (or etcd etcd, or controllers controllers)",
                [host.saw(str(pod))],
            )
        yield passed("Each master's control plane pods are ready.", [host.saw(str(pod))])
        if host.reached:
            yield passed(
                "On the masters that were reached, the pods have the names that the installer expects.",
                [host.saw(str(pod))],
            )


@check("cluster.master_api", CLUSTER3, each=each_host("master"))
def master_api(cluster: Cluster3, host: Host) -> Iterator[Finding]:
    """The API is healthy on each master."""
    cluster.name_of(host)
    if not (reply := cluster.call("master", host.name)).is_healthy:
        yield fail(
            "The API on this master is not healthy.",
            "On the master, read its log: master-logs api api, or before 3.10 the journal of its service.",
            [reply.line],
            caused_by="etcd.health",
        )
    else:
        yield passed("The API's health check says ok on each master.", [reply.line])


@check("lb.api", CLUSTER3, applies=lambda cluster: cluster.cluster_name)
def balanced_api(cluster: Cluster3) -> Iterator[Finding]:
    """The API is healthy through the cluster's name, and through each host in the group lb."""
    endpoint = cluster.call("entrance")
    if not endpoint.is_healthy:
        has_master = any(reply.is_healthy for reply in cluster.calls("master"))
        yield fail(
            f"The API cannot be used through {cluster.cluster_name}: {endpoint.result}. Nodes and users connect there.",
            "Check that the name resolves to the load balancer, and that this runs, passes TLS through and has the "
            "masters in its pool.",
            [endpoint.line, *([Line("the API is healthy on a master itself")] if has_master else [])],
            caused_by=None if has_master else "cluster.master_api",
        )
        return
    yield passed("The API is healthy through the cluster's name.", [endpoint.line])
    for host in cluster.hosts("lb"):
        yield from on_host(host, _lb_host, cluster, host)


def _lb_host(cluster: Cluster3, host: Host) -> Iterator[Finding]:
    try:
        reply = cluster.call("balancer", host.name)
    except MissingEvidence:
        host.require_facts()
        raise
    if not reply.is_healthy:
        yield warn(
            f"This load balancer does not forward to the API, though {cluster.cluster_name} works.",
            "On the host, run: systemctl status haproxy",
            [reply.line],
        )
    else:
        yield passed("The API is also healthy through each host in the group lb.", [reply.line])
