"""Which of an inventory's files Ansible reads, and what is said of those that it does not."""

from pathlib import Path

import pytest
from ansible.parsing.dataloader import DataLoader
from ansible_collections.shiftready.openshift.plugins.plugin_utils.ansible_adapter.inventory_files import InventoryFiles
from ansible_collections.shiftready.openshift.plugins.plugin_utils.errors import InputError
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.yaml_text import compose

from tests.support.inventories import HEALTHY

YAML = "OSEv3:\n  children:\n    masters:\n      hosts:\n        m1:\n  vars:\n    openshift_release: v3.11\n"
VARS = "openshift_release: v3.11\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(source, files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
        return InventoryFiles(DataLoader(), [tmp_path / source])

    return run


def test_every_file_is_accounted_for(read):
    files = {
        "site/hosts": HEALTHY,
        "site/hosts.bak": HEALTHY,
        "site/more.yml": "a: [\n",
        "site/plugin.yml": "plugin: constructed\n",
        "site/group_vars/OSEv3.yml": VARS,
        "site/group_vars/OSEv3.yaml": VARS,
        "site/group_vars/nodes/a.yml": VARS,
        "site/group_vars/nodes/notes.md": "# Notes",
        "site/group_vars/web.yml": "a: [\n",
        "site/host_vars/n1.example.com": VARS,
        "site/host_vars/.n1.example.com.swp": "",
    }
    inputs = {each.file: each.as_data() for each in read("site", files).inputs}
    assert inputs.keys() == files.keys()
    assert {file: each["kind"] for file, each in inputs.items() if "unused" not in each} == {
        "site/hosts": "inventory",
        "site/plugin.yml": "dynamic inventory",
        "site/group_vars/OSEv3.yml": "group_vars",
        "site/group_vars/nodes/a.yml": "group_vars",
        "site/host_vars/n1.example.com": "host_vars",
    }
    assert "not valid YAML" in inputs["site/more.yml"]["unused"]
    assert "finds site/group_vars/OSEv3.yml first" in inputs["site/group_vars/OSEv3.yaml"]["unused"]
    assert inputs["site/group_vars/web.yml"]["unused"] == "the inventory has no group web"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("hosts.YML", YAML, ".YML has uppercase letters"),
        ("hosts.Yaml", f"---\n{YAML}", ".Yaml has uppercase letters"),
        ("hosts.JSON", '{\n"all": {"hosts": {"m1": null}}\n}', ".JSON has uppercase letters"),
        ("hosts.yml.txt", YAML, "is .txt"),
        ("hosts.ini", YAML, "is .ini"),
    ],
)
def test_yaml_under_another_extension(read, name, text, cause):
    (fault,) = read(name, {name: text}).outline.faults
    assert fault.kind == "syntax"
    assert cause in fault.reason


@pytest.mark.parametrize("name", ["hosts.INI", "hosts.YML", "hosts.yml", "hosts.txt"])
def test_ini_is_read_under_any_extension(read, name):
    assert read(name, {name: HEALTHY}).outline.faults == []


@pytest.mark.parametrize(
    "name", ["group_vars/OSEv3.YML", "group_vars/nodes/a.Yaml", "host_vars/n1.example.com.yml.txt"]
)
def test_variables_under_another_extension(read, name):
    (fault,) = read("hosts", {"hosts": HEALTHY, name: VARS}).outline.faults
    assert (fault.kind, fault.file) == ("ignored", name)
    assert "extension" in fault.reason


@pytest.mark.parametrize("form", ["```yaml\n{}```\n", "~~~\n{}~~~\n", "{}```\n", "Here it is:\n\n```yml\n{}```\n"])
@pytest.mark.parametrize(("name", "text"), [("hosts.yml", YAML), ("hosts", YAML), ("group_vars/all.yml", VARS)])
def test_fence_around_yaml(read, form, name, text):
    files = {"hosts": HEALTHY, name: form.format(text)}
    (fault,) = read("hosts.yml" if "hosts.yml" in files else "hosts", files).outline.faults
    assert (fault.kind, fault.file) == ("syntax", name)
    assert "Markdown" in fault.reason


@pytest.mark.parametrize(("ending", "kind", "group"), [("", "syntax", "OSEv3"), ("[nodes]\n", "ignored", "nodes")])
def test_fence_around_ini(read, ending, kind, group):
    (fault,) = read("hosts", {"hosts": f"```ini\n{HEALTHY}{ending}```\n"}).outline.faults
    assert (fault.kind, fault.group) == (kind, group)
    assert "Markdown" in fault.reason


def test_fence_inside_a_block_of_text_is_text():
    text = "motd: |\n  ```\n  hello\n  ```\n"
    assert compose(text, "file")
    with pytest.raises(ValueError, match="not valid YAML"):
        compose(f"{text}a: [\n", "file")


HUGE = "n[1:999999999999]"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hosts", f"[nodes]\n{HUGE}=a\n"),
        ("hosts", f"[nodes]\n# \0\n{HUGE}\n"),
        ("hosts", "[nodes]\nn[1:'999999'999999]=a\n"),
        ("hosts.yml", f"[nodes]\n{HUGE}=a\n"),
        ("hosts.yml", f"nodes:\n  <<:\n    hosts:\n      {HUGE}:\n"),
        ("hosts.yml", f"all:\n  children:\n    <<:\n      nodes:\n        hosts: {HUGE}\n"),
        ("hosts.yml", "a: &same\n  hosts: n[1:30000]\nb: *same\n"),
    ],
)
def test_a_huge_range_that_only_ansible_would_expand_is_refused(read, name, text):
    with pytest.raises(InputError, match="50,000"):
        read(name, {name: text})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hosts", f"; {HUGE}\n# {HUGE}\n[nodes]\nn1 a={HUGE}\n[nodes:vars]\nb={HUGE}\n"),
        ("hosts.yml", f"nodes:\n  hosts: n1\n  vars:\n    hosts: {HUGE}\n"),
    ],
)
def test_a_range_in_a_value_or_a_comment_is_text(read, name, text):
    files = read(name, {name: text})
    assert (files.outline.faults, files.manager.get_groups_dict()["nodes"]) == ([], ["n1"])


def test_a_script_is_not_run(read, tmp_path):
    script = tmp_path / "hosts"
    script.write_text("#!/bin/sh\ntouch ran\n")
    script.chmod(0o755)
    assert read("hosts", {}).dynamic == ["hosts"]
    assert not (tmp_path / "ran").exists()


def test_a_no_break_space_after_a_colon_is_named(read):
    (fault,) = read("hosts.yml", {"hosts.yml": "nodes:\n  hosts:\n    n1:\n      a:\u00a0b\n"}).outline.faults
    assert (fault.kind, fault.line) == ("syntax", 4)
    assert "no-break space" in fault.reason
