"""Addresses that are already taken, and the NTP servers of an agent-based install."""

import base64
import json

from tests.rules.site_changes import Rule, vips
from tests.support.fake_site import network
from tests.support.site4 import both, put

API_VIP, STRANGER = "192.0.2.10", "52:54:00:99:99:99"
_VIPS = vips(API_VIP, "192.0.2.11")
_CHRONY = f"data:text/plain;base64,{base64.b64encode(b'server 192.0.2.8').decode()}"
_FILES = [{"path": "/etc/chrony.conf", "contents": {"source": _CHRONY}}]
_NTP = both(
    put("install/agent-config.yaml", "apiVersion: v1beta1\nkind: AgentConfig\nrendezvousIP: 192.0.2.21\n"),
    put("install/master.ign", json.dumps({"ignition": {"version": "3.2.0"}, "storage": {"files": _FILES}})),
)

RULES = [
    Rule("address.taken", "fail", API_VIP, both(_VIPS, network(present={API_VIP: STRANGER})), both(_VIPS, network())),
    Rule(
        "time.ntp_sources",
        "warn",
        "192.0.2.8",
        both(_NTP, network(results={"ntp ": lambda _: {"outcome": "refused"}})),
        both(_NTP, network()),
    ),
]
