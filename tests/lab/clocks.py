"""Time daemons and shifted clocks."""

from tests.lab.network import wait_until

TIME_SERVER = "192.0.2.1"


def chronyd(host, *lines):
    """With -x it leaves the clock alone, which is the real machine's too."""
    host.write("/etc/chrony/chrony.conf", "\n".join([*lines, "user root\n"]))
    host.run("mkdir -p -m 750 /run/chrony")
    host.spawn(["chronyd", "-x", "-d"])
    wait_until(lambda: host.succeeds("chronyc -n tracking"), host)


def follow(host, server=TIME_SERVER):
    chronyd(host, f"server {server} iburst minpoll -4 maxpoll -4")
    if server == TIME_SERVER:
        wait_until(lambda: host.succeeds("chronyc -n waitsync 1"), host)


def shifted(offset):
    """The shell's assignments that move a program's clock."""
    return f"LD_PRELOAD=$(echo /usr/lib/*/faketime/libfaketime.so.1) FAKETIME={offset}"


def shift_clock(host, seconds):
    host.run("mount -t tmpfs none /dev/shm")
    host.write("/root/.bashrc", f"export {shifted(f'{seconds:+}')} FAKETIME_DONT_FAKE_MONOTONIC=1\n")
