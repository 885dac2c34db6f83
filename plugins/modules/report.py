# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation and options. The action plugin of the same name does the work."""

DOCUMENTATION = """
module: report
short_description: Print and write the report of a role (internal)
description:
  - The roles run this module for you. Its options may change in any release.
author: Shiftready maintainers
options:
  settled:
    description: The folder that M(shiftready.openshift.settle) returned.
    type: str
    required: true
  evidence:
    description: The file of evidence that was judged.
    type: str
    required: true
  results:
    description: The registered results of the check modules. Without them the evidence is judged here.
    type: list
    elements: dict
  report_dir:
    description: The role's C(shiftready_report_dir).
    type: str
    default: shiftready-report
  skip:
    description: The role's C(shiftready_skip).
    type: list
    elements: str
    default: []
  anonymize:
    description: The role's C(shiftready_anonymize).
    type: bool
    default: false
  fail_on:
    description: The role's C(shiftready_fail_on).
    type: str
    choices: [fail, warn, unknown, never]
    default: fail
"""

EXAMPLES = """
- name: Report
  shiftready.openshift.report:
    settled: "{{ settled.folder }}"
    evidence: "{{ collected.evidence }}"
    results: ["{{ dns_check }}"]
  run_once: true
"""

RETURN = """
verdict:
  description: As in C(report.json).
  returned: success
  type: str
failure:
  description: Why the play must stop. Empty if it may go on.
  returned: success
  type: str
halts:
  description: Whether the whole playbook must be ended, as a failed task would let later plays run.
  returned: success
  type: bool
stats:
  description: For C(set_stats).
  returned: success
  type: dict
path:
  description: Where C(report.json) was written.
  returned: success
  type: str
"""
