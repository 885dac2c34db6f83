# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: check_cluster
short_description: Check whether an installed OpenShift or OKD cluster is healthy
version_added: 0.2.0
description:
  - Reads the cluster's API from the task's host, with GET requests over verified TLS, and connects to its routers.
  - For 4.x it checks the cluster version, operators, nodes, certificate requests, the registry's storage, the console,
    certificates and the backend pools in O(lb_config).
  - For 3.x it checks control plane pods, nodes, router and registry. On a master it also connects to the API and etcd
    of that host and to the load balancer, and checks its ports and resolver.
  - The postflight role does this for every host.
extends_documentation_fragment: [shiftready.openshift.options.check_cluster]
"""

EXAMPLES = """
- name: The cluster is healthy
  shiftready.openshift.check_cluster:
    kubeconfig: install/auth/kubeconfig
  delegate_to: localhost

- name: The new worker has joined, within ten minutes
  shiftready.openshift.check_cluster:
    install_dir: install
    nodes:
      - {name: worker1, role: worker}
    skip: [lb]
    wait: 600
  delegate_to: localhost
"""

RETURN = """
findings:
  description: Worst first, each with C(id), C(status), C(hosts), C(message), C(evidence), C(fix) and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
version:
  description: The cluster's version, or else the release that it was checked as.
  returned: unless an option is wrong or the host is unreachable
  type: str
"""
