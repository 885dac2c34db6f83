"""How long a whole 3.x preflight takes in the lab, as a ratio to gathering facts on the same hosts.

Usage, as root: python -m benchmarks.preflight [HOSTS ...]
"""

from __future__ import annotations

import json
import sys
import time
from statistics import median

from tests.lab import content
from tests.lab.clocks import TIME_SERVER, chronyd
from tests.lab.cluster import DOMAIN, Cluster, with_nodes
from tests.lab.network import Lab
from tests.support.ansible_run import BIN, PREFLIGHT

_REPEATS = 3
_SETTINGS = {"ANSIBLE_FORKS": "25", "ANSIBLE_PIPELINING": "true"}
_PLAYS = {
    "raw.yml": "- {hosts: OSEv3, gather_facts: false, tasks: [raw: 'true']}",
    "facts.yml": "- {hosts: OSEv3, gather_facts: true}",
}
_VARIABLES = """
ansible_python_interpreter=/usr/bin/python3
shiftready_version=3.11.570
shiftready_fail_on=never
openshift_check_min_host_memory_gb=1
openshift_check_min_host_disk_gb=0.1
"""
_DEAD_SERVER = "192.0.2.2"


def build_site(lab: Lab, size: int) -> Cluster:
    """With a registry, a repository and a time server, so that no check is left out."""
    cluster = content.offline_site(lab, with_nodes(size))
    cluster.variables += _VARIABLES
    cluster.write_inventory()
    chronyd(lab.controller, "local stratum 8", "allow")
    for name in cluster.names:
        cluster[name].write("/etc/chrony/chrony.conf", f"server {TIME_SERVER}\n")
    for name, text in _PLAYS.items():
        (lab.dir / name).write_text(text)
    return cluster


def set_faults(cluster: Cluster, *, present: bool) -> None:
    """Every host asks a dead name server first, and the switch drops the kubelet's port."""
    servers = [_DEAD_SERVER] * present + [cluster.lab.controller.ip]
    for name in cluster.names:
        cluster[name].write("/etc/resolv.conf", f"search {DOMAIN}\n" + "".join(f"nameserver {s}\n" for s in servers))
    cluster.lab.filter_between_hosts("tcp dport 10250 drop" * present)


def timed(lab: Lab, playbook: str) -> float:
    """With Ansible's start and new SSH connections."""
    lab.run("pkill -x ssh; while pgrep -x ssh; do sleep 0.1; done", check=False)
    start = time.monotonic()
    lab.run([str(BIN / "ansible-playbook"), "-i", "hosts", playbook], env=_SETTINGS, cwd=lab.dir)
    return time.monotonic() - start


def require_failures(lab: Lab, expected: set[str]) -> None:
    """A fast run counts only if it is right."""
    findings = json.loads((lab.dir / "shiftready-report/report.json").read_text())["findings"]
    failed = {finding["id"] for finding in findings if finding["status"] == "fail"}
    if failed != expected:
        sys.exit(f"preflight found {sorted(failed)} in place of {sorted(expected)}")


def measure(size: int) -> dict[str, float]:
    """Medians. The four kinds of run take turns, so that a busy spell hits all of them."""
    times: dict[str, list[float]] = {"raw": [], "facts": [], "healthy": [], "faulty": []}
    with Lab() as lab:
        cluster = build_site(lab, size)
        lab.add_host("dead", _DEAD_SERVER).nft("drop")
        for _ in range(_REPEATS):
            set_faults(cluster, present=False)
            times["raw"].append(timed(lab, "raw.yml"))
            times["facts"].append(timed(lab, "facts.yml"))
            times["healthy"].append(timed(lab, PREFLIGHT))
            require_failures(lab, set())
            set_faults(cluster, present=True)
            times["faulty"].append(timed(lab, PREFLIGHT))
            require_failures(lab, {"firewall.blocked"})
    return {kind: median(seconds) for kind, seconds in times.items()}


def main(sizes: list[int]) -> None:
    for size in sizes:
        seen = measure(size)
        print(
            f"{size} hosts: raw {seen['raw']:.1f} s, gather_facts {seen['facts']:.1f} s, "
            f"preflight {seen['healthy']:.1f} s, which is {seen['healthy'] / seen['facts']:.2f} of gather_facts. "
            f"A dead name server and a dropped port add {seen['faulty'] - seen['healthy']:.1f} s."
        )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [30, 100])
