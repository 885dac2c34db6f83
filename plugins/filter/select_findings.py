# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from ..plugin_utils.filters.plugin import filter_module

DOCUMENTATION = """
name: select_findings
short_description: Select findings by status, id, host or a JMESPath query
version_added: 0.1.0
description:
  - The other options filter the findings first, and O(query) runs on the result.
author: Shiftready maintainers (!UNKNOWN)
extends_documentation_fragment: [shiftready.openshift.requirements]
requirements:
  - jmespath>=0.9.4 on the controller, for a query
positional: query
options:
  _input:
    description:
      - Findings, the content of C(report.json), or the registered result of a role or a module, with or without a loop.
      - Also a list of these, such as one result for each host. A skipped task or item has no findings.
      - A task or item that failed without findings, or could not reach its host, is an error.
    type: raw
    required: true
  query:
    description: A JMESPath expression, such as C([?caused_by == null].fix).
    type: str
  status:
    description: One status or several.
    type: raw
  id:
    description: Topics, check ids or globs.
    type: raw
  host:
    description: A host that the finding must name. A short name matches the full one.
    type: str
"""

EXAMPLES = r"""
- name: Only DNS is broken
  ansible.builtin.assert:
    that:
      - result | shiftready.openshift.select_findings('[].id', status='fail') == ['dns.host_record']
      - result | shiftready.openshift.select_findings(id='ports', host='node1') | length == 1
  vars:
    result:
      findings:
        - {id: dns.host_record, status: fail, hosts: [master1]}
        - {id: ports.taken, status: warn, hosts: [node1]}
"""

RETURN = """
_value:
  description: The findings, or the result of the query.
  type: raw
"""

FilterModule = filter_module("select_findings")
