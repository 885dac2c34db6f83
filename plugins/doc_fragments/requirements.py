# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the controller needs. It has no `options` of its own, but Ansible wants that key in a fragment."""

from __future__ import annotations

import json

from ..plugin_utils.packages import REQUIREMENTS

ON_CONTROLLER = [
    "Python 3.9 or newer on the controller",
    *(f"{line} on the controller" for module, line in REQUIREMENTS.items() if module != "jmespath"),
]


class ModuleDocFragment:
    DOCUMENTATION = json.dumps({"requirements": ON_CONTROLLER, "options": {}})
