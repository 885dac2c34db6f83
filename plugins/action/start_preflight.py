"""Starts a preflight."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.start_action import StartAction
from ..plugin_utils.collect.workspace import Workspace
from ..plugin_utils.evidence.document import Evidence
from ..plugin_utils.jobs import preflight
from ..plugin_utils.jobs.context import Context
from ..plugin_utils.options import Options


class ActionModule(StartAction):
    job = "preflight"

    def start(self, options: Options, context: Context, workspace: Workspace) -> Evidence:
        evidence, secrets = preflight.start(options, context)
        if evidence.openshift4 and evidence.openshift4.options.booted:
            workspace.save_secrets(secrets)
        return evidence
