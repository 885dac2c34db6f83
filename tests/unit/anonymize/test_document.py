import base64
import ipaddress
import json
import re

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.anonymize.document import anonymized

from tests.rules.diagnosis_rules import RULES
from tests.rules.known_samples import SAMPLES
from tests.rules.sites import edited, of_hosts, of_inventory, of_logs
from tests.support.ansible_run import ROOT
from tests.support.reporting import results, write
from tests.support.saved import as_saved, opened, replayed


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_copy_is_written_on_request_and_named_when_stale(tmp_path):
    evidence, path = of_hosts(records={"m2.example.com": "10.0.0.77"}), tmp_path / "out/evidence-anonymous.json"
    write(path.parent, evidence)
    assert not path.exists()
    assert "another result" not in write(path.parent, evidence, anonymize=True)
    assert "example.com" not in path.read_text()
    assert results(replayed(json.loads(path.read_text()))) == results(replayed(evidence))
    assert "evidence-anonymous.json is from an earlier run" in write(path.parent, evidence)


def test_results_of_unknown_kinds_are_rewritten_by_their_form():
    evidence = {
        "hosts": {
            "Gandalf01": {
                "mounts": {"text": "filer.wayne-ent.co.uk:/vol/gandalf01 /var nfs addr=172.20.4.9 0 0"},
                "chrony": {"text": "Reference ID    : AC140401\nserver tock iburst\n^* 172.20.4.1 2 6 377"},
                "repositories": {"text": "baseurl=https://satellite/pulp/rhel\nproxy=http://squid.gotham.lan:3128"},
                "os-release": {"text": 'ID="rhel"\nVERSION_ID="7.9"'},
                "ip addr": {"text": "link/ether 52:54:00:aa:bb:cc inet6 2a02:abcd:12::9/64"},
            }
        },
        "cluster": {
            "nodes": [{"metadata": {"name": "ip-172-20-4-9.ec2.internal"}}, {"name": "master-etcd-gandalf01"}],
            "certificates": {"quay.io": {"subject": "Wayne Batcave CA", "names": ["*.apps.gotham.lan"]}},
            "ptr": "9.4.20.172.in-addr.arpa",
            "files": ["db.172.20.4", "4.20.172.zone", "oc-4.16.3"],
        },
    }
    text = json.dumps(anonymized(evidence))
    gone = (
        "ac1404 gandalf filer wayne tock satellite squid gotham batcave 172.20.4 172-20-4 4.20.172 aa:bb:cc 2a02:abcd"
    )
    assert [word for word in gone.split() if re.search(rf"(?<!\d){re.escape(word)}(?!\d)", text.lower())] == []
    assert all(
        word in text
        for word in ("quay.io", "rhel", "7.9", "4.16.3", "ec2.internal", "master-etcd-", "*.apps.", ":3128")
    )
    address = re.search(r"addr=([\d.]+)", text)[1]
    assert f"ip-{address.replace('.', '-')}.ec2" in text
    assert ipaddress.ip_address(address).reverse_pointer in text
    assert f"/vol/{next(iter(json.loads(text)['hosts'])).lower()} " in text


def test_order_membership_and_overlaps_are_kept():
    given = ["10.20.0.0/14", "10.21.3.0/24", "10.21.3.7/32", "10.21.4.7/32", "10.130.0.0/16", "10.128.0.0/14"]
    given += ["172.30.9.0/24", "172.30.0.0/16", "93.184.216.34/32", "fd12:3456::/48", "fd12:3456::5/128", "0.0.0.0/0"]
    old, new = (list(map(ipaddress.ip_network, each)) for each in (given, anonymized({"all": given})["all"]))

    def relations(networks):
        return [(a.overlaps(b), a < b) for a in networks for b in networks if a.version == b.version]

    assert relations(new) == relations(old)
    assert [each.is_private for each in new[:8]] == [True] * 8
    assert new[2] != old[2]
    assert (new[5], new[7], new[11]) == (old[5], old[7], old[11])


def test_a_copy_that_gives_other_results_says_so(tmp_path, monkeypatch):
    target = "ansible_collections.shiftready.openshift.plugins.plugin_utils.anonymize.document.anonymized"
    monkeypatch.setattr(target, lambda evidence: json.loads(json.dumps(evidence).replace('"origin"', '"other"')))
    said = write(tmp_path / "out", of_inventory(edited("")), anonymize=True)
    assert "another result for inventory.deployment_type" in said


def test_replies_keep_only_what_checks_read():
    ntp = bytes([0x24, 2, 6, 0xE9, *[0] * 8, 172, 20, 4, 1, *range(32)])
    given = [ntp, b"HTTP/1.1 503 from gotham", b"\x16\x03\x03 gotham"]
    copy = anonymized({"all": [{"reply": base64.b64encode(wire).decode()} for wire in given]})
    assert [base64.b64decode(each["reply"]) for each in copy["all"]] == [
        ntp.replace(bytes([172, 20, 4, 1]), bytes(4)),
        b"HTTP/1.1 503",
        b"\x16\x03\x03",
    ]


def test_address_inside_a_name_follows_the_address():
    address, *names = anonymized({"all": ["10.9.8.5", "node1.10.9.8.5.nip.io", "node1-10-9-8-5.nip.io"]})["all"]
    assert address != "10.9.8.5"
    assert [name[4:] for name in names] == [f"1.{address}.nip.io", f"1-{address.replace('.', '-')}.nip.io"]


def test_names_of_a_clusters_nodes_are_replaced():
    seen = {
        "nodes": [{"name": "samwise.zorgnet"}],
        "signing_requests": [{"node": "gandalf7"}, {"node": "frodo.zorgcorp"}],
    }
    assert re.findall("samwise|zorg|gandalf|frodo", json.dumps(anonymized({"postflight": {"seen": seen}}))) == []


@pytest.mark.parametrize("word", ["storage", "gateway", "survey", "vantage", "timeout", "query", "lookup", "mirror"])
def test_a_host_or_domain_that_is_called_like_a_word_of_ours(word):
    def renamed(evidence, old):
        return json.loads(re.sub(rf"\b{old}\b", word, json.dumps(evidence)))

    broken = of_hosts(records={"m2.example.com": "10.0.0.77"})
    for evidence in (renamed(broken, "i1"), renamed(broken, "example")):
        copy = anonymized(evidence)
        assert results(replayed(copy)) == results(replayed(evidence))
        assert not re.search(rf'{word}\.(?:\w+\.)?com|"hostname": "{word}"', json.dumps(copy))


def test_kinds_and_field_names_of_facts_stay_when_hosts_have_the_same_names():
    def shapes(evidence):
        return [(fact["kind"], list(fact["fields"])) for fact in evidence["diagnosis"]["logs"]["facts"]]

    texts = [*(rule.fault for rule in RULES if isinstance(rule.fault, str)), *(text for _, _, text in SAMPLES)]
    evidence = of_logs({f"{number}.log": text for number, text in enumerate(texts)})
    words = set(re.findall("[a-z]+", str(shapes(evidence))))
    assert words >= {"time", "spec", "what"}
    evidence["diagnosis"]["inventory_hosts"] = sorted(words)
    copy = anonymized(evidence)
    assert "spec" not in copy["diagnosis"]["inventory_hosts"]
    assert (copy["schema"], copy["kind"], shapes(copy)) == (evidence["schema"], "diagnosis", shapes(evidence))


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("tests/fixtures/schema-1/*/evidence.json")), ids=lambda p: p.parent.name
)
def test_migrated_evidence_of_each_kind_replays_alike(path):
    evidence = as_saved(opened(json.loads(path.read_text())))
    assert results(replayed(anonymized(evidence))) == results(replayed(evidence))


def test_a_keyword_goes_from_a_full_name_and_stays_in_a_files_text():
    copy = anonymized({"host": "proxy.server.example.org", "text": "server tock\nproxy=1"})
    assert not re.search("proxy|server|example", copy["host"])
    assert re.fullmatch(r"server (?!tock)\w{4}\nproxy=1", copy["text"])


def test_inputs_skips_and_access_rules():
    location = ["acl wayne-lan { 10.9.8.0/24; };", "/home/bruce/named.conf", 1, None]
    access = {
        "acls": [{"option": "wayne-lan", "elements": [{"text": "10.9.8.0/24"}], "place": location}],
        "views": [
            {"title": "view gotham", "settings": [{"option": "allow-query", "elements": [{"text": "wayne-lan"}]}]}
        ],
    }
    asked = {
        "host_skips": [{"hosts": ["alfred"], "skip": ["dns", "registry.login"]}],
        "unused": {"robin": "robin is in no group", "shiftready_wait": "it is for postflight"},
        "remote_play": ["joker"],
    }
    inputs = [{"file": "/home/bruce/db.batcave.org", "host": "dns", "kind": "zone file"}]
    copy = anonymized({"asked": asked, "inputs": inputs, "access": access})
    assert re.findall("wayne|bruce|gotham|alfred|robin|joker|batcave|10.9.8", json.dumps(copy)) == []
    assert copy["access"]["acls"][0]["option"] == copy["access"]["views"][0]["settings"][0]["elements"][0]["text"]
    assert copy["asked"]["host_skips"][0]["skip"] == ["dns", "registry.login"]
    assert ("shiftready_wait" in copy["asked"]["unused"], copy["inputs"][0]["kind"]) == (True, "zone file")


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/fixtures/healthy/*.json")), ids=lambda path: path.stem)
def test_saved_evidence_of_a_cluster_replays_alike(path):
    evidence = json.loads(path.read_text())
    assert results(replayed(anonymized(evidence))) == results(replayed(evidence))
