"""Running the shiftready command: as a program, or in this process if it needs no Ansible."""

import io
import json
import os
import re
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest import mock

from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.runner import CRASHED
from ansible_collections.shiftready.openshift.plugins.plugin_utils.cli.commands import shiftready
from ansible_collections.shiftready.openshift.plugins.plugin_utils.cli.names import flag_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.known_secrets import KNOWN_SECRETS

from tests.support.ansible_run import BIN, Run

COMMAND = str(BIN / "shiftready")


@dataclass
class CommandRun(Run):
    stdout: str
    stderr: str


def flags(variables):
    """For the variables of a playbook, with or without their prefix."""
    for name, value in variables.items():
        flag = flag_of(name.removeprefix("shiftready_"))
        for item in value if isinstance(value, list) else [value]:
            yield flag if item is True else f"{flag}={item}"


def comparable(run):
    """Without the run's random test name and the installer's duration."""
    return re.sub(r"shiftready-[0-9a-f]{8}|after \d+ \w+", "", json.dumps([run.findings, run.report["notes"]]))


def run_command(execute, folder, *arguments):
    """`execute(argv)` runs a program in `folder`."""

    def start():
        done = execute([COMMAND, *map(str, arguments)])
        return done.returncode, done.stdout, done.stderr

    return _run(folder, start)


def call_command(folder, *arguments, stdin=b"", environment=None):
    def start():
        given, out, err = (io.TextIOWrapper(io.BytesIO(data), "utf-8") for data in (stdin, b"", b""))
        clean = {"PATH": os.environ["PATH"], "HOME": str(folder), **(environment or {})}
        before = os.getcwd()
        os.chdir(folder)
        KNOWN_SECRETS.clear()
        try:
            with mock.patch.dict(os.environ, clean, clear=True), mock.patch("sys.stdin", given):  # noqa: SIM117
                with redirect_stdout(out), redirect_stderr(err):
                    shiftready(list(map(str, arguments)), prog_name="shiftready")
        except SystemExit as end:
            out.seek(0)
            err.seek(0)
            return end.code, out.read(), err.read()
        finally:
            os.chdir(before)
            KNOWN_SECRETS.clear()

    return _run(folder, start)


def _run(folder, start):
    path = folder / "shiftready-report/report.json"
    path.unlink(missing_ok=True)
    status, out, err = start()
    report = json.loads(path.read_text()) if path.exists() else {}
    assert CRASHED not in json.dumps(report), out
    assert "Traceback" not in out + err, out + err
    return CommandRun(status, out + err, report, out, err)
