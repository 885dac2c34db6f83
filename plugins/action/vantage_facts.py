# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads the files of a 4.x site and checks its network from the vantage host."""

from __future__ import annotations

from dataclasses import replace
from glob import escape

from ..plugin_utils.ansible_adapter.action import Result, WorkspaceAction
from ..plugin_utils.ansible_adapter.helper_root import collect_as_root
from ..plugin_utils.ansible_adapter.live import warn
from ..plugin_utils.ansible_adapter.progress import progress
from ..plugin_utils.ansible_adapter.run import Run
from ..plugin_utils.ansible_adapter.task_host import TaskHost
from ..plugin_utils.collect.install_secrets import learn_install_secrets
from ..plugin_utils.collect.secrets import Secrets
from ..plugin_utils.errors import ProbeFailed
from ..plugin_utils.jobs.preflight import collect_from
from ..plugin_utils.readers.known_secrets import KNOWN_SECRETS


class ActionModule(WorkspaceAction):
    def perform(self) -> Result:
        evidence = self.workspace.evidence()
        section = evidence.require_openshift4()
        if evidence.offline and self._connection.transport != "local":  # an inventory may point localhost elsewhere
            section.failure = ""
            self.workspace.save_evidence(evidence)
            return {}
        site = replace(
            section.options, ignition_url=Run.load(self.workspace).options.ignition_url
        )  # with its credentials
        secrets: Secrets | None
        try:
            if site.vantage:
                with progress(lambda: f"Still collecting from {site.vantage}"):
                    vantage = TaskHost(self, self.task_vars, site.vantage)
                    if reason := KNOWN_SECRETS.hide(vantage.become_error or ""):
                        warn(f"become failed on {site.vantage}, so its files are read without it: {reason}")
                    learn_install_secrets(vantage, [escape(vantage.path(site.install_dir))] if site.install_dir else [])
                    secrets = collect_from(vantage, evidence, site)
            else:  # the controller has collected everything that does not need root
                secrets = collect_as_root(self, self.task_vars, evidence, site)
            if secrets and site.booted:
                self.workspace.save_secrets(secrets)
            section.failure = ""
        except ProbeFailed as failure:
            section.failure = str(failure)
        self.workspace.save_evidence(evidence)
        return {}
