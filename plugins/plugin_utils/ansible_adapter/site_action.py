"""The action behind the check modules for OpenShift 4."""

from __future__ import annotations

from typing import Any

from ..collect.evidence import Evidence
from ..collect.openshift4.site import new_site_evidence, visit
from ..errors import InputError, ProbeFailed
from ..model.requirements import Wanted
from .check_action import CheckAction, Unreachable
from .options import asked_options, version_option
from .site_options import given_site
from .task_host import TaskHost


class SiteAction(CheckAction):
    network_parts: tuple[str, ...] = ()
    needs_one_of: tuple[str, ...] = ()

    def collect(self, host: str, wanted: Wanted, options: dict[str, Any], task_vars: dict[str, Any]) -> Evidence:
        if not any(options[name] for name in self.needs_one_of):
            raise InputError(f"give {' or '.join(self.needs_one_of)}")
        given = given_site(options, task_vars)
        evidence = new_site_evidence(given, version=version_option(options["version"], 4), offline=options["offline"])
        evidence["asked"] = asked_options(options)
        try:
            visit(evidence, given, TaskHost(self, task_vars, host), self.network_parts)
        except ProbeFailed as failure:
            raise Unreachable(str(failure)) from failure
        return evidence
