# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Fails as ansible.builtin.fail does, but without an excerpt of the role's YAML."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.action import Action, Result


class ActionModule(Action):
    def execute(self) -> Result:
        return self.fail(str(self._task.args["msg"]))
