"""The systems that the installers run on.

Source: playbooks/init and roles/openshift_health_checker of openshift-ansible, and the x86-64 psABI.
"""

from __future__ import annotations

from .releases import Span, since
from .releases4 import Minors

ENTERPRISE_LINUX = 7
# The oldest minor release of RHEL 7 that the manual allows.
OLDEST_RHEL = ((since("3.10"), 4), (since("3.7"), 3), (since("3.0"), 1))
ARCHITECTURES_3 = {"x86_64": since("3.0"), "ppc64le": since("3.10")}
OLDEST_RHEL_KERNELS = {"7.5": "3.10.0-862.31.1", "7.6": "3.10.0-957.27.2", "7.7": "3.10.0-1062"}
CHECKS_RHEL_KERNEL = Span("3.10.171..3.10", "3.11.143..3.11")
CHECKS_SELINUX = since("3.11.119")

STORAGE_DRIVERS = ("devicemapper", "overlay", "overlay2")
OLDEST_OVERLAY_KERNEL = "3.10.0-514"
OLDEST_ATOMIC_DOCKER = "1.12"
MOST_STORAGE_USED = 90.0  # percent
DOCKER_ROOT = "/var/lib/docker"

# By their names in /proc/cpuinfo, where SSE3 is pni.
X86_64_V2 = ("cx16", "lahf_lm", "pni", "popcnt", "sse4_1", "sse4_2", "ssse3")
NEEDS_X86_64_V2 = Minors(13)
ARCHITECTURES_4 = {"amd64": "x86_64", "arm64": "aarch64", "ppc64le": "ppc64le", "s390x": "s390x"}
