"""A throw-away network of SSH hosts for tests (Linux, root, stdlib only).

Each machine is a set of anonymous net, mount, UTS and PID namespaces held open by one process.
Nothing has a name outside it, so labs cannot collide. When that process ends the kernel ends
everything started on the machine, and it ends by itself if the test runner dies.
"""

from __future__ import annotations

import ipaddress
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Union

PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
ZONES_LOADED = "all zones loaded"  # named listens sooner, and answers SERVFAIL until then
Command = Union[str, Sequence[str]]  # a string goes through sh
Result = subprocess.CompletedProcess[str]

# Writes to /etc, /usr and /var land in memory. $1 is the lab's folder, $2 further set-up.
_BOOT = """
mount -t tmpfs -o mode=755 run /run; mount -t sysfs sys /sys
mkdir /run/lab /run/sshd /run/python; mount --bind "$1" /run/lab
for d in etc usr var; do
  mkdir -p /run/up/$d /run/work/$d
  mount -t overlay -o lowerdir=/$d,upperdir=/run/up/$d,workdir=/run/work/$d overlay /$d
done
[ -d /run/work/usr/work ] && rm -f /usr/*bin/openshift-*install* /usr/local/*bin/openshift-*install*  # in the overlay
ip link set lo up; eval "$2"; echo ready; cat; :
"""
_PERMIT_ALL = "".join(f"{stage} required pam_permit.so\n" for stage in ("auth", "account", "session"))


class LabError(RuntimeError):
    """A lab command failed, or a service did not come up."""


class Host:
    """One machine. Made by Lab, never directly."""

    def __init__(self, lab: Lab, stack: ExitStack, name: str, ip: str, setup: str = "") -> None:
        self.name, self.ip = name, ip
        self.env = {"PATH": PATH, "HOME": "/root", "LANG": "C.UTF-8"}
        self.log = lab.dir / f"{name}.log"
        self._jobs: list[subprocess.Popen[bytes]] = []
        unshare = ["unshare", "-nmupf", "--mount-proc", "--kill-child"]
        self._holder = subprocess.Popen(
            [*unshare, "sh", "-ec", _BOOT, "-", str(lab.dir), setup],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=self.env,
            cwd="/",
            text=True,
            start_new_session=True,
        )
        self.pid = self._holder.pid
        stack.callback(self.power_off)
        assert self._holder.stdout
        if (line := self._holder.stdout.readline()) != "ready\n":
            raise LabError(f"{name} did not boot: {line}")

    def power_off(self) -> None:
        """End every process of this machine and drop its namespaces."""
        if self._holder.returncode is None:
            self._holder.communicate(timeout=30)  # closes the pipe its first process waits on
        for job in self._jobs:
            job.wait(timeout=30)

    def command(self, cmd: Command, cwd: str | Path = "/") -> list[str]:
        """The arguments that run a command here."""
        if self._holder.poll() is not None:  # its pid may belong to someone else by now
            raise LabError(f"{self.name} is powered off")
        argv = ["sh", "-ec", cmd] if isinstance(cmd, str) else list(cmd)
        pid_ns = f"--pid=/proc/{self.pid}/ns/pid_for_children"
        return [
            "/usr/bin/nsenter",
            "-t",
            str(self.pid),
            "-n",
            "-m",
            "-u",
            pid_ns,
            f"--wdns={os.path.abspath(cwd)}",
            "--",
            *argv,
        ]

    def run(
        self,
        cmd: Command,
        *,
        env: Mapping[str, str] | None = None,
        cwd: str | Path = "/",
        stdin: str = "",
        check: bool = True,
        timeout: float = 600,
    ) -> Result:
        """Run a command here. The caller's environment (proxies, agents) is not inherited."""
        done = subprocess.run(
            self.command(cmd, cwd),
            env={**self.env, **(env or {})},
            input=stdin,
            capture_output=True,
            text=True,
            timeout=timeout,
            check=False,
        )
        if check and done.returncode:
            raise LabError(f"{self.name}: {cmd!r}: rc {done.returncode}\n{done.stdout}{done.stderr}")
        return done

    def spawn(self, cmd: Command, *, port: int | None = None, says: str = "") -> None:
        """Start a background process. Wait until something listens on `port` (TCP), and the process `says` so."""
        with self.log.open("ab") as log:
            start = log.tell()
            job = subprocess.Popen(
                self.command(cmd),
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._jobs.append(job)

        def is_ready() -> bool:
            if job.poll() is not None:
                raise LabError(f"{self.name}: {cmd!r} has ended\n{self.log.read_text()}")
            listens = not port or self.run(["ss", "-Hltn", f"sport = :{port}"]).stdout
            return bool(listens) and says.encode() in self.log.read_bytes()[start:]

        if port or says:
            wait_until(is_ready, self)

    def succeeds(self, cmd: Command) -> bool:
        return self.run(cmd, check=False).returncode == 0

    def trace_sshd(self, options: str) -> None:
        """Run strace with these options over every later login."""
        sshd = self.run("pgrep --oldest sshd").stdout.strip()
        self.spawn(f"exec strace --follow-forks {options} --attach {sshd}")
        wait_until(lambda: "TracerPid:\t0" not in self.run(f"cat /proc/{sshd}/status").stdout, self)

    def write(self, path: str, text: str) -> None:
        """Replace a file as this machine sees it."""
        self.run(["sh", "-ec", 'mkdir -p "${1%/*}"; rm -f "$1"; cat >"$1"', "-", path], stdin=text)

    def write_all(self, files: Mapping[str, str]) -> None:
        """The same for several files, with three programs in all."""
        folders = sorted({os.path.dirname(path) or "/" for path in files})
        writes = [f"printf %s {shlex.quote(text)} >{shlex.quote(path)}" for path, text in files.items()]
        self.run("sh -e", stdin="\n".join([f"mkdir -p {shlex.join(folders)}", f"rm -f {shlex.join(files)}", *writes]))

    def add_nic(self, name: str, cidr: str, *, default_via: str | None = None) -> None:
        """Add an interface that leads nowhere, like the NAT adapter of a desktop VM."""
        self.run(f"ip link add {name} type bridge; ip addr add {cidr} dev {name}; ip link set {name} up")
        if default_via:
            self.run(f"ip route replace default via {default_via} dev {name}")

    def nft(self, rules: str) -> None:
        """Apply rules, one a line, to incoming traffic. Replaces those of an earlier call."""
        chain = f"chain input {{\ntype filter hook input priority 0\n{rules}\n}}"
        self.run("nft -f -", stdin=f"flush ruleset\ntable inet lab {{\n{chain}\n}}\n")

    def dnsmasq(self, records: Mapping[str, str], *, extra: str = "") -> None:
        """Serve name -> address (A and PTR; `*.name` is a wildcard). All else is NXDOMAIN."""
        lines = [
            f"address=/{name[2:]}/{ip}" if name.startswith("*.") else f"host-record={name},{ip}"
            for name, ip in records.items()
        ]
        self.write("/run/dnsmasq.conf", "\n".join(["no-resolv", "no-hosts", "local=/#/", *lines, extra]))
        self.spawn(["dnsmasq", "--no-daemon", "-C", "/run/dnsmasq.conf"], port=53)

    def haproxy(self, config: str, *, port: int) -> None:
        """Start haproxy and wait for one of its ports."""
        self.write("/run/haproxy.cfg", config + "\n")
        self.spawn(["haproxy", "-db", "-f", "/run/haproxy.cfg"], port=port)

    def add_user(self, name: str, *, sudoers: str = "", password: str = "") -> None:
        """A login for the lab's key. With `password`, sudo asks for it and checks it."""
        self.run(["useradd", "-m", "-p", "*", name])
        # Debian's sudo looks up the host's name, which can take nearly as long as Ansible waits for it.
        self.write("/etc/sudoers", f"Defaults !fqdn\nroot ALL=(ALL) ALL\n{sudoers}\n")
        self.write("/etc/pam.d/sudo", "auth required pam_unix.so\n" * bool(password) + _PERMIT_ALL)
        if password:
            self.run("chpasswd --crypt-method SHA512", stdin=f"{name}:{password}\n")  # RHEL's hash


class Lab:
    """A controller at the network's first address, which is also every host's default resolver."""

    def __init__(self, network: str = "192.0.2.0/24") -> None:
        self.network = ipaddress.IPv4Network(network)
        self.hosts: dict[str, Host] = {}

    def __enter__(self) -> Lab:
        with ExitStack() as stack:
            self.dir = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="lab-")))
            self.key = self.dir / "key"
            self.ssh_args = ["-F", str(self.dir / "ssh_config")]
            ctl = self.controller = Host(self, stack, "controller", str(self.network[1]))
            ctl.env["HOME"] = str(self.dir)  # keeps Ansible's control sockets apart between labs
            ctl.env["PYTHONPATH"] = str(Path(__file__).parents[1] / "support/lean_python")
            self.run = ctl.run
            ctl.run(
                f"ip link add br0 address 02:00:00:00:00:01 type bridge; ip link set br0 up\n"
                f"ip addr add {ctl.ip}/{self.network.prefixlen} dev br0; hostname controller"
            )
            ctl.write("/etc/resolv.conf", f"nameserver {ctl.ip}\n")
            ctl.write("/etc/hosts", "127.0.0.1 localhost controller\n")
            for key in ("key", "hostkey"):
                ctl.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], cwd=self.dir)
            (self.dir / "known_hosts").write_text("* " + (self.dir / "hostkey.pub").read_text())
            (self.dir / "ssh_config").write_text(
                f"User root\nIdentityFile {self.key}\nIdentitiesOnly yes\n"
                f"UserKnownHostsFile {self.dir}/known_hosts\nKexAlgorithms curve25519-sha256\n"
            )
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exc: object) -> None:
        self._stack.close()

    def add_host(
        self,
        name: str,
        ip: str,
        *,
        hostname: str | None = None,
        resolv_conf: str | None = None,
        hosts_file: str = "127.0.0.1 localhost\n",
        machine_id: str | None = None,
        nat_nic: bool = False,
        python: str | None = None,
    ) -> Host:
        """Start a host with sshd. `python` names a version that becomes its only Python.

        `nat_nic` puts the default route on 10.0.2.15.
        """
        if name in self.hosts or name == "controller":
            raise LabError(f"{name} exists already")
        setup = _only_python(python) if python else ""
        setup += "for d in /root /home /tmp; do mount -t tmpfs -o mode=$(stat -c %a $d) none $d; done"
        host = self.hosts[name] = Host(self, self._stack, name, ip, setup)
        link = f"v{len(self.hosts)}"
        subprocess.run(
            [
                "nsenter",
                "-t",
                str(self.controller.pid),
                "-n",
                "ip",
                "link",
                "add",
                link,
                "up",
                "master",
                "br0",
                "type",
                "veth",
                "peer",
                "eth0",
                "netns",
                str(host.pid),
            ],
            env=host.env,
            check=True,
        )
        host.run(
            f"ip addr add {ip}/{self.network.prefixlen} dev eth0; ip link set eth0 up\n"
            f"ip route add default via {self.controller.ip} dev eth0 onlink\n"
            f"printf %s {shlex.quote(hostname or name)} >/proc/sys/kernel/hostname"
        )
        if nat_nic:
            host.add_nic("nat0", "10.0.2.15/24", default_via="10.0.2.2")
        files = {
            "/etc/hostname": f"{hostname or name}\n",
            "/etc/hosts": hosts_file,
            "/etc/resolv.conf": f"nameserver {self.controller.ip}\n" if resolv_conf is None else resolv_conf,
            "/etc/machine-id": f"{machine_id or os.urandom(16).hex()}\n",
            "/run/authorized_keys": (self.dir / "key.pub").read_text(),
            "/run/sshd_config": "HostKey /run/lab/hostkey\nUsePAM yes\nPidFile none\n"
            "AuthorizedKeysFile /run/authorized_keys\nAuthenticationMethods publickey\n"
            "Subsystem sftp internal-sftp\n",
            "/etc/pam.d/sshd": _PERMIT_ALL,
        }
        host.write_all(files)
        host.spawn(["/usr/sbin/sshd", "-De", "-f", "/run/sshd_config"], port=22)
        return host

    def filter_between_hosts(self, rules: str) -> None:
        """Apply nftables rules on the switch, where no host can see them. Replaces those of an earlier call."""
        chain = f"chain forward {{\ntype filter hook forward priority 0\n{rules}\n}}"
        self.run("nft -f -", stdin=f"flush ruleset\ntable bridge lab {{\n{chain}\n}}\n")


def wait_until(condition: Callable[[], object], host: Host) -> None:
    """The end of the host's log explains a failure."""
    start = time.monotonic()
    while not condition():
        waited = time.monotonic() - start
        assert waited < 120, host.log.read_text()[-3000:] if host.log.exists() else ""
        time.sleep(min(1, 0.02 + waited / 10))  # a condition starts programs, so a long wait would take a whole core


def old_python(version: str) -> Path | None:
    """The prefix of a Python such as 2.7, from pyenv or from the folder that SHIFTREADY_LAB_PYTHONS names."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")) / "versions"
    return max(Path(os.environ.get("SHIFTREADY_LAB_PYTHONS", pyenv)).glob(f"{version}.*"), default=None)


def _only_python(version: str) -> str:
    """Shell lines that swap the system's Python for an old one, usable by any user."""
    prefix = old_python(version)
    if prefix is None:
        raise LabError(f"no Python {version}")
    names = "python python2" if version == "2.7" else "python3"
    return (
        f"mount --bind -o ro {shlex.quote(str(prefix))} /run/python\n"
        "rm -f /usr/bin/python* /usr/local/bin/python*\n"
        "ln -sf /run/python/lib/libpython* /usr/lib/\n"
        f"for n in {names} python{version}; do ln -s /run/python/bin/python{version} /usr/bin/$n; done\n"
    )
