# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from datetime import datetime, timezone

from ..plugin_utils.ansible_adapter.filters import as_text, filter_module
from ..plugin_utils.errors import InputError
from ..plugin_utils.readers.installer.ignition import read_ignition

DOCUMENTATION = """
name: ignition_certificates
short_description: The certificates in an Ignition file, and when each expires
description:
  - Reads spec 2 and 3, and every certificate of a bundle. The result contains no keys.
author: Shiftready maintainers
options:
  _input:
    description: The file's text, or its parsed JSON.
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


def _iso(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, timezone.utc):%Y-%m-%dT%H:%M:%SZ}"


def ignition_certificates(given: object) -> list[dict[str, object]]:
    text = json.dumps(dict(given), default=str) if isinstance(given, Mapping) else as_text(given)
    ignition, now = read_ignition(text, "")[0], time.time()
    if problems := [problem for problem in ignition.problems if problem.partial]:
        raise InputError(f"the input is not the content of an Ignition file: {problems[0].reason}")
    return [
        {
            "path": each.path,
            "subject": each.subject,
            "issuer": each.issuer,
            "not_before": _iso(each.not_before),
            "not_after": _iso(each.not_after),
            "hours_left": round((each.not_after - now) / 3600, 2),
            "expired": each.not_after < now,
            "fingerprint": each.fingerprint,
        }
        for each in sorted(ignition.certificates, key=lambda each: each.not_after)
    ]


FilterModule = filter_module(ignition_certificates)
