"""What follows the survey: every host starts its job, and then every host hands over the results."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from typing import Any

from ansible.plugins.action import ActionBase

from ..collect.openshift3.connectivity import plan_connectivity_test
from ..collect.openshift4.connectivity import plan_connectivity_test as plan_nodes
from ..collect.plan import ends_by_itself, lifetime, longest_window, time_allowed
from ..collect.program import probe_program
from ..collect.pull_tests import reduced
from ..collect.workspace import Workspace
from ..errors import NO_ANSWER, ProbeFailed
from ..evidence.host import Access, HostEvidence
from ..model.openshift3.site import Site3
from ..model.openshift4.site import Site4
from .kept_sessions import KeptSessions, most_starting
from .logins import inventory_secrets
from .probe import Probe
from .progress import progress
from .ssh_session import Session

Job = dict[str, Any]
_READING = threading.Lock()  # reading a certificate silences warnings, which threads share
_GRACE_SECONDS = 3.0  # once all have started, for a job to end without a further login


class ConnectivityTest:
    def __init__(self, action: ActionBase, workspace: Workspace, task_vars: dict[str, Any]) -> None:
        self._action, self._workspace, self._task_vars = action, workspace, task_vars
        self._commands: dict[str, list[str]] = {}
        self._kept = KeptSessions()
        self._staying: dict[str, Session] = {}

    def lead(self) -> list[str]:
        """Plan, and run all of it from this task if ssh alone reaches every host. Returns the hosts left to tasks."""
        hosts = self._plan()
        commands = {host: self._workspace.take("ssh", host).get("command", []) for host in hosts}
        self._kept.receive(str(self._workspace.folder))  # those that are not used end with this task
        if not all(commands.values()):
            return hosts
        self._commands = commands
        jobs = {host: self._job_with_secrets(host) for host in hosts}  # Ansible's templating is not for threads
        for host in jobs.keys() & self._workspace.load("held", "")["hosts"]:
            jobs[host].get("detach", {})["stay"] = ends_by_itself(jobs[host]["requests"])
        self._on_each(hosts, "Listening and connecting", lambda host: self._start(host, jobs[host]))
        self._on_each(hosts, "Fetching results", self.gather, self._hear_out)
        return []

    def start(self, host: str) -> None:
        if self._workspace.load("job", host):
            self._start(host, self._job_with_secrets(host))

    def gather(self, host: str) -> None:
        job = self._workspace.load("job", host)
        if "detach" not in job or self._host(host).lost is not None:
            return
        grace = _GRACE_SECONDS - self._workspace.seconds_since("window")
        if host not in self._staying or not self._staying[host].ends_within(grace):
            collect = {**job["detach"], "elapsed": self._workspace.seconds_since("window")}
            self._revisit(host, {"collect": collect, "seconds": longest_window(job["requests"]) + 5})

    def _host(self, name: str) -> HostEvidence:
        return self._workspace.host(name) or HostEvidence()

    def _plan(self) -> list[str]:
        evidence, survey_seconds = self._workspace.evidence(), self._workspace.seconds_since("survey")
        plan = plan_nodes(Site4(evidence)) if evidence.openshift4 else plan_connectivity_test(Site3(evidence))
        window = max(map(longest_window, plan.values()), default=0)
        for host, requests in plan.items():
            address = {"name": f"shiftready-{secrets.token_hex(8)}", "key": secrets.token_hex(8)}
            # In check mode nothing is left running, so the look-ups are made at once.
            job = {} if evidence.check_mode else {"seconds": lifetime(window, survey_seconds), "detach": address}
            self._workspace.save("job", host, {"requests": requests, "seconds": window, **job})
        return list(plan)

    def _job_with_secrets(self, host: str) -> Job:
        job, is_node = self._workspace.load("job", host), self._workspace.load("node", host)
        needed = (
            self._workspace.secrets() if is_node else inventory_secrets(self._action._loader, self._task_vars, host)
        )
        return {**job, "requests": needed.filled(job["requests"])}

    def _start(self, host: str, job: Job) -> None:
        self._revisit(host, job)
        self._workspace.mark("window")  # the last host to start opens the shared window

    def _hear_out(self, host: str) -> None:
        """The results of a session that stayed. They count even if a later login has failed."""
        if host not in self._staying:
            return
        visit, job = self._host(host), self._workspace.load("job", host)
        allowed = (
            _GRACE_SECONDS
            if visit.lost is not None
            else longest_window(job["requests"]) + (visit.access or Access()).timeout
        )
        with closing(self._staying.pop(host)) as session:
            try:
                if (results := session.answer(allowed)) is not None:
                    visit.lost = None
                    visit.connectivity = _reduced(results)
            except ProbeFailed as failure:
                visit.lost = visit.lost or str(failure)
        self._workspace.save_host(host, visit)

    def _run(self, host: str, job: Job, access: Access) -> Any:
        if host not in self._commands:
            return Probe(self._action, self._task_vars, access).run(**job)
        if kept := self._kept.take(host):
            try:
                return self._ask(kept, host, job, access)
            except ProbeFailed:
                if not kept.has_ended:
                    raise
                self._staying.pop(host, None)
        return self._ask(Session.open(self._commands[host]), host, job, access)

    def _ask(self, session: Session, host: str, job: Job, access: Access) -> Any:
        deadline = time.monotonic() + time_allowed(access, job)
        session.send(probe_program(**job).encode(), deadline - time.monotonic())
        if job.get("detach", {}).get("stay"):
            self._staying[host] = session
            return session.answer(deadline - time.monotonic())
        with closing(session):
            return session.answer(deadline - time.monotonic())

    def _on_each(self, hosts: list[str], activity: str, *steps: Callable[[str], None]) -> None:
        runs: list[Future[None]] = []
        with (
            ThreadPoolExecutor(most_starting(self._task_vars["ansible_forks"])) as pool,
            progress(lambda: f"{activity}: {sum(run.done() for run in runs)} of {len(hosts)} hosts"),
        ):
            for step in steps:
                runs[:] = [pool.submit(step, host) for host in hosts]
                for run in runs:
                    run.result()

    def _revisit(self, host: str, job: Job) -> None:
        visit = self._host(host)
        self._workspace.save_host(host, replace(visit, lost=NO_ANSWER))  # stands if a timeout of the user's strikes
        try:
            if (results := self._run(host, job, visit.access or Access())) is not None:
                visit.connectivity = _reduced(results)
        except ProbeFailed as failure:
            visit.lost = str(failure)
        except OSError as error:  # no process or file to be had here, which says nothing about the host
            visit.controller_error = str(error)
        self._workspace.save_host(host, visit)


def _reduced(results: dict[str, Any]) -> Any:
    with _READING:
        return reduced(results)
