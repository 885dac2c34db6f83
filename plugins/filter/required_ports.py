# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from ..plugin_utils.filters.plugin import filter_module

DOCUMENTATION = """
name: required_ports
short_description: The ports on which a host of an OpenShift 3 cluster listens
version_added: 0.1.0
description:
  - For the installer's default network plugin and ports. The result suits M(shiftready.openshift.check_ports).
author: Shiftready maintainers (!UNKNOWN)
extends_documentation_fragment: [shiftready.openshift.requirements]
positional: version, api_port
options:
  _input:
    description:
      - Roles (V(master), V(etcd), V(node), V(router), V(lb), V(nfs), V(glusterfs)) or the groups of the installer.
      - Other names are ignored, so C(group_names) works, but one must be known.
    type: raw
    required: true
  version:
    description: The release.
    type: str
    default: "3.11"
  api_port:
    description: The value of C(openshift_master_api_port).
    type: int
    default: 8443
"""

EXAMPLES = r"""
- name: An etcd host needs two ports
  ansible.builtin.assert:
    that: "['OSEv3', 'etcd'] | shiftready.openshift.required_ports(version='3.10') == ['2379/tcp', '2380/tcp']"
"""

RETURN = """
_value:
  description: Ports such as V(8443/tcp), in ascending order.
  type: list
  elements: str
"""

FilterModule = filter_module("required_ports")
