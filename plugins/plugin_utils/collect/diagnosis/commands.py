"""Read-only commands for the machines of a failed install. Their output is read like pasted output."""

from __future__ import annotations

import shlex
from collections.abc import Iterable

_ANYWHERE = ("cat /etc/resolv.conf", "cat /etc/hosts", "ss -lntup", "free -m", "df -h /run /var")
_UNITS_3 = ("origin-*", "atomic-openshift-*", "etcd", "docker", "crio", "dnsmasq", "haproxy")
_UNITS_4 = ("release-image", "node-image-pull", "bootkube", "kubelet", "crio")
_SECONDS = 10


def _script(units: Iterable[str], *commands: str) -> str:
    journals = (f"journalctl -b --no-pager -n 500 -u {shlex.quote(unit)}" for unit in units)
    lines = ['sudo -n true 2>/dev/null && root="sudo -n"']
    for command in (*journals, "journalctl -b --no-pager -n 200 -k", *_ANYWHERE, *commands):
        lines.append(f"echo {shlex.quote(f'$ {command}')}; $root timeout {_SECONDS} sh -c {shlex.quote(command)} 2>&1")
    return "\n".join([*lines, "true"])


ON_HOST_3 = _script(
    _UNITS_3,
    "ls /var/log/containers | grep ^master-",
    "docker ps --format '{{.Names}}' | grep _master-",
    *(f"master-logs {name} {name} 2>&1 | tail -n 200" for name in ("api", "etcd", "controllers")),
    "grep 'avc: *denied' /var/log/audit/audit.log | tail -n 50",
)
ON_MACHINE_4 = _script(
    _UNITS_4, "ls -d /opt/openshift/*.done /opt/openshift/.*.done", "tail -n 30 /var/log/containers/etcd*.log"
)
