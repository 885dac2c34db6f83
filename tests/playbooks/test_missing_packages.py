"""A controller on which the collection was installed without its Python packages."""

import json

import pytest
import yaml

from tests.support.ansible_run import BIN, ROOT

FILTERS = sorted(f"shiftready.openshift.{path.stem}" for path in (ROOT / "plugins/filter").glob("*.py"))


@pytest.fixture
def without(execute, tmp_path):
    def run(modules, program, *arguments):
        (tmp_path / "sitecustomize.py").write_text(f"import sys\nsys.modules.update(dict.fromkeys({modules}))\n")
        done = execute(["env", f"PYTHONPATH={tmp_path}:{ROOT}/.dev", BIN / program, *arguments])
        assert "Traceback" not in done.stdout + done.stderr
        return done

    return run


def play(tmp_path, *tasks):
    (tmp_path / "play.yml").write_text(yaml.safe_dump([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}]))
    return "play.yml"


def test_filters_and_roles_name_the_packages_and_the_pages_still_open(without, tmp_path):
    modules, command = ["cattrs", "dns", "jmespath", "netaddr"], "pip install 'cattrs>=25.3' 'dnspython>=2.2'"
    tasks = [{"debug": {"msg": f"{{{{ 'x' | {name} }}}}"}, "ignore_errors": True} for name in FILTERS]
    role = {"include_role": {"name": "shiftready.openshift.preflight"}}
    done = without(modules, "ansible-playbook", play(tmp_path, *tasks, role))
    failures = [line for line in done.stdout.splitlines() if line.startswith("fatal:")]
    assert [command in line for line in failures[: len(FILTERS)]] == [True] * len(FILTERS), done.stdout
    assert done.returncode != 0
    assert command in done.stdout.rpartition("TASK")[2] + done.stderr.splitlines()[-1]

    assert sorted(json.loads(without(modules, "ansible-doc", "--json", "-t", "filter", *FILTERS).stdout)) == FILTERS
    assert "fail_on" in without(modules, "ansible-doc", "shiftready.openshift.check_ports").stdout


def test_only_a_query_needs_jmespath(without, tmp_path):
    tasks = [
        {"shiftready.openshift.diagnose": {"output": "no such host"}, "register": "result"},
        {"assert": {"that": "result | shiftready.openshift.select_findings | length > 0"}},
        {"debug": {"msg": "{{ result | shiftready.openshift.select_findings('[].id') }}"}},
    ]
    output = without(["jmespath"], "ansible-playbook", play(tmp_path, *tasks)).stdout
    assert "All assertions passed" in output
    assert "jmespath is not installed. Run: " in output
