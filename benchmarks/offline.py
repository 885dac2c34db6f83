"""How the time and memory of an offline 3.x preflight grow with the inventory.

Usage: python -m benchmarks.offline
"""

from __future__ import annotations

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.support.ansible_run import BIN, PREFLIGHT
from tests.support.inventories import HEALTHY

_REPEATS = 3
_FEW, _MANY = 200, 2000
_HOSTS_IN_HEALTHY = 6
_SETTINGS = ("--forks", "25", "-e", "shiftready_offline=true", "-e", "shiftready_version=3.11.570")


def inventory(size: int) -> str:
    """Each node has a line and a template of its own. Of 50 more group variables, 5 are templates."""
    nodes = [
        f"node{number}.example.com ansible_host=10.1.{number // 250}.{number % 250 + 1} "
        'openshift_ip="{{ ansible_host }}" openshift_node_group_name=node-config-compute'
        for number in range(size - _HOSTS_IN_HEALTHY)
    ]
    variables = [f"site_{number}={'{{ inventory_hostname }}' if number < 5 else number}" for number in range(50)]
    wide_enough = ["osm_cluster_network_cidr=10.128.0.0/10", "openshift_master_default_subdomain=apps.example.com"]
    return HEALTHY + "\n".join([*wide_enough, *variables, "[nodes]", *nodes, ""])


def timed(folder: Path, size: int) -> float:
    (folder / "hosts").write_text(inventory(size))
    start = time.monotonic()
    done = subprocess.run(
        [BIN / "ansible-playbook", "-i", "hosts", PREFLIGHT, *_SETTINGS],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    seconds = time.monotonic() - start
    evidence = folder / "shiftready-report/evidence.json"
    if done.returncode or len(json.loads(evidence.read_text())["inventory"]["groups"]["OSEv3"]) != size:
        sys.exit(f"preflight did not pass all {size} hosts:\n{done.stdout[-3000:]}")
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        runs = [[timed(Path(folder), size) for size in (_FEW, _MANY)] for _ in range(_REPEATS)]
    few, many = map(median, zip(*runs))
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    print(
        f"{_FEW} hosts {few:.1f} s, {_MANY} hosts {many:.1f} s, which is {many / few:.1f} times as long. "
        f"The largest process took {megabytes:.0f} MB."
    )


if __name__ == "__main__":
    main()
