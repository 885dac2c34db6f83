"""Sessions on their way from the survey to the rehearsal. A local Python stands in for ssh and the host's."""

import os
import subprocess
import sys
import time
from contextlib import closing

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.ansible_adapter.kept_sessions import (
    KeptSessions,
    keep,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.ansible_adapter.ssh_session import (
    PROGRAM_LOOP,
    Session,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.program import probe_program

WHO = {"who": {"op": "identify"}}


def ask(session, requests=WHO, seconds=20, **arguments):
    session.send(probe_program(requests=requests, seconds=seconds, **arguments).encode(), 20)
    return session.answer(20)


def surveyed(host, run="run", linger=60, **arguments):
    session = Session.open([sys.executable, "-c", PROGRAM_LOOP])
    ask(session, linger=linger, **arguments)
    keep(session, run, host)
    session.let_go()
    return session.child


def taken(host):
    kept = KeptSessions()
    kept.receive("run")
    return kept.take(host)


def test_kept_session_runs_one_more_probe_and_ends():
    python = surveyed("a")
    with closing(taken("a")) as session:
        assert ask(session)["who"]["python"] == sys.executable
    assert python.wait(20) == 0


def test_session_of_another_run_is_ended():
    python = surveyed("a", run="earlier")
    assert taken("a") is None
    assert python.wait(20) == 0


@pytest.mark.parametrize(
    "arguments",
    [{"linger": 1}, {"requests": {"hangs": {"op": "run", "argv": ["sleep", "60"]}}, "seconds": 0.5}],
    ids=["nobody came", "a request hung"],
)
def test_python_ends_by_itself(arguments):
    surveyed("a", **arguments)
    with closing(taken("a")) as session:
        assert session.ends_within(20)


def test_session_that_was_silent_for_long_is_not_relied_on(monkeypatch):
    python, later = surveyed("a"), time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    assert taken("a") is None
    assert python.wait(20) == 0


FILLS_THE_QUEUE = f"""
import socket, tempfile
from {KeptSessions.__module__} import KeptSessions, Session, keep
for host in range(190):
    keep(Session(socket.socket(socket.AF_UNIX), tempfile.TemporaryFile(), 0), "run", host)
kept = KeptSessions()
kept.receive("run")
print(sum(bool(kept.take(host)) for host in range(190)))
"""


def test_half_of_a_users_queued_descriptors_are_left_to_ssh():
    as_a_user = ["setpriv", "--bounding-set=-sys_resource,-sys_admin"] if os.geteuid() == 0 else []  # root has no limit
    command = [*as_a_user, "prlimit", "--nofile=600", sys.executable, "-c", FILLS_THE_QUEUE]
    assert 0 < int(subprocess.check_output(command)) <= 600 // 2 // 2 + 1
