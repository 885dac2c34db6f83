# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: check_agent_config
short_description: Check the agent-config.yaml of an agent-based install
version_added: 0.3.0
description:
  - Applies the installer's rules, and finds what it accepts and then waits for, such as a rendezvous address that no
    host has, a MAC address that is listed twice, or NMState without a default route.
  - Once the installer has consumed the file, it is recovered from the state file and C(cluster-manifests/).
  - If C(openshift-install) is on the PATH or in O(installer_command), it validates a private copy, unless it would
    contact the platform for that, or the task runs in check mode.
  - A directory without any of these is an error.
  - Opens no socket.
extends_documentation_fragment: [shiftready.openshift.options.check_agent_config]
options:
  install_dir:
    description: The installer's directory, or the file itself.
    aliases: [path]
"""

EXAMPLES = """
- name: The hosts will find each other
  shiftready.openshift.check_agent_config:
    install_dir: /srv/ocp/agent
"""

RETURN = """
findings:
  description: Worst first, each with C(id), C(status), C(hosts), C(message), C(evidence), C(fix) and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
"""
