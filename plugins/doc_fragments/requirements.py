# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the controller needs. It has no `options` of its own, but Ansible wants that key in a fragment."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = """
requirements:
  - Python 3.9 or newer on the controller
  - cattrs>=25.3 on the controller
  - cryptography>=36 on the controller
  - dnspython>=2.2 on the controller
  - netaddr>=0.8 on the controller
  - tomli on a controller with Python 3.9 or 3.10, to read an agent's registries.conf
options: {}
"""
