# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation and options. The action plugin of the same name does the work."""

DOCUMENTATION = """
module: check_system
short_description: Judge a host's hardware and system
description:
  - For OpenShift 3, judges the system, CPUs, memory, free space, SELinux, the kernel, container storage and what an
    earlier install left. C(openshift_disable_check) and the installer's thresholds in the inventory are honoured.
  - With a O(version) of OpenShift 4, judges a machine that runs a temporary system, and its install disk.
author: Shiftready maintainers
extends_documentation_fragment: [shiftready.openshift.check]
options:
  role:
    description: By default from the host's groups, or else V(master), which needs the most.
    type: str
    choices: [bootstrap, etcd, master, node, worker]
  min_cpus:
    description: In place of the role's number.
    type: int
  min_memory_gb:
    description: In place of the role's memory, in GiB. The installer's tolerance still applies.
    type: float
  min_disk_gb:
    description: In place of the role's free space in C(/var) for OpenShift 3, or its install disk's size for 4.
    type: float
  install_disk:
    description: For OpenShift 4, the disk to install on. By default any disk that is large enough will do.
    type: str
  etcd_disk_test:
    description: Time fdatasync for up to 4 seconds, on about 2 MB in a file without a name. Not done in check mode.
    type: bool
    default: false
  etcd_dir:
    description: Where that test writes. If it does not exist yet, the nearest directory above it.
    type: str
    default: /var/lib/etcd
"""

EXAMPLES = """
- name: The host is large enough for a small test cluster
  shiftready.openshift.check_system:
    role: node
    min_memory_gb: 4
    min_disk_gb: 1
"""

RETURN = """
findings:
  description: What was found, worst first, with the fields C(id), C(status), C(hosts), C(message), C(evidence), C(fix)
    and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
"""
