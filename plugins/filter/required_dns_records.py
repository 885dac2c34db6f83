# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from ..plugin_utils.filters.plugin import filter_module

DOCUMENTATION = """
name: required_dns_records
short_description: The DNS records that an OpenShift 4 cluster needs
version_added: 0.1.0
description:
  - For user-provisioned infrastructure. The result suits a zone template, a DNS module or a ticket.
author: Shiftready maintainers (!UNKNOWN)
extends_documentation_fragment: [shiftready.openshift.requirements]
positional: nodes, version
options:
  _input:
    description: The cluster's name and base domain, such as C(ocp.example.com).
    type: str
    required: true
  nodes:
    description: Mappings of C(name), C(role) and C(address). A short name is put under the cluster's domain.
    type: list
    elements: dict
    default: []
  version:
    description: The release. Up to 4.3 etcd needs records too. By default the newest known.
    type: str
  api_address:
    description: The address of the API load balancer.
    type: str
  ingress_address:
    description: The address of the ingress load balancer. By default O(api_address).
    type: str
"""

EXAMPLES = r"""
- name: Three names for the load balancer, and two records for each node
  ansible.builtin.assert:
    that:
      - records | map(attribute='type') | list == ['A', 'A', 'A', 'A', 'PTR']
      - "records[1] == {'name': 'api-int.ocp.example.com', 'type': 'A', 'value': '192.0.2.5'}"
  vars:
    nodes: [{name: master0, role: master, address: 192.0.2.21}]
    records: "{{ 'ocp.example.com' | shiftready.openshift.required_dns_records(nodes, api_address='192.0.2.5') }}"
"""

RETURN = """
_value:
  description: Mappings of C(name), C(type) and C(value). The value is empty where no address was given.
  type: list
  elements: dict
"""

FilterModule = filter_module("required_dns_records")
