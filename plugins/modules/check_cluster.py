# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation and options. The action plugin of the same name does the work."""

DOCUMENTATION = """
module: check_cluster
short_description: Judge whether an installed OpenShift or OKD cluster is sound
description:
  - Reads the cluster's API from the task's host, with GET requests over verified TLS, and calls its routers.
  - For 4.x it judges the cluster version, operators, nodes, certificate requests, the registry's storage, the console,
    certificates and the pools in O(lb_config).
  - For 3.x it judges control plane pods, nodes, router and registry. On a master it also calls the API and etcd of
    that host and the balancer, and judges its ports and resolver. The postflight role does so for every host.
author: Shiftready maintainers
extends_documentation_fragment: [shiftready.openshift.check, shiftready.openshift.site]
options:
  kubeconfig:
    description:
      - The kubeconfig, on the task's host. Its user needs a client certificate or a token, and the role cluster-reader.
      - By default C(auth/kubeconfig) in O(install_dir), and on a 3.x master C(/etc/origin/master/admin.kubeconfig).
      - Several, as a list or joined by colons, are merged as C(oc) merges E(KUBECONFIG).
    type: list
    elements: str
    default: []
  wait:
    description: Seconds to wait for the cluster to settle. What is awaited is shown.
    type: int
    default: 0
  evidence:
    description:
      - A file of evidence on the controller, as the postflight role collects it.
      - Without it, the module collects what it needs by itself.
    type: str
"""

EXAMPLES = """
- name: The cluster is sound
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
  description: What was found, worst first, with the fields C(id), C(status), C(hosts), C(message), C(evidence), C(fix)
    and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
version:
  description: The cluster's version, or else the release that it was judged as.
  returned: unless an option is wrong or the host is unreachable
  type: str
"""
