# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: check_install_config
short_description: Check the install-config.yaml of an OpenShift 4 cluster
version_added: 0.1.0
description:
  - Applies the installer's rules and some that it lacks, such as checking the nodes' addresses against the networks.
  - Once the installer has consumed the file, it is recovered from the state file, the manifests or C(bootstrap.ign).
  - If C(openshift-install) is on the PATH or in O(installer_command), it validates a private copy, unless it would
    contact the platform for that, or the task runs in check mode.
  - Opens no socket.
extends_documentation_fragment: [shiftready.openshift.options.check_install_config]
options:
  install_dir:
    description: The installer's directory, or the file itself.
    aliases: [path]
  installer_command:
    version_added: 0.3.0
"""

EXAMPLES = """
- name: The installer will accept the file, and it fits the nodes in the zone
  shiftready.openshift.check_install_config:
    install_dir: /srv/ocp/install
    dns_files: /srv/ocp/forward.zone
    version: "4.16"
"""

RETURN = """
findings:
  description: Worst first, each with C(id), C(status), C(hosts), C(message), C(evidence), C(fix) and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
"""
