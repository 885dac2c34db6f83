"""Near misses of the roles' variables, and how list options are split."""

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.ansible_adapter.module_action import (
    module_spec,
    validated,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.variable_names import suggestion
from ansible_collections.shiftready.openshift.plugins.plugin_utils.option_values import as_list

MISSES = {
    "lb_config": "shiftready_lb_conf shiftready_lb_cfg shiftready_lbconfig shiftready-lb-config "
    "shiftready_lb_config_file shiftready_haproxy_cfg shiftready_load_balancer_config shiftreadyLbConfig",
    "dns_files": "shiftready_dns_file shiftready_zone_files shiftready_zone_file shiftready_dns_flies",
    "skip": "shiftredy_skip SHIFTREADY_SKIP shift_ready_skip shiftready_skips shiftready_skip_checks shiftreadyskip "
    "shitfready_skip shiftready_Skip",
    "lb_address": "shiftready_address shiftready_lb_addr shiftready_lb_addresses",
    "install_dir": "shiftready_install_directory shiftready_installdir shiftready_install_path",
    "nameservers": "shiftready_name_servers shiftready_nameserver shiftready_dns_servers",
    "fail_on": "shiftready_failon shiftready_on_fail",
    "anonymize": "shiftready_anonymise",
    "kubeconfig": "shiftready_kube_config shiftready_kubeconfig_path",
    "instance_name": "shiftready_instance-name",
}
OTHERS = (
    "shiftready_my_thing shiftready_report shiftready_file shiftready_dir shiftready_enabled shiftready_mode "
    "shiftready_collection_version __shiftready_skip _shiftready_skip openshift_version "
    "shift_nodes ready_nodes skip shiftready shift_work_nodes"
)


@pytest.mark.parametrize("right", MISSES)
def test_near_miss(right):
    typed = MISSES[right].split()
    assert {name: suggestion(name) for name in typed} == dict.fromkeys(typed, f"shiftready_{right}")


def test_other_names():
    assert {name: suggestion(name) for name in OTHERS.split() if suggestion(name)} == {}


def test_variable_that_builds_on_one_in_use():
    assert suggestion("shiftready_report_path") == "shiftready_report_dir"
    assert suggestion("shiftready_report_path", ["report_dir"]) is None


@pytest.mark.parametrize(
    "given", [["a", "b"], ("a", "", None, "b"), "a,b", " a, b, ", "[a, b]", '["a", "b"]', "['a','b']"], ids=str
)
def test_spellings_of_a_list(given):
    assert as_list(given) == ["a", "b"]
    assert validated(module_spec("check_dns"), {"skip": given})["skip"] == ["a", "b"]


@pytest.mark.parametrize(
    ("given", "items"),
    [
        ("", []),
        (None, []),
        (8443, [8443]),
        ("my logs/a.txt", ["my logs/a.txt"]),
        (["a,b"], ["a,b"]),
        ("[fd00::1]:443,[fd00::2]:443", ["[fd00::1]:443", "[fd00::2]:443"]),
        ("[2001:0:0:0:0:0:0:1]", ["2001:0:0:0:0:0:0:1"]),
        ("[ab]*.zone", ["[ab]*.zone"]),
        ({"name": "m"}, [{"name": "m"}]),
        ("{name: m, role: master}", [{"name": "m", "role": "master"}]),
        ('[{"name": "m"}, {"name": "n"}]', [{"name": "m"}, {"name": "n"}]),
    ],
)
def test_items_of_a_list(given, items):
    assert as_list(given) == items


def test_file_with_a_comma_in_its_name(tmp_path):
    (path := tmp_path / "3 May, second try.log").touch()
    assert as_list(str(path)) == [str(path)]
