# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: check_inventory
short_description: Check an openshift-ansible inventory
version_added: 0.1.0
description:
  - Applies every rule of the 3.x installer that needs only the files, and some that it lacks. No host is contacted.
  - The result is the same for every host, so use C(run_once).
extends_documentation_fragment: [shiftready.openshift.options.check_inventory]
"""

EXAMPLES = """
- name: Check the inventory of this play
  shiftready.openshift.check_inventory:
  run_once: true

- name: Check a file for one installer, and keep going
  shiftready.openshift.check_inventory:
    inventory: hosts
    version: "3.11.570"
    fail_on: never
  run_once: true
  register: verdict
"""

RETURN = """
findings:
  description: Worst first, each with C(id), C(status), C(hosts), C(message), C(evidence), C(fix) and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
"""
