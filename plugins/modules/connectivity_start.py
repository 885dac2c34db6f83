# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation and options. The action plugin of the same name does the work."""

DOCUMENTATION = """
module: connectivity_start
short_description: Start the connectivity test on a host (internal)
description: The roles run this module for you. Its options may change in any release.
author: Shiftready maintainers
options:
  workspace:
    description: The folder through which the role's tasks pass data.
    type: str
    required: true
"""

EXAMPLES = """
- name: Start the connectivity test on a host
  shiftready.openshift.connectivity_start:
    workspace: "{{ run.workspace }}"
"""
