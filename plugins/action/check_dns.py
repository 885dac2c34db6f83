# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks what names resolve to on a host, or the records of an OpenShift 4 cluster."""

from __future__ import annotations

from dataclasses import replace

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.ansible_adapter.site_action import SiteAction
from ..plugin_utils.collect.openshift4.site import DNS
from ..plugin_utils.errors import InputError
from ..plugin_utils.evidence.document import Evidence
from ..plugin_utils.jobs.site_options import selects_openshift4
from ..plugin_utils.model.requirements import Requirements, parse_addresses, parse_record


class ActionModule(SiteAction):
    network_parts = (DNS,)
    needs_one_of = ("cluster_domain", "install_dir", "dns_files")

    def requirements(self) -> Requirements:
        return Requirements(
            names=dict(map(parse_record, self.arguments["names"])),
            nameservers=parse_addresses(self.options.nameservers),
        )

    def collect(self) -> Evidence:
        if selects_openshift4(replace(self.options, version="") if self.arguments["names"] else self.options):
            return super().collect()
        if self.options.offline:
            raise InputError("offline needs dns_files to check")
        return CheckAction.collect(self)
