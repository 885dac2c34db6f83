# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from ..plugin_utils.filters.plugin import filter_module

DOCUMENTATION = """
name: explain
short_description: The cause of a failure in a command's output
version_added: 0.1.0
description:
  - Applies the rules of M(shiftready.openshift.diagnose) to text that a task has registered.
author: Shiftready maintainers (!UNKNOWN)
extends_documentation_fragment: [shiftready.openshift.requirements]
options:
  _input:
    description: Text, a list of lines, or a registered result with or without a loop.
    type: raw
    required: true
"""

EXAMPLES = r"""
- name: The first finding is the cause
  ansible.builtin.assert:
    that: (result | shiftready.openshift.explain | first).id == 'dns.missing_record'
  vars:
    result:
      stderr: "dial tcp: lookup api.ocp.example.com on 192.0.2.5:53: no such host"
"""

RETURN = """
_value:
  description: Findings, with the cause first. If no cause is proven, none has the status V(fail).
  type: list
  elements: dict
"""

FilterModule = filter_module("explain")
