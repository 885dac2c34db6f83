"""What waivers and a site's findings may look like."""

from datetime import date, timedelta

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.errors import InputError
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.policy import parse_findings, parse_waivers
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.known_secrets import KNOWN_SECRETS

WAIVER = {"id": "system.memory", "reason": "Ordered."}
FINDING = {"id": "corp.nic", "status": "fail", "message": "One NIC.", "fix": "Add one."}


def without(item, key):
    return {name: value for name, value in item.items() if name != key}


@pytest.mark.parametrize(
    ("item", "words"),
    [
        ("system.memory", "item 2: it must be a mapping"),
        (without(WAIVER, "id"), "needs an id"),
        (without(WAIVER, "reason"), "item 2 ('system.memory'): it needs a reason"),
        ({**WAIVER, "reason": " \n"}, "needs a reason"),
        ({**WAIVER, "id": ["dns", "time"]}, "id must be text"),
        ({**WAIVER, "id": "dns, time"}, "one topic, check id or glob"),
        ({**WAIVER, "host": "a"}, "did you mean hosts?"),
        ({**WAIVER, "expires": "2020-01-01"}, "did you mean until?"),
        ({**WAIVER, "hosts": []}, "hosts is empty"),
        ({**WAIVER, "hosts": None}, "hosts is empty"),
        ({**WAIVER, "hosts": [{"name": "a"}]}, "each of hosts must be text"),
        ({**WAIVER, "hosts": ["nodes", "!n2"]}, "not Ansible's patterns with !"),
        ({**WAIVER, "hosts": "nodes:&masters"}, "not Ansible's patterns with &"),
        ({**WAIVER, "until": "01/02/2030"}, "YYYY-MM-DD"),
        ({**WAIVER, "until": "2030-02-30"}, "YYYY-MM-DD"),
        ({**WAIVER, "until": False}, "until must be text"),
        ({**WAIVER, "reason": "x" * 100_001}, "limit of 100,000 characters"),
    ],
)
def test_wrong_waiver_is_refused(item, words):
    with pytest.raises(InputError) as error:
        parse_waivers([WAIVER, item], {})
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("item", "words"),
    [
        ("corp.nic", "item 2: it must be a mapping"),
        (without(FINDING, "id"), "needs an id"),
        ({**FINDING, "id": "nic"}, "TOPIC.NAME"),
        ({**FINDING, "id": "corp.{{ 7*7 }}"}, "TOPIC.NAME"),
        (without(FINDING, "status"), "needs a status"),
        ({**FINDING, "status": "failed"}, "must be fail, warn, unknown, skipped or pass"),
        ({**FINDING, "status": True}, "status must be text"),
        (without(FINDING, "message"), "needs a message"),
        ({**without(FINDING, "message"), "msg": "x"}, "did you mean message?"),
        (without(FINDING, "fix"), "needs a fix"),
        ({**FINDING, "waiver": "accepted"}, "shiftready_waivers"),
        ({"changed": False, "rc": 0, "stdout": ""}, "item 2: the task returned no findings"),
        ({"changed": False, "failed": True, "msg": "no Python"}, "no Python"),
        ({"changed": False, "unreachable": True, "findings": []}, "could not reach its host"),
        ({"findings": [without(FINDING, "fix")]}, "needs a fix"),
    ],
)
def test_wrong_finding_is_refused(item, words):
    with pytest.raises(InputError) as error:
        parse_findings([FINDING, item])
    assert words in str(error.value)


@pytest.mark.parametrize(("days", "is_expired"), [(-1, True), (0, False), (1, False)])
def test_waiver_applies_through_its_last_day(days, is_expired):
    last = date.today() + timedelta(days)
    waivers = parse_waivers([{**WAIVER, "until": last}, {**WAIVER, "until": str(last)}], {})
    assert [(each.until, each.is_expired) for each in waivers] == [(last.isoformat(), is_expired)] * 2


def test_items_as_people_type_them():
    typed = {"ID": " System.Memory", "Reason": "Ordered\r\nlast week.\n", "hosts": "a, b"}
    assert parse_waivers([typed], {}) == parse_waivers(
        [{**WAIVER, "reason": "Ordered last week.", "hosts": ["a", "b"]}], {}
    )
    assert parse_findings([{**FINDING, "id": "Corp.NIC", "status": "FAIL\n"}]) == parse_findings([FINDING])


def test_findings_come_from_results_loops_and_lists():
    result = {"changed": False, "findings": [{**FINDING, "hosts": [], "evidence": [{"text": "eth0", "host": "b"}]}]}
    items = [FINDING, [{**FINDING, "hosts": "c"}], {"results": [result, {"skipped": True}]}, {"skipped": True}]
    found = parse_findings(items, hosts=["a"])
    assert [each.hosts for each in found] == [("a",), ("c",), ()]
    assert [(line.text, line.host) for line in found[2].evidence] == [("eth0", "b")]


def test_what_a_module_waived_counts_again():
    waived = {**FINDING, "status": "skipped", "waiver": {**WAIVER, "status": "fail"}}
    assert parse_findings([{"findings": [waived]}])[0].status == "fail"


@pytest.mark.parametrize("key", ["id", "status"])
def test_error_does_not_quote_a_secret(key):
    secret = "Zq9!" + "VerySecret" * 8
    KNOWN_SECRETS.add([secret])
    try:
        with pytest.raises(InputError, match="hidden") as error:
            parse_findings([{**FINDING, key: secret}])
    finally:
        KNOWN_SECRETS.clear()
    assert "verysecret" not in str(error.value).lower()


def test_secrets_in_a_quoted_output_are_hidden():
    output = "GET https://joe:Hunter2Hunter2@repo.example.com/ password=Tr0ub4dor"
    (found,) = parse_findings([{**FINDING, "message": output, "fix": output, "evidence": output}])
    assert ("repo.example.com" in found.message, "Hunter2" in repr(found), "Tr0ub4dor" in repr(found)) == (
        True,
        False,
        False,
    )
