"""Where our own text goes under each stdout callback."""

import json
import os

import pytest

from tests.support.ansible_run import BIN
from tests.support.site4 import FILES, OPTIONS, Plan

COLLECTIONS = os.environ.get("SHIFTREADY_TEST_COLLECTIONS")


def install(execute, tmp_path, callback):
    """It prints all kinds of our text: progress, the installer's output, a warning and the report."""
    if not COLLECTIONS:
        pytest.skip("needs ansible.posix under SHIFTREADY_TEST_COLLECTIONS")
    Plan(FILES).write(tmp_path)
    options = {
        **OPTIONS,
        "offline": True,
        "skip": "typo",
        "installer_command": ["sh", "-c", "echo $((6 * 7)) steps; exit 3"],
    }
    variables = json.dumps({f"shiftready_{name}": value for name, value in options.items()})
    environment = [f"ANSIBLE_STDOUT_CALLBACK={callback}", f"ANSIBLE_COLLECTIONS_PATH={COLLECTIONS}"]
    return execute(["env", *environment, BIN / "ansible-playbook", "shiftready.openshift.install", "-e", variables])


def test_json_is_all_that_stdout_holds(execute, tmp_path):
    done = install(execute, tmp_path, "ansible.posix.json")
    tasks = {task["task"]["name"].rpartition(" : ")[2]: task for task in json.loads(done.stdout)["plays"][0]["tasks"]}
    assert tasks["Report"]["hosts"]["localhost"]["result"]["verdict"] == "fail"
    assert (done.returncode, "\n42 steps\n" in done.stderr, "FAIL installer.run" in done.stderr) == (2, True, True)


def test_callback_for_people_keeps_the_report_on_stdout(execute, tmp_path):
    done = install(execute, tmp_path, "ansible.posix.debug")
    assert ("\n42 steps\n" in done.stdout, "FAIL installer.run" in done.stdout, "FAIL" in done.stderr) == (
        True,
        True,
        False,
    )
