"""The connectivity test: plan a job for each host, start all the jobs, then fetch their results."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from secrets import token_hex
from typing import Any

from ..errors import NO_ANSWER, ProbeFailed
from ..evidence.host import Access, HostEvidence
from ..model.openshift3.site import Site3
from ..model.openshift4.site import Site4
from .openshift3.connectivity import plan_connectivity_test as plan_hosts
from .openshift4.connectivity import plan_connectivity_test as plan_nodes
from .plan import lifetime, longest_window
from .pull_tests import reduced
from .secrets import Secrets
from .workspace import Workspace

RunProbe = Callable[[Access, dict[str, Any]], Any]


def plan_jobs(workspace: Workspace) -> list[str]:
    """Returns the hosts that have a job."""
    evidence, survey_seconds = workspace.evidence(), workspace.seconds_since("survey")
    plan = plan_nodes(Site4(evidence)) if evidence.openshift4 else plan_hosts(Site3(evidence))
    window = max(map(longest_window, plan.values()), default=0)
    for host, requests in plan.items():
        address = {"name": f"shiftready-{token_hex(8)}", "key": token_hex(8)}
        # In check mode nothing is left running, so the lookups are made at once.
        job = {} if evidence.check_mode else {"seconds": lifetime(window, survey_seconds), "detach": address}
        workspace.save("job", host, {"requests": requests, "seconds": window, **job})
    return list(plan)


def start_job(workspace: Workspace, host: str, run: RunProbe, inventory_secrets: Callable[[], Secrets]) -> None:
    job = workspace.load("job", host)
    secrets = workspace.secrets() if workspace.load("node", host) else inventory_secrets()
    _run(workspace, host, run, {**job, "requests": secrets.filled(job["requests"])})
    workspace.mark("window")  # the last host to start opens the shared window


def fetch_results(workspace: Workspace, host: str, run: RunProbe) -> None:
    job = workspace.load("job", host)
    if "detach" in job and workspace.has_mark("window"):
        collect = {**job["detach"], "elapsed": workspace.seconds_since("window")}
        _run(workspace, host, run, {"collect": collect, "seconds": longest_window(job["requests"]) + 5})


def _run(workspace: Workspace, host: str, run: RunProbe, job: dict[str, Any]) -> None:
    evidence = workspace.host(host) or HostEvidence()
    if evidence.lost is not None:
        return
    workspace.save_host(host, replace(evidence, lost=NO_ANSWER))  # remains if the user's task timeout strikes
    try:
        if (results := run(evidence.access or Access(), job)) is not None:
            evidence.connectivity = reduced(results)
    except ProbeFailed as failure:
        evidence.lost = str(failure)
    except OSError as error:  # the controller is out of processes or files, which says nothing about the host
        evidence.controller_error = str(error)
    workspace.save_host(host, evidence)
