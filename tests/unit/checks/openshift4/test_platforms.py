"""When a platform's section is left unjudged, and what saved evidence keeps of it."""

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.anonymize.document import anonymized
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.openshift4.site import Site4

from tests.rules.refusal_rules import FENCED, HOSTS, VCENTER, baremetal, capabilities, platform, release, vsphere
from tests.rules.site_changes import config, more
from tests.support.judging import judged

SECTION = "install_config.platform_section"


def test_one_unknown_has_the_line_of_each_key(check):
    run = check(config("none: {}", "vsphere:\n    diskType: thin\n    hosts: []\n    password: hunter2"))
    [finding] = [each for each in run.findings if each["id"] == SECTION]
    first, second = finding["evidence"]
    assert (first["text"], second["text"]) == ("platform.vsphere.diskType", "platform.vsphere.password")
    assert second["line"] == first["line"] + 2
    assert f"diskType (line {first['line']})" in finding["message"]


@pytest.mark.parametrize("section", [baremetal(HOSTS), vsphere(VCENTER)])
def test_no_unknown_once_the_installer_has_judged(check, monkeypatch, section):
    assert SECTION in check(section).ids("unknown")
    monkeypatch.setattr(Site4, "is_validated_by_installer", True)
    assert SECTION not in check(section).ids("unknown", "pass")


@pytest.mark.parametrize(
    ("section", "words"),
    [
        ("aws: {}", "is not checked. A required key may be missing"),
        ("azure: {cloudName: a, region: b}", "cloudName (line"),
        ("openstack: {apiVIPs: [192.0.2.10], cloud: a}", "partly checked. These keys were not judged: cloud (line"),
        ("nutanix: {prismCentral: {password: hunter2}}", "prismCentral (line"),
    ],
)
def test_section_that_the_installer_is_never_asked_about(check, section, words):
    run = check(platform(section))
    finding = run.only(SECTION, "unknown")
    assert words in finding["message"]
    assert "installation guide" in finding["fix"]
    assert SECTION not in run.ids("pass")
    assert "hunter2" not in run.output


def test_no_advice_to_validate_where_the_installer_needs_libvirt(check):
    assert "installation guide" in check(release(5, baremetal(HOSTS))).only(SECTION, "unknown")["fix"]


def test_pass_does_not_cover_the_mtu_or_the_keys_of_a_pool(check):
    pool = config("name: master", "platform: {aws: {type: a}}")
    run = check(platform("aws: {}"), pool, config("networking:", "networking:\n  clusterNetworkMTU: 99999"))
    assert "allows these" not in run.only("install_config.platform", "pass")["message"]
    unjudged = [line["text"] for line in run.only(SECTION, "unknown")["evidence"]]
    assert unjudged == ["controlPlane.platform.aws.type", "networking.clusterNetworkMTU"]


def test_evidence_without_the_sections_does_not_fail_for_their_lack(collect):
    evidence = collect(release(22, FENCED, vsphere(VCENTER), capabilities("vCurrent")))
    [saved] = evidence["openshift4"]["contents"]["directory"]["configs"]
    del saved["has_sections"]
    saved["values"]["capabilities"] = saved["values"]["controlPlane"]["fencing"] = {}
    assert {SECTION, "install_config.capabilities", "install_config.fencing"} <= judged(evidence).ids("skipped")


def test_anonymous_evidence_is_judged_alike(collect):
    needed = capabilities("None", "Ingress", "baremetal")
    evidence = collect(release(22, FENCED, baremetal(HOSTS), needed, config("name: ocp", "name: baremetal")))
    plain, anonymous = (
        {(each["id"], each["status"]) for each in judged(saved).findings if each["id"].startswith("install_config")}
        for saved in (evidence, anonymized(evidence))
    )
    assert plain == anonymous >= {("install_config.fencing", "pass"), ("install_config.capabilities", "pass")}


def test_anonymous_evidence_of_a_cloud_is_judged_alike(collect):
    section = platform("azure: {cloudName: AzureStackCloud, region: west}")
    run = judged(anonymized(collect(section, more("credentialsMode: Passthrough"))))
    assert "region (line" in run.only(SECTION, "unknown")["message"]
    assert "Azure Stack" in run.only("install_config.platform", "fail")["message"]
