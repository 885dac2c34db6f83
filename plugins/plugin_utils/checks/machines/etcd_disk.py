"""How fast the disk under etcd commits a write."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil

from ...knowledge.sizes import ADVISED_SYNC_MS, HOPELESS_SYNC_MS
from ...model.connectivity import WRITE_TEST
from ...model.host import Host
from ...model.links import runs_etcd
from ...model.sites import AnySite
from ..api import SITE3, SITE4, Finding, MissingEvidence, check, fail_or_warn, passed

_IN_MEMORY = ("tmpfs", "ramfs")


def _tested(site: AnySite) -> list[Host]:
    return [host for host in site.subjects if site.run_options.etcd_dir and runs_etcd(site, host)]


@check("etcd.slow_disk", SITE3, SITE4, each=_tested, live=True, module="check_system")
def slow_disk(site: AnySite, host: Host) -> Iterator[Finding]:
    """The 99th percentile of fdatasync is at most 10 ms. Runs only with shiftready_etcd_disk_test."""
    if site.check_mode:
        raise MissingEvidence("Check mode writes nothing, so the disk was not tested.", status="skipped")
    result = host.connectivity.result(WRITE_TEST)
    if result.get("error") or not (times := sorted(result.get("milliseconds", []))):
        reason = result.get("error") or "no write finished in time"
        raise MissingEvidence(f"The write test failed: {reason}.", None if host.facts.is_root else "installer.become")
    mount = host.system.mount_of(result["folder"])
    is_live_image = site.generation == 4 and (mount.type == "overlay" or mount.source.startswith("/dev/loop"))
    slowest = times[ceil(len(times) * 0.99) - 1]
    seen = [host.saw(f"{result['folder']} on {mount.source}: 99th percentile {slowest} ms in {len(times)} writes")]
    if slowest > ADVISED_SYNC_MS:
        yield fail_or_warn(
            f"fdatasync takes longer than the {ADVISED_SYNC_MS} ms that etcd needs. It misses heartbeats, and the API "
            'fails with "etcdserver: request timed out".',
            "Put /var/lib/etcd on a dedicated SSD, or on storage with a battery-backed write cache.",
            seen,
            fatal=times[len(times) // 2] > HOPELESS_SYNC_MS,
        )
    elif mount.type in _IN_MEMORY or is_live_image:
        fix = "Mount the disk that etcd will use, and test that directory (shiftready_etcd_dir)."
        raise MissingEvidence("The test wrote to memory, which says nothing about the disk.", evidence=seen, fix=fix)
    else:
        yield passed(f"The 99th percentile of fdatasync is at most {ADVISED_SYNC_MS} ms.", seen)
