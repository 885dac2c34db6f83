"""What happens to a call to the API by the cluster's name."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...model.connectivity import LOAD_BALANCER, Attempt
from ...model.finding import Finding, MissingEvidence, fail_or_warn, passed
from ...model.flow_tokens import doubt_about_pool, how_lb_came, lb_came, lb_connected, listener_token, open_listener
from ...model.host import Host
from ...model.openshift3 import flows
from ...model.openshift3.records import CLUSTER_NAME, configured_name
from ...model.openshift3.site import Site3
from ...wording import listing
from ..api import check
from ..hosts import gaps
from ..scopes import SITE3
from ..wording import CALL_FAILURES
from .subjects import in_cluster_run

_TLS_HANDSHAKE = b"\x16\x03"
_PASS_THROUGH = "Make the balancer pass TCP through untouched (HAProxy: mode tcp, no ssl on the bind line)."


def _may_have_lb(site: Site3) -> bool:
    masters = site.with_role("master")
    return in_cluster_run(site) and bool(masters) and masters[0].has(CLUSTER_NAME)


def _listener(site: Site3, host: Host) -> Attempt | None:
    return open_listener(host, flows.api_port(site))


def _trials(site: Site3) -> dict[Host, Attempt]:
    """Empty where the cluster's name is a master's own, which the direct flows cover."""
    if site.check_mode:
        raise MissingEvidence(
            "Check mode opens no listener, so nothing was sent through the balancer.", status="skipped"
        )
    for host in site.with_role("master", "lb"):
        host.require_connectivity()
    attempts = {client: client.connectivity.attempt(LOAD_BALANCER) for client in flows.lb_clients(site)}
    trials = {client: attempt for client, attempt in attempts.items() if attempt}
    if trials and not all(attempt and attempt.outcome for attempt in attempts.values()):
        raise MissingEvidence("Not every node called the load balancer in time.")
    resolved = {client: attempt for client, attempt in trials.items() if attempt.outcome in ("open", *CALL_FAILURES)}
    if trials and not resolved:
        raise MissingEvidence("The cluster's name did not resolve, so the balancer was not tried.", "dns.cluster_name")
    return resolved


def _may_be_running(site: Site3) -> bool:
    """False where the rehearsal showed that there is no balancer: the name led to a master or to our own listener."""
    if not _may_have_lb(site):
        return False
    with suppress(MissingEvidence):
        masters = site.with_role("master")
        outside = [a for a in _trials(site).values() if not any(a.address in m.survey.addresses for m in masters)]
        return bool(outside) and not any(_listener(site, host) for host in site.with_role("lb"))
    return True


def _is_to_be_installed(site: Site3) -> bool:
    """The installer writes the configuration of an lb host, so what runs there now does not count."""
    return bool(site.with_role("lb"))


@check("lb.unreachable", SITE3, live=True, applies=_may_have_lb)
def unreachable(site: Site3) -> Iterator[Finding]:
    """The nodes can connect to the API's port at the cluster's name."""
    name, port = configured_name(site, CLUSTER_NAME), flows.api_port(site)
    masters = site.with_role("master")
    trials = _trials(site)
    if trials:
        yield from gaps(site.with_role("node"), Host.require_survey).values()
    passes_on = any(attempt.heard for attempt in trials.values())
    for client, attempt in trials.items():
        seen = [client.saw(f"to {attempt.address} port {port}: {attempt.outcome}")]
        if attempt.outcome == "open" and passes_on and not attempt.heard:
            message = f"{name} accepts these nodes on port {port}, but passed on only the connections of others."
            yield MissingEvidence(message, evidence=seen, fix="See that no source rule of it keeps them out.").on(
                client.name
            )
        elif attempt.outcome == "open":
            yield passed("The API's port at the cluster's name accepts the nodes' connections.", seen)
        # The way to a cluster host is one of the direct flows.
        if attempt.outcome == "open" or any(host.surveyed and host.owns(attempt.address) for host in site.hosts):
            continue
        is_checking = any((listener := _listener(site, master)) and listener.health_checks for master in masters)
        if attempt.outcome == "refused" and is_checking:
            yield Finding(
                "unknown",
                f"{name} refuses port {port} while something checks the masters' health. Some "
                "balancers do that until a member passes a real health check.",
                hosts=(client.name,),
            )
        else:
            yield fail_or_warn(
                f"Connections to {name} port {port} are {CALL_FAILURES[attempt.outcome]}. Nodes call the API there, "
                "so they never join.",
                f"Make the balancer listen on {port}, with the masters as its pool, and let the nodes through to it.",
                seen,
                hosts=[client.name],
                fatal=len(site.with_role("lb")) < 2,
                caused_by="dns.cluster_name" if _is_to_be_installed(site) else None,
            )


@check("lb.ends_tls", SITE3, live=True, applies=_may_be_running)
def ends_tls(site: Site3) -> Iterator[Finding]:
    """The balancer passes TLS through to the masters."""
    trials = _trials(site)
    if not any(attempt.outcome == "open" for attempt in trials.values()):
        raise MissingEvidence("No connection to the balancer was made.", "lb.unreachable")
    if not all(_listener(site, master) for master in site.with_role("master")):
        raise MissingEvidence("A master's API port is in use, so a TLS answer from the balancer would prove nothing.")
    for client, attempt in trials.items():
        # Our listeners speak no TLS and always answer 200.
        if not attempt.heard and attempt.reply.startswith((_TLS_HANDSHAKE, b"HTTP/")):
            speaks = "ends TLS itself" if attempt.reply.startswith(_TLS_HANDSHAKE) else "speaks plain HTTP"
            yield fail_or_warn(
                f"The balancer at {configured_name(site, CLUSTER_NAME)} {speaks}. Nodes log in to the API with "
                "client certificates, which then never arrive, so no node joins.",
                _PASS_THROUGH,
                [client.saw(f"{attempt.address} {speaks}")],
                hosts=[client.name],
                fatal=not _is_to_be_installed(site),
            )
        elif attempt.heard:
            seen = client.saw(f"a TLS greeting to {attempt.address} came out at a master")
            yield passed("The load balancer passes a TLS greeting through to the masters.", [seen])
    if not any(attempt.heard or attempt.reply.startswith((_TLS_HANDSHAKE, b"HTTP/")) for attempt in trials.values()):
        raise MissingEvidence("The load balancer neither answered a TLS greeting nor passed it on.", "lb.pool")


@check("lb.proxy_protocol", SITE3, live=True, applies=_may_be_running)
def proxy_protocol(site: Site3) -> Iterator[Finding]:
    """The balancer sends the masters no PROXY protocol header."""
    _trials(site)
    listeners = {master: found for master in site.with_role("master") if (found := _listener(site, master))}
    if not any(lb_connected(site, listener) for listener in listeners.values()):
        raise MissingEvidence("Nothing that the balancer sends to the masters was seen.", "lb.unreachable")
    for master, listener in listeners.items():
        if listener.got_proxy_header:
            yield fail_or_warn(
                "The balancer starts each connection with a PROXY protocol header. The API takes it for a broken "
                "TLS handshake, so no node joins.",
                "Turn the PROXY protocol off for the API's pool (HAProxy: delete send-proxy).",
                [master.saw("got a PROXY header")],
                hosts=[master.name],
                fatal=not _is_to_be_installed(site),
            )
        elif lb_connected(site, listener):
            claim = "The connections that came from the load balancer had no PROXY protocol header."
            yield passed(claim, [master.saw(f"port {flows.api_port(site)}: no PROXY header")])


@check("lb.pool", SITE3, live=True, applies=_may_be_running)
def pool(site: Site3) -> Iterator[Finding]:
    """An existing load balancer calls or checks each master."""
    trials, masters = _trials(site), site.with_role("master")
    listeners = {master: found for master in masters if (found := _listener(site, master))}
    reached = [m for m in masters if any(listener_token(site, m) in attempt.heard for attempt in trials.values())]
    if len(listeners) < len(masters):
        raise MissingEvidence("A master's API port is in use, so the balancer's pool was not tried.")
    if not reached:
        raise MissingEvidence(
            "No connection through the balancer came out at a master. Its check may be slow, or need a real API.",
            "lb.unreachable",
            fix=f"Confirm that its pool holds every master on port {flows.api_port(site)}.",
        )
    absent = [master for master in masters if master not in reached and not lb_came(site, listeners[master])]
    if not absent:
        came = {m: "a connection" if m in reached else how_lb_came(site, listeners[m]) for m in masters}
        lines = [master.saw(f"port {flows.api_port(site)}: got {what}") for master, what in came.items()]
        yield passed("The load balancer called or checked each master.", lines)
        return
    if doubt := doubt_about_pool(listeners.values(), trials.values(), absent, flows.api_port(site)):
        yield Finding(
            "unknown",
            f"{doubt}, so the other masters may or may not be in its pool.",
            hosts=tuple(master.name for master in absent),
        )
        return
    ending = (
        "The installer will replace this balancer's configuration."
        if _is_to_be_installed(site)
        else "The API is lost whenever the others are down or restarting, as they are during the install."
    )
    yield fail_or_warn(
        f"The balancer at {configured_name(site, CLUSTER_NAME)} reaches {listing(m.name for m in reached)}, but "
        f"sent {listing(m.name for m in absent)} neither a connection nor a health check. {ending}",
        f"Add each master to the pool on port {flows.api_port(site)}, let the load balancer through, "
        "and have it check each at least every 30 seconds.",
        [master.saw("nothing arrived from the balancer") for master in absent],
        hosts=[master.name for master in absent],
        fatal=not _is_to_be_installed(site),
    )
