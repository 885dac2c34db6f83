"""The copy and the processes are gone however the probe ends."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.program import probe_program
from ansible_collections.shiftready.openshift.plugins.plugin_utils.probe import private_run


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL, "lost connection"])
def test_nothing_outlives_the_probe(tmp_path, end):
    trace = tmp_path / "trace"
    request = {
        "op": "run_privately",
        "argv": ["/bin/sh", "-c", f"trap '' INT TERM; sleep 60 & echo $! $1 >{trace}; wait"],
        "files": {"a": __file__},
        "contacts": [],
        "environment": {},
        "tools": {},
        "untrusted": [],
        "report": "",
        "limit": 60,
    }
    (tmp_path / "probe.py").write_text(probe_program(requests={"": request}, seconds=60))
    with subprocess.Popen(
        [sys.executable, tmp_path / "probe.py"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        # A test run in the background inherits them as ignored.
        preexec_fn=lambda: [signal.signal(each, signal.SIG_DFL) for each in (signal.SIGINT, signal.SIGHUP)],
    ) as probe:
        wait_until(lambda: trace.exists() and trace.read_text())
        child, copy = trace.read_text().split()
        assert os.listdir(copy) == ["a"]
        if end == "lost connection":
            probe.stdout.close()
        else:
            os.killpg(probe.pid, end)
        wait_until(lambda: not Path(copy).parent.exists() and not os.path.exists(f"/proc/{child}/cwd"))


@pytest.mark.parametrize(("resolver", "address", "expected"), [(0, 0, False), (1, 0, True), (0, 1, True)])
def test_a_name_may_lead_to_a_metadata_service(monkeypatch, resolver, address, expected):
    monkeypatch.setattr(private_run, "resolver_is_metadata", lambda: bool(resolver))
    monkeypatch.setattr(private_run, "is_metadata", lambda found: bool(address) and found == "127.0.0.2")
    monkeypatch.setattr(private_run.socket, "getaddrinfo", lambda *_: [(0, 0, 0, "", ("127.0.0.2", 0))])
    assert private_run.reaches_metadata(["vc.example.test"]) is expected
    assert not private_run.reaches_metadata([])
