# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: check_resolv_conf
short_description: Check a host's resolver
version_added: 0.1.0
description:
  - Reads C(/etc/resolv.conf) and C(/etc/hosts), queries each name server, and checks NetworkManager.
  - On a host of OpenShift 4 it leaves out what only openshift-ansible needs, such as NetworkManager.
extends_documentation_fragment: [shiftready.openshift.options.check_resolv_conf]
options:
  search:
    description: Domains that the search list must contain.
    type: list
    elements: str
    default: []
  names:
    description: Names that must resolve on the host.
    type: list
    elements: str
    default: []
"""

EXAMPLES = """
- name: Short names work, and the first master resolves
  shiftready.openshift.check_resolv_conf:
    search: example.test
    names: [master1, master1.example.test]
    skip: resolver.network_manager
"""

RETURN = """
findings:
  description: Worst first, each with C(id), C(status), C(hosts), C(message), C(evidence), C(fix) and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
"""
