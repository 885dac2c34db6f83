"""The steps by which a diagnosis gathers evidence, beyond those of preflight."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase

from ..codec import from_data
from ..collect.diagnosis.commands import ON_HOST_3, ON_MACHINE_4
from ..collect.diagnosis.reading import LogReader
from ..collect.workspace import Workspace
from ..errors import InputError, ProbeFailed
from ..evidence.diagnosis import Diagnosis, Logs
from ..evidence.document import DiagnosisEvidence
from ..evidence.inputs import Input
from ..readers.logs.quotes import shortened
from ..readers.logs.scrub import scrubbed
from ..readers.source import Problem
from .probe import Probe
from .task_host import keep_output_private
from .unverified import lend_nothing

_COMMAND_SECONDS = 60
_MOST_REASONS = 10
_JOURNALS = "journalctl"
_OUTPUT_KEYS = ("stdout", "stderr", "module_stdout", "module_stderr", "msg", "content")


def texts_of(output: object) -> Iterator[str]:
    """Of text, lines, or a registered result with or without a loop."""
    if isinstance(output, Mapping):
        for key in (*_OUTPUT_KEYS, "results"):
            yield from texts_of(output.get(key))
    elif isinstance(output, (list, tuple)):
        for item in output:
            yield from texts_of(item)
    elif isinstance(output, str):
        yield str(output)


def read_given(options: Mapping[str, Any], *, with_install_dir: bool = True) -> LogReader:
    reader = LogReader()
    for path in filter(None, options["logs"] or ()):
        reader.read_path(path)
    if options["install_dir"] and with_install_dir:
        reader.read_install_dir(options["install_dir"])
    if text := "\n".join(texts_of(options["output"])).strip():
        reader.read_text("output", text)
        reader.note_input(Input("output", kind="pasted output"))
    return reader


def require_input(reader: LogReader, *, has_site: bool) -> None:
    if reader.logs.files or (has_site and not reader.logs.problems):
        return
    reasons = "; ".join(f"{each.file}: {each.unused}" for each in reader.logs.inputs[:_MOST_REASONS] if each.unused)
    raise InputError(
        f"Nothing could be read. {reasons}."
        if reasons
        else "There is nothing to diagnose: give logs, an install directory or an inventory."
    )


def logs_evidence(reader: LogReader, version: str | None = None) -> DiagnosisEvidence:
    return DiagnosisEvidence(version=version, offline=True, diagnosis=Diagnosis(reader.result()))


def _save(workspace: Workspace, host: str, text: str = "", failure: str = "") -> None:
    reader = LogReader()
    if failure:
        reason = f"its logs could not be read ({shortened(scrubbed(' '.join(failure.split())), 200)})"
        reader.logs.problems.append(Problem(host, 0, reason, "Fetch them yourself, and give them in shiftready_logs."))
        reader.note_input(Input(_JOURNALS, host, unused=reason))
    else:
        reader.read_text("", text, host)
        reader.note_input(Input(_JOURNALS, host, "journals and commands' output"))
    workspace.save("logs", host, reader.result())


def read_host(action: ActionBase, workspace: Workspace, task_vars: dict[str, Any]) -> None:
    host = task_vars["inventory_hostname"]
    visit = workspace.host(host)
    if not (visit and visit.access):
        return
    _save(workspace, host, failure="no answer in time")  # stands if the task's timeout strikes
    keep_output_private(action)
    with suppress(ProbeFailed):
        request = {"op": "run", "argv": ["sh", "-c", ON_HOST_3]}
        result = Probe(action, task_vars, visit.access).run(requests={"logs": request}, seconds=_COMMAND_SECONDS)[
            "logs"
        ]
        _save(
            workspace,
            host,
            result.get("text", ""),
            "" if "text" in result else result.get("error", "no answer in time"),
        )


def read_machine(action: ActionBase, workspace: Workspace, name: str) -> None:
    """CoreOS may have no Python, so this needs only a shell."""
    _save(workspace, name, failure="no answer in time")
    keep_output_private(action)
    lend_nothing(action._connection)
    try:
        result = action._low_level_execute_command(ON_MACHINE_4, sudoable=False)
    except AnsibleError:
        result = {"stdout": ""}
    _save(workspace, name, result["stdout"], "" if "$ " in result["stdout"] else "SSH as core failed")


def with_hosts_logs(workspace: Workspace, evidence: DiagnosisEvidence) -> None:
    machines = evidence.diagnosis.paths.machines
    for machine in machines:
        if not machine.login:
            _save(workspace, machine.name, failure="port 22 is not open")
    for host in dict.fromkeys([*evidence.hosts, *(machine.name for machine in machines)]):
        evidence.diagnosis.logs.add(from_data(Logs, workspace.load("logs", host)))
