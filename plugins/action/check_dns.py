"""Checks what names resolve to on a host, or the records of an OpenShift 4 cluster."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.ansible_adapter.site_action import SiteAction
from ..plugin_utils.collect.openshift4.site import DNS
from ..plugin_utils.errors import InputError
from ..plugin_utils.evidence.document import Evidence
from ..plugin_utils.jobs.site_options import selects_openshift4
from ..plugin_utils.model.requirements import Requirements, parse_addresses, parse_record
from ..plugin_utils.options import Options


class ActionModule(SiteAction):
    network_parts = (DNS,)
    needs_one_of = ("cluster_domain", "install_dir", "dns_files")

    def requirements(self, options: dict[str, Any], *, in_cluster: bool) -> Requirements:
        return Requirements(
            names=dict(map(parse_record, options["names"])), nameservers=parse_addresses(options["nameservers"])
        )

    def collect(
        self, host: str, requirements: Requirements, options: dict[str, Any], task_vars: dict[str, Any]
    ) -> Evidence:
        if selects_openshift4(Options.of(options)):
            return super().collect(host, requirements, options, task_vars)
        if options["offline"]:
            raise InputError("offline needs dns_files to check")
        return CheckAction.collect(self, host, requirements, options, task_vars)
