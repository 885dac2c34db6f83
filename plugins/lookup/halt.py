# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Ends the playbook from the condition of a meta task, which Ansible evaluates in its main process."""

from __future__ import annotations

from typing import Any

from ansible import constants
from ansible.plugins.lookup import LookupBase
from ansible.utils.display import Display

DOCUMENTATION = """
name: halt
short_description: Internal. End the playbook with the verdict
version_added: 0.3.0
author: Shiftready maintainers (!UNKNOWN)
description: [A step of this collection's roles. Any release may change it.]
options:
  _terms: {description: Why the playbook ends., type: list, elements: str, required: true}
"""

EXAMPLES = """
- name: Use the role instead
  ansible.builtin.import_role:
    name: shiftready.openshift.preflight
"""

_HOST_FAILED = 2  # the exit status of ansible-playbook after a failed task


class LookupModule(LookupBase):
    def run(self, terms: list[Any], variables: dict[str, Any] | None = None, **kwargs: Any) -> list[Any]:
        # Any other exception would be printed with an excerpt of the task. Ansible cleans up after this one too.
        colour = constants.config.get_config_value("COLOR_ERROR")
        Display().display(f"{' '.join(map(str, terms))} No later play was run.", color=colour, stderr=True)
        raise SystemExit(_HOST_FAILED)
