"""DNS lookups, and plain TCP and UDP connections."""

import base64
import errno
import os
import re
import socket
import time

from .base import Any, Data, in_background, now, operation
from .metadata import is_metadata, resolver_is_metadata

ATTEMPT_SECONDS = 2.0
RETRY_SECONDS = 0.4
LAST_MESSAGE_PAUSE = 0.1
LONGEST_PAUSE = 0.8
LOOKUP_SECONDS = 2.5
OUTCOMES = {errno.ECONNREFUSED: "refused", errno.ETIMEDOUT: "dropped", errno.EPERM: "denied", errno.EACCES: "denied"}


@operation("lookup")
def look_up(request, result):
    # type: (Data, Data) -> None
    if resolver_is_metadata() and not re.match(r"[0-9.]+$|.*:", request["name"]):
        result["outcome"] = "metadata"
        return
    try:
        family = socket.AF_UNSPEC if request.get("any_family") else socket.AF_INET
        found = socket.getaddrinfo(request["name"], None, family, socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError):
        found = []
    addresses = [entry[4][0] for entry in found]
    result["addresses"] = sorted(set(addresses), key=addresses.index)


def choose_address(request):
    # type: (Data) -> Any
    """What the first of `names` resolves to, if that is `among` the allowed addresses; else `address`."""
    names = request.get("names", [])
    answers = [{} for _ in names]  # type: list[Data]
    threads = [in_background(look_up, dict(request, name=name), answer) for name, answer in zip(names, answers)]
    give_up = now() + (LOOKUP_SECONDS if "address" in request else 60)
    for thread, answer in zip(threads, answers):
        thread.join(max(0, give_up - now()))
        for address in answer.get("addresses", []):
            if address in request.get("among", [address]):
                return address
    return request.get("address")


def outcome_of(error):
    # type: (Any) -> str
    return "dropped" if isinstance(error, socket.timeout) else OUTCOMES.get(error.errno or 0, "unreachable")


def attempt(target, request, result):
    # type: (Any, Data, Data) -> bytes
    family, kind, _, _, peer = target
    link = socket.socket(family, kind)
    try:
        link.settimeout(request.get("timeout", ATTEMPT_SECONDS))
        try:
            link.connect(peer)
        finally:
            result["source"] = link.getsockname()[0]
        if kind == socket.SOCK_STREAM:
            result["outcome"] = "open"
        if "send" not in request:
            return b""
        start = time.time()
        link.sendall(base64.b64decode(request["send"]))
        reply = link.recv(4096)
        result.update({"times": [start, time.time()]} if request.get("timed") else {}, outcome="open")
        return reply
    finally:
        link.close()


def is_own(address):
    # type: (str) -> bool
    """Asks the routing table, and sends nothing."""
    link = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET, socket.SOCK_DGRAM)
    try:
        link.connect((address, 9))
        return address.startswith("127.") or link.getsockname()[0] == address
    except socket.error:
        return False
    finally:
        link.close()


def try_once(address, request):
    # type: (str, Data) -> Any
    """The outcome of one connection."""
    result = {}  # type: Data
    if not is_metadata(address):
        connect(address, dict(request, tries=1), result)
    return result.get("outcome")


@operation("exchange")
def exchange(request, result):
    # type: (Data, Data) -> None
    """Connects. Then sends `last_message` to each listener, because those behind a load balancer wait for it."""
    address = result["address"] = choose_address(request)
    if address is None or is_metadata(address):
        result["outcome"] = "metadata" if address else "unresolved"
        return
    connect(address, request, result)
    if "last_message" in request:
        connect(address, dict(request, send=request["last_message"], pause=LAST_MESSAGE_PAUSE), {})


def connect(address, request, result):
    # type: (str, Data, Data) -> None
    """Retries until `enough` of the `tokens` were received or the `tries` are used up."""
    kind = socket.SOCK_DGRAM if request["protocol"] == "udp" else socket.SOCK_STREAM
    tokens, target, refusals, last_found = request.get("tokens", []), None, 0, None
    result.update(heard=[], attempts=0)
    while True:
        try:
            target = target or socket.getaddrinfo(address, int(request["port"]), 0, kind, 0, socket.AI_NUMERICHOST)[0]
            reply, refusals = attempt(target, request, result), 0
        except socket.error as error:
            reply, refusals = b"", refusals + 1 if outcome_of(error) == "refused" else 0
            # ICMP errors are rate-limited, so a timeout after one says nothing new.
            if "outcome" not in result or (result["outcome"] != "open" and outcome_of(error) != "dropped"):
                result["outcome"] = outcome_of(error)
        if reply and request.get("keep"):
            result["reply"] = base64.b64encode(reply[: request["keep"]]).decode("ascii")
        found = [token for token in tokens if token.encode("ascii") in reply]
        if found and last_found and found != last_found:
            result["turns"] = result.get("turns", 0) + 1
        last_found = found or last_found
        result["heard"] = [token for token in tokens if token in result["heard"] or token in found]
        result["attempts"] += 1
        satisfied = result["outcome"] == "open" and len(result["heard"]) >= request.get("enough", len(tokens))
        if satisfied or result["attempts"] == request.get("tries"):
            return
        # A host that refuses has usually not started yet, and on a large site may not for a while.
        pause = min(LONGEST_PAUSE, request.get("pause", RETRY_SECONDS) * max(1, refusals))
        # Without jitter, clients stay in step and round robin sends each to the same backend server every time.
        time.sleep(pause * (0.5 + ord(os.urandom(1)) / 255.0) if found and "last_message" in request else pause)
