"""Taking over the ssh command that Ansible builds for the probe.

Its session can then serve the next run too, and the command can be repeated for a tenth of the cost of a task.
"""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.utils.display import Display

from ..collect.program import is_probe
from ..errors import ProbeFailed
from .ssh_session import PROGRAM_LOOP, Session, is_answer

Outcome = tuple[int, bytes, bytes]  # status, output and errors
_SSH_FAILED = 255
_MASTER_EXPIRED = b"mux_client_hello_exchange: write packet: Broken pipe"  # just as ssh connected to it


@dataclass
class Login:
    """Empty unless the probe has answered through a command that needs nothing of Ansible to be repeated."""

    command: list[str] = field(default_factory=list)
    session: Session | None = None


@contextmanager
def taking_over(action: Any, login: Login, seconds: float) -> Iterator[None]:
    """Fills `login`. Other commands, and a probe that is not sent through a pipe, are left to Ansible."""
    connection = action._connection
    if connection.transport != "ssh" or not hasattr(connection, "_run") or _needs_ansible(connection):
        yield
        return
    execute, run = action._low_level_execute_command, connection._run

    def run_in_session(words: list[bytes], program: bytes, **_options: Any) -> Outcome:
        command = list(map(os.fsdecode, words))
        status, output, errors = _run(connection, command, program, login, seconds)
        if status == _SSH_FAILED and _MASTER_EXPIRED in errors:
            status, output, errors = _run(connection, command, program, login, seconds)
        if status == _SSH_FAILED:
            raise AnsibleConnectionFailure(f"Failed to connect to the host via ssh: {errors.decode()}")
        return status, output, errors

    def execute_in_session(command: str, *arguments: Any, **options: Any) -> Any:
        if not is_probe(options.get("in_data")):
            return execute(command, *arguments, **options)
        connection._run = run_in_session
        try:
            return execute(f"{command} -c {shlex.quote(PROGRAM_LOOP)}", *arguments, **options)
        finally:
            connection._run = run

    action._low_level_execute_command = execute_in_session
    try:
        yield
    finally:
        action._low_level_execute_command = execute


def _needs_ansible(connection: Any) -> bool:
    """To send a password, or to try again."""
    return bool(
        connection.get_option("password")
        or connection._play_context.password
        or (connection.become and connection.become.get_option("become_pass"))
        or connection.get_option("reconnection_retries")
    )


def _run(connection: Any, command: list[str], program: bytes, login: Login, seconds: float) -> Outcome:
    Display().vvv(f"SSH: EXEC {shlex.join(command)}", host=connection.host)
    try:
        session = Session.open(command)
    except OSError as error:
        raise AnsibleError(f"{command[0]} cannot be run on the controller: {error.strerror}") from error
    try:
        _await_become(connection, session)
        session.send(program, seconds)
        if answer := session.line(is_answer, seconds):
            login.command, login.session = command, session
            return 0, answer, b""
        status = session.status(seconds)
        return _SSH_FAILED if status is None else status, session.noise, session.errors().encode()
    finally:
        if login.session is not session:
            session.close()


def _await_become(connection: Any, session: Session) -> None:
    """A program that came sooner could be taken for a password. As in Ansible, only silence runs out of time."""
    seconds = 2 + connection.get_option("timeout")
    while connection.become and connection.become.success:
        before = session.output_size()
        with suppress(ProbeFailed):
            session.line(connection.become.check_success, seconds)
            return
        if session.output_size() == before:
            raise AnsibleError(f"Timeout ({seconds}s) waiting for privilege escalation prompt")
