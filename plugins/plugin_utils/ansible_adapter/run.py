"""The options of one run, from the variables of all hosts. A run_once task gets only those of its first host."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ansible import errors
from ansible.plugins.action import ActionBase

from ..codec import from_data
from ..collect.workspace import Workspace
from ..errors import InputError
from ..evidence.document import Evidence, InstallEvidence
from ..evidence.policy import Policy
from ..evidence.run_options import HostSkip
from ..jobs.clusters import refuse_several_sites
from ..jobs.install import next_options
from ..jobs.site_options import SELECTING
from ..jobs.unused import skip_warnings
from ..options import OPTIONS, PREFIX, Options, argument_spec
from .agreement import agreement_of, foreign_hosts
from .host_variables import OMITTED, HostVariables, plain
from .inventory import loaded_files
from .live import warn
from .module_action import validated
from .own_lists import OwnLists
from .plays import remote_hosts
from .policy import findings_of, waivers_of
from .run_secrets import learn_secrets
from .unused import named_hosts, unknown_variables, unused_at_site, unused_variables


@dataclass
class Run:
    role: str
    options: Options = field(default_factory=Options)
    given: list[str] = field(default_factory=list)  # the variables that are set, without the prefix
    source_hosts: dict[str, str] = field(default_factory=dict)  # for each variable that is not the first host's
    site_hosts: list[str] = field(default_factory=list)  # the hosts with 4.x variables, unless all have them
    foreign: list[str] = field(default_factory=list)  # the hosts of other clusters
    host_skips: list[HostSkip] = field(default_factory=list)
    policy: Policy = field(default_factory=Policy)
    unused: dict[str, str] = field(default_factory=dict)

    def save(self, workspace: Workspace) -> None:
        workspace.save("run", "", self)

    @classmethod
    def load(cls, workspace: Workspace) -> Run:
        return from_data(cls, workspace.load("run", ""))

    def own_groups(self, groups: Mapping[str, list[str]]) -> Mapping[str, list[str]]:
        if not (foreign := set(self.foreign)):
            return groups
        kept = {group: [host for host in hosts if host not in foreign] for group, hosts in groups.items()}
        return {group: hosts for group, hosts in kept.items() if hosts or group == "all"}

    def note_unused(self, evidence: Evidence, task_vars: Mapping[str, Any]) -> None:
        used_hosts = {*self.site_hosts, *self.source_hosts.values()}
        at_site = unused_at_site(self.role, self.options, evidence, self.given, used_hosts, task_vars)
        evidence.run_options.unused = self.unused | at_site
        if evidence.openshift4 and not self.options.vantage:
            evidence.run_options.remote_play = remote_hosts(self.site_hosts, task_vars)

    def resolve_options(self, job: str, action: ActionBase, task_vars: Mapping[str, Any]) -> None:
        """Only those of the job, because a lookup in one of a later job may need what the installer creates."""
        names = [name for name, option in OPTIONS.items() if job in option.jobs and not option.per_host]
        variables, values = HostVariables(action, task_vars), {}
        for name in names:
            if host := self.source_hosts.get(name):
                values[PREFIX + name] = variables.of(host)[name].rendered
            elif PREFIX + name in task_vars:
                values[PREFIX + name] = _rendered(action, PREFIX + name, task_vars)
            elif name == "output":
                values[PREFIX + name] = task_vars.get("ansible_failed_result")
        spec = {PREFIX + name: argument_spec(name) for name in names}
        checked = validated(spec, plain(values, task_vars.get("omit")))
        self.options = replace(Options.of({name: checked[PREFIX + name] for name in names}), skip=self.options.skip)

    def resolve_policy(self, lists: OwnLists, task_vars: Mapping[str, Any]) -> None:
        active = set(task_vars["ansible_play_batch"])
        self.policy.waivers, unused = waivers_of(lists, active)
        self.unused |= unused
        if self.role == "diagnose":
            return
        self.policy.findings, unused = findings_of(lists, active)
        self.unused |= unused
        patterns = sorted({*self.options.skip, *(each for own in self.host_skips for each in own.skip)})
        for warning in skip_warnings(patterns, self.policy):
            warn(warning)


def run_of(job: str, action: ActionBase, task_vars: Mapping[str, Any], install_workspace: str | None) -> Run:
    """`install_workspace` is given for the job that follows the installer. The run's secrets are known afterwards."""
    earlier = Workspace(install_workspace) if install_workspace else None
    run, lists = (Run.load(earlier), None) if earlier else _compare_hosts(job, action, task_vars)
    run.resolve_options(job, action, task_vars)
    if earlier:
        earlier.recall_secrets()
        run.options = next_options(run.options, earlier.evidence_as(InstallEvidence).install.run)
        run.policy.findings = []  # preflight has reported them
    learn_secrets(action, vars(run.options), {**task_vars, "groups": run.own_groups(task_vars["groups"])})
    if lists:
        run.resolve_policy(lists, task_vars)
    return run


def _compare_hosts(role: str, action: ActionBase, task_vars: Mapping[str, Any]) -> tuple[Run, OwnLists]:
    """Of the options it resolves only `skip`. Raises InputError for a misspelled variable, and for several clusters."""
    groups, first = task_vars["groups"], str(task_vars["inventory_hostname"])
    variables = HostVariables(action, task_vars)
    play = list(dict.fromkeys([first, *map(str, task_vars["ansible_play_hosts_all"])]))
    hosts = {host: variables.of(host) for host in dict.fromkeys([*play, *map(str, groups["all"])])}
    given = {name for values in hosts.values() for name in values}
    run = Run(role, given=sorted(given), unused=unknown_variables(variables, given))

    agreement = agreement_of(role, {host: hosts[host] for host in play}, groups)
    sources, play = agreement.sources, agreement.hosts
    if naming_host := sources.get("install_dir") or sources.get("cluster_domain"):
        if role != "diagnose" and len(files := list(map(str, task_vars.get("ansible_inventory_sources", ())))) > 1:
            refuse_several_sites(loaded_files(action._loader, task_vars).outline, files)
        others = [naming_host, *sorted(hosts.keys() - set(play))]
        run.foreign = foreign_hosts({host: variables.of(host, with_play=False) for host in others}, groups)
    for host in run.foreign:
        del hosts[host]
    site_hosts = [host for host in play if not hosts[host].keys().isdisjoint(SELECTING)]
    run.site_hosts = site_hosts if len(site_hosts) < len(hosts) else []
    run.source_hosts = {name: host for name, host in sources.items() if host != first}
    run.unused |= named_hosts(run.foreign, "in another cluster, which needs its own run")
    run.unused |= unused_variables(role, hosts, agreement, set(task_vars["ansible_play_hosts_all"]))

    lists = OwnLists(action, variables, hosts, play, run.site_hosts, run.own_groups(groups))
    skip, run.host_skips = lists.skips()
    run.options = Options(skip=skip)
    return run, lists


def _rendered(action: ActionBase, variable: str, task_vars: Mapping[str, Any]) -> Any:
    try:
        return plain(action._templar.template(task_vars[variable]), None)
    except errors.AnsibleError as error:
        if isinstance(error, OMITTED):
            return None
        raise InputError(f"{variable} cannot be evaluated: {error}") from error
