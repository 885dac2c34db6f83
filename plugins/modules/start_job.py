# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: start_job
short_description: Internal. Read the variables and files of a job
version_added: 0.3.0
description: [A step of this collection's roles.]
extends_documentation_fragment: [shiftready.openshift.internal]
options:
  job: {description: The name of the role., type: str, required: true}
  after_install: {description: The workspace of the install that this job follows., type: str}
"""

EXAMPLES = """
- name: Use the role instead
  ansible.builtin.import_role:
    name: shiftready.openshift.preflight
"""
