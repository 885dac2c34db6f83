# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: check_ports
short_description: Check which processes listen on a host's ports
version_added: 0.1.0
description:
  - Names the process that listens on a port. Only root sees the processes of other users.
extends_documentation_fragment: [shiftready.openshift.options.check_ports]
options:
  ports:
    description:
      - Ports and ranges, such as C(8443), C(4789/udp), C(9000-9999/udp) or C("30000:32767"). The default is TCP.
      - By default, those that the host's groups need in OpenShift 3 or 4. OpenShift 3 itself, or the load balancer on
        a 4.x host in the group C(lb), may then use them.
    type: list
    elements: raw
    default: []
  state:
    description: Whether the ports must be free or have a listener. It applies to every port of a range.
    type: str
    choices: [free, listening]
    default: free
"""

EXAMPLES = """
- name: The ports of the API and the overlay are free
  shiftready.openshift.check_ports:
    ports: [8443, 4789/udp]

- name: Nothing uses the range for NodePort services
  shiftready.openshift.check_ports:
    ports: 30000-32767

- name: SSH listens
  shiftready.openshift.check_ports:
    ports: 22
    state: listening
"""

RETURN = """
findings:
  description: Worst first, each with C(id), C(status), C(hosts), C(message), C(evidence), C(fix) and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
"""
