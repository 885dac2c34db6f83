# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: list_machines
short_description: Internal. List the 4.x machines whose SSH port is open
version_added: 0.3.0
description: [A step of this collection's roles.]
extends_documentation_fragment: [shiftready.openshift.internal]
options:
  workspace: {description: The folder with the data of the job., type: str, required: true}
"""

EXAMPLES = """
- name: Use the role instead
  ansible.builtin.import_role:
    name: shiftready.openshift.diagnose
"""
