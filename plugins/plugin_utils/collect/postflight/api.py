"""Reading objects from the API. Every request is a GET."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

from ...codec import field_with_key
from ...evidence.cluster_snapshot import ClusterSnapshot, Reply
from ...model.postflight.cluster import NOT_THE_API
from ...readers.addresses import is_address
from ...readers.cluster import kubernetes
from ...readers.cluster.kubeconfig import Kubeconfig
from ...readers.cluster.kubernetes import field_of
from ..vantage import Vantage
from . import web

PAGE_SIZE = 200
_MOST_PAGES = 500


class Resource(NamedTuple):
    path: str
    read: Callable[[kubernetes.Item], object]
    is_list: bool = True
    selector: str = ""
    older_path: str = ""


# Each by the name of its list in the snapshot.
COMMON = {
    "kubernetes_versions": Resource("/version", lambda item: field_of(item, "gitVersion"), is_list=False),
    "nodes": Resource("/api/v1/nodes", kubernetes.read_node),
    "signing_requests": Resource(
        "/apis/certificates.k8s.io/v1/certificatesigningrequests",
        kubernetes.read_signing_request,
        older_path="/apis/certificates.k8s.io/v1beta1/certificatesigningrequests",
    ),
}


class Api:
    def __init__(self, vantage: Vantage, user: Kubeconfig) -> None:
        self._vantage, self._user = vantage, user
        self._base, self._addresses = user.server, list[str]()
        parts = urlsplit(user.server)
        if user.server_name and (addresses := self._resolve(parts.hostname or "")):
            self._base, self._addresses = f"https://{user.server_name}:{parts.port or 443}{parts.path}", addresses

    def _resolve(self, host: str) -> list[str]:
        if is_address(host):
            return [host]
        request = {"op": "lookup", "name": host, "any_family": True}
        return list(self._vantage.run({host: request}, web.ROUND_SECONDS)[host].get("addresses", []))

    def _request(self, resource: Resource, position: str = "") -> dict[str, Any]:
        query = {"limit": PAGE_SIZE, "labelSelector": resource.selector, "continue": position}
        suffix = f"?{urlencode({key: value for key, value in query.items() if value})}" if resource.is_list else ""
        return web.get_as(self._user, f"{self._base}{resource.path}{suffix}", self._addresses)

    def read_into(self, snapshot: ClusterSnapshot, resources: Mapping[str, Resource]) -> None:
        """All lists at once, a page of each in a round."""
        snapshot.server = self._user.server
        listings = {name: _Listing(resource) for name, resource in resources.items()}
        requests = {"health": web.get_as(self._user, f"{self._base}/healthz", self._addresses)}
        due, budget = list(listings), web.RetryBudget()
        for _ in range(_MOST_PAGES):
            requests |= {name: self._request(listings[name].resource, listings[name].position) for name in due}
            answers = web.ask(self._vantage, requests, budget)
            due, requests = [name for name in due if listings[name].take(*answers[name])], {}
            snapshot.replies |= {name: reply for name, (reply, _) in answers.items()}
            if not due:
                break
        for name, listing in listings.items():
            if name in due:
                snapshot.replies[name] = replace(snapshot.replies[name], detail="the list does not end")
            items = listing.items if snapshot.replies[name].is_ok else []
            setattr(snapshot, field_with_key(ClusterSnapshot, name), items)
            snapshot.replies[name].objects = len(items)


class _Listing:
    def __init__(self, resource: Resource) -> None:
        self.resource, self.position, self.items = resource, "", list[object]()
        self._has_restarted = False

    def take(self, reply: Reply, document: Any) -> bool:
        """Whether there is more to ask for."""
        resource = self.resource
        if reply.status == 404 and resource.older_path:
            self.resource = resource._replace(path=resource.older_path, older_path="")
            return True
        if reply.status == 410 and not self._has_restarted:  # etcd has dropped the revision that the pages were of
            self.position, self.items, self._has_restarted = "", [], True
            return True
        if not reply.is_ok:
            return False
        if not isinstance(document, dict) or (resource.is_list and "items" not in document):
            reply.detail = NOT_THE_API
            return False
        self.items += map(resource.read, field_of(document, "items", []) if resource.is_list else [document])
        self.position = field_of(document, "metadata.continue")
        return bool(self.position)
