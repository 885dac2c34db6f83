"""Whether the API can be read at all."""

from __future__ import annotations

from collections.abc import Iterator

from ...evidence.cluster_snapshot import request_key
from ...model.postflight.cluster import NOT_THE_API, Cluster
from ...readers.certificates import Certificate
from ...wording import moment
from ..api import CLUSTER3, CLUSTER4, Finding, Line, MissingEvidence, check, fail, passed
from ..file_problems import file_faults
from ..wording import LOGIN_FIX

# Every Kubernetes has these, so an error for one of them means that the API itself is broken.
_ESSENTIAL = ("health", "nodes")


@check("cluster.kubeconfig", CLUSTER3, CLUSTER4)
def kubeconfig(cluster: Cluster) -> Iterator[Finding]:
    """There is a kubeconfig with a server and credentials."""
    snapshot = cluster.snapshot
    if cluster.failure:
        yield fail(
            f"Ansible cannot use {cluster.vantage}, from which the cluster was to be checked.",
            LOGIN_FIX,
            [Line(cluster.failure, host=cluster.vantage)],
            hosts=[cluster.vantage],
        )
    for problem in snapshot.problems:
        if problem.file:
            yield from file_faults([problem])
        else:
            yield fail(f"The cluster cannot be checked without a kubeconfig, and {problem.reason}.", problem.fix)
    if not (cluster.failure or snapshot.problems):
        if not (snapshot.kubeconfig and snapshot.server):
            raise MissingEvidence("No kubeconfig was read.")
        yield passed(
            "The kubeconfig has a server and credentials.", [Line(f"server: {snapshot.server}", snapshot.kubeconfig)]
        )


@check("cluster.api", CLUSTER3, CLUSTER4)
def api(cluster: Cluster) -> Iterator[Finding]:
    """The API at the kubeconfig's server answers, and says that it is healthy."""
    cluster.require_kubeconfig()
    server, replies = cluster.snapshot.server, cluster.snapshot.replies
    if any(reply.outcome == "untrusted" for reply in replies.values()):
        cluster.require_api()
    health = cluster.reply("health")
    if health.was_withheld:
        message = f"The API at {server} was not queried: {health.result}. The cluster cannot be verified."
        yield fail(message, "Set the API's real address as the server, and its name as tls-server-name.")
        return
    failed = [
        reply
        for name, reply in replies.items()
        if not reply.is_ok and reply.status not in (401, 403) and (name in _ESSENTIAL or reply.status != 404)
    ]
    essential = [reply for reply in map(cluster.reply, _ESSENTIAL) if reply in failed]
    if not any(reply.status for reply in replies.values()):
        yield fail(
            f"The API at {server} is down or unreachable: {essential[0].result}.",
            "Check the name in DNS, the load balancer and the masters, or run shiftready.openshift.diagnose.",
            [essential[0].line],
            caused_by="lb.api" if request_key("entrance") in cluster.snapshot.calls else "cluster.master_api",
        )
    elif any(reply.status == 404 or reply.detail == NOT_THE_API for reply in essential):
        yield fail(
            f"The server at {server} is not a Kubernetes API.",
            "Correct the server in the kubeconfig, or the load balancer's pool for that port.",
            [reply.line for reply in essential],
        )
    elif failed and all(reply.status == 429 for reply in failed):
        yield fail(
            f"The API at {server} is overloaded: it still answers 429 Too Many Requests after several retries.",
            "Wait, and check again (shiftready_wait). "
            "If it continues, look for a busy client, or slow or overloaded masters.",
            [reply.line for reply in failed],
        )
    elif failed:
        yield fail(
            f"The API at {server} answers, but {'is not healthy' if essential else 'fails for some of its objects'}: "
            f"{(essential or failed)[0].result}.",
            "Read the logs of the API and of etcd on the masters.",
            [reply.line for reply in failed],
        )
    elif not health.is_ok:
        raise MissingEvidence("The API did not let the kubeconfig's user read this.", "cluster.access")
    elif not health.is_healthy:
        raise MissingEvidence("The API's health check answers, but does not say ok.", evidence=[health.line])
    else:
        yield passed("The API answers, and its health check says ok.", [health.line])


def _line(certificate: Certificate) -> Line:
    return Line(f"{certificate.subject}, issued by {certificate.issuer}, valid until {moment(certificate.not_after)}")


@check("cluster.api_trust", CLUSTER3, CLUSTER4)
def api_trust(cluster: Cluster) -> Iterator[Finding]:
    """The API's certificate is valid for its name, and signed by a CA that the kubeconfig trusts."""
    reply = next((each for each in cluster.snapshot.replies.values() if each.outcome == "untrusted"), None)
    if reply is None:
        cluster.require_api()
        if not (shown := cluster.reply("health").certificates):
            raise MissingEvidence("The API's certificate was not seen.", "cluster.api")
        claim = "The API's certificate is valid for its name, and signed by a CA that the kubeconfig trusts."
        yield passed(claim, map(_line, shown))
        return
    ignored = " Its insecure-skip-tls-verify is ignored." if cluster.snapshot.skips_tls_verify else ""
    yield fail(
        f"The certificate at {cluster.snapshot.server} cannot be verified with {cluster.snapshot.kubeconfig}, so no "
        f"request was sent.{ignored}",
        "Use the kubeconfig of this install, not of an earlier one, and check the clocks. If the API has a certificate "
        "from your own CA, put that into certificate-authority. A load balancer must pass TLS through.",
        [reply.line, *map(_line, reply.certificates)],
    )


@check("cluster.access", CLUSTER3, CLUSTER4)
def access(cluster: Cluster) -> Iterator[Finding]:
    """The API accepts the kubeconfig's user, and lets it read what the checks need."""
    cluster.require_api()
    snapshot = cluster.snapshot
    if rejected := [reply for reply in snapshot.replies.values() if reply.status == 401]:
        expired = [each for each in snapshot.client_certificates if each.not_after < cluster.now]
        why = (
            f"Its client certificate expired at {moment(expired[0].not_after)}."
            if expired
            else "They have expired, or belong to another cluster."
        )
        yield fail(
            f"The API rejects the credentials in {snapshot.kubeconfig} with 401 Unauthorized. {why}",
            "Use the kubeconfig that this install wrote, or log in again with oc login.",
            [rejected[0].line],
        )
    elif forbidden := [reply for reply in snapshot.replies.values() if reply.status == 403]:
        yield fail(
            f"The API authenticates the user in {snapshot.kubeconfig}, but answers {len(forbidden)} of "
            f"{len(snapshot.replies)} requests with 403 Forbidden, so the cluster cannot be verified.",
            "Use the administrator's kubeconfig, or: oc adm policy add-cluster-role-to-user cluster-reader USER",
            [reply.line for reply in forbidden],
        )
    else:
        # Anyone may read the version and the health check, so only a list shows that the user is known.
        cluster.having("nodes")
        if not all(reply.status for reply in (cluster.reply("health"), *snapshot.replies.values())):
            raise MissingEvidence("The API did not answer every request.", "cluster.api")
        lines = [reply.line for reply in snapshot.replies.values() if reply.is_ok]
        yield passed("The API accepts the kubeconfig's user, and allowed every request.", lines)
