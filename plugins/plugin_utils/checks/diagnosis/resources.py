"""Machines that are too small or too slow."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...knowledge.logs.signature import Rank
from ...knowledge.site4 import role_in_name
from ...model.diagnosis import Case
from ...model.names import short
from ...readers.logs.fact import Fact
from ..api import check
from ..scopes import LOGS
from .ranked_finding import RankedFinding, verdict

_SIZES = "Give the bootstrap machine and each master 16 GB, and each worker 8 GB."
_SMALLEST_MASTER_GB = 14  # `free` shows less than the machine has
_CLUSTER_PROCESS = r"etcd|.*kube.*|openshift.*|crio|podman|docker.*|rpm-ostree|cluster-.*|machine-config.*|ovs.*"


def _gigabytes(fact: Fact) -> float:
    total = float(fact["total"].strip(".") or 0) if fact["total"].count(".") < 2 else 0
    unit = (fact["unit"] or fact["flags"][:1] or ("k" if total > 600000 else "m" if total > 600 else "g")).lower()
    return total / 1024.0 ** {"b": 3, "k": 2, "m": 1, "t": -1}.get(unit, 0)


def _in_memory(case: Case) -> list[Fact]:
    """/run is a share of the memory. A full one reads like a full disk."""
    full = case.all("full", path="/run")
    return [
        fact
        for fact in case.all("no_space")
        if fact["path"].startswith("/run") or (not fact["path"] and (full or fact.program.startswith("node-image")))
    ]


@check("system.memory", LOGS)
def memory(case: Case) -> Iterator[RankedFinding]:
    """A machine has too little memory."""
    small = [
        fact
        for fact in case.all("memory")
        if 0 < _gigabytes(fact) < (7 if re.search("work|compute|node|infra", fact.host) else _SMALLEST_MASTER_GB)
    ]
    failing = {fact.host for fact in case.failed_calls + case.all("no_space", "oom", "task_failed")}
    # Not the helper or the admin's desk.
    small = [
        fact for fact in small if not fact.host or role_in_name(fact.host) or short(fact.host) in map(short, failing)
    ]
    size = f" The machine has {_gigabytes(small[0]):.1f} GB." if small else ""
    if found := _in_memory(case):
        message = (
            f"/run is full. It lives in memory, so the machine has too little of that; its disk is not at fault.{size}"
        )
        yield verdict(
            Rank.PROVEN if small else Rank.NAMED, message, _SIZES, found, case.all("full", path="/run"), small
        )
    elif found := case.all("oom", process=_CLUSTER_PROCESS):
        yield verdict(
            Rank.NAMED, f"The kernel killed {found[0]['process']} for lack of memory.{size}", _SIZES, found, small
        )
    elif small and (case.has_failed or case.generation == 4):
        is_tiny = _gigabytes(small[0]) < 6 and case.generation == 4 and case.has_failed
        yield verdict(
            Rank.SITE if is_tiny else Rank.POSSIBLE,
            f"Too little memory makes the control plane time out.{size}",
            _SIZES,
            small,
        )


@check("system.disk", LOGS)
def disk(case: Case) -> Iterator[RankedFinding]:
    """A disk is full."""
    full = case.all("full", path="(?!/run).*", device="(?!/dev/loop|composefs|overlay).*")
    in_memory = _in_memory(case)
    found = [fact for fact in case.all("no_space") if fact not in in_memory and "inotify" not in fact.location.text]
    if found or (full and case.has_failed):
        path = next((fact["path"] for fact in (*found, *full) if fact["path"]), "a disk")
        fix = (
            "Check with df -h, and grow the disk: 100 GB for 4.x, 40 GB free in /var for a 3.x master. "
            "A live system's disk is its memory."
        )
        yield verdict(
            Rank.NAMED if found else Rank.POSSIBLE, f"There is no space left for {path}.", fix, found or full, full
        )


@check("etcd.slow_disk", LOGS)
def slow_disk(case: Case) -> Iterator[RankedFinding]:
    """etcd's disk is too slow."""
    slow, unsteady = case.all("etcd_slow"), case.all("etcd_unsteady")
    syncs = [fact for fact in slow if re.search(r"(?i)sync|disk", fact.location.text)]
    if syncs or (unsteady and slow) or sum(fact.count for fact in slow) >= 20:
        is_sure = syncs and (unsteady or sum(fact.count for fact in syncs) >= 3)
        yield verdict(
            Rank.SITE if is_sure else Rank.POSSIBLE,
            "etcd waits too long for its disk, so requests time out and leaders change. "
            "It needs 99 % of syncs within 10 ms.",
            "Put the masters on SSDs of their own. Measure with: "
            "fio --rw=write --fdatasync=1 --size=22m --bs=2300 --name=etcd",
            slow,
            unsteady,
        )
