"""The action behind the check modules for OpenShift 4."""

from __future__ import annotations

from typing import Any

from ..collect.openshift4.site import collect_site, new_site_evidence
from ..errors import InputError, ProbeFailed
from ..evidence.document import Evidence
from ..model.requirements import Requirements
from .check_action import CheckAction, Unreachable
from .options import run_options_of, version_option
from .site_options import site_options_of
from .task_host import TaskHost


class SiteAction(CheckAction):
    network_parts: tuple[str, ...] = ()
    needs_one_of: tuple[str, ...] = ()

    def collect(
        self, host: str, requirements: Requirements, options: dict[str, Any], task_vars: dict[str, Any]
    ) -> Evidence:
        if not any(options[name] for name in self.needs_one_of):
            raise InputError(f"give {' or '.join(self.needs_one_of)}")
        given = site_options_of(options, task_vars)
        evidence = Evidence(
            version=version_option(options["version"], 4),
            offline=options["offline"],
            run_options=run_options_of(options),
            openshift4=new_site_evidence(given),
        )
        try:
            collect_site(evidence, given, TaskHost(self, task_vars, host), self.network_parts)
        except ProbeFailed as failure:
            raise Unreachable(str(failure)) from failure
        return evidence
