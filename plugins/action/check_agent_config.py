# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks agent-config.yaml."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.site_action import SiteAction
from ..plugin_utils.errors import InputError
from ..plugin_utils.evidence.document import Evidence
from ..plugin_utils.model.openshift4.inputs import SiteInputs


class ActionModule(SiteAction):
    needs_one_of = ("install_dir",)
    asks_installer = True

    def collect(self) -> Evidence:
        evidence = super().collect()
        if not SiteInputs(evidence).agent:
            raise InputError(f"{self.arguments['install_dir']} has no agent-config.yaml, and no file made from one")
        return evidence
