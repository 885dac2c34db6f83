"""Flow tokens, which a connectivity test sends to prove that a connection reached the right host."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Protocol

from .connectivity import Attempt, connect_key, listen_key
from .finding import MissingEvidence
from .host import Host, listeners_on
from .requirements import Port

# A failover, or backend servers that come up one by one, also move a client, but not this many times.
_ROUNDS_OF_A_ROTATION = 3
# Seconds. The manual of OpenShift 4 gives a load balancer 30 to notice a server; twice that is still waited for.
SLOWEST_CHECK = 60
OVERTIME = SLOWEST_CHECK + 5  # how long a server listens while nothing comes from the load balancer


class Run(Protocol):
    token: str
    check_mode: bool


def client_token(run: Run, host: Host) -> str:
    return f"{run.token}-from-{host.number};"


def relayed_token(run: Run) -> str:
    """The start of every token that is sent through the load balancer."""
    return f"{run.token}-via-"


def balanced_token(run: Run, host: Host, endpoint: int = 0) -> str:
    return f"{relayed_token(run)}{host.number}-{endpoint};"


def closing_token(run: Run, host: Host, endpoint: int = 0) -> str:
    """Sent once the host has reached every backend server. A listener that closed sooner would cause a failover."""
    return f"{relayed_token(run)}{host.number}-{endpoint}-last;"


def listener_token(run: Run, host: Host) -> str:
    return f"{run.token}-at-{host.number};"


def measured_token(run: Run, host: Host) -> str:
    return f"{run.token}-timed-{host.number};"


def open_listener(host: Host, port: Port) -> Attempt | None:
    found = host.connectivity.attempt(listen_key(str(port)))
    return found if found and found.outcome == "listening" else None


def got_test_connection(run: Run, listener: Attempt) -> bool:
    return any(token.startswith(relayed_token(run)) for token in listener.heard)


def lb_connected(run: Run, listener: Attempt) -> bool:
    return got_test_connection(run, listener) or bool(listener.other_clients)


def lb_reached(run: Run, listener: Attempt) -> bool:
    return got_test_connection(run, listener) or bool(listener.health_checks)


def lb_contact(run: Run, listener: Attempt) -> str:
    return "a connection" if got_test_connection(run, listener) else "a health check"


def doubt_about_pool(listeners: Collection[Attempt], calls: Iterable[Attempt], absent: list[Host], port: Port) -> str:
    """Why a server in the pool may have got neither a connection nor a health check. Empty if each must have."""
    if any(host.connectivity.result(listen_key(str(port))).get("left_early") for host in absent):
        return "A server that cannot connect to the load balancer does not wait for slow health checks"
    if any(listener.misses_half_open for listener in listeners):
        return "Health checks that end before the handshake are visible only to root"
    if checks := [listener.health_checks for listener in listeners if listener.health_checks]:
        came_back = any(len(clients) > len(set(clients)) for clients in checks)
        return "" if came_back else "The load balancer sends health checks too rarely for this test"
    rotates = any(call.heard and call.turns >= _ROUNDS_OF_A_ROTATION * len(call.heard) for call in calls)
    reason = "and did not rotate any client's connections across its backend servers"
    return "" if rotates else f"The load balancer has no health check on port {port.number}, {reason}"


def failed_attempt(run: Run, source: Host, target: Host, port: Port) -> Attempt | None:
    """None if the flow went through."""
    listener = target.connectivity.attempt(listen_key(str(port)))
    attempt = source.connectivity.attempt(connect_key(target.name, str(port)))
    if attempt is None or not attempt.outcome or attempt.outcome == "metadata":
        if run.check_mode:
            raise MissingEvidence(
                "Check mode opens no listener, so connections to free ports were not tested.", status="skipped"
            )
        if listeners_on(target, port):
            raise MissingEvidence(
                f"Port {port} is in use, and no test data is sent to a running service.", "ports.taken"
            )
        raise MissingEvidence(
            f"Port {port} was not tested: the cluster is already running, or the test ran out of time."
        )
    if listener is None:  # a running service holds the port
        is_bound = any(holder.address in ("*", attempt.address) for holder in listeners_on(target, port))
        if attempt.outcome != "open" and not is_bound:
            raise MissingEvidence(
                f"Port {port} is in use on another address, so it could not be tested.", "ports.taken"
            )
        return None if attempt.outcome == "open" else attempt
    if listener.outcome != "listening":
        raise MissingEvidence(f"Could not listen on port {port}: {listener.error}.", "installer.become")
    # The listener's record counts too: the reply to a datagram may take a route that the real traffic never needs.
    if attempt.heard or client_token(run, source) in listener.heard:
        return None
    if attempt.outcome == "open":
        raise MissingEvidence(
            f"Something other than the host answered on port {port}, such as a proxy or a host with the same address.",
            "address.duplicate",
        )
    return attempt
