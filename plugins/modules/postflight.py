# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation and options. The action plugin of the same name does the work."""

DOCUMENTATION = """
module: postflight
short_description: Gather the evidence of an installed cluster (internal)
description:
  - The postflight role runs this module for you. Its options may change in any release.
author: Shiftready maintainers
extends_documentation_fragment: [shiftready.openshift.site]
options:
  step:
    description: What to do. They come in this order.
    type: str
    choices: [start, visit, choose, look, finish]
    required: true
  settled:
    description: The folder that M(shiftready.openshift.settle) returned.
    type: str
  workspace:
    description: The folder that the first step returned.
    type: str
  version:
    description: The role's C(shiftready_version).
    type: raw
  kubeconfig:
    description: The role's C(shiftready_kubeconfig).
    type: list
    elements: str
    default: []
  vantage:
    description: The role's C(shiftready_vantage).
    type: str
  wait:
    description: The role's C(shiftready_wait).
    type: int
    default: 0
  skip:
    description: The role's C(shiftready_skip).
    type: list
    elements: str
    default: []
"""

EXAMPLES = """
- name: Read the input
  shiftready.openshift.postflight:
    step: start
    settled: "{{ settled.folder }}"
    install_dir: install
  run_once: true
"""

RETURN = """
workspace:
  description: The folder through which the steps pass data.
  returned: from the first step
  type: str
evidence:
  description: The file of evidence.
  returned: from the last step
  type: str
"""
