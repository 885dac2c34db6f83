# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from ..plugin_utils.filters.plugin import filter_module

DOCUMENTATION = """
name: parse_listeners
short_description: Read the listening sockets in the output of ss or netstat
version_added: 0.1.0
description:
  - Reads C(ss -lntup) and C(netstat -lntup). Titles, prompts and established connections are ignored.
author: Shiftready maintainers (!UNKNOWN)
extends_documentation_fragment: [shiftready.openshift.requirements]
options:
  _input:
    description: The output, its lines, or the registered result of the command.
    type: raw
    required: true
"""

EXAMPLES = r"""
- name: Etcd listens on the cluster's network
  ansible.builtin.assert:
    that: (listeners | selectattr('port', 'eq', 2379) | first).address == '192.0.2.11'
  vars:
    listeners: "{{ output | shiftready.openshift.parse_listeners }}"
    output: |
      Proto Recv-Q Send-Q Local Address    Foreign Address  State   PID/Program name
      tcp        0      0 192.0.2.11:2379  0.0.0.0:*        LISTEN  812/etcd
"""

RETURN = """
_value:
  description:
    - One mapping for each socket, with C(protocol), C(address) (V(*) for all), C(port), C(process) and C(pid).
    - C(port) is null where the output gives the name of a service that is not known.
  type: list
  elements: dict
"""

FilterModule = filter_module("parse_listeners")
