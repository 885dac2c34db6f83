"""The action behind every check_* module."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..checks.runner import judge
from ..collect.openshift3.lookups import LOOKUP_WINDOW, lookup_requests
from ..collect.pull_tests import reduced
from ..collect.secrets import Secrets
from ..collect.survey import NODE_SURVEY, SURVEY, Requests
from ..errors import ProbeFailed
from ..evidence.document import Evidence
from ..evidence.storage import load_evidence, with_secrets_hidden
from ..model.openshift3.site import Site3, cluster_roles
from ..model.ranking import arrange
from ..model.requirements import Requirements
from ..model.sites import site_of
from ..report.verdict import module_failure
from .action import Action
from .inventory import inventory_of_host
from .options import run_options_of, user_path, version_option
from .probe import Probe
from .run_secrets import learn_secrets


class Unreachable(Exception):
    pass


class CheckAction(Action):
    """Judges given evidence, or else collects on the task's host. A module overrides what it adds."""

    survey = SURVEY

    def requirements(self, options: dict[str, Any], *, in_cluster: bool) -> Requirements:
        return Requirements()

    def variable_overrides(self, options: dict[str, Any]) -> dict[str, Any]:
        """Options that stand in for inventory variables."""
        return {}

    def secrets(self, host: str, options: dict[str, Any], task_vars: dict[str, Any]) -> Secrets:
        return Secrets()

    def second_run(self, site: Site3) -> Requests:
        """What to ask of the host once it has been surveyed."""
        return lookup_requests(site, site.subjects[0])

    def perform(self, options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        host = str(self._task.delegate_to or task_vars["inventory_hostname"])
        requirements = self.requirements(
            options, in_cluster=bool(options["evidence"]) or host in cluster_roles(task_vars["groups"])
        )
        try:
            if options["evidence"]:
                evidence = load_evidence(user_path(options["evidence"]))
            else:
                learn_secrets(self, options, task_vars, of_all_hosts=False)
                evidence = with_secrets_hidden(self.collect(host, requirements, options, task_vars))
        except Unreachable as error:
            return {"unreachable": True, "msg": str(error), "findings": []}
        findings = arrange(judge(site_of(evidence, requirements), self.module, options["skip"]))
        summary = module_failure(findings, options["fail_on"])
        result = {"findings": [finding.as_data() for finding in findings]}
        return {**result, "failed": True, "msg": summary} if summary else result

    def collect(
        self, host: str, requirements: Requirements, options: dict[str, Any], task_vars: dict[str, Any]
    ) -> Evidence:
        inventory = inventory_of_host(self._loader, task_vars, host, self.variable_overrides(options))
        evidence = Evidence(inventory=inventory, version=version_option(options.get("version")), single_host=host)
        secrets = self.secrets(host, options, task_vars)
        self.collect_host(
            host, evidence, options, task_vars, lambda: secrets.filled(self.second_run(Site3(evidence, requirements)))
        )
        return evidence

    def collect_host(
        self,
        host: str,
        evidence: Evidence,
        options: dict[str, Any],
        task_vars: dict[str, Any],
        second_run: Callable[[], Requests],
    ) -> None:
        evidence.run_options = run_options_of(options)
        if options.get("etcd_disk_test"):  # the one thing that a module alone leaves out in check mode
            evidence.check_mode = bool(self._task.check_mode)
        probe = Probe(self, task_vars)
        visit = evidence.hosts[host] = probe.survey(NODE_SURVEY if evidence.openshift4 else self.survey)
        if visit.survey is None:
            raise Unreachable(visit.unreachable)
        try:
            requests = second_run()
            visit.connectivity = reduced(probe.run(requests=requests, seconds=LOOKUP_WINDOW)) if requests else {}
        except ProbeFailed as failure:
            raise Unreachable(str(failure)) from failure
