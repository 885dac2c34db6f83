"""The first task of each job: it resolves the options, and collects what the controller can by itself."""

from __future__ import annotations

from ..collect.workspace import Workspace
from ..evidence.document import Evidence, InstallEvidence
from ..jobs import install
from ..jobs.context import Context
from ..options import Options
from .action import Action, Result, TaskVars
from .helper_root import wants_root
from .play_inventory import PlayInventory
from .plays import new_workspace, refuse_unsynchronized_play, remote_hosts
from .progress import progress
from .run import Run, compare_hosts
from .run_secrets import learn_secrets
from .unused import unused_at_site


class StartAction(Action):
    job = ""

    def start(self, options: Options, context: Context, workspace: Workspace) -> Evidence:
        raise NotImplementedError

    def execute(self, task_vars: TaskVars) -> Result:
        run, workspace = self._resolved_run(task_vars), new_workspace()
        run.save(workspace)
        result = {
            "workspace": str(workspace.folder),
            "evidence": str(workspace.evidence_file),
            "skip": run.options.skip,
            "replays": bool(run.options.evidence),
        }
        if run.options.evidence:
            return {**result, "hosts": [], "no_hosts": True, "vantage": "", "tests_connectivity": False}
        task_vars = {**task_vars, "groups": run.own_groups(task_vars["groups"])}
        context = Context(PlayInventory(self._loader, task_vars), bool(self._task.check_mode), run.host_skips)
        with progress(lambda: "Still reading files and checking the network"):
            learn_secrets(self, vars(run.options), task_vars)
            if self.job != "diagnose":
                refuse_unsynchronized_play(self, task_vars, run.role)
            evidence = self.start(run.options, context, workspace)
        if not (self.job == "postflight" and run.role == "install"):  # its preflight has listed them
            _note_unused(run, evidence, task_vars)
        workspace.save_evidence(evidence)
        hosts = [] if evidence.offline else [host for host in evidence.hosts if host in context.inventory.active_hosts]
        return {**result, "hosts": hosts, "no_hosts": not hosts, **self.prepare_tasks(evidence, run.options, workspace)}

    def _resolved_run(self, task_vars: TaskVars) -> Run:
        if not (folder := self._task.args.get("workspace")):
            run = compare_hosts(self.job, self, task_vars)
            run.resolve_options(self.job, self, task_vars)
            return run
        earlier = Workspace(folder)  # the install role has run the installer
        earlier.recall_secrets()
        run = Run.load(earlier)
        run.resolve_options(self.job, self, task_vars)
        run.options = install.next_options(run.options, earlier.evidence_as(InstallEvidence).install.run)
        return run

    def prepare_tasks(self, evidence: Evidence, options: Options, workspace: Workspace) -> Result:
        """What the role's next tasks need in the workspace and in their conditions."""
        workspace.mark("survey")
        site = evidence.openshift4
        if site is None:
            is_three = evidence.inventory is not None
            return {"generation": 3 if is_three else 0, "vantage": "", "tests_connectivity": is_three}
        workspace.mark("openshift4")
        for host in site.options.booted:
            workspace.save("node", host, {"booted": True})
        # The controller is the vantage host only to read its own firewall with the play's become.
        vantage = "" if options.offline else options.vantage or ("localhost" if wants_root(evidence) else "")
        return {"generation": 4, "vantage": vantage, "tests_connectivity": bool(site.options.booted)}


def _note_unused(run: Run, evidence: Evidence, task_vars: TaskVars) -> None:
    used_hosts = {*run.site_hosts, *run.source_hosts.values()}
    evidence.run_options.unused = run.unused | unused_at_site(
        run.role, run.options, evidence, run.given, used_hosts, task_vars
    )
    if evidence.openshift4 and not run.options.vantage:
        evidence.run_options.remote_play = remote_hosts(run.site_hosts, task_vars)
