# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation and options. The action plugin of the same name does the work."""

DOCUMENTATION = """
module: collect
short_description: Gather evidence for the roles (internal)
description:
  - The roles run this module for you. Its options may change in any release.
author: Shiftready maintainers
options:
  step:
    description: The step to take, in this order.
    type: str
    choices: [start, vantage, journals, machines, machine, finish]
    required: true
  settled:
    description: The folder that M(shiftready.openshift.settle) returned.
    type: str
  workspace:
    description: The folder that the first step returned.
    type: str
  version:
    description: The role's C(shiftready_version).
    type: raw
  inventory:
    description: The role's C(shiftready_inventory).
    type: str
  offline:
    description: The role's C(shiftready_offline).
    type: bool
    default: false
  installer_command:
    description: The role's C(shiftready_installer_command).
    type: raw
  skip:
    description: The role's C(shiftready_skip).
    type: list
    elements: str
    default: []
  nodes_booted:
    description: The role's C(shiftready_nodes_booted).
    type: bool
    default: false
  etcd_disk_test:
    description: The role's C(shiftready_etcd_disk_test).
    type: bool
    default: false
  etcd_dir:
    description: The role's C(shiftready_etcd_dir).
    type: str
  release_image:
    description: The role's C(shiftready_release_image).
    type: str
  diagnosis:
    description: For the diagnose role, its C(output) and C(installer_log).
    type: dict
  logs:
    description: The role's C(shiftready_logs).
    type: list
    elements: str
  machine:
    description: The machine whose journals are read.
    type: str
  install_dir:
    description: The role's C(shiftready_install_dir).
    type: str
  cluster_domain:
    description: The role's C(shiftready_cluster_domain).
    type: str
  ignition_url:
    description: The role's C(shiftready_ignition_url).
    type: str
  vantage:
    description: The role's C(shiftready_vantage).
    type: str
  nodes:
    description: The role's C(shiftready_nodes).
    type: list
    elements: raw
  lb_config:
    description: The role's C(shiftready_lb_config).
    type: list
    elements: str
  address:
    description: The role's C(shiftready_lb_address).
    type: list
    elements: str
  dns_files:
    description: The role's C(shiftready_dns_files).
    type: list
    elements: str
  boot_files:
    description: The role's C(shiftready_boot_files).
    type: list
    elements: str
  nameservers:
    description: The role's C(shiftready_nameservers).
    type: list
    elements: str
"""

EXAMPLES = """
- name: Read the inventory
  shiftready.openshift.collect:
    step: start
    settled: "{{ settled.folder }}"
  run_once: true
"""

RETURN = """
workspace:
  description: The folder through which the steps pass data. Ansible removes it when the run ends.
  returned: from the first step
  type: str
generation:
  description: 3 or 4, or 0 for a diagnosis without a site.
  returned: from the first step
  type: int
rehearses:
  description: Whether the site has a rehearsal.
  returned: from the first step
  type: bool
vantage:
  description: The host on which to take the vantage step. Empty if there is none to take.
  returned: from the first step
  type: str
hosts:
  description: The hosts to visit.
  returned: from the first step
  type: list
  elements: str
visits_nobody:
  description: Whether C(hosts) is empty.
  returned: with C(hosts)
  type: bool
machines:
  description: The machines to log in to, each with C(name) and C(login).
  returned: from the step machines
  type: list
  elements: dict
evidence:
  description: The file of evidence.
  returned: from the last step
  type: str
"""
