"""The base class of every check_* module."""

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
from ..jobs.context import run_options_of
from ..jobs.site_options import version_option
from ..model.openshift3.site import Site3, cluster_roles
from ..model.ranking import arrange
from ..model.requirements import Requirements
from ..model.sites import site_of
from ..option_values import user_path
from ..options import Options
from ..report.verdict import module_failure
from .action import ModuleAction
from .inventory import inventory_of_host
from .probe import Probe
from .run_secrets import learn_secrets
from .saved_findings import saved_findings


class CheckAction(ModuleAction):
    """Checks the given evidence, or else collects on the task's host. A module overrides what it adds."""

    survey = SURVEY

    def requirements(self, options: dict[str, Any], *, in_cluster: bool) -> Requirements:
        return Requirements()

    def variable_overrides(self, options: dict[str, Any]) -> dict[str, Any]:
        """Options that replace inventory variables."""
        return {}

    def secrets(self, host: str, options: dict[str, Any], task_vars: dict[str, Any]) -> Secrets:
        return Secrets()

    def second_run(self, site: Site3) -> Requests:
        """The requests that depend on the facts of the host."""
        return lookup_requests(site, site.subjects[0])

    def perform(self, options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        host = str(self._task.delegate_to or task_vars["inventory_hostname"])
        requirements = self.requirements(
            options, in_cluster=bool(options["evidence"]) or host in cluster_roles(task_vars["groups"])
        )
        if not options["evidence"]:
            learn_secrets(self, options, task_vars, of_all_hosts=False)
            try:
                evidence = with_secrets_hidden(self.collect(host, requirements, options, task_vars))
            except ProbeFailed as error:
                return {"unreachable": True, "msg": str(error), "findings": []}
            findings = judge(site_of(evidence, requirements), self.module, options["skip"])
        elif (saved := saved_findings(path := user_path(options["evidence"]), self.module)) is not None:
            findings = saved
        else:
            findings = judge(site_of(load_evidence(path), requirements), self.module, options["skip"])
        findings = arrange(findings)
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
        evidence.run_options = run_options_of(Options.of(options))
        if options.get("etcd_disk_test"):  # the only thing that a module skips in check mode
            evidence.check_mode = bool(self._task.check_mode)
        probe = Probe(self, task_vars)
        facts = evidence.hosts[host] = probe.survey(NODE_SURVEY if evidence.openshift4 else self.survey)
        if facts.survey is None:
            raise ProbeFailed(facts.unreachable or "", connected=facts.connected)
        requests = second_run()
        facts.connectivity = reduced(probe.run(requests=requests, seconds=LOOKUP_WINDOW)) if requests else {}
