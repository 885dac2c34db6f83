"""Split DNS: a name server may answer this host differently than the nodes."""

import pytest

from tests.rules.dns_rules import NO_API_INT, split_horizon
from tests.rules.site_changes import ZONE
from tests.support.fake_site import RECORDS, on_helper
from tests.support.judging import assert_fires, assert_quiet
from tests.support.site4 import FILES, HELPER, given

OUTER, PROCESSES = "203.0.113.5", "name server processes"


def test_view_of_the_office_is_not_compared_with_the_answers(check):
    run = check(split_horizon("10/8", FILES[ZONE].replace(HELPER, OUTER), outer_first=True), on_helper())
    assert_quiet(run, "dns.differs_from_files")


@pytest.mark.parametrize("told", [{name: OUTER for name in RECORDS if "api-int" not in name}, "REFUSED"])
def test_answers_from_another_view_are_not_held_against_the_nodes(check, told):
    views = split_horizon("localhost", NO_API_INT.replace(HELPER, OUTER), outer_first=True)
    run = check(views, on_helper(servers={HELPER: told}, own_lookup=[] if told == "REFUSED" else [OUTER]))
    faults = {each["id"] for each in run.findings if each["status"] != "pass" and each["id"].startswith(("dns", "res"))}
    assert faults == ({"resolver.installer_host"} if told == "REFUSED" else set())
    assert_quiet(run, "dns.differs_from_files", left_out=True)


def test_answers_from_another_view_earn_no_pass(check, tmp_path):
    helper = on_helper({PROCESSES: f"7 1 named -c {tmp_path}/named.conf"})
    run = check(split_horizon("localhost", NO_API_INT), given(dns_files=[]), helper)
    assert_fires(run, "dns.entrance", "unknown", "different BIND view")
