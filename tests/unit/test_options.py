"""The table of options, and what is generated from it."""

import re
import runpy

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.options import (
    FIRST_RELEASE,
    JOBS,
    OPTIONS,
    PREFIX,
    Options,
)

from tests.support.ansible_run import ROOT


def test_generated_files_are_current():
    files = runpy.run_path(str(ROOT / "scripts/options.py"))["generated"]()
    assert [path for path, text in files.items() if path.read_text() != text] == [], "run: python scripts/options.py"


def test_the_manual_has_a_row_for_every_option():
    rows = re.findall(r"(?m)^\| `(\w+)` \|", (ROOT / "docs/variables.md").read_text())
    assert sorted(rows) == sorted(OPTIONS)


@pytest.mark.parametrize("name", OPTIONS)
def test_a_row_names_jobs_and_modules_that_exist(name):
    assert set(OPTIONS[name].jobs) <= set(JOBS)
    assert set(OPTIONS[name].modules) <= {path.stem for path in ROOT.glob("plugins/modules/*.py")}


def test_no_task_names_an_option():
    tasks = "".join(path.read_text() for path in ROOT.glob("roles/*/tasks/*.yml"))
    assert [name for name in OPTIONS if re.search(rf"\b{PREFIX}{name}\b", tasks)] == []


def test_values_are_converted_and_defaults_are_not_shared():
    options = Options.of({"address": ["192.0.2.5"], "version": 4.16, "installer_command": "sh 'a b'", "logs": None})
    assert (options.lb_address, options.version, options.installer_command) == (["192.0.2.5"], "4.16", ["sh", "a b"])
    options.logs.append("log")
    assert Options().logs == []


def test_a_new_option_states_its_release():
    first = {name for name, option in OPTIONS.items() if option.version_added == FIRST_RELEASE}
    assert first == {
        *("version", "offline", "skip", "fail_on", "report_dir", "logs", "output", "installer_command", "inventory"),
        *("instance_name", "install_dir", "cluster_domain", "nodes", "lb_config", "dns_files", "boot_files"),
        *("nameservers", "ignition_url", "vantage"),
    }
