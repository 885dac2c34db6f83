"""Standing in for a service."""

import base64
import socket
import struct
import threading
import time

from .base import in_background, now, operation
from .connections import ATTEMPT_SECONDS, choose_address, is_own, try_once
from .half_open import watch_resets
from .tls import tls_context

MYPY = False
if MYPY:
    from .base import Data

PROXY_HEADERS = (b"PROXY ", b"\r\n\r\n\0\r\nQUIT\n")
ACCEPT_SECONDS = 0.5  # a reset may be seen before its connection is accepted
OWN_CALL_SECONDS = 3.0
FIRST_BYTE_SECONDS = 5.0  # a busy host's call must not pass for a health check, which says nothing


def plain(address):
    # type: (str) -> str
    return address.replace("::ffff:", "")


@operation("listen")
class Listener(object):
    """Answers on a port until the process ends, and notes who came."""

    def __init__(self, request, result):
        # type: (Data, Data) -> None
        self.result, self.marks = result, request["marks"]
        self.reply = base64.b64decode(request["reply"])
        self.greeting = request.get("greeting", "").encode("ascii")
        self.tls = tls_context(request["identity"], server=True) if "identity" in request else None
        self.is_awaited = request.get("awaited", True)
        # Checks that lie further apart may miss a listener that started later and had only its window.
        self.longest_interval = request["window"] - 2 * ACCEPT_SECONDS
        self.last_check = {}  # type: dict[str, float]
        self.known_callers = set()  # type: set[tuple[str, int]]
        self.complete, self.balancer_came = threading.Event(), threading.Event()
        self.relayed = request.get("relayed", "")  # in each call through the balancer, awaited or not
        self.overtime, self.balancer_accepts = request.get("overtime", 0), False
        self.lock = threading.Lock()
        stream, family = request["protocol"] == "tcp", socket.AF_INET6 if request.get("ipv6") else socket.AF_INET
        self.socket = socket.socket(family, socket.SOCK_STREAM if stream else socket.SOCK_DGRAM)
        if stream:  # for TCP this only passes over TIME_WAIT; for UDP it would share a running service's port
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.socket.bind(("", request["port"]))
        if stream:
            self.socket.listen(128)
        result.update(outcome="listening", heard=[], strangers=[])
        in_background(self.serve_streams if stream else self.serve_datagrams)
        if request.get("behind_balancer"):
            result["half_open"] = []
            try:
                watch_resets(request["port"], family == socket.AF_INET6, self.note_reset)
            except socket.error:
                result["misses_half_open"] = True
        if self.overtime:
            result["left_early"] = True
            in_background(self.call_balancer, request["own_call"])

    def call_balancer(self, request):
        # type: (Data) -> None
        """Once the other listeners have left, a balancer sends this call even to a backup server."""
        time.sleep(OWN_CALL_SECONDS)
        address = None if self.balancer_came.is_set() else choose_address(request)
        if address and (address in request.get("listeners", ()) or is_own(address)):
            self.result["left_early"] = False  # one of us has that port, so there is no balancer to wait for
            return
        while address and not self.balancer_came.is_set():
            self.balancer_accepts |= try_once(address, request) == "open"
            time.sleep(OWN_CALL_SECONDS)

    def wait_for_balancer(self, start):
        # type: (float) -> None
        """A running balancer that has not come within the window may just be slow to check this server."""
        if self.balancer_accepts:
            self.balancer_came.wait(max(0, start + self.overtime - now()))
            self.result["left_early"] = False

    def wait_for_marks(self, _request, _result):
        # type: (Data, Data) -> None
        if self.marks and self.is_awaited:
            self.complete.wait()

    def is_marked(self, data):
        # type: (bytes) -> bool
        return any(mark.encode("ascii") in data for mark in self.marks + [self.relayed] if mark)

    def note(self, peer, data):
        # type: (str, bytes) -> None
        with self.lock:
            heard = self.result["heard"]
            marks = [mark for mark in self.marks if mark.encode("ascii") in data]
            heard.extend([mark for mark in marks if mark not in heard])
            if self.relayed and self.relayed.encode("ascii") in data:
                heard.extend([] if marks or self.relayed in heard else [self.relayed])
                self.balancer_came.set()
            elif not marks:
                self.note_check(peer, "strangers")
            if data.startswith(PROXY_HEADERS):
                self.result["proxy_header"] = True
            if set(heard).issuperset(self.marks):
                self.complete.set()

    def note_check(self, peer, kind):
        # type: (str, str) -> None
        """A caller is noted a second time only if it came back so soon that every member was checked in its window."""
        earlier = (self.result["strangers"] + self.result.get("half_open", [])).count(peer)
        if not earlier or (earlier == 1 and now() - self.last_check[peer] < self.longest_interval):
            self.result[kind].append(peer)
        self.last_check[peer] = now()
        self.balancer_came.set()

    def note_reset(self, peer, port):
        # type: (str, int) -> None
        time.sleep(ACCEPT_SECONDS)
        with self.lock:
            if (peer, port) not in self.known_callers:
                self.known_callers.add((peer, port))
                self.note_check(peer, "half_open")

    def serve_datagrams(self):
        # type: () -> None
        while True:
            data, peer = self.socket.recvfrom(4096)
            is_echo = self.greeting and data.startswith(self.greeting)
            reply = b" ".join(data.split()[:2] + [repr(time.time()).encode("ascii")]) if is_echo else self.reply
            if is_echo or self.is_marked(data):
                try:
                    self.socket.sendto(reply, peer)
                except socket.error:
                    pass
            if self.is_marked(data) or not is_echo:
                self.note(plain(peer[0]), data)

    def serve_streams(self):
        # type: () -> None
        while True:
            link, peer = self.socket.accept()
            self.known_callers.add((plain(peer[0]), peer[1]))
            in_background(self.answer, link, plain(peer[0]))

    def answer(self, link, peer):
        # type: (socket.socket, str) -> None
        data = b""
        try:
            link.settimeout(FIRST_BYTE_SECONDS)
            # Close with a reset, so that the port is not left in TIME_WAIT.
            link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            data = link.recv(4096, socket.MSG_PEEK)
            link.settimeout(ATTEMPT_SECONDS)
            if self.tls and data.startswith(b"\x16\x03") and not self.is_marked(data):  # a health check over HTTPS
                link = self.tls.wrap_socket(link, server_side=True)
            if link.recv(4096):
                link.sendall(self.reply)
                link.recv(1)
        except socket.error:
            pass
        link.close()
        self.note(peer, data)
