"""Addresses that are already taken, and the NTP servers of an agent-based install."""

from tests.rules.site_changes import Rule
from tests.support.agent_example import API_VIP, MACS, MASTER0, STRANGER, agent_example, agent_network
from tests.support.site4 import both


def present(answers):
    return both(agent_example, agent_network(present=answers))


def ntp(result):
    return both(agent_example, agent_network(results={"ntp ": lambda _: result}))


RULES = [
    Rule("address.taken", "fail", API_VIP, present({API_VIP: STRANGER}), present({API_VIP: MACS[MASTER0][0]})),
    Rule("address.taken", "fail", "master0", present({MASTER0: STRANGER}), present({MASTER0: MACS[MASTER0][1]})),
    Rule("time.ntp_sources", "warn", "ntp.example.test", ntp({"outcome": "refused"}), present({})),
]
