"""Reads the controller's own firewall with the play's become, if the controller is the helper node."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ansible.plugins.action import ActionBase

from ..collect.facts import FACTS_SECONDS, HELPER_FACTS, VANTAGE_FACTS
from ..errors import ProbeFailed
from ..evidence.document import Evidence
from ..evidence.host import ProbeResults
from .task_host import TaskHost


def _facts(evidence: Evidence) -> ProbeResults:
    return evidence.openshift4.network.facts if evidence.openshift4 and evidence.openshift4.network else {}


def wants_root(evidence: Evidence) -> bool:
    facts = _facts(evidence)
    return "nft" in facts and facts["identity"]["uid"] != 0


def collect_as_root(action: ActionBase, task_vars: dict[str, Any], evidence: Evidence) -> None:
    """The task is delegated to localhost, which an inventory may point at another machine."""
    if action._connection.become is None:
        return
    with suppress(ProbeFailed):  # the check then says that it needs root
        own = _facts(evidence)
        found = TaskHost(action, task_vars, "localhost").run(
            {"identity": VANTAGE_FACTS["identity"], **HELPER_FACTS}, FACTS_SECONDS
        )
        if (found["identity"]["uid"], found["identity"]["hostname"]) == (0, own["identity"]["hostname"]):
            own |= found
