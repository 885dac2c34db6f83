"""How long a diagnosis takes, as a ratio to reading the same lines in plain Python, and how much memory it needs.

Usage: python -m benchmarks.diagnose [MEGABYTES]
"""

from __future__ import annotations

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.diagnosis.conclusion import diagnose
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.diagnosis.reading import LogReader
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.diagnose import logs_evidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.diagnosis import Case

_REPEATS = 3
_CAUSE = "hyperkube[7]: dial tcp: lookup api-int.ocp.example.test on 192.0.2.2:53: no such host"
# A node's journal. Most of these hold a word that some signature waits for.
_ENTRIES = (
    'hyperkube[{pid}]: I0302 {clock}.{number} {pid} kubelet.go:2126] "SyncLoop: event for pod" pod="{pod}" ID={id}',
    'hyperkube[{pid}]: E0302 {clock}.{number} {pid} kubelet.go:2274] node "master0" not found',
    'hyperkube[{pid}]: E0302 {clock}.{number} {pid} pod_workers.go:951] "Error syncing pod, skipping" pod="{pod}"',
    'hyperkube[{pid}]: W0302 {clock}.{number} {pid} reflector.go:324] failed to list *v1.Secret: Get "https://{ip}:8443/'
    'api/v1?resourceVersion={number}": dial tcp {ip}:8443: connect: connection refused',
    'crio[{pid}]: time="2024-03-02 {clock}.{number}Z" level=info msg="Created container {id}: {pod}"',
    "systemd[1]: Started libcontainer container {id}.",
    "systemd[1]: run-runc-{id}-runc.{suffix}.mount: Deactivated successfully.",
    "NetworkManager[{pid}]: <info>  [1709373600.{number}] device ({suffix}): carrier: link connected",
    "ovs-vswitchd[{pid}]: ovs|{number}|connmgr|INFO|br-int<->unix#{pid}: 2 flow_mods in the last 0 s",
    "sshd[{pid}]: Accepted publickey for core from {ip} port {pid} ssh2",
)
_WORDS = ("api", "auth", "cluster", "config", "console", "dns", "etcd", "image", "machine", "node", "operator", "proxy")


def write_log(path: Path, megabytes: int) -> None:
    """No two lines are the same. The one cause is in the middle."""
    chance = random.Random(1)
    owners = ["-".join(chance.sample(_WORDS, 3)) for _ in range(150)]
    with path.open("w") as log:
        for half in (1, 2):
            while log.tell() < half * megabytes * 500_000:
                for entry in chance.choices(_ENTRIES, k=500):
                    suffix = "".join(chance.choices("bcdfghjklmnpqrstvwxz2456789", k=5))
                    clock = f"{chance.randrange(24):02}:{chance.randrange(60):02}:{chance.randrange(60):02}"
                    text = entry.format(
                        pid=chance.randrange(1000, 60000),
                        clock=clock,
                        number=f"{chance.randrange(10**6):06}",
                        pod=f"{chance.choice(owners)}-{suffix}",
                        id=f"{chance.getrandbits(256):064x}",
                        ip=f"10.128.{chance.randrange(8)}.{chance.randrange(255)}",
                        suffix=suffix,
                    )
                    log.write(f"Mar 02 {clock} master0 {text}\n")
            log.write(f"Mar 02 12:00:00 master0 {_CAUSE}\n" * (half == 1))


def measure(path: str) -> dict[str, float]:
    """The least processor time of several runs."""
    plain, ours = [], []
    for _ in range(_REPEATS):
        start = time.process_time()
        with open(path, encoding="utf-8", errors="replace") as log:
            for _line in log:
                pass
        middle = time.process_time()
        reader = LogReader()
        reader.read_path(path)
        cause = diagnose(Case(logs_evidence(reader)))[0]
        plain.append(middle - start)
        ours.append(time.process_time() - middle)
        if cause.id != "dns.missing_record":
            sys.exit(f"the diagnosis is wrong: {cause}")
    return {"plain": min(plain), "ours": min(ours), "memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}


def main(megabytes: int) -> None:
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for size in (megabytes // 10, megabytes):
            write_log(path := Path(folder, "journal.log"), size)
            done = subprocess.run([sys.executable, __file__, "--measure", path], stdout=subprocess.PIPE, check=True)
            results.append(seen := json.loads(done.stdout))
            print(
                f"{size} MB: {seen['ours']:.2f} s, {seen['ours'] / seen['plain']:.1f} times the "
                f"{seen['plain']:.2f} s of reading its lines, in {seen['memory']:.0f} MB of memory"
            )
    print(f"Ten times the input costs {results[1]['ours'] / results[0]['ours']:.1f} times the time.")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        print(json.dumps(measure(sys.argv[2])))
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 200)
