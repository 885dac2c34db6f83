"""What the runner makes of what a rule yields."""

from types import SimpleNamespace

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks import api
from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.file_problems import file_faults
from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.runner import MOST_EXAMINED, findings_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.scopes import SITE4
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.host import HostEvidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.finding import MissingEvidence, passed, warn
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.host import Host
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.source import Line, Problem

SEEN = passed("It is right.", [Line("a = 1", "file", 3)])


@pytest.fixture
def outcome(monkeypatch):
    """Of a check whose subjects each yield or raise one thing."""
    monkeypatch.setattr(api, "CHECKS", {})

    def run(*results):
        hosts = {Host(f"h{number}", number, set(), HostEvidence()): result for number, result in enumerate(results)}

        @api.check("dns.example", SITE4, each=lambda site: hosts)
        def rule(site, host):
            """A claim that no report may quote."""
            if isinstance(hosts[host], Exception):
                raise hosts[host]
            yield from filter(None, [hosts[host]])

        site = SimpleNamespace(
            offline=False, is_installed=False, directory=SimpleNamespace(is_for_agent=False), options=None
        )
        return findings_of(api.CHECKS[SITE4, "dns.example"], site)

    return run


@pytest.mark.parametrize(
    "results", [(), (None,), (passed("All are right.", []),)], ids=["no subject", "silent", "bare"]
)
def test_check_that_names_nothing_is_left_out(outcome, results):
    assert outcome(*results) == []


def test_pass_is_the_rules_own_claim_with_what_it_examined(outcome):
    [finding] = outcome(SEEN, None, passed("So is that.", [Line("b = 2")]))
    assert (finding.status, finding.message) == ("pass", "It is right. So is that.")
    assert [line.text for line in finding.evidence] == ["a = 1", "b = 2"]


@pytest.mark.parametrize(
    ("other", "status"), [(MissingEvidence("No answer."), "unknown"), (warn("Odd.", "Look."), "warn")]
)
def test_one_subject_that_is_not_right_leaves_no_pass(outcome, other, status):
    assert [(each.status, each.hosts) for each in outcome(SEEN, other, SEEN)] == [(status, ("h1",))]


def test_pass_on_many_hosts_says_how_many_more_it_examined(outcome):
    [finding] = outcome(*(passed("It is right.", [Line(str(number))]) for number in range(100)))
    assert (len(finding.evidence), finding.evidence[-1].text) == (MOST_EXAMINED, f"and {101 - MOST_EXAMINED} more")


def test_one_fault_on_many_lines_is_one_finding():
    problems = [Problem("zone", number, f'"x{number}" is no record', "Delete it.") for number in range(1, 481)]
    first, second = file_faults([*problems, Problem("zone", 500, "there is no SOA", "Add one.")])
    assert (len(first.evidence), len(second.evidence)) == (480, 1)
    assert first.message == 'zone, line 1: "x1" is no record. 479 more lines need the same fix.'
