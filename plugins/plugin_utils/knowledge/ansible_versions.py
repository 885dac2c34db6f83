"""Which Ansible each openshift-ansible runs on.

Source: callback_plugins/aa_version_requirement.py, README.md, requirements.txt and the RPM spec of each release.
"""

from __future__ import annotations

from typing import NamedTuple

from .releases import Span, since, until

AnsibleVersion = tuple[int, ...]
NO_LIMIT = (99,)


class Mismatch(NamedTuple):
    installers: Span
    oldest: AnsibleVersion
    below: AnsibleVersion
    fatal: bool
    reason: str


MISMATCHES = (
    Mismatch(until("3.6"), (0,), (2, 2, 2), True, "it needs 2.2.2 or newer"),
    Mismatch(Span("3.7..3.8"), (0,), (2, 3, 2), True, "it refuses to start below 2.3.2"),
    Mismatch(Span("3.9..3.10"), (0,), (2, 4, 3), True, "it refuses to start below 2.4.3"),
    Mismatch(Span("3.11"), (0,), (2, 5, 7), True, "it refuses to start below 2.5.7"),
    Mismatch(until("3.10"), (2, 8), NO_LIMIT, True, "it has never worked with 2.8 or newer"),
    Mismatch(Span("3.11..3.11.118"), (2, 8), (2, 10), True, "it breaks on 2.8 and newer, fixed in 3.11.119"),
    Mismatch(Span("3.11.23..3.11.90"), (2, 7), (2, 8), False, "its README declares 2.7 broken"),
    Mismatch(Span("3.10..3.10.21"), (2, 5), (2, 6), False, "its README excludes 2.5"),
    Mismatch(Span("3.11"), (2, 10), NO_LIMIT, True, "it runs only on 2.9 or older"),
)

KNOWN_GOOD = (
    (until("3.5"), "2.2.2.0"),
    (Span("3.6..3.8"), "2.3.2.0"),
    (Span("3.9..3.10"), "2.7.10"),
    (Span("3.11..3.11.118"), "2.6.20"),
    (since("3.11.119"), "2.9.13"),
)

# Tested on 2.9.27: ansible_sudo and ansible_su have no effect there.
DROPS_OLD_BECOME_SPELLINGS = (2, 9)
