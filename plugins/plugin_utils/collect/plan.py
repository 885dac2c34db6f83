"""The parts of the connectivity test that both generations share: listeners, flows, links, time and the disk."""

from __future__ import annotations

import base64
from contextlib import suppress

from ..decoding import decode
from ..knowledge import sizes
from ..knowledge.links import COMMON_MTUS
from ..model import links
from ..model.clocks import ntp_servers
from ..model.connectivity import WRITE_TEST, connect_key, echo_key, listen_key, ntp_key
from ..model.finding import MissingEvidence
from ..model.flow_tokens import OVERTIME, client_token, listener_token, measured_token, relayed_token
from ..model.host import Host, listeners_on
from ..model.requirements import Port
from ..model.sites import AnySite
from ..readers.addresses import is_address
from ..readers.host.time_sources import NTP_QUERY
from .facts import Request, Requests

# Seconds that a request gets once every host has started. A request that succeeds ends sooner.
FLOW_WINDOW = 5.0
_NTP_WINDOW = 8.0
_WRITES, _WRITE_SECONDS = 1000, 4
_ECHO_ROUNDS, _SMALL_PACKET = 5, 128


def encoded(data: bytes) -> str:
    return decode(base64.b64encode(data))


NTP_REQUEST = {"op": "exchange", "protocol": "udp", "port": 123, "send": encoded(NTP_QUERY), "keep": 48, "timed": True}
NTP_REQUEST |= {"tries": 2, "timeout": 1.5, "window": _NTP_WINDOW, "any_family": True}


def time_requests(site: AnySite, host: Host) -> Requests:
    with suppress(MissingEvidence):
        return {
            ntp_key(server): NTP_REQUEST | ({"address": server} if is_address(server) else {"names": [server]})
            for server in ntp_servers(site, host)
            if site.run_options.wants("time.ntp_servers", host=host.name)
        }
    return {}


def write_requests(site: AnySite, host: Host) -> Requests:
    if site.check_mode or not (site.run_options.etcd_dir and site.run_options.wants("etcd.slow_disk", host=host.name)):
        return {}
    request = {"op": "write_test", "folder": site.run_options.etcd_dir, "size": sizes.ETCD_WRITE_SIZE}
    request |= {"writes": _WRITES, "seconds": _WRITE_SECONDS, "window": 2 * _WRITE_SECONDS}
    return {WRITE_TEST: request} if links.runs_etcd(site, host) else {}


class Plan:
    def __init__(self, site: AnySite, *, cluster_is_live: bool) -> None:
        self._site, self._cluster_is_live = site, cluster_is_live
        self.requests = {host: time_requests(site, host) | write_requests(site, host) for host in site.reached}

    def by_name(self) -> dict[str, Requests]:
        return {host.name: requests for host, requests in self.requests.items()}

    def listener(self, host: Host, port: Port, *, balanced: bool = False) -> Request | None:
        """None where it could do harm: the port is in use, or a load balancer could send real clients there."""
        if self._site.check_mode or listeners_on(host, port) or (balanced and self._cluster_is_live):
            return None
        # In the form of HTTP, to satisfy a plain health check.
        reply = f"HTTP/1.0 200 OK\r\nServer: shiftready {listener_token(self._site, host)}\r\n\r\n"
        request = {"op": "listen", "protocol": port.protocol, "port": port.number, "reply": encoded(reply.encode())}
        request |= {"tokens": [], "window": FLOW_WINDOW}
        if self._site.generation == 4:
            request["ipv6"] = ":" in links.address_of(self._site, host)
        return self.requests[host].setdefault(listen_key(str(port)), request)

    def put_behind_lb(self, listener: Request, self_test: Request, *, is_backend: bool) -> None:
        """A backend server that gets no connection sends `self_test` to the load balancer, and listens for longer."""
        listener |= {"behind_lb": True, "relayed": relayed_token(self._site)}
        if is_backend:
            listener |= {
                "extra_time": OVERTIME,
                "self_test": {"protocol": "tcp", "port": listener["port"], **self_test},
            }

    def add_flow(self, source: Host, target: Host, port: Port, destination: Request, *, balanced: bool) -> None:
        request = {
            "op": "exchange",
            "protocol": port.protocol,
            "port": port.number,
            "window": FLOW_WINDOW,
            **destination,
        }
        if listener := self.listener(target, port, balanced=balanced):
            token = client_token(self._site, source)
            if token not in listener["tokens"]:
                listener["tokens"].append(token)
            request |= {"send": encoded(token.encode()), "tokens": [listener_token(self._site, target)]}
        elif port.protocol == "tcp" and listeners_on(target, port):
            request["tries"] = 2  # a running service gets a connection but no data
        else:
            return
        self.requests[source][connect_key(target.name, str(port))] = request

    def add_links(self) -> None:
        if self._site.run_options.wants("address.latency", "address.loss", "address.mtu", "time.skew"):
            for link in links.links(self._site):
                with suppress(MissingEvidence):  # the check reports the missing evidence
                    self._add_link(*link)

    def _add_link(self, source: Host, target: Host) -> None:
        site, port = self._site, links.overlay_port(self._site, target)
        largest = links.largest_packet(site, links.Link(source, target))
        request = {
            "op": "echo",
            "address": links.address_of(site, target),
            "port": port.number,
            "echo_prefix": f"{site.token}-echo",
            "token": measured_token(site, source),
            "sizes": [largest, *(size for size in COMMON_MTUS if size < largest)],
            "small": _SMALL_PACKET,
            "rounds": _ECHO_ROUNDS,
            "window": FLOW_WINDOW,
        }
        if listener := self.listener(target, port):
            listener["echo_prefix"] = request["echo_prefix"]
            listener["tokens"].append(request["token"])
            self.requests[source][echo_key(target.name)] = request
