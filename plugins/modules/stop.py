# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: stop
short_description: Internal. Fail with the verdict
version_added: 0.3.0
description: [A step of this collection's roles.]
extends_documentation_fragment: [shiftready.openshift.internal]
options:
  msg: {description: Why the play stops., type: str, required: true}
"""

EXAMPLES = """
- name: Use the role instead
  ansible.builtin.import_role:
    name: shiftready.openshift.preflight
"""
