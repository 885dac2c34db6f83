# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from ..plugin_utils.filters.plugin import filter_module

DOCUMENTATION = """
name: network_overlaps
short_description: Find networks that overlap
version_added: 0.1.0
description:
  - A single address counts as a network. IPv4 never overlaps IPv6.
author: Shiftready maintainers (!UNKNOWN)
extends_documentation_fragment: [shiftready.openshift.requirements]
positional: others
options:
  _input:
    description: One network or several.
    type: raw
    required: true
  others:
    description: Networks to compare with. Without them, those of the input are compared with each other.
    type: raw
"""

EXAMPLES = r"""
- name: The cluster networks overlap a site network, but not each other
  ansible.builtin.assert:
    that:
      - cluster | shiftready.openshift.network_overlaps == []
      - cluster | shiftready.openshift.network_overlaps('10.130.4.0/24') == [['10.128.0.0/14', '10.130.4.0/24']]
  vars:
    cluster: [10.128.0.0/14, 172.30.0.0/16]
"""

RETURN = """
_value:
  description: Each pair that overlaps.
  type: list
  elements: list
"""

FilterModule = filter_module("network_overlaps")
