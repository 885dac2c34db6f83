"""Starts a postflight."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.action import Result
from ..plugin_utils.ansible_adapter.start_action import StartAction
from ..plugin_utils.collect.workspace import Workspace
from ..plugin_utils.evidence.document import Evidence
from ..plugin_utils.jobs import postflight
from ..plugin_utils.jobs.context import Context
from ..plugin_utils.options import Options


class ActionModule(StartAction):
    job = "postflight"

    def start(self, options: Options, context: Context, workspace: Workspace) -> Evidence:
        return postflight.start(options, context)

    def prepare_tasks(self, evidence: Evidence, options: Options, workspace: Workspace) -> Result:
        return {"wait": options.wait or 0}
