"""Reads the controller's own firewall and servers with the play's become, if the controller is the helper node."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ansible.plugins.action import ActionBase

from ..collect.facts import FACTS_SECONDS, HELPER_FACTS, VANTAGE_FACTS, Requests
from ..collect.openshift4.discovery.outcome import READ_AS_ROOT
from ..collect.openshift4.site import collect_site
from ..collect.secrets import Secrets
from ..collect.vantage import Controller
from ..errors import ProbeFailed
from ..evidence.document import Evidence
from ..evidence.host import ProbeResults
from ..evidence.site_options import SiteOptions
from .task_host import TaskHost


class _RootReader(Controller):
    """Paths mean the same as without become, also if localhost is reached over SSH."""

    def __init__(self, root: TaskHost) -> None:
        self._root = root

    def run(self, requests: Requests, seconds: float) -> ProbeResults:
        return self._root.run(requests, seconds)


def _facts(evidence: Evidence) -> ProbeResults:
    return evidence.openshift4.network.facts if evidence.openshift4 and evidence.openshift4.network else {}


def _lacks_files(evidence: Evidence) -> bool:
    files = evidence.openshift4.files if evidence.openshift4 else None
    return bool(files and any(each.fix == READ_AS_ROOT for each in files.found.gaps))


def wants_root(evidence: Evidence) -> bool:
    facts = _facts(evidence)
    return ("nft" in facts or _lacks_files(evidence)) and facts["identity"]["uid"] != 0


def collect_as_root(
    action: ActionBase, task_vars: dict[str, Any], evidence: Evidence, site: SiteOptions
) -> Secrets | None:
    """The task is delegated to localhost, which an inventory may point at another machine.

    Returns the secrets of the files if it has read them again.
    """
    if action._connection.become is None:
        return None
    with suppress(ProbeFailed):  # the check then says that it needs root
        own, root = _facts(evidence), TaskHost(action, task_vars, "localhost")
        found = root.run({"identity": VANTAGE_FACTS["identity"], **HELPER_FACTS}, FACTS_SECONDS)
        if (found["identity"]["uid"], found["identity"]["hostname"]) == (0, own["identity"]["hostname"]):
            own |= found
            if _lacks_files(evidence):
                return collect_site(evidence, site, _RootReader(root))
    return None
