"""What ansible-doc shows, and that the filters' examples hold."""

import json
from importlib import import_module

import yaml
from ansible_collections.shiftready.openshift.plugins.plugin_utils.ansible_adapter.module_action import module_spec

from tests.support.ansible_run import BIN, ROOT
from tests.support.site4 import generated, planned


def plugins(folder):
    return sorted(path.stem for path in (ROOT / "plugins" / folder).glob("*.py"))


ONLY_SHOWN = ("description", "version_added", "version_added_collection")
INTERNAL = {"probe", *(name for name in plugins("action") if not name.startswith("check_") and name != "diagnose")}


def is_internal(page):
    return page["doc"]["short_description"].startswith("Internal. ")


def test_every_plugin_has_a_page(execute):
    for kind, folder in (("module", "modules"), ("filter", "filter")):
        wanted = [f"shiftready.openshift.{name}" for name in plugins(folder)]
        pages = json.loads(execute([BIN / "ansible-doc", "--json", "-t", kind, *wanted]).stdout)
        assert sorted(pages) == wanted
        public = {name: page for name, page in pages.items() if not is_internal(page)}
        assert {name.rpartition(".")[2] for name in public} == set(plugins(folder)) - INTERNAL
        assert [name for name, page in pages.items() if not page["doc"].get("version_added")] == []
        assert [name for name, page in public.items() if not (page["examples"] and page["return"])] == []
        needed = {line for page in public.values() for line in page["doc"]["requirements"] if ">=" in line}
        packages = {line for line in (ROOT / "requirements.txt").read_text().split() if "python_version" not in line}
        assert {line.split()[0] for line in needed} == {p for p in packages if kind == "filter" or "jmespath" not in p}
        for name in public if kind == "module" else ():
            shown = pages[name]["doc"]["options"].items()
            specs = {key: {k: v for k, v in option.items() if k not in ONLY_SHOWN} for key, option in shown}
            assert specs == module_spec(name.rpartition(".")[2])


def test_filter_examples(offline):
    package = "ansible_collections.shiftready.openshift.plugins.filter"
    tasks = [task for name in plugins("filter") for task in yaml.safe_load(import_module(f"{package}.{name}").EXAMPLES)]
    play = yaml.safe_dump([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}])
    run = offline(files={"play.yml": play, **planned(generated()).files}, playbook="play.yml")
    assert run.output.count("All assertions passed") == len(tasks), run.output
