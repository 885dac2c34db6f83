"""The expiry of the certificates that the cluster serves."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge import cluster as knowledge
from ...model.postflight.cluster import Cluster
from ...readers.certificates import Certificate
from ...wording import duration, moment
from ..api import CLUSTER3, CLUSTER4, Finding, Line, check, fail_or_warn, passed

_OWNERS = {
    "master": "the API",
    "entrance": "the API",
    "balancer": "the API",
    "etcd": "etcd",
    "member": "etcd",
    "console": "the console's route",
    "wildcard": "the router",
    "outside": "the router",
    "router": "the router",
}


def _in_use(cluster: Cluster) -> Iterator[tuple[str, Certificate]]:
    snapshot = cluster.snapshot
    yield from (("the kubeconfig's user", each) for each in snapshot.client_certificates)
    yield from (("the API", each) for reply in snapshot.replies.values() for each in reply.certificates)
    for key, reply in snapshot.calls.items():
        if user := _OWNERS.get(key.partition(" ")[0]):
            yield from ((user, each) for each in reply.certificates)
    # The bundle keeps a signer after it has been replaced.
    if signers := snapshot.node_signers:
        yield "the signer of the nodes", max(signers, key=lambda each: each.not_after)


def _notice(certificate: Certificate, *, is_renewed: bool) -> float:
    """What the cluster renews by itself may be short-lived, so it is reported only once the renewal is overdue."""
    if not is_renewed:
        return knowledge.EXPIRY_NOTICE
    lifetime = certificate.not_after - certificate.not_before
    share = knowledge.OVERDUE_SHARE if lifetime > 2 * knowledge.DAY else knowledge.OVERDUE_SHARE_OF_FIRST_DAY
    return min(knowledge.EXPIRY_NOTICE, lifetime * share)


@check("certs.near_expiry", CLUSTER3, CLUSTER4)
def near_expiry(cluster: Cluster) -> Iterator[Finding]:
    """No certificate seen at the API, router, etcd, nodes' signer or kubeconfig has expired or soon will."""
    found = {certificate.fingerprint: (user, certificate) for user, certificate in _in_use(cluster)}
    for user, certificate in found.values():
        is_renewed = cluster.generation == 4 and bool(knowledge.RENEWING_ISSUERS.fullmatch(certificate.issuer))
        left, end = certificate.not_after - cluster.now, moment(certificate.not_after)
        if left >= _notice(certificate, is_renewed=is_renewed):
            line = Line(f"{user}: {certificate.subject}, valid until {end}")
            yield passed("None of the certificates that were seen has expired or is due for renewal.", [line])
            continue
        if is_renewed:
            fix = "The cluster should have renewed it. Keep the masters running, and run: oc get clusteroperators"
        elif cluster.generation == 3:
            fix = "Replace it. If the installer created it, run its playbooks/redeploy-certificates.yml."
        else:
            fix = "Replace it."
        yield fail_or_warn(
            f"The certificate of {user} {f'expires in {duration(left)},' if left > 0 else 'expired'} at {end}.",
            fix,
            [Line(f"{certificate.subject}, issued by {certificate.issuer}, from {certificate.path}")],
            fatal=left <= 0,
        )
    if cluster.generation == 4:
        cluster.having("node_authorities", may_be_absent=True)
    else:
        cluster.require_api()
