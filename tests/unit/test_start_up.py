"""A job imports only what it uses, and starts no process to read files. benchmarks/command.py has the times."""

import json
import subprocess
import sys

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.runner import all_checks

from tests.support.ansible_run import ROOT

PACKAGE = "ansible_collections.shiftready.openshift.plugins.plugin_utils."
WATCHED = """
import atexit, json, sys
started = []
sys.addaudithook(lambda event, what: started.append(str(what[0])) if event == "subprocess.Popen" else None)
atexit.register(lambda: print(json.dumps([sorted(sys.modules), started]), file=sys.stderr))
"""
NEVER = ("ansible", "cattrs", "jmespath", "anonymize", "jobs.install", "jobs.postflight", "fixes.openshift3")


def imported_and_started(code, *arguments):
    argv = [sys.executable, "-c", WATCHED + code, *map(str, arguments)]
    done = subprocess.run(argv, cwd=ROOT, env={}, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    modules, started = json.loads(done.stderr.splitlines()[-1])
    return {name.removeprefix(PACKAGE) for name in modules}, started


@pytest.mark.parametrize(
    ("job", "example", "needed", "needless"),
    [
        (
            "diagnose",
            "failed-install",
            "checks.diagnosis.etcd",
            ("cryptography", "dns", "netaddr", "yaml", "checks.openshift4", "collect.openshift4.site"),
        ),
        ("preflight", "openshift-4", "checks.openshift4.dns", ("checks.openshift3", "checks.diagnosis.etcd", "ssl")),
    ],
)
def test_offline_job(tmp_path, job, example, needed, needless):
    code = f"from {PACKAGE}cli.main import main; main()"
    modules, started = imported_and_started(code, job, f"examples/{example}", "--offline", "--report-dir", tmp_path)
    assert needed in modules
    assert modules.intersection((*NEVER, *needless)) == set()
    assert started == []


def test_no_module_uses_a_library_while_it_loads():
    root = ROOT / "plugins/plugin_utils"
    paths = (path.relative_to(root).with_suffix("") for path in root.rglob("[!_]*.py"))
    names = [".".join(path.parts) for path in paths if path.parts[0] not in ("ansible_adapter", "filters", "probe")]
    names = sorted(set(names) - {"collect.workspace", "collect.connectivity"})  # they prepare Ansible's forks
    code = f"import importlib\nfor name in sys.argv[1:]: importlib.import_module('{PACKAGE}' + name)"
    modules, _ = imported_and_started(code, *names)
    assert modules.issuperset(names)
    assert modules.intersection(("cattrs", "cryptography", "dns", "netaddr", "yaml")) == set()


def test_every_check_is_in_a_folder_that_its_scope_imports():
    assert [each.id for each in all_checks() if each.file.partition(".")[0] not in each.scope.folders] == []
