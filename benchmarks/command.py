"""The shiftready command beside the start of Ansible, and on large zones beside named-checkzone.

Usage: python -m benchmarks.command [--rounds N] [--cpu]
"""

from __future__ import annotations

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

ROOT, BIN = Path(__file__).parents[1], Path(sys.executable).parent
RECORDS = 50_000
_ZONES = {"example.test": "forward.zone", "10.in-addr.arpa": "reverse.zone"}
_HEAD = """$ORIGIN {origin}.
$TTL 1h
@\tIN\tSOA\tns1.example.test. hostmaster.example.test. (
\t\t2024010101 ; serial
\t\t3600 600 86400 60 )
\tIN\tNS\tns1.example.test.
"""
_OWN = {
    "ns1": 2,
    **dict.fromkeys(("helper.ocp", "api.ocp", "api-int.ocp", "*.apps.ocp"), 5),
    "bootstrap.ocp": 20,
    "master0.ocp": 21,
    "master1.ocp": 22,
    "master2.ocp": 23,
    "worker0.ocp": 31,
    "worker1.ocp": 32,
}


class Comparison(NamedTuple):
    title: str
    folder: Path
    arguments: list[str]
    beside: list[list[str]]
    goal: float
    is_right: Callable[[dict], bool]  # given report.json


def _hosts() -> Iterator[tuple[str, str]]:
    random = Random(1)
    for number in range(RECORDS):
        kind = random.choice(("web", "app", "db", "pc", "laptop", "printer", "esx", "vm", "sw", "jenkins-worker"))
        office = random.choice(("", "", ".lon", ".nyc", ".dev.fra", ".prod.fra"))
        yield f"{kind}-{number:05}{office}", f"10.{1 + number // 40_000}.{number // 200 % 200}.{number % 200 + 10}"


def _forward() -> Iterator[str]:
    yield from (f"{name}\tIN\tA\t10.0.2.{last}" for name, last in _OWN.items())
    for number, (name, address) in enumerate(_hosts()):
        yield f"{name}\tIN\tA\t{address}" if number % 7 else f"{name}\t300\tIN\tA\t{address}\t; ticket {number}"
        if number % 8 == 0:
            yield f"service{number}\tIN\tCNAME\t{name}"
        elif number % 20 == 1:
            yield f'\tIN\tTXT\t"owner=team {number % 90}; rack {number % 40}"'
        elif number % 20 == 2:
            yield f"\tIN\tAAAA\t2001:db8::{number:x}"
        elif number % 100 == 3:
            yield f"\tIN\tMX\t10 {name}"
        elif number % 100 == 5:
            yield f"_ldap._tcp.site{number}\tIN\tSRV\t0 100 389 {name}.example.test."


def _reverse() -> Iterator[str]:
    own = [(name, f"10.0.2.{last}") for name, last in _OWN.items() if "api" not in name and "*" not in name]
    for name, address in (*own, *_hosts()):
        yield f"{'.'.join(address.split('.')[:0:-1])}\tIN\tPTR\t{name}.example.test."


def company_site(folder: Path) -> None:
    """The example's cluster, with its records among those of a whole company."""
    shutil.copytree(ROOT / "examples/openshift-4", folder, ignore=shutil.ignore_patterns("shiftready-report"))
    for path in filter(Path.is_file, folder.rglob("*")):
        path.write_text(path.read_text().replace("192.0.2.", "10.0.2."))
    for (origin, file), lines in zip(_ZONES.items(), (_forward(), _reverse())):
        records = (line + "\n" for line, _ in zip(lines, range(RECORDS - 2)))
        (folder / file).write_text(_HEAD.format(origin=origin) + "".join(records))


def _has_no_fault(report: dict) -> bool:
    statuses = {(each["id"].partition(".")[0], each["status"]) for each in report["findings"]}
    return ("dns", "pass") in statuses and not any(status == "fail" for _, status in statuses)


def _has_read_the_zones(report: dict) -> bool:
    lines = (line["text"] for finding in report["findings"] for line in finding.get("evidence", []))
    return _has_no_fault(report) and sum(text == f"{RECORDS} records for BIND" for text in lines) == len(_ZONES)


def _has_a_cause(report: dict) -> bool:
    return any(each["status"] == "fail" for each in report["findings"])


def comparisons(company: Path) -> list[Comparison]:
    ansible = [[str(BIN / "ansible-playbook"), "--version"]]
    program = shutil.which("named-checkzone", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        sys.exit("named-checkzone is not installed")
    # By default it would also ask DNS about the targets outside the zone.
    bind = [[program, "-i", "local", *zone] for zone in _ZONES.items()]
    named = [word for file in _ZONES.values() for word in ("--dns-files", file)]
    return [
        Comparison("diagnose", ROOT, ["diagnose", "examples/failed-install"], ansible, 1.0, _has_a_cause),
        Comparison("preflight", ROOT, ["preflight", "examples/openshift-4"], ansible, 1.5, _has_no_fault),
        Comparison("zones, found", company, ["preflight", "."], bind, 10, _has_read_the_zones),
        Comparison("zones, named", company, ["preflight", ".", *named], bind, 10, _has_read_the_zones),
    ]


def _cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(commands: list[list[str]], folder: Path, clock: Callable[[], float]) -> float:
    start = clock()
    for command in commands:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{(done.stdout + done.stderr).decode()[-3000:]}")
    return clock() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--cpu", action="store_true", help="measure CPU time, for a machine that has other work")
    options = parser.parse_args()
    clock = _cpu_seconds if options.cpu else time.monotonic
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        company_site(company := Path(scratch, "company"))
        for number, each in enumerate(comparisons(company)):
            reports = Path(scratch, f"report{number}")
            command = [str(BIN / "shiftready"), *each.arguments, "--offline", "--report-dir", str(reports)]
            rounds = [
                [timed(commands, each.folder, clock) for commands in ([command], each.beside)]
                for _ in range(options.rounds + 1)
            ]
            if not each.is_right(json.loads((reports / "report.json").read_text())):
                sys.exit(f"{each.title}: the findings are not the expected ones")
            ours, theirs = map(median, zip(*rounds[1:]))  # the first round compiles the bytecode
            beside = f"{Path(each.beside[0][0]).name} {theirs:.3f} s"
            print(f"{each.title:13}{ours:.3f} s, {beside}: ratio {ours / theirs:.2f}, goal {each.goal}", flush=True)


if __name__ == "__main__":
    main()
