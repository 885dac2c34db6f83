"""Facts about a host's hardware, system and software."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath

from ..decoding import BOM
from ..readers.host.machine import BlockDevice, Mount, read_assignments, read_block_devices, read_mounts, read_mtus
from ..readers.host.time_sources import Daemon, read_chrony_tracking, read_ntp_peers, read_ntp_servers
from ..readers.host.yum import Section, read_sections
from ..readers.installer.images import login_scope
from .finding import MissingEvidence
from .results import Results

CHRONY_FILES = ("/etc/chrony.conf", "/etc/chrony/chrony.conf", "/etc/chrony*/*.d", "/etc/chrony.d", "/run/chrony-dhcp")
NTPD_FILES = ("/etc/ntp.conf", "/etc/ntpsec/ntp.conf")
YUM_FILES = ("/etc/dnf/dnf.conf", "/etc/yum.conf", "/etc/yum.repos.d/*.repo")
YUM_VARIABLES = ("/etc/dnf/vars", "/etc/yum/vars")
_ONE_LINE = "its lines end in a bare carriage return, so they count as one"


class System(Results):
    """Each part is parsed when first read, and raises MissingEvidence if the host did not return it."""

    @property
    def kernel(self) -> str:
        return str(self._identity("kernel"))

    @property
    def architecture(self) -> str:
        return str(self._identity("architecture"))

    @property
    def proxies(self) -> dict[str, str]:
        """The proxy variables that Ansible's tasks get there."""
        return dict(self._identity("proxies"))

    def has(self, path: str) -> bool:
        """For the paths that the probe tests for."""
        if "paths" not in self._result("landmarks"):
            raise self._gap("landmarks", self._result("landmarks"))
        return path in self._result("landmarks")["paths"]

    @cached_property
    def os(self) -> dict[str, str]:
        return read_assignments(self._text("/etc/os-release"))

    @cached_property
    def os_version(self) -> str:
        """CentOS 7 gives its minor release only in a file of its own."""
        named = re.search(r"release (\d+\.\d+)", self._text("/etc/redhat-release", optional=True))
        stated = self.os.get("VERSION_ID", "")
        return named[1] if named and named[1].startswith(f"{stated}.") else stated

    @property
    def is_fedora(self) -> bool:
        return self.os.get("ID") == "fedora"

    @property
    def is_enterprise_linux(self) -> bool:
        kinds = f"{self.os.get('ID')} {self.os.get('ID_LIKE')}".split()
        return not self.is_fedora and not {"rhel", "centos", "ol", "scientific"}.isdisjoint(kinds)

    @property
    def is_atomic(self) -> bool:
        return self.has("/run/ostree-booted")

    @cached_property
    def cpus(self) -> int:
        if count := len(re.findall(r"(?m)^processor\s*(?:\d+\s*)?:", self._text("/proc/cpuinfo"))):
            return count
        raise MissingEvidence("/proc/cpuinfo lists no processor.")

    @cached_property
    def cpu_flags(self) -> set[str]:
        if found := re.search(r"(?m)^flags\s*:(.*)", self._text("/proc/cpuinfo")):
            return set(found[1].split())
        raise MissingEvidence("/proc/cpuinfo lists no flags.")

    @cached_property
    def memory(self) -> int:
        if found := re.search(r"MemTotal:\s*(\d{1,15})", self._text("/proc/meminfo")):
            return int(found[1]) * 1024
        raise MissingEvidence("/proc/meminfo has no MemTotal.")

    @cached_property
    def mounts(self) -> list[Mount]:
        """df fails if it cannot read one mount, and still lists the others."""
        if found := read_mounts(self._result("df").get("text", "")):
            return found
        raise self._gap("df", self._result("df"))

    def mount_of(self, path: str, *, devices_first: bool = False) -> Mount:
        holding = [mount for mount in reversed(self.mounts) if mount.holds(path)]
        if not holding:
            raise MissingEvidence(f"df lists no local file system that holds {path}.")
        return max(holding, key=lambda mount: (devices_first and mount.is_device, len(mount.path)))

    @cached_property
    def block_devices(self) -> list[BlockDevice]:
        return read_block_devices(self._text("lsblk"))

    @cached_property
    def _disk_links(self) -> dict[str, str]:
        """find fails if one of its folders is missing, and still lists the other."""
        if "text" not in (result := self._result("disk links")):
            raise self._gap("disk links", result)
        rows = (line.rpartition(" ") for line in result["text"].splitlines())
        return {link: PurePosixPath(target).name for link, _, target in rows}

    def kernel_name(self, device: str) -> str:
        """sda, for /dev/sda or a link to it under /dev/disk or /dev/mapper."""
        return self._disk_links.get(device) or PurePosixPath(device).name

    def links_to(self, name: str) -> list[str]:
        if not self._disk_links:
            raise MissingEvidence("The machine has no links under /dev/disk.")
        return [link for link, target in self._disk_links.items() if target == name]

    @property
    def master_ca_count(self) -> int:
        """The certificates in the CA file of an earlier install."""
        return len(self._text("master CA", optional=True).splitlines())

    def mtu(self, device: str) -> int:
        if found := read_mtus(self._text("ip link")).get(device):
            return found
        raise MissingEvidence("ip link gives no MTU for the host's interface.")

    @cached_property
    def selinux_mode(self) -> str:
        if self._is_missing("getenforce"):
            return "disabled"
        if mode := self._text("getenforce").strip().lower():
            return mode
        raise MissingEvidence("getenforce printed nothing.")

    @cached_property
    def selinux_settings(self) -> dict[str, str]:
        return read_assignments(self._text("/etc/selinux/config", optional=True))

    @cached_property
    def docker(self) -> dict[str, str]:
        """What `docker info` says of the storage. Empty if Docker is not installed or does not run."""
        result = self._result("docker info")
        rows = (line.strip().partition(": ") for line in result.get("text", "").splitlines())
        if "Storage Driver" in (found := {key: value.strip() for key, _, value in rows}):
            return found
        is_stopped = result.get("outcome") in ("asleep", "needless") or "daemon running" in result.get("stderr", "")
        if result.get("missing") or is_stopped:
            return {}
        raise self._gap("docker info", result)

    @cached_property
    def docker_storage_setup(self) -> dict[str, str]:
        return read_assignments(self._text("/etc/sysconfig/docker-storage-setup", optional=True))

    @cached_property
    def local_images(self) -> list[str]:
        result = self._result("docker images")
        return [] if result.get("rc") else str(result.get("text", "")).split()

    @cached_property
    def docker_logins(self) -> dict[str, str]:
        """For each registry, where on the host its credentials are."""
        with suppress(AttributeError, KeyError, TypeError, ValueError):
            auths = json.loads(self._result("docker logins")["text"])["auths"]
            return {login_scope(key): entry["auth"] for key, entry in auths.items() if "auth" in entry}
        return {}

    @cached_property
    def misread_yum_files(self) -> dict[str, str]:
        """For each file that yum cannot parse, why."""
        return {path: _ONE_LINE for path, text in self._files(*YUM_FILES).items() if text.endswith("\r")}

    @cached_property
    def yum_sections(self) -> list[Section]:
        for path, reason in self.misread_yum_files.items():
            raise MissingEvidence(f"{path} cannot be read: {reason}.", "registry.repository")
        return [each for path, text in self._files(*YUM_FILES).items() for each in read_sections(text, path)]

    @cached_property
    def yum_variables(self) -> dict[str, str]:
        major = self.os.get("VERSION_ID", "").partition(".")[0]
        release = f"{major}Server" if (self.os.get("ID"), major) == ("rhel", "7") else major
        own = {
            PurePosixPath(p).name: text.partition("\n")[0].strip() for p, text in self._files(*YUM_VARIABLES).items()
        }
        return {"releasever": release, "basearch": self.architecture, "arch": self.architecture, **own}

    @cached_property
    def time_daemon(self) -> Daemon | None:
        for key, read in (("chronyc", read_chrony_tracking), ("ntpq", read_ntp_peers)):
            if daemon := read(self._result(key).get("text", "")):
                return daemon
        if late := [key for key in ("chronyc", "ntpq") if self._result(key).get("late")]:
            raise self._gap(late[0], self._result(late[0]))
        return None

    @cached_property
    def _time_files(self) -> dict[str, str]:
        """Those of the daemon that runs, or else of the one that would be started."""
        name = self.time_daemon.name if self.time_daemon else ""
        chrony, ntpd = (self._files(*files) for files in (CHRONY_FILES, NTPD_FILES))
        return ntpd if name == "ntpd" or not (name or chrony) else chrony

    @cached_property
    def misread_time_files(self) -> dict[str, str]:
        """For each file that the time daemon refuses or takes for a comment, why."""
        return {
            path: _ONE_LINE if text.endswith("\r") else "it starts with a byte order mark"
            for path, text in self._time_files.items()
            if text.endswith("\r") or text.startswith(BOM)
        }

    @cached_property
    def ntp_servers(self) -> list[str]:
        return list(dict.fromkeys(server for text in self._time_files.values() for server in read_ntp_servers(text)))

    @cached_property
    def hardware_clock_lead(self) -> float:
        """The seconds by which the hardware clock, read as UTC, is ahead of the system's."""
        if not (text := self._text("hardware clock", optional=True).strip()).isdecimal():
            raise MissingEvidence("The machine shows no hardware clock.")
        return int(text) - float(self._identity("time"))
