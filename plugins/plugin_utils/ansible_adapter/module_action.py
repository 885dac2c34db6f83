"""The base class of the public modules. The table of options and a module's documentation define its arguments."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible.module_utils.common.yaml import yaml_load

from ..errors import InputError, ProbeFailed
from ..evidence.document import Evidence
from ..evidence.storage import AnyEvidence, load_evidence, with_secrets_hidden
from ..jobs.policy import policy_of
from ..model.finding import Finding
from ..option_values import as_list, user_path
from ..options import Options, argument_spec, options_of_module
from ..report.judging import add_to_run
from ..report.verdict import module_failure
from .action import Action, Result
from .run_secrets import learn_secrets

Spec = Mapping[str, Mapping[str, Any]]
_PLUGINS = __name__.rsplit(".", 3)[0]
_SPEC_KEYS = ("type", "elements", "choices", "default", "required", "aliases")


def module_spec(module: str) -> Spec:
    """As in ansible-doc, the module's own documentation overrides single keys of the table."""
    spec = {name: argument_spec(in_table) for name, in_table in options_of_module(module).items()}
    page = yaml_load(import_module(f"{_PLUGINS}.modules.{module}").DOCUMENTATION)
    for name, option in page.get("options", {}).items():
        spec[name] = spec.get(name, {}) | {key: option[key] for key in _SPEC_KEYS if key in option}
    return spec


def validated(spec: Spec, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """An empty value counts as not given."""
    given = {name: value for name, value in arguments.items() if value is not None and value != ""}
    for name, value in given.items():
        if spec.get(name, {}).get("type") == "list":
            given[name] = as_list(value)
    result = ArgumentSpecValidator(spec).validate(given)
    if result.error_messages:
        raise InputError("; ".join(result.error_messages))
    return dict(result.validated_parameters)


class ModuleAction(Action):
    failure = staticmethod(module_failure)
    reads_all_hosts = False  # for their secrets

    def collect(self) -> Evidence:
        raise NotImplementedError

    def evaluate(self) -> tuple[list[Finding], Result]:
        """The findings for `self.evidence()`, and the module's other return values."""
        raise NotImplementedError

    def evidence(self) -> Evidence:
        if self.options.evidence:
            return self.with_waivers(load_evidence(user_path(self.options.evidence)))
        learn_secrets(self, self.arguments, self.task_vars, of_all_hosts=self.reads_all_hosts)
        return with_secrets_hidden(self.with_waivers(self.collect()))

    def with_waivers(self, evidence: AnyEvidence) -> AnyEvidence:
        add_to_run(evidence, self.policy)
        return evidence

    def execute(self) -> Result:
        self.module = type(self).__module__.rpartition(".")[2]
        self.host = str(self._task.delegate_to or self.task_vars["inventory_hostname"])
        self.arguments = validated(module_spec(self.module), self._task.args)
        self.options = Options.of(self.arguments)
        self.policy = policy_of(self.options, self.task_vars["groups"])
        try:
            findings, result = self.evaluate()
        except ProbeFailed as failure:
            return {"unreachable": True, "msg": str(failure), "findings": []}
        result["findings"] = [finding.as_data() for finding in findings]
        summary = self.failure(findings, self.options.fail_on)
        return {**result, "failed": True, "msg": summary} if summary else result
