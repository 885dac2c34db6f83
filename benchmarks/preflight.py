"""How long a whole 3.x preflight takes in the lab, as a ratio to gathering facts on the same hosts.

Run it as root: python -m benchmarks.preflight
"""

from __future__ import annotations

import argparse
import json
import os
import re
import resource
import sys
import time
from collections import Counter
from datetime import datetime
from statistics import median
from typing import NamedTuple

from tests.lab import content
from tests.lab.clocks import TIME_SERVER, chronyd
from tests.lab.cluster import DOMAIN, Cluster, with_nodes
from tests.lab.network import Lab
from tests.support.ansible_run import BIN, PREFLIGHT

_SETTINGS = {"ANSIBLE_FORKS": "25", "ANSIBLE_PIPELINING": "true", "ANSIBLE_LOG_PATH": "ansible.log"}
_VARIABLES = """
ansible_python_interpreter=/usr/bin/python3
shiftready_version=3.11.570
shiftready_fail_on=never
openshift_check_min_host_memory_gb=1
openshift_check_min_host_disk_gb=0.1
"""
_PASSWORD = "lab-sudo-8231"
_LOGINS = {
    "root": "",
    "become password": f"ansible_user=admin\nansible_become=true\nansible_become_password={_PASSWORD}\n",
}
_DEAD_SERVER = "192.0.2.2"
# Each phase begins with the first task whose name matches.
_PHASES = {
    "read the input": r"TASK \[",
    "host facts": "Collect host facts",
    "plan": "Plan the connectivity test",
    "start the test": "Start listeners",
    "fetch the results": "Fetch the results",
    "checks and report": r"Fetch the results(?s:.*?)TASK \[",
}


class Run(NamedTuple):
    seconds: float
    cpu: dict[str, float]  # by who used it
    phases: dict[str, float]


def build_site(lab: Lab, size: int) -> Cluster:
    """With a registry, a repository and a time server, so that no check is left out."""
    cluster = content.offline_site(lab, with_nodes(size))
    cluster.variables += _VARIABLES
    chronyd(lab.controller, "local stratum 8", "allow")
    for name in cluster.names:
        cluster[name].write("/etc/chrony/chrony.conf", f"server {TIME_SERVER}\n")
        cluster[name].add_user("admin", sudoers="admin ALL=(ALL) ALL", password=_PASSWORD)
    (lab.dir / "facts.yml").write_text("- {hosts: OSEv3, gather_facts: true}")
    (lab.dir / "raw.yml").write_text("- {hosts: OSEv3, gather_facts: false, tasks: [raw: ':', raw: ':', raw: ':']}")
    return cluster


def add_faults(cluster: Cluster) -> None:
    """Every host asks a dead name server first, and the switch drops the kubelet's port."""
    cluster.lab.add_host("dead", _DEAD_SERVER).nft("drop")
    servers = f"nameserver {_DEAD_SERVER}\nnameserver {cluster.lab.controller.ip}\n"
    for name in cluster.names:
        cluster[name].write("/etc/resolv.conf", f"search {DOMAIN}\n{servers}")
    cluster.lab.filter_between_hosts("tcp dport 10250 drop")


def cpu_seconds(lab: Lab) -> Counter[str]:
    """User and system time so far. A host's processes are listed in its own /proc, with their ended children."""
    ticks = 0
    for host in lab.hosts.values():
        root = f"/proc/{host.pid}/root/proc"
        for pid in filter(str.isdigit, os.listdir(root)):
            try:
                with open(f"{root}/{pid}/stat") as stat:
                    ticks += sum(map(int, stat.read().rpartition(")")[2].split()[11:15]))
            except OSError:  # it has just ended
                continue
    ansible = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Counter({"controller": ansible.ru_utime + ansible.ru_stime, "hosts": ticks / os.sysconf("SC_CLK_TCK")})


def phases(log: str, start: float, end: float) -> dict[str, float]:
    starts = {"start Ansible": start}
    for name, pattern in _PHASES.items():
        if found := re.search(pattern, log):
            line = log[: found.end()].rpartition("\n")[2]
            starts[name] = datetime.strptime(line[:23], "%Y-%m-%d %H:%M:%S,%f").timestamp()
    return {name: until - since for (name, since), until in zip(starts.items(), [*list(starts.values())[1:], end])}


def timed(lab: Lab, playbook: str) -> Run:
    """With Ansible's start and new SSH connections."""
    lab.run("pkill -x ssh; while pgrep -x ssh; do sleep 0.1; done", check=False)
    (lab.dir / "ansible.log").write_text("")
    before, start = cpu_seconds(lab), time.time()
    lab.run([str(BIN / "ansible-playbook"), "-i", "hosts", playbook], env=_SETTINGS, cwd=lab.dir)
    end = time.time()
    return Run(end - start, cpu_seconds(lab) - before, phases((lab.dir / "ansible.log").read_text(), start, end))


def preflight(lab: Lab, *failures: str) -> Run:
    """A fast run counts only if it is right, and has checked every host."""
    run = timed(lab, PREFLIGHT)
    findings = json.loads((lab.dir / "shiftready-report/report.json").read_text())["findings"]
    failed = {finding["id"] for finding in findings if finding["status"] == "fail"}
    hosts = json.loads((lab.dir / "shiftready-report/evidence.json").read_text())["hosts"].values()
    if failed != set(failures):
        sys.exit(f"preflight found {sorted(failed)} in place of {sorted(failures)}")
    if not all(host.get("rehearsal") and host["survey"]["identity"]["uid"] == 0 for host in hosts):
        sys.exit("preflight did not test every host as root")
    return run


def middle(runs: tuple[Run, ...]) -> Run:
    """The median of each figure."""
    return Run(
        median(run.seconds for run in runs),
        {name: median(run.cpu[name] for run in runs) for name in runs[0].cpu},
        {name: median(run.phases[name] for run in runs) for name in runs[0].phases},
    )


def listed(seconds: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.1f}" for name, value in seconds.items())


def measure(size: int, rounds: int, logins: list[str]) -> None:
    """The two kinds of run take turns, so that a busy period slows both."""
    with Lab() as lab:
        cluster = build_site(lab, size)
        variables = cluster.variables
        for login in sorted(logins):  # root last, for the runs below: sudo would wait for the dead name server too
            cluster.variables = variables + _LOGINS[login]
            cluster.write_inventory()
            facts, ours = map(middle, zip(*[(timed(lab, "facts.yml"), preflight(lab)) for _ in range(rounds)]))
            print(
                f"{size} hosts, {login}: gather_facts {facts.seconds:.1f} s, preflight {ours.seconds:.1f} s, "
                f"ratio {ours.seconds / facts.seconds:.2f}\n"
                f"  Seconds of preflight: {listed(ours.phases)}\n"
                f"  CPU seconds of preflight: {listed(ours.cpu)}; of gather_facts: {listed(facts.cpu)}",
                flush=True,
            )
        print(f"{size} hosts, {login}: three raw tasks that do nothing take {timed(lab, 'raw.yml').seconds:.1f} s")
        add_faults(cluster)
        added = preflight(lab, "firewall.blocked").seconds - ours.seconds
        print(f"{size} hosts, {login}: a dead name server and a dropped port add {added:.1f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosts", type=int, nargs="+", default=[30, 100], help="sizes of the site (default: 30 100)")
    parser.add_argument("--rounds", type=int, help="runs for each median (default: 3, or 1 above 50 hosts)")
    parser.add_argument("--login", choices=_LOGINS, action="append", help="how to log in (default: both ways)")
    options = parser.parse_args()
    for size in options.hosts:
        measure(size, options.rounds or (3 if size <= 50 else 1), options.login or list(_LOGINS))


if __name__ == "__main__":
    main()
