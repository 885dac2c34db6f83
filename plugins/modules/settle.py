# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation and options. The action plugin of the same name does the work."""

DOCUMENTATION = """
module: settle
short_description: Compare the C(shiftready_) variables of all hosts (internal)
description:
  - The roles run this module for you. Its options may change in any release.
  - It fails for a near miss of a variable's name, and where the hosts describe several clusters.
author: Shiftready maintainers
options:
  role:
    description: The role that is about to run.
    type: str
    choices: [preflight, diagnose, postflight, install]
    required: true
"""

EXAMPLES = """
- name: Compare the variables of all hosts
  shiftready.openshift.settle:
    role: preflight
  run_once: true
  register: settled
"""

RETURN = """
folder:
  description: For the option C(settled) of the other internal modules.
  returned: success
  type: str
skip:
  description: The part of C(shiftready_skip) that holds for the whole run.
  returned: success
  type: list
  elements: str
replays:
  description: Whether C(evidence) is given.
  returned: success
  type: bool
evidence:
  description: The role's C(shiftready_evidence), on whichever host it is set.
  returned: success
  type: str
"""
