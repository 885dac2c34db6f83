import os

from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift4.discovery.requests import (
    search_request,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.vantage import Controller

from tests.support.ansible_run import ROOT

EXAMPLE = ROOT / "examples/openshift-4"


def test_files_are_read_in_this_process_as_the_probe_reads_them():
    requests = {
        "file": {"op": "read", "path": str(EXAMPLE / "haproxy.cfg")},
        "missing": {"op": "read", "path": str(EXAMPLE / "missing")},
        "files": {"op": "files", "pattern": str(EXAMPLE)},
        "paths": {"op": "find", "patterns": [f"{EXAMPLE}/*.zone"]},
        "search": search_request(str(EXAMPLE)),
    }
    by_probe = Controller().run({**requests, "other": {"op": "identify"}}, 20)
    assert by_probe.pop("other")["uid"] == os.geteuid()
    assert "frontend" in by_probe["file"]["text"] or "listen" in by_probe["file"]["text"]
    assert Controller().run(requests, 20) == by_probe


def test_file_that_never_answers_is_late(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    assert Controller().run({"pipe": {"op": "read", "path": str(pipe)}}, 0.05) == {"pipe": {"late": True}}
    pipe.write_text("")  # ends the thread
