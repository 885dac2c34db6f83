"""Checks install-config.yaml."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.site_action import SiteAction


class ActionModule(SiteAction):
    needs_one_of = ("install_dir",)
