"""A healthy CentOS 7 machine: its commands' output as they print it, and its answers in a rehearsal."""

import base64
import struct
import time

from ansible_collections.shiftready.openshift.plugins.plugin_utils.knowledge.content import ALL_PACKAGES
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.pulls import proxy_endpoint

from tests.support.pki import CA, issue

V2_FLAGS = "fpu sse sse2 pni ssse3 cx16 sse4_1 sse4_2 popcnt lahf_lm"
REGISTRY = issue("registry", "quay.io", "*.example.com", "*.example.test", signer=CA)
LANDMARKS = ["/run/systemd/system", "/sys/fs/cgroup/memory"]
REPOSITORIES = "/etc/yum.repos.d/*.repo"
PAYLOAD = "quay.io/openshift-release-dev/ocp-v4.0-art-dev"
COMPONENTS = ("cli", "etcd", "hyperkube", "machine-config-operator", "pod")
NO_LISTENERS = "Netid State Recv-Q Send-Q Local Address:Port Peer Address:Port\n"
TRACKING = """\
Reference ID    : 0A000001 (10.0.0.1)
Stratum         : 3
Ref time (UTC)  : Tue Mar 05 10:11:12 2024
System time     : 0.000012345 seconds slow of NTP time
Last offset     : -0.000006747 seconds
Leap status     : Normal
"""


def os_release(kind="centos", version="7", like="rhel fedora"):
    return f'NAME="{kind}"\nVERSION="{version} (Core)"\nID="{kind}"\nID_LIKE="{like}"\nVERSION_ID="{version}"\n'


def cpuinfo(count=4, flags=V2_FLAGS):
    return f"flags\t\t: {flags}\n" + "".join(f"processor\t: {number}\n" for number in range(count))


def meminfo(gib):
    return f"MemTotal:       {int(gib * 2**20)} kB"


def df(*rows):
    """Each row is a source, a type, GB in all, GB free and a path."""
    lines = [
        f"{s} {t} {size * 10**9} {(size - free) * 10**9} {int(free * 10**9)} 50% {p}" for s, t, size, free, p in rows
    ]
    return "\n".join(["Filesystem Type 1-blocks Used Available Capacity Mounted on", *lines]).replace(".0 ", " ")


def lsblk(*rows):
    """Each row is a name and GB, or for a partition also its label."""
    return "".join(
        f'KNAME="{name}" TYPE="{"part" if label else "disk"}" SIZE="{size * 10**9}" RO="0" LABEL="{"".join(label)}" '
        f'PKNAME="{name[:-1] if label else ""}"\n'
        for name, size, *label in rows
    )


def ip_link(mtu=1500):
    return "".join(f"{n + 2}: eth{n}: <BROADCAST,MULTICAST,UP,LOWER_UP> mtu {mtu}\n" for n in range(3))


def docker(driver="overlay2", version="1.13.1", **status):
    rows = "".join(f" {key.replace('_', ' ')}: {value}\n" for key, value in status.items())
    return f"Server Version: {version}\nStorage Driver: {driver}\n{rows}Docker Root Dir: /var/lib/docker"


def files(**texts):
    return {"files": {f"/etc/{name}": {"text": text} for name, text in texts.items()}}


def system_facts():
    return {
        "/etc/os-release": os_release(),
        "/etc/redhat-release": "CentOS Linux release 7.9.2009 (Core)",
        "/etc/selinux/config": "SELINUX=enforcing\nSELINUXTYPE=targeted",
        "/proc/cpuinfo": cpuinfo(),
        "/proc/meminfo": meminfo(15.5),
        "df": df(("/dev/mapper/centos-root", "xfs", 100, 60, "/"), ("tmpfs", "tmpfs", 8, 8, "/run")),
        "getenforce": "Enforcing",
        "ss": NO_LISTENERS,
        "ip link": ip_link(),
        "landmarks": {"paths": LANDMARKS},
        "lsblk": lsblk(("sda", 120)),
        "chronyc": TRACKING,
        "hardware clock": str(int(time.time())),
        "/etc/chrony.conf": files(chrony="server 10.0.0.1"),
        "docker info": docker(Backing_Filesystem="xfs"),
        REPOSITORIES: files(base="[base]\nbaseurl=http://yum.example.com/$releasever/$basearch\n"),
    }


def shown(issued):
    return base64.b64encode(issued.der).decode()


def ntp_reply(*, first=0x24, stratum=2, lead=0):
    """`lead` is that of the caller's clock."""
    now = time.time()
    packet = bytes([first, stratum]) + bytes(22) + b"shiftrdy" + bytes(8) + struct.pack("!II", int(now) + 2208988800, 0)
    return {"outcome": "open", "reply": base64.b64encode(packet).decode(), "times": [int(now) + lead] * 2}


def _web(request, host):
    proxy = proxy_endpoint(request["proxy"]) if isinstance(request["proxy"], str) else ""
    return {"outcome": "open", "host": host, "proxy": proxy, "status": 200}


def _registry(request):
    voucher = "pem" if "pem" in request.get("trust", ()) else "system"
    result = _web(request, request["registry"].partition(":")[0])
    result |= {"step": "greeting", "der": shown(REGISTRY), "own_der": shown(REGISTRY), "vouched_by": voucher}
    if "images" not in request:
        return result
    if "payload" in request:
        return result | {"step": "done", "components": dict.fromkeys(COMPONENTS[: request["most"]], 200)}
    manifests = {" ".join(image): 200 for image in request["images"] if image[1]}
    result |= {"tags": {name: 200 for name, reference in request["images"] if not reference}}
    result |= {"listed": {PAYLOAD: len(COMPONENTS)}} if "list" in request and manifests else {}
    return result | {"step": "done", "manifests": manifests}


def _repository(request):
    result = _web(request, "yum.example.com") | {"serves": True}
    found = [f"{name} 3.11.0" for name in ALL_PACKAGES]
    return result | ({"found": found, "whole": True} if "match" in request else {})


def answer(key, request):
    """None unless the request is about the machine's readiness."""
    kind = key.split()[0]
    if kind == "echo":
        return {"trip": 0.001, "ahead": 0, "sent": 50, "answered": 50, "sizes": request["sizes"], "done": True}
    if kind == "repository" and request["op"] == "fetch":
        return _web(request, request["url"].split("/")[2])
    if kind in ("registry", "repository"):
        return (_registry if kind == "registry" else _repository)(request)
    return {
        "ntp": ntp_reply(),
        "proxy": {"outcome": "open"},
        "rpm": {"text": "", "rc": 1},
        "vgs": {"text": "  docker-vg 0B\n"},
        "xfs_info": {"text": "naming   =version 2              bsize=4096   ascii-ci=0 ftype=1"},
        "write": {"folder": "/var/lib", "milliseconds": [2.0] * 200},
    }.get(kind)


def changed(results, changes):
    """Each change goes to the results whose key starts with its own. It may be a function of the healthy one."""
    for start, change in changes.items():
        for key in (key for key in results if key.startswith(start)):
            results[key] = change(results[key]) if callable(change) else results[key] | change
    return results
