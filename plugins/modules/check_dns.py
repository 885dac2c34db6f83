# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: check_dns
short_description: Check what names resolve to on a host
version_added: 0.1.0
description:
  - Looks up the host's own name, the cluster's names in the inventory and O(names), as programs on the host do.
  - Also queries each name server and compares the answers. Also checks the host's addresses.
  - Given a cluster domain, nodes or files of OpenShift 4, it checks that cluster's records instead, in
    O(dns_files) and on each name server.
extends_documentation_fragment: [shiftready.openshift.options.check_dns]
options:
  names:
    description:
      - Names that must resolve. C(*.domain) matches any name under the domain.
      - Each is a name, or a mapping of C(name) and C(address), which is the address or the addresses that it may have.
    type: list
    elements: raw
    default: []
  nameservers:
    description:
      - Addresses of name servers to query in addition to the host's own. Each must answer.
      - For OpenShift 4 they are those of the nodes, and replace the host's own and those in O(boot_files).
"""

EXAMPLES = """
- name: The cluster's records are in place
  shiftready.openshift.check_dns:
    names:
      - "*.apps.example.test"
      - name: cluster.example.test
        address: 192.0.2.10

- name: The name server has the records that an OpenShift 4 cluster needs
  shiftready.openshift.check_dns:
    cluster_domain: ocp.example.test
    nameservers: 192.0.2.5
    nodes:
      - {name: master0, role: master, address: 192.0.2.21}
"""

RETURN = """
findings:
  description: Worst first, each with C(id), C(status), C(hosts), C(message), C(evidence), C(fix) and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
"""
