"""The connectivity test: plan a job for each host, start all the jobs, then fetch their results."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from secrets import token_hex
from typing import Any, Optional

from ..errors import NO_ANSWER, ControllerFailed, ProbeFailed
from ..evidence.host import Access, HostEvidence, ProbeResults
from ..model.openshift3.site import Site3
from ..model.openshift4.site import Site4
from .facts import Requests
from .openshift3.connectivity import plan_connectivity_test as plan_hosts
from .openshift4.connectivity import plan_connectivity_test as plan_nodes
from .plan import FLOW_WINDOW
from .program import login_timeout
from .secrets import Secrets
from .workspace import Workspace

# Runs the probe on the task's host, with these options of its module.
RunProbe = Callable[[Optional[Access], dict[str, Any]], Optional[ProbeResults]]
_SPARE_SECONDS = 5


def plan_jobs(workspace: Workspace) -> list[str]:
    """Returns the hosts that have a job."""
    evidence, facts_seconds = workspace.evidence(), workspace.seconds_since("survey")
    plan = plan_nodes(Site4(evidence)) if evidence.openshift4 else plan_hosts(Site3(evidence))
    window = max(map(_longest_window, plan.values()), default=0)
    # For a job that nobody fetches. Each of the two tasks takes about as long as the facts did, and one host may hang.
    lifetime = window + _SPARE_SECONDS + 2 * facts_seconds + login_timeout(facts_seconds / 2)
    for host, requests in plan.items():
        address = {"name": f"shiftready-{token_hex(8)}", "key": token_hex(8)}
        # In check mode nothing is left running, so the first task waits for the lookups.
        mode = {"seconds": window} if evidence.check_mode else {"seconds": lifetime, "detach": address}
        workspace.save("job", host, {"requests": requests, **mode})
    return list(plan)


def start_job(workspace: Workspace, host: str, run: RunProbe, inventory_secrets: Callable[[], Secrets]) -> None:
    if not (job := workspace.load("job", host)):
        return
    secrets = workspace.secrets() if workspace.load("node", host) else inventory_secrets()
    _run(workspace, host, run, {**job, "requests": secrets.filled(job["requests"])})
    workspace.mark("window")  # the last host to start opens the shared window


def fetch_results(workspace: Workspace, host: str, run: RunProbe) -> None:
    job = workspace.load("job", host)
    if "detach" in job and workspace.has_mark("window"):
        collect = {**job["detach"], "elapsed": workspace.seconds_since("window")}
        _run(workspace, host, run, {"collect": collect, "seconds": _longest_window(job["requests"]) + _SPARE_SECONDS})


def _longest_window(requests: Requests) -> float:
    windows = [each.get(key, 0) for each in requests.values() for key in ("window", "extra_time")]
    return float(max([FLOW_WINDOW, *windows]))


def _run(workspace: Workspace, host: str, run: RunProbe, options: dict[str, Any]) -> None:
    evidence = workspace.host(host) or HostEvidence()
    if evidence.lost is not None:
        return
    workspace.save_host(host, replace(evidence, lost=NO_ANSWER))  # remains if the user's task timeout strikes
    try:
        evidence.connectivity = run(evidence.access, options)
    except ControllerFailed as failure:
        evidence.controller_error = str(failure)
    except ProbeFailed as failure:
        evidence.lost = str(failure)
    workspace.save_host(host, evidence)
