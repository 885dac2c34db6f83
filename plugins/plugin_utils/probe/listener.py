"""A test listener on the port of a future service."""

import base64
import socket
import struct
import threading
import time

from .base import Data, in_background, now, operation
from .connections import ATTEMPT_SECONDS, choose_address, is_own, try_once
from .half_open import watch_resets
from .tls import tls_context

PROXY_HEADERS = (b"PROXY ", b"\r\n\r\n\0\r\nQUIT\n")
ACCEPT_SECONDS = 0.5  # a reset may be seen before its connection is accepted
SELF_TEST_SECONDS = 3.0
FIRST_BYTE_SECONDS = 5.0  # a slow client must not be taken for a health check, which sends no data


def plain(address):
    # type: (str) -> str
    return address.replace("::ffff:", "")


@operation("listen")
class Listener(object):
    """Answers on a port until the process ends, and records who connected."""

    def __init__(self, request, result):
        # type: (Data, Data) -> None
        self.result, self.tokens = result, request["tokens"]
        self.reply = base64.b64decode(request["reply"])
        self.echo_prefix = request.get("echo_prefix", "").encode("ascii")
        self.tls = tls_context(request["identity"], server=True) if "identity" in request else None
        self.is_awaited = request.get("awaited", True)
        # Health checks at longer intervals may miss a listener that started later and ran only for its window.
        self.longest_interval = request["window"] - 2 * ACCEPT_SECONDS
        self.last_check = {}  # type: dict[str, float]
        self.known_clients = set()  # type: set[tuple[str, int]]
        self.complete, self.lb_connected = threading.Event(), threading.Event()
        self.relayed = request.get("relayed", "")  # the token of every connection through the load balancer
        self.extra_time, self.lb_accepts = request.get("extra_time", 0), False
        self.lock = threading.Lock()
        stream, family = request["protocol"] == "tcp", socket.AF_INET6 if request.get("ipv6") else socket.AF_INET
        self.socket = socket.socket(family, socket.SOCK_STREAM if stream else socket.SOCK_DGRAM)
        if stream:  # for TCP this only ignores TIME_WAIT; for UDP it would share a running service's port
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.socket.bind(("", request["port"]))
        if stream:
            self.socket.listen(128)
        result.update(outcome="listening", heard=[], strangers=[])
        in_background(self.serve_streams if stream else self.serve_datagrams)
        if request.get("behind_lb"):
            result["half_open"] = []
            try:
                watch_resets(request["port"], family == socket.AF_INET6, self.record_reset)
            except socket.error:
                result["misses_half_open"] = True
        if self.extra_time:
            result["left_early"] = True
            in_background(self.connect_through_lb, request["self_test"])

    def connect_through_lb(self, request):
        # type: (Data) -> None
        """Once the other listeners have stopped, a load balancer sends this connection even to a backup server."""
        time.sleep(SELF_TEST_SECONDS)
        address = None if self.lb_connected.is_set() else choose_address(request)
        if address and (address in request.get("listeners", ()) or is_own(address)):
            self.result["left_early"] = False  # a test listener has that port, so there is no load balancer to wait for
            return
        while address and not self.lb_connected.is_set():
            self.lb_accepts |= try_once(address, request) == "open"
            time.sleep(SELF_TEST_SECONDS)

    def wait_for_lb(self, start):
        # type: (float) -> None
        """A running load balancer that has not connected within the window may just have slow health checks."""
        if self.lb_accepts:
            self.lb_connected.wait(max(0, start + self.extra_time - now()))
            self.result["left_early"] = False

    def wait_for_tokens(self, _request, _result):
        # type: (Data, Data) -> None
        if self.tokens and self.is_awaited:
            self.complete.wait()

    def has_token(self, data):
        # type: (bytes) -> bool
        return any(token.encode("ascii") in data for token in self.tokens + [self.relayed] if token)

    def record(self, peer, data):
        # type: (str, bytes) -> None
        with self.lock:
            heard = self.result["heard"]
            tokens = [token for token in self.tokens if token.encode("ascii") in data]
            heard.extend([token for token in tokens if token not in heard])
            if self.relayed and self.relayed.encode("ascii") in data:
                heard.extend([] if tokens or self.relayed in heard else [self.relayed])
                self.lb_connected.set()
            elif not tokens:
                self.record_health_check(peer, "strangers")
            if data.startswith(PROXY_HEADERS):
                self.result["proxy_header"] = True
            if set(heard).issuperset(self.tokens):
                self.complete.set()

    def record_health_check(self, peer, kind):
        # type: (str, str) -> None
        """A peer is recorded twice only if it came back soon enough to check every backend server in its window."""
        earlier = (self.result["strangers"] + self.result.get("half_open", [])).count(peer)
        if not earlier or (earlier == 1 and now() - self.last_check[peer] < self.longest_interval):
            self.result[kind].append(peer)
        self.last_check[peer] = now()
        self.lb_connected.set()

    def record_reset(self, peer, port):
        # type: (str, int) -> None
        time.sleep(ACCEPT_SECONDS)
        with self.lock:
            if (peer, port) not in self.known_clients:
                self.known_clients.add((peer, port))
                self.record_health_check(peer, "half_open")

    def serve_datagrams(self):
        # type: () -> None
        while True:
            data, peer = self.socket.recvfrom(4096)
            is_echo = self.echo_prefix and data.startswith(self.echo_prefix)
            reply = b" ".join(data.split()[:2] + [repr(time.time()).encode("ascii")]) if is_echo else self.reply
            if is_echo or self.has_token(data):
                try:
                    self.socket.sendto(reply, peer)
                except socket.error:
                    pass
            if self.has_token(data) or not is_echo:
                self.record(plain(peer[0]), data)

    def serve_streams(self):
        # type: () -> None
        while True:
            link, peer = self.socket.accept()
            self.known_clients.add((plain(peer[0]), peer[1]))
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
            if self.tls and data.startswith(b"\x16\x03") and not self.has_token(data):  # a health check over HTTPS
                link = self.tls.wrap_socket(link, server_side=True)
            if link.recv(4096):
                link.sendall(self.reply)
                link.recv(1)
        except socket.error:
            pass
        link.close()
        self.record(peer, data)
