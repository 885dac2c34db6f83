"""Cloud metadata services, which are never contacted."""

import re
import socket

METADATA_ADDRESSES = (
    "169.254.169.254",
    "169.254.170.2",
    "168.63.129.16",
    "100.100.100.200",
    "fd00:ec2::254",
    "fd20:ce::254",
)
METADATA_NAMES = ("metadata", "metadata.google.internal", "instance-data")


def is_metadata(address):
    # type: (str) -> bool
    try:
        found = socket.getaddrinfo(address.partition("%")[0], None, 0, 0, 0, socket.AI_NUMERICHOST)
    except socket.error:
        return False
    return str(found[0][4][0]).replace("::ffff:", "") in METADATA_ADDRESSES


def resolver_is_metadata():
    # type: () -> bool
    try:
        with open("/etc/resolv.conf", "rb") as conf:
            text = conf.read().decode("ascii", "ignore")
    except EnvironmentError:
        return False
    return any(is_metadata(server) for server in re.findall(r"(?m)^nameserver\s+([0-9A-Fa-f.:]+)", text))
