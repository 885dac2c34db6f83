"""Pools as a whole configuration of HAProxy."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from ..model.names import is_dns_name
from ..rendering import printable
from .network import NetworkNeeds, Pool, is_plain_address
from .plan import FixFile

_HEAD = """\
global
  log /dev/log local0
  user haproxy
  group haproxy
  maxconn 4000

defaults
  mode tcp
  log global
  option tcplog
  option dontlognull
  option redispatch
  retries 3
  timeout connect 10s
  timeout check 10s
  timeout client 5m
  timeout server 5m
  timeout tunnel 1h"""


def haproxy_file(needs: NetworkNeeds, checks: frozenset[str]) -> FixFile:
    lines = [
        *(f"# {printable(gap)}" for gap in needs.pool_gaps),
        _HEAD,
        *(line for pool in needs.pools for line in _section(pool, needs)),
    ]
    purpose = (
        "A whole configuration for HAProxy, with this cluster alone. "
        "If the present one serves anything else, copy only the listen sections."
    )
    return FixFile("haproxy.cfg", "\n".join([*lines, ""]), purpose, checks, "haproxy -c -f haproxy.cfg")


def _section(pool: Pool, needs: NetworkNeeds) -> Iterator[str]:
    yield f"\nlisten {pool.label}"
    has_ipv6 = any(":" in member.address for member in pool.members)
    yield f"  bind :::{pool.port} v4v6" if has_ipv6 else f"  bind *:{pool.port}"
    yield f"  balance {'source' if pool.keeps_clients else 'roundrobin'}"
    check = "check inter 1s"
    if pool.health_path:
        yield f"  option httpchk GET {pool.health_path} HTTP/1.0"
        check = "check check-ssl verify none inter 10s fall 2 rise 3"
    labels: Counter[str] = Counter()
    for member in pool.members:
        label = re.sub(r"[^A-Za-z0-9._-]", "_", member.name)[:63]
        labels[label] += 1
        label += f":{labels[label]}" if labels[label] > 1 else ""
        if member.is_temporary:
            yield "  # Delete the next line after bootstrap-complete."
        if is_plain_address(member.address):
            yield f"  server {label} {member.address}:{pool.port} {check}"
        elif is_dns_name(member.name):
            # With this, HAProxy starts even if the name does not resolve yet. That of RHEL 7 does not know it.
            lenient = "" if needs.is_for_rhel_7 else " init-addr last,libc,none"
            yield f"  server {label} {member.name}:{pool.port} {check}{lenient}"
        else:
            yield f"  # Add {printable(member.name)}, whose address is not known."
