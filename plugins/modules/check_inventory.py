# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation and options. The action plugin of the same name does the work."""

DOCUMENTATION = """
module: check_inventory
short_description: Judge an openshift-ansible inventory
description:
  - Applies every rule of the 3.x installer that the files decide, and some that it misses. No host is contacted.
  - The result is the same for every host, so use C(run_once).
author: Shiftready maintainers
extends_documentation_fragment: [shiftready.openshift.check]
options:
  inventory:
    description: An INI or YAML file or a directory on the controller. By default, the inventory of the play.
    type: str
  installer_command:
    description: The installer's command, as a list or one line. Only its Ansible's C(--version) is run.
    type: raw
"""

EXAMPLES = """
- name: Judge the inventory of this play
  shiftready.openshift.check_inventory:
  run_once: true

- name: Judge a file for one installer, and keep going
  shiftready.openshift.check_inventory:
    inventory: hosts
    version: "3.11.570"
    fail_on: never
  run_once: true
  register: verdict
"""

RETURN = """
findings:
  description: What was found, worst first, with the fields C(id), C(status), C(hosts), C(message), C(evidence), C(fix)
    and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
"""
