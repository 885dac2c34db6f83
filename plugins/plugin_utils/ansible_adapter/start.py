"""The first step of a role: what kind of site this is, and all that the controller can gather by itself."""

from __future__ import annotations

from collections.abc import Iterable
from glob import escape
from typing import Any

from ansible.plugins.action import ActionBase

from ..collect.diagnosis.paths import probe_paths
from ..collect.diagnosis.reading import LogReader
from ..collect.openshift3.installer import describe_installer
from ..collect.openshift4.site import collect_site, new_site_evidence
from ..collect.secrets import Secrets
from ..collect.vantage import Controller, Vantage
from ..evidence.diagnosis import Diagnosis
from ..evidence.document import DiagnosisEvidence, Evidence
from ..evidence.host import HostEvidence
from ..evidence.site_options import SiteOptions
from ..knowledge.releases4 import is_4x
from ..model.names import is_dns_name
from ..model.openshift3.site import cluster_roles
from ..readers.installer.state import LOG_FILE
from . import diagnosis
from .clusters import refuse_several_clusters
from .helper_root import wants_root
from .inventory import loaded_inventory, named_inventory
from .lists import as_list
from .options import command_option, run_options_of, user_path, version_option
from .plays import NOT_STARTED, first_visits, new_workspace, refuse_loose_play, remote_hosts
from .site_options import (
    booted_nodes,
    check_vantage_paths,
    has_openshift4_groups,
    lb_names,
    selects_openshift4,
    site_options_of,
)
from .unused import without_part


def collect_from(vantage: Vantage, evidence: Evidence, given: SiteOptions) -> Secrets:
    if isinstance(evidence, DiagnosisEvidence) and given.vantage and given.install_dir:
        reader = LogReader()
        reader.read_remote(vantage, [f"{escape(given.install_dir)}/{LOG_FILE}"])
        evidence.diagnosis.logs.add(reader.result())
    secrets = collect_site(evidence, given, vantage)
    if isinstance(evidence, DiagnosisEvidence):
        probe_paths(evidence, vantage)
    return secrets


class Start:
    def __init__(self, action: ActionBase, options: dict[str, Any], task_vars: dict[str, Any]) -> None:
        self._action, self._options, self._task_vars = action, options, task_vars
        self._is_diagnosis = options["diagnosis"] is not None
        self._secrets, self._asked = Secrets(), run_options_of(options)
        self._in_play = set(task_vars["ansible_play_batch"])

    def perform(self) -> dict[str, Any]:
        options = self._options
        generation, evidence = self._diagnosis() if self._is_diagnosis else self._preflight()
        self._asked.unused |= without_part(generation, evidence, options, self._task_vars)
        workspace = new_workspace()
        evidence.run_options = self._asked
        workspace.save_evidence(evidence)
        workspace.mark("survey")
        booted = evidence.openshift4.options.booted if evidence.openshift4 else {}
        if generation == 4:
            workspace.mark("openshift4")
        for host in booted:
            workspace.save("node", host, {"booted": True})
        if booted:
            workspace.save_secrets(self._secrets)
        hosts = [] if evidence.offline else [host for host in evidence.hosts if host in self._in_play]
        return {
            "workspace": str(workspace.folder),
            "generation": generation,
            "rehearses": generation == 3 or bool(booted),
            "hosts": hosts,
            "visits_nobody": not hosts,
            "vantage": self._vantage(evidence) if generation == 4 and not options["offline"] else "",
        }

    def _vantage(self, evidence: Evidence) -> str:
        """The controller gets that task only to read its own firewall with the play's become."""
        return self._options["vantage"] or ("localhost" if wants_root(evidence) else "")

    def _preflight(self) -> tuple[int, Evidence]:
        refuse_loose_play(self._action, self._task_vars, "preflight")
        if selects_openshift4(self._options) or has_openshift4_groups(self._task_vars["groups"]):
            given = site_options_of(self._options, self._task_vars)
            if self._options.get("nodes_booted") and not self._options["offline"]:
                given.booted = booted_nodes(given.nodes, self._task_vars)
            return 4, self._site4(Evidence(), given)
        evidence = self._site3(Evidence())
        refuse_several_clusters(evidence.require_inventory(), self._task_vars)
        return 3, evidence

    def _diagnosis(self) -> tuple[int, Evidence]:
        options, groups = self._options, self._task_vars["groups"]
        sources = {
            "logs": [*as_list(options["diagnosis"].get("installer_log")), *(options["logs"] or [])],
            "output": options["diagnosis"].get("output"),
        }
        reader = diagnosis.read_given({**options, **sources}, with_install_dir=not options["vantage"])
        is_four = selects_openshift4({**options, "version": None}) or has_openshift4_groups(groups)
        is_three = not is_four and bool(options["inventory"] or groups.get("OSEv3") or groups.get("nodes"))
        if options["install_dir"] and not options["vantage"] and not user_path(options["install_dir"]).exists():
            reader.note_problem(options["install_dir"], "there is no such directory", "Correct shiftready_install_dir.")
        diagnosis.require_input(reader, has_site=is_four or is_three)
        evidence = DiagnosisEvidence(diagnosis=Diagnosis(reader.result(), has_site=True))
        if is_three:
            return 3, self._site3(evidence)
        if not is_four:
            return 0, diagnosis.logs_evidence(
                reader, version_option(options["version"], 4 if is_4x(str(options["version"])) else 3)
            )
        given = site_options_of(options, self._task_vars)
        logged = [
            fact["domain"] for fact in reader.logs.facts if fact.kind == "waits_for_api" and is_dns_name(fact["domain"])
        ]
        given.logged_domain, given.may_lack_config = "".join(logged[-1:]), True
        evidence.diagnosis.lb_names = lb_names(self._task_vars)
        evidence.diagnosis.inventory_hosts = list(map(str, groups["all"]))
        return 4, self._site4(evidence, given)

    def _first_visits(self, hosts: Iterable[str]) -> dict[str, HostEvidence]:
        if self._is_diagnosis:  # in a rescue block only the failed hosts run a task
            return {host: HostEvidence() for host in hosts if host in self._in_play}
        visits = first_visits(hosts, self._task_vars)
        return {host: visit for host, visit in visits.items() if visit.left_play or not self._options["offline"]}

    def _site4(self, evidence: Evidence, given: SiteOptions) -> Evidence:
        options = self._options
        check_vantage_paths(given)
        evidence.version, evidence.offline = version_option(options["version"], 4), options["offline"]
        evidence.run_options, evidence.check_mode = self._asked, bool(self._action._task.check_mode)
        evidence.openshift4 = new_site_evidence(given)
        hosts = (*self._task_vars["groups"].get("lb", []), *given.booted)
        evidence.hosts = {host: HostEvidence() for host in hosts} | self._first_visits(hosts)
        if not given.vantage:
            self._asked.remote_play = remote_hosts(options["settled"].holders, self._task_vars)
            self._secrets = collect_from(Controller(), evidence, given)
        elif not options["offline"]:
            evidence.openshift4.failure = NOT_STARTED  # stands unless the vantage step gets further
        return evidence

    def _site3(self, evidence: Evidence) -> Evidence:
        options, loader = self._options, self._action._loader
        path = options["inventory"]
        evidence.inventory = named_inventory(loader, path) if path else loaded_inventory(loader, self._task_vars)
        evidence.version, evidence.offline = version_option(options["version"]), options["offline"] or bool(path)
        evidence.installer = describe_installer(command_option(options["installer_command"]))
        evidence.check_mode = bool(self._action._task.check_mode)
        if not path and not (self._is_diagnosis and evidence.offline):
            evidence.hosts = self._first_visits(cluster_roles(evidence.inventory.groups))
        return evidence
