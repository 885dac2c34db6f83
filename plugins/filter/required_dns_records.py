# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from ..plugin_utils.ansible_adapter.filters import filter_module
from ..plugin_utils.jobs.site_options import version_option
from ..plugin_utils.knowledge.releases4 import NEWEST, parse_release4
from ..plugin_utils.model.openshift4.dns.records import required_records
from ..plugin_utils.model.openshift4.site_options import parse_domain, parse_nodes
from ..plugin_utils.model.requirements import parse_addresses
from ..plugin_utils.option_values import as_list

DOCUMENTATION = """
name: required_dns_records
short_description: The DNS records that an OpenShift 4 cluster needs
description:
  - For user-provisioned infrastructure. The result suits a zone template, a DNS module or a ticket.
author: Shiftready maintainers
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


def required_dns_records(
    domain: object, nodes: object = (), version: object = None, api_address: object = "", ingress_address: object = ""
) -> list[dict[str, str]]:
    release = parse_release4(version_option(version, 4) or f"4.{NEWEST}", "")
    api, ingress = (parse_addresses(str(given))[0] if given else "" for given in (api_address, ingress_address))
    return required_records(parse_domain(domain), parse_nodes(as_list(nodes)), release.minors, api, ingress)


FilterModule = filter_module(required_dns_records)
