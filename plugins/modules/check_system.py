# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: check_system
short_description: Check a host's hardware and operating system
version_added: 0.2.0
description:
  - For OpenShift 3, checks the OS, CPUs, memory, free space, SELinux, the kernel, container storage and what an
    earlier install left. C(openshift_disable_check) and the installer's thresholds in the inventory are honoured.
  - With a O(version) or an inventory of OpenShift 4, checks a machine that runs a temporary system, and its install
    disk. A host that is only in the group C(lb) needs O(role) or a limit, or there is nothing to check.
extends_documentation_fragment: [shiftready.openshift.options.check_system]
options:
  role:
    description: By default from the host's groups, or else V(master), which needs the most.
    type: str
    choices: [arbiter, bootstrap, etcd, master, node, worker]
  min_cpus:
    description: Replaces the role's minimum number of CPUs.
    type: int
  min_memory_gb:
    description: Replaces the role's minimum memory, in GiB. The installer's tolerance still applies.
    type: float
  min_disk_gb:
    description: Replaces the role's free space in C(/var) for OpenShift 3, or its install disk's size for 4.
    type: float
  install_disk:
    description: For OpenShift 4, the disk to install on. By default any disk that is large enough will do.
    type: str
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
  description: Worst first, each with C(id), C(status), C(hosts), C(message), C(evidence), C(fix) and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
"""
