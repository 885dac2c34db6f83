"""Plans the 3.x connectivity test: which host listens on which port, and which hosts connect to it."""

from __future__ import annotations

from contextlib import suppress

from ...model.connectivity import LOAD_BALANCER
from ...model.finding import MissingEvidence
from ...model.flow_tokens import balanced_token, closing_token, listener_token, relayed_token
from ...model.host import Host, listeners_on
from ...model.openshift3 import flows
from ...model.openshift3.addresses import likely_address, shared_addresses
from ...model.openshift3.naming import installer_address, possible_names
from ...model.openshift3.ports import RequiredPort
from ...model.openshift3.records import CLUSTER_NAME, configured_name
from ...model.openshift3.site import Site3
from ...readers.addresses import is_address
from ..facts import Request, Requests
from ..plan import FLOW_WINDOW, Plan, encoded
from ..tls import client_hello
from .lookups import lookup_requests
from .pull_sources import pull_source_requests

LB_WINDOW = 8.0  # a load balancer's health checks must first notice the listeners


def plan_connectivity_test(site: Site3) -> dict[str, Requests]:
    """The requests of each host whose facts were collected."""
    plan = _Plan(site)
    for source, target, need in flows.flows(site):
        with suppress(MissingEvidence):  # the check reports the missing evidence
            plan.add_flow(
                source, target, need.port, plan.destination(source, target, need), balanced=need.service.balanced
            )
    with suppress(MissingEvidence):
        plan.add_lb_test()
    plan.add_links()
    return plan.by_name()


class _Plan(Plan):
    def __init__(self, site: Site3) -> None:
        is_live = False
        for master in site.with_role("master"):
            with suppress(MissingEvidence):
                is_live |= bool(listeners_on(master, flows.api_port(site)))
        super().__init__(site, cluster_is_live=is_live)
        self.site = site
        for host, requests in pull_source_requests(site).items():
            self.requests[host] |= lookup_requests(site, host) | requests

    def destination(self, source: Host, target: Host, need: RequiredPort) -> Request:
        """By name where that can matter, as the cluster will connect, but only to an address of the target."""
        if source.roles.intersection(need.service.clients) == {"lb"}:
            address = installer_address(target, self.site.release)  # what the installer writes into haproxy.cfg
            if address in target.facts.addresses and address not in shared_addresses(self.site):
                return {"address": address}
        destination: Request = {"address": likely_address(self.site, target)}
        unique = [address for address in target.facts.addresses if address not in shared_addresses(self.site)]
        return destination | {"names": possible_names(target), "among": unique} if len(unique) > 1 else destination

    def add_lb_test(self) -> None:
        site = self.site
        name, port = configured_name(site, CLUSTER_NAME), flows.api_port(site)
        masters = [host for host in site.with_role("master") if host.reached]
        if not name or site.check_mode or any(name in (*possible_names(m), *m.facts.addresses) for m in masters):
            return
        load_balancers = [host for host in site.with_role("lb") if host.reached]
        listeners = {h: found for h in (*load_balancers, *masters) if (found := self.listener(h, port, balanced=True))}
        # Until the installer sets up its own load balancer, a test listener takes its place.
        placeholders = [host for host in load_balancers if host in listeners]
        destination: Request = {"address": name} if is_address(name) else {"names": [name]}
        self_test = {**destination, "send": encoded(client_hello(name) + relayed_token(site).encode())}
        self_test["listeners"] = [address for host in listeners for address in host.facts.addresses]
        for client in flows.lb_clients(site):
            request: Request = {
                "op": "exchange",
                "protocol": "tcp",
                "port": port.number,
                "tries": 2,
                "window": FLOW_WINDOW if placeholders else LB_WINDOW,
                **destination,
            }
            if listeners:
                token = balanced_token(site, client)
                request |= {
                    "send": encoded(client_hello(name) + token.encode()),
                    "keep": 16,
                    "tries": None,
                    "tokens": [listener_token(site, host) for host in listeners],
                    "enough": 1 if placeholders else len(listeners),
                }
                for host in placeholders or listeners:
                    listeners[host]["tokens"].append(token)
                    listeners[host]["window"] = request["window"]
            if listeners and not placeholders:
                last_token = closing_token(site, client)
                request["last_message"] = encoded(client_hello(name) + last_token.encode())
                for listener in listeners.values():
                    listener["tokens"].append(last_token)
                    self.put_behind_lb(listener, self_test, is_backend=True)
            self.requests[client][LOAD_BALANCER] = request
