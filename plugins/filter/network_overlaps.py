# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from itertools import combinations, product

from ..plugin_utils.ansible_adapter.filters import filter_module
from ..plugin_utils.errors import InputError
from ..plugin_utils.option_values import as_list
from ..plugin_utils.readers.addresses import overlaps, parse_network

DOCUMENTATION = """
name: network_overlaps
short_description: Find networks that overlap
description:
  - A single address counts as a network. IPv4 never overlaps IPv6.
author: Shiftready maintainers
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


def _networks(given: object) -> list[str]:
    texts = [str(item).strip() for item in as_list(given)]
    if wrong := [text for text in texts if parse_network(text) is None]:
        raise InputError(f'"{wrong[0]}" is not a network or an address')
    return texts


def network_overlaps(networks: object, others: object = None) -> list[list[str]]:
    own = _networks(networks)
    pairs = combinations(own, 2) if others is None else product(own, _networks(others))
    return [list(pair) for pair in pairs if overlaps(*pair)]


FilterModule = filter_module(network_overlaps)
