"""What postflight collects from an installed cluster."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Optional

from ..codec import Key
from ..knowledge.cluster import NODE_SIGNER
from ..readers.certificates import Certificate
from ..readers.cluster import kubernetes
from ..readers.source import Line, Problem

_FAILURES = {
    "refused": "the connection is refused",
    "dropped": "the connection times out",
    "unreachable": "there is no route to the host",
    "denied": "the connection is blocked before it leaves the host",
    "unresolved": "the name does not resolve",
    "untrusted": "its certificate is not trusted",
    "metadata": "the address or the name server is a cloud metadata address, which these checks never contact",
}


@dataclass
class Reply:
    """The result of one HTTP request."""

    url: Annotated[str, Key("url")]
    origin: Annotated[str, Key("origin")]  # the host that sent it
    outcome: Annotated[str, Key("outcome")]  # as for an Attempt, or untrusted
    address: Annotated[str, Key("address")] = ""
    status: Annotated[int, Key("status")] = 0
    detail: Annotated[str, Key("detail")] = ""  # why there is no status, or the server's error message
    is_healthy: Annotated[bool, Key("is_healthy")] = False  # the body is that of a health check which passes
    is_router_page: Annotated[bool, Key("is_router_page")] = False
    digest: Annotated[str, Key("digest")] = ""
    # How many the API gave, to tell an empty list in the snapshot from a lost one.
    objects: Annotated[Optional[int], Key("objects")] = None
    certificates: Annotated[list[Certificate], Key("certificates")] = field(default_factory=list)

    @property
    def is_ok(self) -> bool:
        return self.status == 200 and not self.detail

    @property
    def was_withheld(self) -> bool:
        return self.outcome == "metadata"

    @property
    def result(self) -> str:
        summary = f"HTTP {self.status}" if self.status else _FAILURES.get(self.outcome, "no HTTP response")
        return f"{summary} ({self.detail})" if self.detail else summary

    @property
    def line(self) -> Line:
        at = f" at {self.address}" if self.address and self.address not in self.url else ""
        return Line(f"GET {self.url}{at}: {self.result}", host=self.origin)


@dataclass
class ClusterSnapshot:
    kubeconfig: Annotated[str, Key("kubeconfig")] = ""
    problems: Annotated[list[Problem], Key("problems")] = field(default_factory=list)  # why it cannot be used
    server: Annotated[str, Key("server")] = ""
    skips_tls_verify: Annotated[bool, Key("asks_for_no_verification")] = False
    client_certificates: Annotated[list[Certificate], Key("client_certificates")] = field(default_factory=list)
    # By the key of the list below that each has filled, and "health".
    replies: Annotated[dict[str, Reply], Key("replies")] = field(default_factory=dict)
    kubernetes_versions: Annotated[list[str], Key("kubernetes_versions")] = field(default_factory=list)
    nodes: Annotated[list[kubernetes.KubeNode], Key("nodes")] = field(default_factory=list)
    signing_requests: Annotated[list[kubernetes.SigningRequest], Key("signing_requests")] = field(default_factory=list)
    control_plane_pods: Annotated[list[kubernetes.Pod], Key("control_plane_pods")] = field(default_factory=list)
    hosted_pods: Annotated[list[kubernetes.Pod], Key("hosted_pods")] = field(default_factory=list)
    deployment_configs: Annotated[list[kubernetes.Deployment], Key("deployment_configs")] = field(default_factory=list)
    cluster_versions: Annotated[list[kubernetes.ClusterVersion], Key("cluster_versions")] = field(default_factory=list)
    operators: Annotated[list[kubernetes.Operator], Key("operators")] = field(default_factory=list)
    platforms: Annotated[list[kubernetes.Platform], Key("platforms")] = field(default_factory=list)
    ingresses: Annotated[list[kubernetes.Ingress], Key("ingresses")] = field(default_factory=list)
    router_pods: Annotated[list[kubernetes.Pod], Key("router_pods")] = field(default_factory=list)
    registries: Annotated[list[kubernetes.Registry], Key("registries")] = field(default_factory=list)
    registry_claims: Annotated[list[kubernetes.Claim], Key("registry_claims")] = field(default_factory=list)
    console_hosts: Annotated[list[str], Key("console_hosts")] = field(default_factory=list)
    node_authorities: Annotated[list[list[Certificate]], Key("node_authorities")] = field(default_factory=list)
    # Requests other than those for the API's objects, by call_key.
    calls: Annotated[dict[str, Reply], Key("calls")] = field(default_factory=dict)
    # Of the bootstrap machine's addresses.
    open_ports: Annotated[dict[str, list[int]], Key("open_ports")] = field(default_factory=dict)
    etcd_members: Annotated[list[kubernetes.EtcdMember], Key("etcd_members")] = field(default_factory=list)
    master_gap: Annotated[str, Key("master_gap")] = ""  # why no requests were sent from a master
    etcd_gap: Annotated[str, Key("etcd_gap")] = ""

    @property
    def node_signers(self) -> list[Certificate]:
        return [each for bundle in self.node_authorities for each in bundle if NODE_SIGNER in each.subject]


@dataclass
class Postflight:
    generation: Annotated[int, Key("generation")]  # 0 until the API shows it
    kubeconfig: Annotated[str, Key("kubeconfig")] = ""
    skip: Annotated[list[str], Key("skip")] = field(default_factory=list)
    vantage: Annotated[str, Key("vantage")] = ""
    failure: Annotated[str, Key("failure")] = ""  # of the vantage host
    waited: Annotated[int, Key("waited")] = 0
    snapshot: Annotated[Optional[ClusterSnapshot], Key("seen")] = None


def request_key(purpose: str, *subject: str) -> str:
    return " ".join((purpose, *subject))
