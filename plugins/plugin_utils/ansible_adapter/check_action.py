"""The base class of every check_* module."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ..checks.runner import judge
from ..collect.facts import BASE_FACTS, NODE_FACTS, Requests
from ..collect.openshift3.lookups import LOOKUP_WINDOW, lookup_requests
from ..collect.pull_tests import with_parsed_certificates
from ..collect.secrets import Secrets
from ..errors import ProbeFailed
from ..evidence.document import Evidence
from ..jobs.context import NoInventory, run_options_of
from ..jobs.host_roles import generation_of, roles_4
from ..jobs.site_options import version_option
from ..knowledge.node_ports4 import LB
from ..model.finding import Finding
from ..model.openshift3.site import Site3, cluster_roles
from ..model.ranking import arrange
from ..model.requirements import Requirements
from ..model.sites import site_of
from ..option_values import user_path
from .action import Result
from .finishing import saved_findings
from .inventory import inventory_of_host
from .module_action import ModuleAction
from .probe import Probe


class CheckAction(ModuleAction):
    """Checks the given evidence, or else collects on the task's host. A module overrides what it adds."""

    facts = BASE_FACTS
    facts_4 = NODE_FACTS

    def requirements(self) -> Requirements:
        return Requirements()

    def variable_overrides(self) -> dict[str, str]:
        """Options that replace inventory variables."""
        return {}

    def secrets(self) -> Secrets:
        return Secrets()

    def second_run(self, site: Site3) -> Requests:
        """The requests that depend on the facts of the host."""
        return lookup_requests(site, site.subjects[0])

    @property
    def generation(self) -> int:
        return generation_of(self.host, self.task_vars["groups"], self.options.version)

    @property
    def roles_4(self) -> tuple[str, ...]:
        """Empty unless the task collects on a host of OpenShift 4."""
        is_four = self.generation == 4 and not self.options.evidence
        return roles_4(self.host, self.task_vars["groups"]) if is_four else ()

    @property
    def in_cluster(self) -> bool:
        """Whether the task has defaults from the groups of OpenShift 3, or from evidence."""
        if self.options.evidence:
            return True
        return self.generation == 3 and self.host in cluster_roles(self.task_vars["groups"])

    def host_requirements(self) -> Requirements:
        """On a 4.x host, roles that openshift-ansible lacks, so that only the rules for any machine apply."""
        requirements = self.requirements()
        if self.generation == 3 or self.options.evidence or requirements.roles:
            return requirements
        return replace(requirements, roles=("worker" if {*self.roles_4} - {LB} else "helper",))

    def evaluate(self) -> tuple[list[Finding], Result]:
        requirements = self.host_requirements()  # a wrong option fails the task before any host is contacted
        findings = saved_findings(user_path(self.options.evidence), self.module) if self.options.evidence else None
        if findings is None:
            findings = judge(site_of(self.evidence(), requirements), self.module, self.options.skip)
        return arrange(findings), {}

    def collect(self) -> Evidence:
        version = version_option(self.options.version, self.generation)
        if self.generation == 3:
            inventory = inventory_of_host(self._loader, self.task_vars, self.host, self.variable_overrides())
            evidence = Evidence(inventory=inventory, version=version)
        else:
            evidence = Evidence(inventory=NoInventory().read())
        secrets = self.secrets()
        return self.collect_host(
            evidence, lambda: secrets.filled(self.second_run(Site3(evidence, self.host_requirements())))
        )

    def collect_host(self, evidence: Evidence, second_run: Callable[[], Requests]) -> Evidence:
        evidence.run_options, evidence.single_host = run_options_of(self.options), self.host
        # The disk test is the only thing that a module skips in check mode.
        evidence.check_mode = self.options.etcd_disk_test and bool(self._task.check_mode)
        probe = Probe(self, self.task_vars)
        host = evidence.hosts[self.host] = probe.collect_facts(self.facts_4 if evidence.openshift4 else self.facts)
        if host.facts is None:
            raise ProbeFailed(host.unreachable or "", connected=host.connected)
        requests = second_run()
        host.connectivity = (
            with_parsed_certificates(probe.run(requests=requests, seconds=LOOKUP_WINDOW)) if requests else {}
        )
        return evidence
