# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: check_firewall
short_description: Check a host's own firewall and the connections that it can make
version_added: 0.1.0
description:
  - Follows a new connection through the host's iptables, nftables or firewalld rules, which needs root.
  - Connects from the host to O(targets), and reports whether a connection is dropped or refused.
  - It opens no listener. Only the preflight role runs the connectivity test between all hosts.
extends_documentation_fragment: [shiftready.openshift.options.check_firewall]
options:
  ports:
    description:
      - Ports and ranges that the host's own rules must allow, such as C(8443), C(4789/udp), C(9000-9999/udp) or
        C("30000:32767"). Every port of a range must be allowed.
      - With neither these nor O(targets), those that the host's groups need in OpenShift 3 or 4.
      - The rules for IPv4 count, or those for IPv6 on a 4.x host that has no IPv4 address.
    type: list
    elements: raw
    default: []
  targets:
    description:
      - Services that the host must reach, as C(host:8443), C(host:53/udp) or mappings of C(host), C(port), C(protocol).
      - With a range such as C(host:2379-2380), every port must accept. The ranges of a task may have 256 ports in all.
      - For UDP a missing answer proves nothing, and is reported as unknown.
    type: list
    elements: raw
    default: []
  timeout:
    description: Seconds to wait for each target, at most 60.
    type: float
    default: 3
"""

EXAMPLES = """
- name: The host's rules allow the kubelet, the overlay and NodePort services
  shiftready.openshift.check_firewall:
    ports: [10250, 4789/udp, 30000-32767]

- name: The host reaches the first master's SSH port
  shiftready.openshift.check_firewall:
    targets: ["master1.example.test:22"]
"""

RETURN = """
findings:
  description: Worst first, each with C(id), C(status), C(hosts), C(message), C(evidence), C(fix) and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
"""
