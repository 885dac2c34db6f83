import runpy

from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.runner import all_checks

from tests.lab import postflight_rules
from tests.rules import diagnosis_rules, host_rules, inventory_rules, site_rules, task_rules
from tests.support.ansible_run import ROOT


def test_every_check_has_a_fault_and_a_look_alike():
    tables = {
        3: inventory_rules.RULES + host_rules.RULES,
        4: site_rules.RULES + task_rules.RULES,
        0: diagnosis_rules.RULES,
    }
    tested = {(generation, rule.id) for generation, rules in tables.items() for rule in rules}
    assert tested == {(check.generation, check.id) for check in all_checks() if not check.is_postflight}


def test_every_postflight_check_has_a_fault_and_a_look_alike():
    faults = {3: postflight_rules.FAULTS_3, 4: postflight_rules.FAULTS_4}
    look_alikes = {3: postflight_rules.LOOK_ALIKES_3, 4: postflight_rules.LOOK_ALIKES_4}
    declared = {(check.generation, check.id) for check in all_checks() if check.is_postflight}
    assert {(generation, each.id) for generation in faults for each in faults[generation]} == declared
    assert {(n, check_id) for n in look_alikes for each in look_alikes[n] for check_id in each.ids.split()} == declared


def test_catalogue_is_current():
    generated = runpy.run_path(str(ROOT / "scripts/catalogue.py"))["catalogue"]()
    assert (ROOT / "docs/checks.md").read_text() == generated, "run: python scripts/catalogue.py"
