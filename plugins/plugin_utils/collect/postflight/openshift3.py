"""A snapshot of an OpenShift 3 cluster, mostly from a master: only there are etcd's keys and the cluster's own DNS."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ...evidence.cluster_snapshot import request_key
from ...knowledge import cluster as knowledge
from ...model.finding import MissingEvidence
from ...model.host import Host
from ...model.postflight.cluster3 import Cluster3
from ...readers.cluster import kubernetes
from ...readers.cluster.kubeconfig import Kubeconfig
from ..facts import BASE_FACTS, Requests
from ..openshift3.lookups import FULL_NAME_REQUEST
from ..vantage import READ_SECONDS, Vantage
from . import routes, web
from .api import COMMON, Api, Resource

_FOR_PORTS_AND_DNS = ("identity", "/etc/resolv.conf", "ip addr", "ip route get", "ss", "netstat")
_FOR_NAMES = ("cloud-init", "saved facts", "install traces")
HOST_FACTS: Requests = {key: BASE_FACTS[key] for key in (*_FOR_PORTS_AND_DNS, *_FOR_NAMES)}
# After the host facts, which include no lookup.
HOST_REQUESTS: Requests = {
    **FULL_NAME_REQUEST,
    knowledge.NODE_RESOLV_CONF: {"op": "read", "path": knowledge.NODE_RESOLV_CONF, "match": r"^[^#;\n]*"},
}
DEPLOYMENT_CONFIGS = Resource(
    f"/apis/apps.openshift.io/v1/namespaces/{knowledge.HOSTED_NAMESPACE}/deploymentconfigs",
    kubernetes.read_deployment,
    older_path=f"/oapi/v1/namespaces/{knowledge.HOSTED_NAMESPACE}/deploymentconfigs",
)


def read_api(cluster: Cluster3, vantage: Vantage, user: Kubeconfig) -> None:
    names = [knowledge.ROUTER_3, knowledge.REGISTRY_3]
    with suppress(MissingEvidence):
        names += cluster.router_names
    selector = f"deploymentconfig in ({','.join(dict.fromkeys(names))})"
    resources = {
        **COMMON,
        "control_plane_pods": Resource("/api/v1/namespaces/kube-system/pods", kubernetes.read_pod),
        "hosted_pods": Resource("/api/v1/pods", kubernetes.read_pod, selector=selector),
        "deployment_configs": DEPLOYMENT_CONFIGS,
    }
    Api(vantage, user).read_into(cluster.snapshot, resources)


def query_control_plane(cluster: Cluster3, master: Vantage, user: Kubeconfig) -> None:
    requests: Requests = {}
    for host in cluster.site.with_role("master"):
        with suppress(MissingEvidence):
            url = cluster.api_url(cluster.name_of(host), host)
            requests[request_key("master", host.name)] = web.get_as(user, f"{url}/healthz")
    with suppress(MissingEvidence):
        first = cluster.site.first_master
        url = f"{cluster.api_url(cluster.cluster_name or cluster.name_of(first), first)}/healthz"
        if cluster.cluster_name:
            requests[request_key("entrance")] = web.get_as(user, url)
        for host in cluster.site.with_role("lb") if cluster.cluster_name else ():
            if addresses := _own_addresses(cluster, host):
                requests[request_key("balancer", host.name)] = web.get_as(user, url, addresses)
    cluster.snapshot.calls |= web.replies(master, requests)


def _own_addresses(cluster: Cluster3, host: Host) -> list[str]:
    shared = {address for other, each in cluster.machines.items() if other is not host for address in each.addresses}
    return [address for address in dict.fromkeys(cluster.machines[host].addresses) if address not in shared]


def bypassing_lb(cluster: Cluster3, user: Kubeconfig) -> Kubeconfig:
    """A dead load balancer is a finding of its own, and need not hide the rest."""
    endpoint = cluster.snapshot.calls.get(request_key("entrance"))
    healthy = [reply for reply in cluster.calls("master") if reply.is_healthy]
    if endpoint and not endpoint.is_healthy and healthy and endpoint.url == f"{user.server}/healthz":
        return replace(user, server=healthy[0].url.removesuffix("/healthz"))
    return user


def query_etcd(cluster: Cluster3, master: Vantage) -> None:
    """By the names and with the keys that the API uses."""
    snapshot, urls = cluster.snapshot, {}
    for host in cluster.site.with_role("etcd"):
        with suppress(MissingEvidence):
            urls[host.name] = cluster.etcd_url(host)
    if not urls or not (client := _etcd_client(cluster, master)):
        return
    requests = {request_key("etcd", name): web.get_as(client, f"{url}/health") for name, url in urls.items()}
    requests |= {request_key("members", name): web.get_as(client, f"{url}/v2/members") for name, url in urls.items()}
    for key, (reply, document) in web.ask(master, requests).items():
        snapshot.calls[key] = reply
        if members := kubernetes.field_of(document, "members", []):
            found = [kubernetes.read_etcd_member(member) for member in members]
            snapshot.etcd_members += [member for member in found if member not in snapshot.etcd_members]
    advertised = [url for member in snapshot.etcd_members for url in member.client_urls if url.startswith("https://")]
    requests = {request_key("member", url): web.get_as(client, f"{url}/health") for url in advertised}
    if len(urls) < len(cluster.site.with_role("etcd")):  # a host that was not reached is known only by these
        requests |= {request_key("members", url): web.get_as(client, f"{url}/v2/members") for url in advertised}
    snapshot.calls |= web.replies(master, requests)


def _etcd_client(cluster: Cluster3, master: Vantage) -> Kubeconfig | None:
    paths = (knowledge.ETCD_AUTHORITY, knowledge.ETCD_CERTIFICATE, knowledge.ETCD_KEY)
    files = master.run({path: {"op": "read", "path": path} for path in paths}, READ_SECONDS)
    for path in paths:
        if not files[path].get("text"):
            cluster.snapshot.etcd_gap = (
                f"{path} cannot be read on {master.name}: {files[path].get('error', 'it is empty')}."
            )
            return None
    authority, certificate, key = (files[path]["text"] for path in paths)
    return Kubeconfig("", authority, certificate=certificate, key=key)


def query_routers(cluster: Cluster3, vantage: Vantage, outside: Vantage) -> None:
    """The wildcard is for users, and may lead to an address that the cluster itself cannot reach."""
    snapshot = cluster.snapshot
    snapshot.calls |= web.replies(vantage, routes.wildcard_requests(cluster) | routes.router_requests(cluster))
    inside = {scheme: snapshot.calls.get(request_key("wildcard", scheme)) for scheme in knowledge.ROUTER_SCHEMES}
    if vantage is not outside and any(reply and not cluster.reaches_router(reply, s) for s, reply in inside.items()):
        snapshot.calls |= web.replies(outside, routes.wildcard_requests(cluster, "outside"))
