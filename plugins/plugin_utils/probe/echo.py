"""Measures the latency, loss and MTU of a network link."""

import errno
import socket
import time

from .base import Data, operation
from .connections import RETRY_SECONDS
from .metadata import is_metadata

NO_FRAGMENTS = {socket.AF_INET: (0, 10, 28), socket.AF_INET6: (41, 23, 48)}  # level, option, size of the headers
IGNORE_PATH_MTU = 3


@operation("echo")
class Echo(object):
    """Times datagrams to a listener and back, counts those lost, and finds which sizes get through whole."""

    def __init__(self, request, result):
        # type: (Data, Data) -> None
        self.request, self.result = request, result
        self.sent = []  # type: list[tuple[int, float]]
        self.answered = set()  # type: set[int]
        if is_metadata(request["address"]):
            return
        family, kind, _, _, peer = socket.getaddrinfo(
            request["address"], request["port"], 0, socket.SOCK_DGRAM, 0, socket.AI_NUMERICHOST
        )[0]
        self.link = socket.socket(family, kind)
        level, option, self.overhead = NO_FRAGMENTS[family]
        self.link.setsockopt(level, option, IGNORE_PATH_MTU)
        self.link.connect(peer)
        self.link.settimeout(RETRY_SECONDS)
        sizes, small = request["sizes"], request["small"]
        self.round([])
        for _ in range(request["rounds"]):
            self.round([small] * 10 + sizes[:1])
        for _ in range(0 if sizes[0] in result["sizes"] else 3):
            self.round(sizes)
        result["done"] = True
        self.round([], request["token"])

    def send(self, size, token=""):
        # type: (int, str) -> None
        text = "%s %d %s" % (self.request["echo_prefix"], len(self.sent), token)
        self.sent.append((size, time.time()))
        for _ in range(2):  # the first may only return the error of an earlier datagram
            try:
                self.link.send(text.ljust(size - self.overhead).encode("ascii"))
                return
            except socket.error:
                pass

    def receive(self):
        # type: () -> None
        words, arrival = self.link.recv(4096).split(), time.time()
        if len(words) == 3 and words[0] == self.request["echo_prefix"].encode("ascii"):
            self.answered.add(int(words[1]))
            trip = arrival - self.sent[int(words[1])][1]
            if trip < self.result.get("trip", 1e9):
                self.result.update(trip=trip, ahead=float(words[2]) - arrival + trip / 2)

    def round(self, sizes, token=""):
        # type: (list[int], str) -> None
        """Ends when a later datagram is answered, so that a busy host's delay never counts as loss."""
        first = len(self.sent)
        for size in sizes:
            self.send(size)
        while max(self.answered or [-1]) < first + len(sizes):
            self.send(0, token)
            try:
                while max(self.answered or [-1]) < first + len(sizes):
                    self.receive()
            except socket.error as error:
                time.sleep(0 if isinstance(error, socket.timeout) or error.errno == errno.EMSGSIZE else RETRY_SECONDS)
        # Earlier rounds are counted again: a datagram that was overtaken has been answered since.
        tried, small = [size for size, _ in self.sent], self.request["small"]
        through = [size for number, size in enumerate(tried) if size and number in self.answered]
        self.result.update(sizes=sorted(set(through)), sent=tried.count(small), answered=through.count(small))
