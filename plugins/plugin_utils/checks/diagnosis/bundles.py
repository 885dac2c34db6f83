"""What the shape of a gather bundle shows."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.logs.signature import Rank
from ...model.diagnosis import Case
from ...wording import listing
from ..api import check
from ..scopes import LOGS
from .ranked_finding import RankedFinding, verdict


@check("cluster.masters_absent", LOGS)
def masters_absent(case: Case) -> Iterator[RankedFinding]:
    """A gather bundle has nothing from a master."""
    gathered = {fact["address"] for fact in case.ever("gathered")}
    if absent := list(
        {fact["address"]: fact for fact in case.ever("gather_tried") if fact["address"] not in gathered}.values()
    ):
        yield verdict(
            Rank.POSSIBLE if case.all("done", step="mco-bootstrap") or not case.ever("done") else Rank.SYMPTOM,
            f"The bundle has nothing from the master at {listing(fact['address'] for fact in absent)}. "
            "It never got its configuration, or the SSH key does not fit.",
            "Read its console. From the nodes' network run: curl -kI https://api-int.DOMAIN:22623/healthz",
            absent,
        )


@check("cluster.bootstrap_step", LOGS)
def bootstrap_step(case: Case) -> Iterator[RankedFinding]:
    """A gather bundle shows the step at which the bootstrap machine stopped."""
    done = {fact["step"] for fact in case.ever("done")}
    if not (case.ever("bundle") or done or case.ever("service")) or "bootkube" in done or case.ever("bootstrapped"):
        return
    stuck = [
        fact
        for fact in case.all("service", result="failure|unfinished")
        if fact["unit"] in ("bootkube", "release-image", "node-image-pull")
    ]
    is_old = "etcd-bootstrap" not in done and not case.ever("service")  # up to 4.3 etcd ran on the masters only
    order = [
        "cvo",
        "config",
        *(["etcd"] * (not is_old)),
        "kube-apiserver",
        "kube-controller-manager",
        "kube-scheduler",
        "mco",
    ]
    missing = next((step for step in order if f"{step}-bootstrap" not in done), "")
    if not done:
        said = "rendered nothing: the release image was not pulled, or bootkube did not start"
    elif missing:
        said = f"stopped before {missing}-bootstrap.done, while it rendered the manifests"
    else:
        said = "rendered all its manifests, and then waited in vain for the masters to run the control plane"
    stages = listing(f"{fact['unit']} {fact['stage']}".strip() for fact in stuck)
    yield verdict(
        Rank.SYMPTOM,
        f"The bootstrap machine {said}.{f' Not finished: {stages}.' if stages else ''}",
        "Read the end of bootstrap/journals/release-image.log and bootkube.log, and each master's kubelet.log.",
        stuck or case.ever("done")[-1:] or case.ever("bundle"),
    )
