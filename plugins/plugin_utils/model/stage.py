"""Where an install stopped."""

from __future__ import annotations

from .diagnosis import Case

# After Red Hat's guide to troubleshooting user-provisioned installs.
STAGES = {
    1: "the Ignition files are generated",
    2: "bootstrap and masters install CoreOS",
    3: "the bootstrap machine starts a temporary control plane",
    4: "masters fetch their configuration from port 22623",
    5: "masters start the kubelet, the API and etcd",
    6: "the installer waits for bootstrap",
    7: "the bootstrap machine is torn down",
    8: "workers install CoreOS",
    9: "workers fetch their configuration from port 22623",
    10: "workers join, and the operators settle",
}


def stage_number(case: Case) -> int:
    """For OpenShift 4; 0 if nothing tells. A machine's own log says more than the installer's wait."""
    paths = [call["path"] for call in case.failed_calls]
    programs = {fact.program for fact in (*case.known_issues, *case.all("no_space"), *case.failed_calls)}
    is_bootstrapped = case.ever("bootstrapped") or case.ever("router") or case.all("done", step="bootkube")
    signs = (
        (1, case.said("install_config.invalid", "system.fips")),
        (4, "/config/master" in paths),
        (9, "/config/worker" in paths and (is_bootstrapped or not case.ever("waits_for_api", "on_bootstrap"))),
        (8, any(path.endswith("worker.ign") for path in paths)),
        (
            2,
            any(path.endswith((".ign", ".img")) for path in paths)
            or any(p.startswith(("coreos-", "ignition", "dracut")) for p in programs),
        ),
        (
            10,
            (is_bootstrapped or not case.ever("bundle", "api_up", "waits_for_api"))
            and case.all("operator", "pending_csr", "router"),
        ),
        (10, case.said("cluster.operators")),
        (7, is_bootstrapped),
        (3, case.ever("bundle", "done") and not case.all("done", step="mco-bootstrap")),
        (3, any(program.startswith(("release-image", "node-image")) for program in programs)),
        (
            5,
            programs & {"hyperkube", "kubelet", "kubenswrapper", "container"}
            or case.all("node_not_found")
            or case.all("done", step="mco-bootstrap"),
        ),
        (3, case.ever("on_bootstrap", "bundle")),
        (6, case.ever("waits_for_api", "api_up") or "installer" in programs),
    )
    return next((number for number, sign in signs if sign), 0)


def stage(case: Case) -> str:
    """Empty if nothing tells."""
    if case.has_succeeded:
        return ""
    if case.generation == 4:
        number = stage_number(case)
        return f"stage {number} of 10, where {STAGES[number]}" if number else ""
    phases = [f"the phase {fact['name']}" for fact in case.ever("phase")[-1:]]
    tasks = [f'the task "{fact.task}"' for fact in case.all("task_failed")[-1:] if fact.task]
    return ", in ".join(phases + tasks)
