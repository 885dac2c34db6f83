# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation and options. The action plugin of the same name does the work."""

DOCUMENTATION = """
module: install
short_description: Run the installer behind the gate of preflight (internal)
description:
  - The install role runs this module for you. Its options may change in any release.
author: Shiftready maintainers
options:
  step:
    description: What to do. They come in this order.
    type: str
    choices: [start, run, finish]
    required: true
  settled:
    description: The folder that M(shiftready.openshift.settle) returned.
    type: str
  workspace:
    description: The folder that the first step returned.
    type: str
  command:
    description: The role's C(shiftready_installer_command).
    type: raw
  variables:
    description: The role's C(shiftready_installer_environment).
    type: dict
    default: {}
  evidence:
    description: The file of evidence of the phase that has just ended.
    type: str
  following:
    description: The phase that followed the installer, if any.
    type: str
    choices: [postflight, diagnosis]
  wait:
    description: The role's C(shiftready_wait), so that a wrong value shows before the install.
    type: int
    default: 0
  skip:
    description: The role's C(shiftready_skip).
    type: list
    elements: str
    default: []
  fail_on:
    description: The role's C(shiftready_fail_on).
    type: str
    choices: [fail, warn, unknown, never]
    default: fail
  report_dir:
    description: The role's C(shiftready_report_dir).
    type: str
    default: shiftready-report
"""

EXAMPLES = """
- name: Read the installer command
  shiftready.openshift.install:
    step: start
    settled: "{{ settled.folder }}"
    command: [openshift-install, wait-for, install-complete]
  run_once: true
"""

RETURN = """
workspace:
  description: The folder through which the steps pass data.
  returned: from the first step
  type: str
evidence:
  description: The file with the evidence of every phase.
  returned: from the last step
  type: str
"""
