# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from ..plugin_utils.filters.plugin import filter_module

DOCUMENTATION = """
name: parse_resolv_conf
short_description: Read the text of resolv.conf
version_added: 0.1.0
description:
  - Of several C(search) and C(domain) lines the last one counts, as for the resolver.
author: Shiftready maintainers (!UNKNOWN)
extends_documentation_fragment: [shiftready.openshift.requirements]
options:
  _input:
    description: The file's text, its lines, or the registered result of a command or of M(ansible.builtin.slurp).
    type: raw
    required: true
"""

EXAMPLES = r"""
- name: The search list contains our domain
  ansible.builtin.assert:
    that: "'example.test' in (text | shiftready.openshift.parse_resolv_conf).search"
  vars:
    text: |
      search example.test
      nameserver 192.0.2.1
"""

RETURN = """
_value:
  description: The settings.
  type: dict
  contains:
    nameservers:
      description: Addresses, in the file's order.
      type: list
      elements: str
    search:
      description: Domains, in lower case.
      type: list
      elements: str
    options:
      description: Each option with its number, or with V(true).
      type: dict
    misread:
      description: C(line) and C(reason) for each line that the resolver misreads. The filter reads it as intended.
      type: list
      elements: dict
"""

FilterModule = filter_module("parse_resolv_conf")
