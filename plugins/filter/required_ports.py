# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from ..plugin_utils.filters.plugin import filter_module

DOCUMENTATION = """
name: required_ports
short_description: The ports on which a host of an OpenShift cluster accepts connections
version_added: 0.1.0
description:
  - The result suits M(shiftready.openshift.check_ports), M(shiftready.openshift.check_firewall) and firewalld.
  - For OpenShift 3, the ports of the installer's default network plugin and services.
  - For OpenShift 4, the TCP and UDP ports of user-provisioned infrastructure, some as ranges, without those of IPsec.
author: Shiftready maintainers (!UNKNOWN)
positional: version, api_port, network_type
extends_documentation_fragment: [shiftready.openshift.requirements]
options:
  _input:
    description:
      - For OpenShift 3, roles (V(master), V(etcd), V(node), V(router), V(lb), V(nfs), V(glusterfs)) or the groups of
        the installer.
      - For OpenShift 4, roles (V(bootstrap), V(master), V(arbiter), V(worker), V(etcd), V(router), V(lb)) or the
        groups V(masters), V(control_plane), V(arbiters) and V(workers). A worker includes V(router); add it for a
        master that runs one.
      - Other names are ignored, so C(group_names) works, but one must be known.
    type: raw
    required: true
  version:
    description:
      - The release, in quotes. Give it for OpenShift 4, because V(masters) and V(lb) exist in both generations.
      - By default 3.11, or the newest 4.x if a name exists only in OpenShift 4 and none only in OpenShift 3.
    type: str
  api_port:
    description: For OpenShift 3, the value of C(openshift_master_api_port). By default 8443.
    type: int
  network_type:
    description: For OpenShift 4. By default that of the release, which is V(OVNKubernetes) from 4.12 on.
    type: str
    choices: [OVNKubernetes, OpenShiftSDN]
    version_added: 0.3.0
"""

EXAMPLES = r"""
- name: An etcd host needs two ports
  ansible.builtin.assert:
    that: "['OSEv3', 'etcd'] | shiftready.openshift.required_ports(version='3.10') == ['2379/tcp', '2380/tcp']"

- name: A master of OpenShift 4 needs the range for NodePort services
  ansible.builtin.assert:
    that: "'30000-32767/tcp' in ['masters'] | shiftready.openshift.required_ports(version='4.16')"
"""

RETURN = """
_value:
  description: Ports such as V(8443/tcp) or V(30000-32767/udp), in ascending order.
  type: list
  elements: str
"""

FilterModule = filter_module("required_ports")
