"""Running a job's playbook, of which the user sees only what its tasks send through the relay."""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from .. import relay
from ..decoding import decode
from ..errors import InputError
from ..options import PREFIX
from ..relay import Ending
from .call import Call
from .console import Console

_LAUNCHER = Path(__file__).parents[1] / "ansible_adapter/launcher.py"
_MOST_VERBOSE = 3  # beyond it Ansible prints its arguments
_MOST_LINES = 40
_QUIET = {
    "ANSIBLE_STDOUT_CALLBACK": "ansible.builtin.default",
    "ANSIBLE_DISPLAY_OK_HOSTS": "false",
    "ANSIBLE_DISPLAY_SKIPPED_HOSTS": "false",
    "ANSIBLE_DEPRECATION_WARNINGS": "false",
    "ANSIBLE_FORCE_COLOR": "false",
    "ANSIBLE_NOCOLOR": "true",
    "ANSIBLE_NOCOWS": "true",
    "ANSIBLE_VERBOSITY": "0",
    "PYTHONWARNINGS": "ignore",
}
_ROUTINE = r"(?:PLAY|TASK) \[|NO MORE HOSTS|included: |changed: |\.\.\.ignoring|\s*$"


def _as_text(value: Any) -> Any:
    """Marks each string, so that Ansible does not take it for a template."""
    if isinstance(value, Mapping):
        return {name: _as_text(item) for name, item in value.items()}
    if isinstance(value, (list, tuple)):
        return list(map(_as_text, value))
    return value if value is None or isinstance(value, (bool, int, float)) else {"__ansible_unsafe": str(value)}


def arguments_of(call: Call) -> Iterator[str]:
    def variables(options: Mapping[str, Any]) -> str:
        return json.dumps({PREFIX + name: _as_text(value) for name, value in options.items()})

    yield f"shiftready.openshift.{call.job}"
    yield from (f"--extra-vars={each}" for each in (variables(call.implied), *call.extra.arguments))
    yield f"--extra-vars={variables(call.flags)}"
    for flag, values in call.ansible.items():
        yield from [f"{flag}={value}" for value in values] or [flag]
    if not call.uses_inventory and call.extra.is_plain:
        yield "--inventory=,"  # the default inventory may be that of another site
    yield from ["--check"] * call.check_mode
    yield from ["-" + "v" * min(call.verbosity, _MOST_VERBOSE)] * (call.verbosity > 1)


def run_playbook(call: Call, console: Console) -> Ending:
    """Raises InputError if there is no report."""
    with TemporaryFile() as log:
        reader, writer = os.pipe()
        with open(reader, "rb") as events:
            process = _start(call, None if call.verbosity else log, writer)
            try:
                ending, error = _follow(events, log, call, console)
                status = process.wait()
            except BaseException:
                _stop(process, events)
                raise
            finally:
                console.status("")
        if ending:
            return ending
        if error:
            raise InputError(error)
        cause = "Its output is above." if call.verbosity else f"Add -v for its whole output.\n{_errors_in(log)}"
        raise InputError(f"ansible-playbook ended with status {status} and no report. {cause}")


def _start(call: Call, log: IO[bytes] | None, relay_end: int) -> subprocess.Popen[bytes]:
    """It keeps standard input and the terminal, for its password prompts."""
    reader, writer = os.pipe()
    environment = {**os.environ, **(_QUIET if log else {}), relay.VARIABLE: str(relay_end), "PYTHONUNBUFFERED": "1"}
    try:
        process = subprocess.Popen(
            [sys.executable, str(_LAUNCHER), str(reader)],
            stdout=log or 2,
            stderr=log or 2,
            env=environment,
            pass_fds=(reader, relay_end),
        )
    finally:
        os.close(reader)
        os.close(relay_end)
    with suppress(BrokenPipeError), open(writer, "wb") as pipe:
        pipe.write(json.dumps(list(arguments_of(call))).encode())
    return process


def _follow(events: IO[bytes], log: IO[bytes], call: Call, console: Console) -> tuple[Ending | None, str]:
    """Until Ansible and its workers have ended. The error is the last for which a task failed."""
    ending, error = None, ""
    for event, *values in relay.received(events):
        if event == "ending":
            ending = Ending(*values)
        elif event == "error":
            error = values[0]
        elif event == "started" and not call.verbosity:
            # It does not count seconds, which would overwrite a question from ssh.
            console.status("Checking through Ansible... ")
        elif event == "see_above" and not call.verbosity:
            console.error(_errors_in(log))
        elif event in ("report", "output", "progress", "warn"):
            getattr(console, event)(*values)
    return ending, error


def _stop(process: subprocess.Popen[bytes], events: IO[bytes]) -> None:
    """Ctrl-C has reached Ansible too. A signal to this process alone has not."""
    try:
        process.wait(1)
    except subprocess.TimeoutExpired:
        process.send_signal(signal.SIGINT)
    events.read()  # the prompt comes back only when the installer is gone
    process.wait()


def _errors_in(log: IO[bytes]) -> str:
    text = decode(os.pread(log.fileno(), os.fstat(log.fileno()).st_size, 0)).partition("\nPLAY RECAP")[0]
    return "\n".join([line for line in text.splitlines() if not re.match(_ROUTINE, line)][-_MOST_LINES:])
