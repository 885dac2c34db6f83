"""Phrases that several checks use."""

from __future__ import annotations

from collections.abc import Collection

from ..knowledge.spelling import did_you_mean
from ..model.requirements import PortRange

# `oc adm release extract` builds in the name that it was given, even if it pulled the image from elsewhere.
MAY_NAME_MIRROR = "An installer that was extracted from the mirror may name the mirror itself, and not use this source."
AUTH_FIX = "To create an auth value, run: printf %s user:password | base64 -w0"
X509_ERROR = '"x509: certificate has expired or is not yet valid"'
REJECTED = "The installer rejects the file."
LOGIN_FIX = "Check that the host is up, has Python, and that ssh with the inventory's settings works without a prompt."
CONNECT_FAILURES = {
    "dropped": "dropped (they time out)",
    "refused": "refused",
    "unreachable": 'rejected with "no route to host"',
    "denied": "blocked before they leave the host",
}


def installer_name(version: str) -> str:
    return f"The installer {version}".strip()


def suggestion(typed: str, known: Collection[str]) -> str:
    """A sentence to append, or nothing."""
    meant = did_you_mean(typed, known)
    return f" Did you mean {meant}?" if meant else ""


def open_command(firewall: str, ports: PortRange) -> str:
    numbers, _, protocol = str(ports).partition("/")
    if firewall == "firewalld":
        return f"firewall-cmd --permanent --add-port={ports} && firewall-cmd --reload"
    if firewall == "nftables":
        return f"put `{protocol} dport {numbers} accept` before that rule"
    return f"{firewall} -I INPUT -p {protocol} --dport {numbers.replace('-', ':')} -j ACCEPT (and save the rules)"
