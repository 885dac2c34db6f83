# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks the load balancer."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.site_action import SiteAction
from ..plugin_utils.collect.openshift4.site import LOAD_BALANCER


class ActionModule(SiteAction):
    network_parts = (LOAD_BALANCER,)
    needs_one_of = ("lb_config", "address", "cluster_domain", "install_dir")
