"""Reads pasted command output and files, with the readers that preflight uses.

Sample input::

    [root@m1 ~]# cat /etc/resolv.conf
    nameserver 192.0.2.53
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..addresses import is_loopback
from ..host.hosts_file import read_hosts_file
from ..host.listeners import read_listeners
from ..host.resolv_conf import read_resolv_conf
from ..load_balancer.config import LoadBalancer
from ..load_balancer.haproxy import looks_like_haproxy, read_haproxy
from .records import Record

PastedFact = tuple[str, dict[str, str], str]  # kind, fields, and the text that shows it


def pasted_facts(record: Record) -> Iterator[PastedFact]:
    if "LISTEN" in record.text or record.text.startswith("udp"):
        for each in read_listeners(record.text):
            fields = {"address": each.address, "port": str(each.port), "process": each.process}
            yield "listener", fields, record.text[:120]
    text = "\n".join(line for _, line in record.lines)
    text = re.sub(r"(?m)^search .*(?:\n[\w. -]+\.[a-z]+$)+", lambda folded: folded[0].replace("\n", " "), text)
    conf = read_resolv_conf(text) if re.search(r"(?m)^(?:nameserver|search) ", text) else None
    if conf and conf.search:
        yield "search", {"domains": " ".join(conf.search)}, f"search {' '.join(conf.search)}"
    for server in conf.nameservers if conf else ():
        yield "nameserver", {"address": server}, f"nameserver {server}"
    if "/etc/resolv.conf" in record.command and record.command.startswith("cat") and text.startswith("#") and not conf:
        yield "no_resolv_conf", {}, record.lines[0][1]
    is_hosts_output = "hosts" in record.command
    for entry in read_hosts_file(text) if is_hosts_output or "127.0." in text else ():
        for name in entry.names if is_hosts_output or is_loopback(entry.address) else ():
            if re.fullmatch(r"[a-z][\w.-]*", name) and not name.startswith(("localhost", "ip6-")):
                source = "getent" if "getent" in record.command else "/etc/hosts"
                yield "resolves", {"name": name, "address": entry.address, "source": source}, str(entry)


def pasted_lbs(record: Record, file: str) -> list[LoadBalancer]:
    """Only a whole configuration: a missing part of an excerpt is not a fault."""
    is_whole = record.command.removeprefix("sudo ").split()[:1] in ([], ["cat"]) and "|" not in record.command
    if not (is_whole and all(re.search(sign, record.text) for sign in (r"\bbind \S*:\d", r"\b(?:defaults|global) "))):
        return []
    parts, last = [], 1
    for number, line in record.lines:  # each keeps its line number
        parts.append("\n" * (number - last) + line)
        last = number
    text = "".join(parts) + "\n"
    return [read_haproxy({file: text})] if looks_like_haproxy(text) else []
