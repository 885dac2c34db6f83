# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: check_ignition
short_description: Check the Ignition files and boot entries of an OpenShift 4 cluster
version_added: 0.1.0
description:
  - Checks the files' syntax, spec version, certificates and config URLs, and whether they come from one installer run.
  - Checks the boot entries and DHCP, fetches the Ignition files from the web server, and asks it for each image.
  - With O(add_nodes), checks only a new worker's files, and asks the machine config server as that worker would.
  - For an agent-based install, queries its NTP servers.
extends_documentation_fragment: [shiftready.openshift.options.check_ignition]
options:
  install_dir:
    description: The installer's directory, or one Ignition file.
    aliases: [path]
"""

EXAMPLES = """
- name: The web server has this directory's Ignition files, and they are fresh
  shiftready.openshift.check_ignition:
    install_dir: /srv/ocp/install
    ignition_url: http://192.0.2.5:8080
"""

RETURN = """
findings:
  description: Worst first, each with C(id), C(status), C(hosts), C(message), C(evidence), C(fix) and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
"""
