# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks Ignition files and boot entries."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.site_action import SiteAction
from ..plugin_utils.collect.openshift4.site import WEB


class ActionModule(SiteAction):
    network_parts = (WEB,)
    needs_one_of = ("install_dir", "ignition_url", "boot_files")
