# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the pages of the internal modules share."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = """
author: Shiftready maintainers (!UNKNOWN)
notes:
  - Do not use this module in your own tasks. It may change or be removed in any release.
options: {}
"""
