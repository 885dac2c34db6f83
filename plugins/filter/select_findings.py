# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

import json
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError

from ..plugin_utils.ansible_adapter.filters import filter_module
from ..plugin_utils.checks.runner import id_matches
from ..plugin_utils.errors import InputError
from ..plugin_utils.model.finding import WORST_FIRST
from ..plugin_utils.option_values import as_list
from ..plugin_utils.results import findings_in

DOCUMENTATION = """
name: select_findings
short_description: Select findings by status, id, host or a JMESPath query
description:
  - The other options filter the findings first, and O(query) runs on the result.
author: Shiftready maintainers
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
    description: A host that the finding must name.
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


def select_findings(
    source: Any, query: str = "@", status: object = WORST_FIRST, id: object = "*", host: str | None = None
) -> Any:
    findings = findings_in(source)
    if not all(finding.keys() >= {"id", "status"} for finding in findings):
        raise InputError("the input is neither a list of findings nor a result or report that contains one")
    if wrong := [name for name in as_list(status) if name not in WORST_FIRST]:
        raise InputError(f'"{wrong[0]}" is not a status; use {", ".join(WORST_FIRST)}')
    plain = json.dumps(list(map(dict, findings)), default=str)  # JMESPath's functions refuse Ansible's own types
    chosen = [
        finding
        for finding in json.loads(plain)
        if finding["status"] in as_list(status)
        and id_matches(str(finding["id"]), map(str, as_list(id)))
        and (host is None or host in as_list(finding.get("hosts")))
    ]
    try:
        return jmespath.search(str(query), chosen)
    except JMESPathError as error:
        raise InputError(f"the query is not valid: {error}") from error


FilterModule = filter_module(select_findings)
