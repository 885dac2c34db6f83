"""The connections to the targets that a task lists."""

from __future__ import annotations

from ..model.connectivity import connect_key
from ..model.requirements import Port, Requirements
from ..readers.addresses import is_address
from .facts import Requests
from .openshift3.lookups import LOOKUP_WINDOW
from .plan import encoded


def target_requests(requirements: Requirements) -> Requests:
    """One for each port."""
    return {
        connect_key(host, str(Port(number, ports.protocol))): {
            "op": "exchange",
            "protocol": ports.protocol,
            "port": number,
            "tries": 1,
            "timeout": requirements.timeout,
            "window": requirements.timeout + LOOKUP_WINDOW,
            **({"address": host} if is_address(host) else {"names": [host]}),
            **({"send": encoded(b"\n")} if ports.protocol == "udp" else {}),
        }
        for host, ports in requirements.targets
        for number in ports.numbers
    }
