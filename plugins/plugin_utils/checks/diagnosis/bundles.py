"""What the files in a gather bundle show by being present or missing."""

from __future__ import annotations

from ...knowledge.logs.signature import Rank
from ...model.diagnosis import Case
from ...wording import listing
from ..api import LOGS, check
from .ranked_finding import RankedFindings, ranked

_RENDER_STEPS = ("cvo", "config", "etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "mco")


@check("cluster.masters_absent", LOGS)
def masters_absent(case: Case) -> RankedFindings:
    """A gather bundle has nothing from a master."""
    gathered = {fact["address"] for fact in case.ever("gathered")}
    if absent := {fact["address"]: fact for fact in case.ever("gather_tried") if fact["address"] not in gathered}:
        rank = Rank.POSSIBLE if case.active("done", step="mco-bootstrap") or not case.ever("done") else Rank.SYMPTOM
        message = (
            f"The bundle has nothing from the master at {listing(absent)}. "
            "It never got its configuration, or it does not accept the SSH key."
        )
        fix = "Check its console. From the nodes' network run: curl -kI https://api-int.DOMAIN:22623/healthz"
        yield ranked(rank, message, fix, list(absent.values()))


@check("cluster.bootstrap_step", LOGS)
def bootstrap_step(case: Case) -> RankedFindings:
    """A gather bundle shows the step at which the bootstrap machine stopped."""
    done = {fact["step"] for fact in case.ever("done")}
    if not case.ever("bundle", "done", "service") or "bootkube" in done or case.ever("bootstrapped"):
        return
    stuck = case.active("service", result="failure|unfinished", unit="bootkube|release-image|node-image-pull")
    if not case.ever("service"):  # up to 4.3 etcd ran on the masters only
        done.add("etcd-bootstrap")
    if not case.ever("done"):
        state = "rendered no manifests: the release image was not pulled, or bootkube did not start"
    elif missing := [step for step in _RENDER_STEPS if f"{step}-bootstrap" not in done]:
        state = f"stopped before {missing[0]}-bootstrap.done, while it rendered the manifests"
    else:
        state = "rendered all its manifests, but the masters never started the control plane"
    stages = listing(f"{fact['unit']} {fact['stage']}".strip() for fact in stuck)
    message = f"The bootstrap machine {state}.{f' Not finished: {stages}.' if stages else ''}"
    fix = "Read the end of bootstrap/journals/release-image.log and bootkube.log, and each master's kubelet.log."
    yield ranked(Rank.SYMPTOM, message, fix, stuck or case.ever("done")[-1:] or case.ever("bundle"))
