# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: check_hostname
short_description: Check that a host's name suits its node and pods
version_added: 0.1.0
description:
  - For OpenShift 3, predicts the name that the installer will wait for and the name that the kubelet will register.
    Also finds localhost, capitals, underscores, too long a name, and one that a reboot will change.
  - For OpenShift 4, checks that the running name of a master, arbiter or worker is a valid node name and not localhost.
    M(shiftready.openshift.check_dns) checks the names that DHCP, boot entries and PTR records will give the nodes.
extends_documentation_fragment: [shiftready.openshift.options.check_hostname]
options:
  cloud_provider:
    description: The cloud provider of OpenShift 3. By default, the host's C(openshift_cloudprovider_kind).
    type: str
    choices: [aws, azure, gce, openstack, vsphere]
"""

EXAMPLES = """
- name: The installer will find this host's pods
  shiftready.openshift.check_hostname:
    version: "3.10.50"

- name: The same on OpenStack
  shiftready.openshift.check_hostname:
    version: "3.11"
    cloud_provider: openstack
    instance_name: "{{ inventory_hostname }}"

- name: The host's name suits a node of OpenShift 4
  shiftready.openshift.check_hostname:
    version: "4.16"
"""

RETURN = """
findings:
  description: Worst first, each with C(id), C(status), C(hosts), C(message), C(evidence), C(fix) and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
"""
