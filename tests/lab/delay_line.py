"""Delays the frames to and from one port of the lab's switch, as netem would. Arguments: the port, and seconds."""

import fcntl
import os
import queue
import struct
import subprocess
import sys
import threading
import time

_TUNSETIFF, _TAP_WITHOUT_HEADER = 0x400454CA, 0x1002


def open_tap(name, bridge):
    tap = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(tap, _TUNSETIFF, struct.pack("16sH22x", name.encode(), _TAP_WITHOUT_HEADER))
    subprocess.run(["ip", "link", "set", name, "up", "master", bridge], check=True)
    return tap


def take(source, target, frames, seconds):
    while True:
        frame = os.read(source, 65536)
        frames.put((time.monotonic() + seconds, target, frame))


def main(port, seconds):
    subprocess.run(["ip", "link", "add", "slow", "up", "type", "bridge"], check=True)
    near, far, frames = open_tap("near", "br0"), open_tap("far", "slow"), queue.Queue()
    for ends in ((near, far), (far, near)):
        threading.Thread(target=take, args=(*ends, frames, float(seconds)), daemon=True).start()
    subprocess.run(["ip", "link", "set", port, "master", "slow"], check=True)
    while True:
        due, target, frame = frames.get()
        time.sleep(max(0, due - time.monotonic()))
        os.write(target, frame)


if __name__ == "__main__":
    main(*sys.argv[1:])
