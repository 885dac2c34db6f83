# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from ..plugin_utils.filters.plugin import filter_module

DOCUMENTATION = """
name: static_pod_names
short_description: The names of the control plane pods on an OpenShift 3 master
version_added: 0.1.0
description:
  - From 3.10 on the kubelet runs the control plane, and ends each pod's name with the name of the node.
author: Shiftready maintainers (!UNKNOWN)
extends_documentation_fragment: [shiftready.openshift.requirements]
options:
  _input:
    description: The node's name.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: The installer will wait for these
  ansible.builtin.assert:
    that: >-
      'Master1' | shiftready.openshift.static_pod_names
      == ['master-etcd-master1', 'master-api-master1', 'master-controllers-master1']
"""

RETURN = """
_value:
  description: The pods of etcd, the API and the controllers.
  type: list
  elements: str
"""

FilterModule = filter_module("static_pod_names")
