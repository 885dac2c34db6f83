"""The requests for host facts. None makes a DNS lookup: a wait here would repeat for each batch of forks."""

from __future__ import annotations

from typing import Any

from ..decoding import BOM
from ..knowledge.site4 import SELINUX_BOOLEANS
from ..model import system
from ..readers.host import cloud_init
from ..readers.text import PATH_TOKEN

Request = dict[str, Any]  # JSON for the probe; its "op" decides the other keys
Requests = dict[str, Request]  # by the key under which the result is saved
FACTS_SECONDS = 10
_SAVED_FACTS = "/etc/ansible/facts.d/openshift.fact"


def _run(command: str, **options: Any) -> Request:
    return {"op": "run", "argv": command.split(), **options}


def _read(path: str, **options: Any) -> Request:
    return {"op": "read", "path": path, **options}


def _find(*patterns: str) -> Request:
    return {"op": "find", "patterns": list(patterns)}


def _saved_rules(program: str, names: str) -> Requests:
    # A running cluster adds thousands of rules for its services.
    kept = r"^(?!.*KUBE-(?:SVC|SEP)-).+"
    return {
        f"{program}-save": _run(f"{program}-save", match=kept),
        f"{program}-legacy-save": _run(f"{program}-legacy-save", match=kept, needs=f"/proc/net/{names}"),
    }


BASE_FACTS: Requests = {
    "identity": {"op": "identify"},
    **{path: _read(path) for path in ("/etc/hostname", "/etc/machine-id")},
    # Comments are dropped, but not their lines: people note passwords there, and findings give line numbers.
    "/etc/hosts": _read("/etc/hosts", match=r"^[^#\n]*"),
    "/etc/resolv.conf": _read("/etc/resolv.conf", match=r"^(?:#.*99-origin-dns\.sh|[^#;\n]*)"),
    "ip addr": _run("ip -o addr show"),
    "ip route": _run("ip -4 route show"),
    # Ansible's own way to find the default address. It sends no packet.
    "ip route get": _run("ip -4 route get 8.8.8.8"),
    "ss": _run("ss -lntup"),
    "netstat": _run("netstat -lntup", fallback_for="ss"),
    **_saved_rules("iptables", "ip_tables_names"),
    "nft": _run("nft -nn list ruleset"),
    "systemctl show NetworkManager": _run("systemctl show NetworkManager", match=r"^(?:Active|Load|UnitFile)State=.*"),
    "nmcli": _run("nmcli --terse device show", match=r"^(?:GENERAL\.(?:DEVICE|STATE)|IP4\.DNS).*"),
    "cloud-init": _read("/run/cloud-init/instance-data.json", fields=cloud_init.FIELDS),
    "saved facts": _read(_SAVED_FACTS, fields=["common.ip"]),
    "install traces": _find("/etc/origin/master", "/etc/origin/node", "/etc/etcd/peer.crt", _SAVED_FACTS),
}


def _files(patterns: tuple[str, ...], **options: Any) -> Requests:
    return {pattern: {"op": "files", "pattern": pattern, **options} for pattern in patterns}


_DOCKER = {"needs": "/run/docker.sock", "wakes": ["/run/docker.sock", "/run/docker.pid"]}
_DOCKER_STORAGE = (
    r"^ *(?:Storage Driver|Backing Filesystem|Supports d_type|Pool Name|(?:Metad|D)ata \w+ \w+"
    r"|Docker Root Dir|Server Version):.*"
)
# Secrets stay on the host. In each pattern the one group that matches is hidden.
_YUM_SECRETS = (
    r"(?im)^[ \t]*\w*(?:password|username)[ \t]*[=:][ \t]*(\S.*?)[ \t\r]*$|://(.*)@|\?(\S+)"
    rf"|(?<=[^/]/)({PATH_TOKEN})(?!\S{{0,200}}\.(?:pem|crt|cert?|key)\b)"  # the probe opens a certificate by its path
)
_VALUE = r"(?:(?![ \t][#;])[^\r\n])*"  # the rest of a line, without its comment
# Of a file whose lines end in a bare carriage return, one is kept as the last line, for System to notice.
_BARE_CR = r"\r(?=[^\r\n]+[\r\n]*\Z)"
_YUM_OPTIONS = r"baseurl|mirrorlist|metalink|enabled|skip_if_unavailable|ssl\w+|proxy|(?:proxy_)?(?:username|password)"
# Headers, those options, further URLs, and only the names of other options. Every other line is left empty.
_YUM_KEPT = rf"(?i)^{BOM}?(?:[ \t]*(?:\[[^\]\n]*\]|(?:{_YUM_OPTIONS})[ \t]*[=:]{_VALUE}|\w+://\S+|\w+[ \t]*[=:]))?"
_TIME_SOURCES = rf"(?i)\A{BOM}|^[ \t]*(?:server|pool|peer)[ \t]+(?:-[46][ \t]+)?\S+|{_BARE_CR}"

TIME_FACTS: Requests = {
    "chronyc": _run("chronyc -n tracking"),
    "ntpq": _run("ntpq -pn 127.0.0.1"),
    "hardware clock": _read("/sys/class/rtc/rtc0/since_epoch"),
    **_files((*system.CHRONY_FILES, *system.NTPD_FILES), match=_TIME_SOURCES),
}
SYSTEM_FACTS: Requests = {
    **{path: _read(path) for path in ("/etc/os-release", "/etc/redhat-release")},
    "/etc/selinux/config": _read("/etc/selinux/config", match=rf"^\s*SELINUX\w*={_VALUE}"),
    "/etc/sysconfig/docker-storage-setup": _read("/etc/sysconfig/docker-storage-setup", match=rf"^\s*\w+={_VALUE}"),
    "/proc/cpuinfo": _read("/proc/cpuinfo", match=r"^(?:processor\s*(?:\d+\s*)?:\s*\d*|flags\s*:.*)", unique=True),
    "/proc/meminfo": _read("/proc/meminfo", match=r"^MemTotal.*"),
    # A running node has a mount for every container and volume.
    "df": _run("df -PTl -B1", match=r"^(?!.*/(?:pods|containers|mnt|overlay2?|overlay-containers)/[0-9a-f-]{32,}).+"),
    "getenforce": _run("getenforce"),
    "ip link": _run("ip -o link show", match=r"^\d+: (?!veth)\S+ \S+ mtu \d+"),
    "master CA": _read("/etc/origin/master/ca.crt", match="BEGIN CERTIFICATE"),
    "landmarks": _find(
        *("/run/ostree-booted", "/run/systemd/system"),
        *("/sys/fs/cgroup/cgroup.controllers", "/sys/fs/cgroup/memory"),
        *("/var/lib/etcd/member", "/etc/etcd/ca.crt"),
        *("/etc/origin/master/ca.crt", "/etc/origin/node/node.kubeconfig"),
    ),
}
CONTENT_FACTS: Requests = {
    "docker info": _run("docker info", match=_DOCKER_STORAGE, **_DOCKER),  # before 1.13 it has no --format
    "docker images": _run("docker images --format {{.Repository}}:{{.Tag}}", **_DOCKER),
    "docker logins": _read("/root/.docker/config.json", hide=r'"\s*:\s*"((?:[^"\\]|\\.)*)"'),
    **_files(system.YUM_FILES, hide=_YUM_SECRETS, match=f"{_YUM_KEPT}|{_BARE_CR}"),
    **_files(system.YUM_VARIABLES, hide=r"(\S.*?)\s*(?:\n|$)"),
}
HOST_FACTS = BASE_FACTS | TIME_FACTS | SYSTEM_FACTS | CONTENT_FACTS
IPV6_FACTS = {"ip -6 route": _run("ip -6 route show"), **_saved_rules("ip6tables", "ip6_tables_names")}
NODE_FACTS = {
    **BASE_FACTS,
    **TIME_FACTS,
    **SYSTEM_FACTS,
    **IPV6_FACTS,
    "lsblk": _run("lsblk -bPo KNAME,TYPE,SIZE,RO,LABEL,PKNAME"),
    "disk links": {"op": "run", "argv": ["find", "/dev/disk", "/dev/mapper", "-type", "l", "-printf", r"%p %l\n"]},
}
LB_FACTS: Requests = {
    **BASE_FACTS,
    **IPV6_FACTS,
    **{
        command: _run(command)
        for command in ("getenforce", *(f"getsebool {name}" for name in SELINUX_BOOLEANS.values()))
    },
}
VANTAGE_FACTS: Requests = {
    **{key: BASE_FACTS[key] for key in ("identity", "/etc/resolv.conf", "ip addr", "ip route", "ip route get")},
    "ip -6 route": IPV6_FACTS["ip -6 route"],
}
# Only for a vantage host that serves the nodes. No check needs these from any other.
HELPER_FACTS: Requests = {
    **{key: BASE_FACTS[key] for key in ("ss", "netstat", "iptables-save", "iptables-legacy-save", "nft")},
    **IPV6_FACTS,
    "packet sockets": _run("ss --packet --all --numeric --processes", match=r".*dhcpd.*"),
    "programs": _find("/usr/sbin/dhcpd", "/usr/sbin/dnsmasq"),
}
