# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation and options. The action plugin of the same name does the work."""

DOCUMENTATION = """
module: diagnose
short_description: Name the cause of a failed OpenShift or OKD install
description:
  - Reads logs, pasted terminal output and gather bundles, each known by its content, and judges their facts together.
  - With only symptoms it claims no cause, and returns leads with the commands that would settle them.
  - It looks at no live site. The role of the same name does.
author: Shiftready maintainers
options:
  logs:
    description:
      - Files, archives or folders on the task's host.
      - On another host than the controller they must be plain text of up to 8 MiB each, given by absolute paths.
    type: list
    elements: str
    default: []
    aliases: [path]
  output:
    description: Text, or a registered result such as C(ansible_failed_result).
    type: raw
  install_dir:
    description: The directory of C(openshift-install). Its log is read, and on the controller its newest gather bundle.
    type: str
  evidence:
    description: A file of evidence on the controller, as the role collects it, in place of the options above.
    type: str
  skip:
    description: Topics, ids or globs to leave out. What they would have found is returned as skipped.
    type: list
    elements: str
    default: []
  fail_on:
    description: The mildest status of a finding that fails the task.
    type: str
    choices: [fail, warn, unknown, never]
    default: never
attributes:
  check_mode:
    description: The module changes nothing, so it runs in check mode too.
    support: full
"""

EXAMPLES = """
- name: Find out why the install failed
  shiftready.openshift.diagnose:
    logs: [ansible.log, pasted.txt]
  delegate_to: localhost
  register: diagnosis
"""

RETURN = """
findings:
  description: The cause first, then further faults, leads and symptoms. The fields are those of the check modules.
  returned: unless nothing could be read
  type: list
  elements: dict
stage:
  description: Where the install stopped. Empty if nothing tells.
  returned: unless nothing could be read
  type: str
"""
