"""How large a machine must be.

Source for 3.x: roles/openshift_health_checker and the manual's prerequisites. For 4.x: the manual's minimum resource
requirements and assisted-service's default_hw_requirements.json.
"""

from __future__ import annotations

from typing import NamedTuple

from .releases import since
from .releases4 import Minors

MIB, GIB, GB = 2**20, 2**30, 10**9

HEALTH_CHECKED = since("3.7")  # earlier installers run no health check before they start
MEMORY_3 = {"master": 16 * GIB, "node": 8 * GIB, "etcd": 8 * GIB}
MEMORY_ALLOWANCE_3 = GIB
FREE_SPACE_3 = {
    "/var": {"master": 40 * GB, "etcd": 20 * GB, "node": 15 * GB},
    "/usr/local/bin": dict.fromkeys(MEMORY_3, GB),
    "/tmp": dict.fromkeys(MEMORY_3, GB),
}
# The keys by which openshift_check_min_host_disk_gb names the roles.
ROLE_KEYS_3 = {"master": "oo_masters_to_config", "node": "oo_nodes_to_config", "etcd": "oo_etcd_to_config"}
FOUR_CPU_MASTERS = since("3.9")


class Size(NamedTuple):
    cpus: int
    memory: int
    disk: int


SIZES_4 = {
    "bootstrap": Size(4, 16 * GIB, 100 * GB),
    "master": Size(4, 16 * GIB, 100 * GB),
    "arbiter": Size(2, 8 * GIB, 50 * GB),
    "worker": Size(2, 8 * GIB, 100 * GB),
}
SINGLE_NODE = Size(8, 16 * GIB, 120 * GB)
SMALLER_SINGLE_NODE = Minors(22)  # four CPUs
POWER_CPUS = 2
MEMORY_TOLERANCE_4 = 100 * MIB
# The limit is on installed memory, and MemTotal leaves out what the kernel and kdump reserve.
RESERVED_SHARE, MOST_RESERVED = 0.08, GIB

# etcd's own test of a disk writes pieces of this size, each followed by fdatasync.
ETCD_WRITE_SIZE = 2300
ADVISED_SYNC_MS, HOPELESS_SYNC_MS = 10, 100  # the second is 4.x's heartbeat interval
