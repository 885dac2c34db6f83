# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from ..plugin_utils.filters.plugin import filter_module

DOCUMENTATION = """
name: ignition_certificates
short_description: The certificates in an Ignition file, and when each expires
version_added: 0.1.0
description:
  - Reads spec 2 and 3, and every certificate of a bundle. The result contains no keys.
author: Shiftready maintainers (!UNKNOWN)
extends_documentation_fragment: [shiftready.openshift.requirements]
options:
  _input:
    description: The file's text, its parsed JSON, or the registered result of M(ansible.builtin.slurp).
    type: raw
    required: true
"""

EXAMPLES = r"""
- name: The bootstrap machine's certificates are valid for 12 more hours
  ansible.builtin.assert:
    that: certificates[0].hours_left > 12
  vars:
    text: "{{ lookup('ansible.builtin.file', 'install/bootstrap.ign') }}"
    certificates: "{{ text | shiftready.openshift.ignition_certificates }}"
"""

RETURN = """
_value:
  description:
    - Mappings of C(path), C(subject), C(issuer), C(not_before), C(not_after), C(hours_left), C(expired) and
      C(fingerprint), which is SHA-256. The first to expire comes first. Times are ISO 8601 in UTC.
  type: list
  elements: dict
"""

FilterModule = filter_module("ignition_certificates")
