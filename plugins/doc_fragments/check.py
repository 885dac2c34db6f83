# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Options that the check modules share."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = """
options:
  evidence:
    description:
      - A file of evidence on the controller, as the preflight role collects it for the whole cluster.
      - Without it, the module collects what it needs by itself.
    type: str
  fail_on:
    description:
      - The mildest status of a finding that fails the task.
      - Unless it is V(never), the task also fails if every finding is C(unknown) or C(skipped).
    type: str
    choices: [fail, warn, unknown, never]
    default: fail
  skip:
    description: Topics, check ids or globs to leave out. They are returned as skipped.
    type: list
    elements: str
    default: []
  version:
    description:
      - The release or the installer's version, such as C("3.11"), C("3.10.50") or C("4.16").
      - By default it is worked out from the inventory or the install directory.
    type: raw
attributes:
  check_mode:
    description: The module changes nothing, so it runs in check mode too.
    support: full
notes:
  - The host needs any Python from 2.7 on, whatever Ansible runs on the controller.
"""
