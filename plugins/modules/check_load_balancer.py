# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: check_load_balancer
short_description: Check the load balancer of an OpenShift 4 cluster
version_added: 0.1.0
description:
  - Checks the listeners and backend pools in an HAProxy or nginx configuration, against the nodes and DNS.
  - Connects to ports 6443, 22623, 443 and 80 from the task's host. No backend server needs to be up.
  - Where the cluster hosts its own VIPs, tests that no other machine has one, nor the address of an agent's host.
extends_documentation_fragment: [shiftready.openshift.options.check_load_balancer]
"""

EXAMPLES = """
- name: HAProxy is up and will reach every node
  shiftready.openshift.check_load_balancer:
    cluster_domain: ocp.example.test
    lb_config: /srv/ocp/haproxy.cfg
    nameservers: 192.0.2.5
"""

RETURN = """
findings:
  description: Worst first, each with C(id), C(status), C(hosts), C(message), C(evidence), C(fix) and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
"""
