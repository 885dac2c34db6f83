"""Starts an install with its preflight."""

from __future__ import annotations

from ..plugin_utils.collect.workspace import Workspace
from ..plugin_utils.evidence.document import Evidence
from ..plugin_utils.jobs.context import Context
from ..plugin_utils.jobs.install import check_options
from ..plugin_utils.options import Options
from . import start_preflight


class ActionModule(start_preflight.ActionModule):
    job = "install"

    def start(self, options: Options, context: Context, workspace: Workspace) -> Evidence:
        check_options(options)
        return super().start(options, context, workspace)
