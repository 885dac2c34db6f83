# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks agent-config.yaml."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.site_action import SiteAction


class ActionModule(SiteAction):
    needs_one_of = ("install_dir",)
    asks_installer = True
