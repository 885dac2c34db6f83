"""The roles as dependencies of a user's role."""

import json

import yaml

from tests.support.ansible_run import ROOT
from tests.support.site4 import FILES, OPTIONS


def role(name, ours, **parameters):
    dependency = {"role": f"shiftready.openshift.{ours}"} | {f"shiftready_{key}": v for key, v in parameters.items()}
    return {
        f"roles/{name}/meta/main.yml": yaml.safe_dump({"dependencies": [dependency]}),
        f"roles/{name}/tasks/main.yml": yaml.safe_dump([{"debug": {"msg": f"ran {name}"}, "tags": ["mine"]}]),
    }


def test_dependencies_take_parameters_run_under_tags_and_stop_the_role(offline, tmp_path):
    site = OPTIONS | {"lb_config": "{{ config }}"}  # so that the two dependencies look the same to Ansible
    roles = {
        "first": role("first", "preflight", **site),
        "logs": role("logs", "diagnose", logs=str(ROOT / "examples/failed-install"), report_dir="logs"),
        "faulty": role("faulty", "preflight", **site),
    }
    calls = [{"role": name, "config": "absent.cfg" if name == "faulty" else "haproxy.cfg"} for name in roles]
    play = yaml.safe_dump([{"hosts": "localhost", "gather_facts": False, "roles": calls}])
    files = {name: text for each in roles.values() for name, text in each.items()}
    run = offline("--tags", "mine", files={**FILES, **files, "play.yml": play}, playbook="play.yml")
    assert (run.status, run.ids("fail")) == (2, {"lb.file"}), run.output
    assert [name for name in roles if f"ran {name}" in run.output] == ["first", "logs"]
    assert run.output.count("Preflight for") == 2
    assert run.output.index("No problem found") < run.output.index("ran first")
    assert json.loads((tmp_path / "logs/report.json").read_text())["findings"][0]["id"] == "dns.missing_record"
