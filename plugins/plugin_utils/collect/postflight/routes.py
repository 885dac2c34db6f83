"""Requests to the routers: through the wildcard, and straight to their nodes."""

from __future__ import annotations

from contextlib import suppress

from ...evidence.cluster_snapshot import request_key
from ...knowledge.cluster import ROUTER_SCHEMES
from ...model.finding import MissingEvidence
from ...model.names import is_dns_name
from ...model.postflight.cluster import Cluster
from ...readers.addresses import is_address
from ..facts import Requests
from . import web


def wildcard_requests(cluster: Cluster, purpose: str = "wildcard", proxy: str = "") -> Requests:
    with suppress(MissingEvidence):
        if is_dns_name(name := f"{cluster.random_label}.{cluster.apps_domain}"):
            return {
                request_key(purpose, scheme): web.get(f"{scheme}://{name}/", (), proxy) for scheme in ROUTER_SCHEMES
            }
    return {}


def router_requests(cluster: Cluster) -> Requests:
    with suppress(MissingEvidence):
        return {
            request_key("router", scheme, pod.node): {**request, "addresses": [pod.address]}
            for scheme, request in zip(ROUTER_SCHEMES, wildcard_requests(cluster).values())
            for pod in cluster.routers
            if pod.is_ready and is_address(pod.address)
        }
    return {}
