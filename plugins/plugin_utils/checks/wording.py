"""Phrases that several checks use."""

from __future__ import annotations

from collections.abc import Collection

from ..knowledge.spelling import did_you_mean

X509_ERROR = '"x509: certificate has expired or is not yet valid"'
LOGIN_FIX = "Check that the host is up, has Python, and that ssh with the inventory's settings works without a prompt."
CONNECT_FAILURES = {
    "dropped": "dropped (they time out)",
    "refused": "refused",
    "unreachable": 'rejected with "no route to host"',
    "denied": "blocked before they leave the host",
}


def suggestion(typed: str, known: Collection[str]) -> str:
    """A sentence to append, or nothing."""
    meant = did_you_mean(typed, known)
    return f" Did you mean {meant}?" if meant else ""


def open_command(firewall: str, port: int, protocol: str) -> str:
    return {
        "firewalld": f"firewall-cmd --permanent --add-port={port}/{protocol} && firewall-cmd --reload",
        "iptables": f"iptables -I INPUT -p {protocol} --dport {port} -j ACCEPT (and save the rules)",
        "nftables": f"put `{protocol} dport {port} accept` before that rule",
    }[firewall]
