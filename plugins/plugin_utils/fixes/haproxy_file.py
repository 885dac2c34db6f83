"""A complete HAProxy configuration for the pools."""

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
    if needs.is_addition:
        purpose = (
            "The cluster's listen sections, with the known nodes. Add what yours lack, and keep your other servers."
        )
        purpose += " Skip this file if the cluster has no load balancer." * needs.may_lack_lb
        lines = [f"# {purpose}", *(line for pool in needs.pools for line in _section(pool, needs))]
        return FixFile("haproxy-sections.cfg", "\n".join([*lines, ""]), purpose, checks)
    lines = [*(f"# {printable(gap)}" for gap in needs.pool_gaps), _HEAD]
    lines += (line for pool in needs.pools for line in _section(pool, needs))
    purpose = "A complete HAProxy configuration for this cluster. If yours serves more, copy only the listen sections."
    return FixFile("haproxy.cfg", "\n".join([*lines, ""]), purpose, checks, "haproxy -c -f haproxy.cfg")


def _section(pool: Pool, needs: NetworkNeeds) -> Iterator[str]:
    yield f"\nlisten {pool.label}"
    has_ipv6 = needs.has_ipv6_clients or any(":" in server.address for server in pool.servers)
    yield f"  bind :::{pool.port} v4v6" if has_ipv6 else f"  bind *:{pool.port}"
    yield f"  balance {'source' if pool.is_sticky else 'roundrobin'}"
    check = "check inter 1s"
    if pool.health_path:
        yield f"  option httpchk GET {pool.health_path} HTTP/1.0"
        check = "check check-ssl verify none inter 10s fall 2 rise 3"
    labels: Counter[str] = Counter()
    for server in pool.servers:
        label = re.sub(r"[^A-Za-z0-9._-]", "_", server.name)[:63]
        labels[label] += 1
        label += f":{labels[label]}" if labels[label] > 1 else ""
        if server.is_temporary:
            yield "  # Delete the next line after bootstrap-complete."
        if is_plain_address(server.address):
            yield f"  server {label} {server.address}:{pool.port} {check}"
        elif is_dns_name(server.name):
            # Lets HAProxy start before the name resolves. The HAProxy of RHEL 7 lacks the option.
            lenient = "" if needs.is_for_rhel_7 else " init-addr last,libc,none"
            yield f"  server {label} {server.name}:{pool.port} {check}{lenient}"
        else:
            yield f"  # Add {printable(server.name)}, whose address is not known."
