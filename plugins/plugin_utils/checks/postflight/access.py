"""Whether the API can be read at all."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.finding import Finding, NotSeen, fault
from ...model.postflight.cluster import NOT_THE_API, Cluster
from ...model.postflight.seen import call_key
from ...readers.source import Line
from ...wording import moment
from ..api import check
from ..file_problems import file_faults
from ..scopes import CLUSTER3, CLUSTER4
from ..wording import LOGIN_FIX

# Every Kubernetes has these, so an error for one of them is the API's own trouble.
_ESSENTIAL = ("health", "nodes")


@check("cluster.kubeconfig", CLUSTER3, CLUSTER4)
def kubeconfig(cluster: Cluster) -> Iterator[Finding]:
    """There is a kubeconfig with a server and credentials."""
    if cluster.failure:
        yield fault(
            f"Ansible cannot use {cluster.vantage}, from which the cluster was to be checked.",
            LOGIN_FIX,
            [Line(cluster.failure, host=cluster.vantage)],
            hosts=[cluster.vantage],
        )
    for problem in cluster.seen.problems:
        if problem.file:
            yield from file_faults([problem])
        else:
            yield fault(f"The cluster cannot be checked without a kubeconfig, and {problem.reason}.", problem.fix)


@check("cluster.api", CLUSTER3, CLUSTER4)
def api(cluster: Cluster) -> Iterator[Finding]:
    """The API at the kubeconfig's server answers, and says that it is healthy."""
    cluster.require_kubeconfig()
    server, replies = cluster.seen.server, cluster.seen.replies
    if any(reply.outcome == "untrusted" for reply in replies.values()):
        cluster.require_api()
    if replies["health"].was_withheld:
        message = f"The API at {server} was not asked: {replies['health'].result}. Nothing shows the cluster sound."
        yield fault(message, "Write the API's own address as the server, and its name as tls-server-name.")
        return
    failed = [
        reply
        for name, reply in replies.items()
        if not reply.is_ok and reply.status not in (401, 403) and (name in _ESSENTIAL or reply.status != 404)
    ]
    essential = [replies[name] for name in _ESSENTIAL if replies[name] in failed]
    if not any(reply.status for reply in replies.values()):
        yield fault(
            f"The API at {server} is down or out of reach: {essential[0].result}.",
            "Check the name in DNS, the balancer and the masters. The playbook shiftready.openshift.diagnose does so.",
            [essential[0].line],
            caused_by="lb.api" if call_key("entrance") in cluster.seen.calls else "cluster.master_api",
        )
    elif any(reply.status == 404 or reply.detail == NOT_THE_API for reply in essential):
        yield fault(
            f"What answers at {server} is not a cluster's API.",
            "Correct the server in the kubeconfig, or the balancer's pool for that port.",
            [reply.line for reply in essential],
        )
    elif failed:
        yield fault(
            f"The API at {server} answers, but {'is not healthy' if essential else 'fails for some of its objects'}: "
            f"{(essential or failed)[0].result}.",
            "Read the logs of the API and of etcd on the masters.",
            [reply.line for reply in failed],
        )
    elif not replies["health"].is_ok:
        raise NotSeen("The API did not let the kubeconfig's user read this.", "cluster.access")


@check("cluster.api_trust", CLUSTER3, CLUSTER4)
def api_trust(cluster: Cluster) -> Iterator[Finding]:
    """The API's certificate is valid for its name, and signed by the kubeconfig's authority."""
    reply = next((each for each in cluster.seen.replies.values() if each.outcome == "untrusted"), None)
    if reply is None:
        cluster.require_api()
        return
    ignored = " Its insecure-skip-tls-verify is not honoured." if cluster.seen.asks_for_no_verification else ""
    yield fault(
        f"The certificate at {cluster.seen.server} cannot be verified with {cluster.seen.kubeconfig}, so no "
        f"request was sent.{ignored}",
        "Use the kubeconfig of this install, not of an earlier one, and check the clocks. If the API has a certificate "
        "of your own, put its CA into certificate-authority. A balancer must pass TLS through.",
        [
            reply.line,
            *(
                Line(f"{each.subject}, issued by {each.issuer}, valid until {moment(each.not_after)}")
                for each in reply.certificates
            ),
        ],
    )


@check("cluster.access", CLUSTER3, CLUSTER4)
def access(cluster: Cluster) -> Iterator[Finding]:
    """The API accepts the kubeconfig's user, and lets it read what the checks need."""
    cluster.require_api()
    seen = cluster.seen
    if rejected := [reply for reply in seen.replies.values() if reply.status == 401]:
        expired = [each for each in seen.client_certificates if each.not_after < cluster.now]
        why = (
            f"Its client certificate expired at {moment(expired[0].not_after)}."
            if expired
            else "They have expired, or are those of another cluster."
        )
        yield fault(
            f"The API rejects the credentials in {seen.kubeconfig} with 401 Unauthorized. {why}",
            "Use the kubeconfig that this install wrote, or log in again with oc login.",
            [rejected[0].line],
        )
    elif forbidden := [reply for reply in seen.replies.values() if reply.status == 403]:
        yield fault(
            f"The API knows the user in {seen.kubeconfig}, but answers {len(forbidden)} of its {len(seen.replies)} "
            "reads with 403 Forbidden, so the cluster cannot be shown sound.",
            "Use the administrator's kubeconfig, or: oc adm policy add-cluster-role-to-user cluster-reader USER",
            [reply.line for reply in forbidden],
        )
