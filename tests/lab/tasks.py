"""Running modules as a user's tasks."""

import json
from importlib import import_module

import yaml


def examples_of(module):
    return yaml.safe_load(import_module(f"ansible_collections.shiftready.openshift.plugins.modules.{module}").EXAMPLES)


def results_of(cluster, tasks, *arguments, hosts="node1*"):
    tasks = [{**task, "register": f"result{number}", "ignore_errors": True} for number, task in enumerate(tasks)]
    content = "{{ [" + ", ".join(task["register"] for task in tasks) + "] | to_json }}"
    save = {"copy": {"content": content, "dest": str(cluster.lab.dir / "results")}, "delegate_to": "localhost"}
    play = [{"hosts": hosts, "gather_facts": False, "tasks": [*tasks, {**save, "check_mode": False}]}]
    run = cluster.play(yaml.safe_dump(play), *arguments)
    assert run.status == 0, run.output
    return json.loads((cluster.lab.dir / "results").read_text())
