"""Starts a diagnosis."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.start_action import StartAction
from ..plugin_utils.collect.workspace import Workspace
from ..plugin_utils.evidence.document import Evidence
from ..plugin_utils.jobs import diagnose
from ..plugin_utils.jobs.context import Context
from ..plugin_utils.options import Options


class ActionModule(StartAction):
    job = "diagnose"

    def start(self, options: Options, context: Context, workspace: Workspace) -> Evidence:
        return diagnose.start(options, context)
