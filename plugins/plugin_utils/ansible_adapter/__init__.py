"""The only code under plugin_utils that imports Ansible."""

from __future__ import annotations

import sys
from importlib.util import find_spec

from ansible.errors import AnsibleError

# ansible-galaxy installs no Python packages, and a failed import would end in a traceback.
_LIBRARIES = {
    "cattrs": "cattrs",
    "cryptography": "cryptography",
    "dns": "dnspython",
    "jmespath": "jmespath",
    "netaddr": "netaddr",
}
if _missing := [package for module, package in _LIBRARIES.items() if find_spec(module) is None]:
    raise AnsibleError(
        f"shiftready.openshift needs Python packages. Run: {sys.executable} -m pip install {' '.join(_missing)}"
    )
