"""What one look at an installed cluster yielded."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Optional

from ..knowledge.cluster import NODE_SIGNER
from ..readers.cluster import kubernetes
from ..readers.certificates import Certificate
from ..readers.source import Line, Problem

SECTION = "postflight"
_FAILURES = {
    "refused": "the connection is refused",
    "dropped": "no answer came",
    "unreachable": "there is no route to the host",
    "denied": "the connection is stopped before it leaves the host",
    "unresolved": "the name does not resolve",
    "untrusted": "its certificate is not trusted",
    "metadata": "the address or the name server is a cloud metadata address, which these checks never contact",
}


@dataclass
class Reply:
    """The end of one web request."""

    url: str
    origin: str  # who asked
    outcome: str  # as for an Attempt, or untrusted
    address: str = ""
    status: int = 0
    detail: str = ""  # why there is no status, or what the server said was wrong
    is_healthy: bool = False  # the body is that of a health check which passes
    is_router_page: bool = False
    digest: str = ""
    # How many the API gave, to tell an empty list in Seen from a lost one.
    objects: Optional[int] = None  # noqa: UP045 - from_plain evaluates it, which Python 3.9 cannot do with |
    certificates: list[Certificate] = field(default_factory=list)

    @property
    def is_ok(self) -> bool:
        return self.status == 200 and not self.detail

    @property
    def was_withheld(self) -> bool:
        return self.outcome == "metadata"

    @property
    def result(self) -> str:
        said = f"HTTP {self.status}" if self.status else _FAILURES.get(self.outcome, "no HTTP answer came")
        return f"{said} ({self.detail})" if self.detail else said

    @property
    def line(self) -> Line:
        at = f" at {self.address}" if self.address and self.address not in self.url else ""
        return Line(f"GET {self.url}{at}: {self.result}", host=self.origin)


@dataclass
class Seen:
    kubeconfig: str = ""
    problems: list[Problem] = field(default_factory=list)  # why it cannot be used
    server: str = ""
    asks_for_no_verification: bool = False
    client_certificates: list[Certificate] = field(default_factory=list)
    # By the name of the list below that each has filled, and "health".
    replies: dict[str, Reply] = field(default_factory=dict)
    kubernetes_versions: list[str] = field(default_factory=list)
    nodes: list[kubernetes.KubeNode] = field(default_factory=list)
    signing_requests: list[kubernetes.SigningRequest] = field(default_factory=list)
    control_plane_pods: list[kubernetes.Pod] = field(default_factory=list)
    hosted_pods: list[kubernetes.Pod] = field(default_factory=list)
    deployment_configs: list[kubernetes.Deployment] = field(default_factory=list)
    cluster_versions: list[kubernetes.ClusterVersion] = field(default_factory=list)
    operators: list[kubernetes.Operator] = field(default_factory=list)
    platforms: list[kubernetes.Platform] = field(default_factory=list)
    ingresses: list[kubernetes.Ingress] = field(default_factory=list)
    router_pods: list[kubernetes.Pod] = field(default_factory=list)
    registries: list[kubernetes.Registry] = field(default_factory=list)
    registry_claims: list[kubernetes.Claim] = field(default_factory=list)
    console_hosts: list[str] = field(default_factory=list)
    node_authorities: list[list[Certificate]] = field(default_factory=list)
    # Requests besides those for the API's objects, by call_key.
    calls: dict[str, Reply] = field(default_factory=dict)
    open_ports: dict[str, list[int]] = field(default_factory=dict)  # of the bootstrap machine's addresses
    etcd_members: list[kubernetes.EtcdMember] = field(default_factory=list)
    master_gap: str = ""  # why no master made its calls
    etcd_gap: str = ""

    @property
    def node_signers(self) -> list[Certificate]:
        return [each for bundle in self.node_authorities for each in bundle if NODE_SIGNER in each.subject]


def call_key(purpose: str, *subject: str) -> str:
    return " ".join((purpose, *subject))
