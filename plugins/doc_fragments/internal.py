# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The documentation that the internal modules share."""


class ModuleDocFragment:
    DOCUMENTATION = """
description: [The roles run this module for you. It may change in any release.]
author: Shiftready maintainers
options:
  workspace:
    description: The folder through which the tasks of a role pass data.
    type: str
"""
