"""Preflight with a stand-in for openshift-install."""

import json
import os
from pathlib import Path

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift4 import installer_program
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift4.installer_call import (
    installer_call,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs import diagnose, preflight
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.context import Context
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.openshift4.pull_sources import (
    architecture,
    release_image,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.sites import site_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.options import Options

from tests.rules.site_changes import config, more
from tests.support.fake_site import network
from tests.support.judging import judged
from tests.support.saved import opened
from tests.support.site4 import CONFIG, FILES, append, both, edit, generated, given, planned, put, remove
from tests.support.stand_in import IDENTITY, IMAGE, PROGRAM, for_agent, installer, refusal, refuses, says, script

VALIDATION = "installer.validation"
AGENT_FILE = "install/agent-config.yaml"
LOG = "install/.openshift_install.log"
NEWER = IDENTITY.replace("4.16.8", "4.18.3")
VSPHERE = config("none: {}", "vsphere: {vcenters: [{server: vc.example.test}]}")


def on_path(*folders):
    """The command does not mention the installer. Folders without a slash are in the site's folder."""

    def step(plan):
        entries = [each if each in ("", ".") or "/" in each else f"{Path.cwd()}/{each}" for each in folders]
        plan.options["installer_command"] = [f"PATH={':'.join([*entries, os.environ['PATH']])}", "make"]

    return step


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "cwd", lambda: tmp_path)


@pytest.fixture
def trace(tmp_path_factory):
    return tmp_path_factory.mktemp("trace") / "file"


def line_with(text, file=CONFIG):
    return next(number for number, line in enumerate(Path(file).read_text().splitlines(), 1) if text in line)


def test_it_gets_a_private_copy_and_nothing_stays(check, trace):
    body = f'{{ echo "$1 $2"; echo $copy; stat -c %a $copy/.. $copy; ls -A $copy; }} >{trace}; rm $copy/*; >$HOME/cache'
    run = check(installer(body), put("install/.openshift_install_state.json", "{}"))
    command, copy, *rest = trace.read_text().splitlines()
    assert (command, rest) == ("create install-config", ["700", "700", "install-config.yaml"])
    assert not Path(copy).parent.exists()
    assert sorted(os.listdir("install")) == [".openshift_install_state.json", "install-config.yaml"]
    assert run.only(VALIDATION, "pass")["evidence"][0]["file"] == CONFIG


def test_an_agent_directory_is_copied_with_its_manifests_and_gets_no_working_oc(check, trace):
    body = f'{{ echo "$1 $2 $3"; cd $copy; find . -type f | sort; oc || echo refused; nmstatectl; }} >{trace}'
    tools = [
        put(f"{folder}/{name}", f"#!/bin/sh\necho {folder}")
        for folder in ("bin", "install/bin")
        for name in ("oc", "nmstatectl")
    ]
    check(
        for_agent,
        put("install/openshift/a.yml", "a: b"),
        installer(body),
        *tools,
        on_path(f"{Path.cwd()}/install/bin", "bin"),
    )
    assert trace.read_text().split("\n") == [
        *("agent create cluster-manifests", "./agent-config.yaml", "./install-config.yaml", "./openshift/a.yml"),
        *("refused", "bin", ""),
    ]


@pytest.mark.parametrize(
    ("step", "named", "copied"),
    [(put("install/a.yml", FILES[CONFIG]), "a.yml", []), (for_agent, "agent-config.yaml", ["agent-config.yaml"])],
)
def test_one_file_may_be_named(check, trace, step, named, copied):
    check(step, installer(f"ls $copy >{trace}"), given(install_dir=f"install/{named}"))
    assert trace.read_text().split() == [*copied, "install-config.yaml"]


def test_each_reason_is_a_finding_with_its_line(check):
    run = check(
        more("capabilities:", "  additionalEnabledCapabilities:", "  - Console", "  - Storage", "osImageStream: old"),
        refuses(
            'additionalEnabledCapabilities: Invalid value: "Storage": one of "a, b.c: Required value" is needed',
            'OSImageStream: Invalid value: types.Stream{Name:"old", Of:[]string{"x: y"}}: is gone',
        ),
    )
    found = [each["evidence"][0] for each in run.with_status("fail") if each["id"] == VALIDATION]
    assert [each["line"] for each in found] == [line_with("Storage"), line_with("osImageStream")]
    assert found[1]["text"] == "OSImageStream: Invalid value: is gone"


def test_a_reason_about_a_host_is_in_agent_config(check):
    error = "level=error msg=Release Image arch could not be found: exit status 1\nlevel=fatal msg=failed to fetch A: "
    error += "invalid Hosts configuration: Hosts[0].Interfaces[1].macAddress: Forbidden: it is reserved"
    (line,) = check(for_agent, installer(says(error, 1))).only(VALIDATION, "fail")["evidence"]
    assert (line["file"], line["line"]) == ("install/agent-config.yaml", 11)


def test_a_fault_that_we_know_is_reported_once(check):
    run = check(more("publish: All"), refuses('publish: Unsupported value: "All": supported values: "External"'))
    assert run.ids("fail") == {"install_config.publish"}
    assert "openshift-install: publish: Unsupported" in str(run.only("install_config.publish", "fail")["evidence"])


def test_a_refusal_that_we_put_on_another_line_is_reported_once_and_hides_no_other(check):
    reasons = (
        "Compute.Replicas: Required value: Total number of Compute.Replicas must be 0 when ControlPlane.Replicas is 1",
        "baseDomain: Forbidden: it is taken",
    )
    run = check(for_agent, config("replicas: 3", "replicas: 1"), config("compute:", "x:"), refuses(*reasons))
    assert "it is taken" in run.only(VALIDATION, "fail")["message"]
    assert "Total number" in str(run.only("install_config.agent", "fail")["evidence"])


def test_a_booted_node_is_compared_with_the_installers_architecture(collect):
    assert architecture(site_of(opened(collect(installer("", IDENTITY.replace("amd64", "arm64")))))) == "aarch64"


def test_the_installer_overrules_our_copy_of_its_rule_but_not_our_own_rules(check):
    run = check(more("publish: All"), config("replicas: 3", "replicas: 2"), installer())
    assert "install_config.publish" in run.ids("skipped") - run.ids("fail", "pass")
    assert "install_config.pools" in run.ids("fail")


def test_it_overrules_an_unknown_key_of_agent_config_but_not_a_mac_that_cannot_work(check):
    multicast = edit(AGENT_FILE, "52:54:00:00:01", "01:00:5e:00:01")
    run = check(for_agent, append(AGENT_FILE, "newKey: true"), multicast, installer())
    assert "newKey" in run.only("agent.file", "skipped")["message"]
    assert "multicast" in run.only("agent.file", "fail")["message"]


def network_config(*keys):
    return append(AGENT_FILE, f"    networkConfig:\n      interfaces:\n      - {{{', '.join(keys)}}}")


@pytest.mark.parametrize(
    "step",
    [
        append(AGENT_FILE, "    rootDeviceHints: {deviceName: /dev/sda1}"),
        edit(AGENT_FILE, "52:54:00:00:01:21", "52-54-00-00-01-21"),
        network_config("name: eno1", "type: ethernet", "mtu: 1000", "ipv6: {enabled: true, dhcp: true}"),
        both(put("install/agent-config.yml", "kind: AgentConfig"), remove(AGENT_FILE)),
    ],
)
def test_it_does_not_overrule_what_it_does_not_look_for(check, step):
    run = check(for_agent, step, installer())
    assert "agent.file" in run.ids("fail") - run.ids("skipped")


@pytest.mark.parametrize("level", ["error", "fatal"])
def test_nmstatectl_names_the_host_among_those_with_nmstate_and_no_secret(collect, level):
    second = "  - hostname: master1\n    interfaces: [{name: eno1, macAddress: '52:54:00:00:00:22'}]"
    state = "    networkConfig:\n      interfaces:\n      - name: eno1\n        type: ethernet\n        novel: 1"
    lines = (
        "error msg=<nmstatectl gc> failed, errorCode 1, stderr Error: InvalidArgument, input yaml <interfaces:",
        "error msg=- description: Invalid value: kept-out-1",
        "error msg=>",
        f"{level} msg=failed to fetch Agent Manifests: staticNetwork configuration is not valid: 2 errors occurred:",
        f"{level} msg=\t* MACs and Interfaces for host 0 must be unique",
        f"{level} msg=\t* failed to validate network yaml for host 0, failed to execute 'nmstatectl gc', error: "
        'InvalidArgument: "kept-out-2": unknown field `novel`, expected `name`',
        f"{level} msg=",
    )
    answer = installer(says("\n".join(f"level={each}" for each in lines), 1))
    evidence = collect(for_agent, append(AGENT_FILE, f"{second}\n{state}"), answer)
    found = [each["evidence"][0] for each in judged(evidence).with_status("fail") if each["id"] == VALIDATION]
    assert [each["line"] for each in found] == [line_with(word, AGENT_FILE) for word in ("networkConfig", "novel")]
    assert (
        found[1]["text"] == "hosts[1].networkConfig of master1: nmstatectl: InvalidArgument: ...: unknown field novel"
    )
    assert "kept-out" not in json.dumps(evidence)


def test_the_machines_fips_mode_is_a_finding_of_its_own(check):
    reasons = (
        'sshKey: Invalid value: "x": SSH key type ssh-ed25519 unavailable when FIPS is enabled',
        "fips: Forbidden: target cluster is in FIPS mode, enable FIPS mode on the host",
    )
    run = check(more("fips: true"), refuses(*reasons))
    assert "on this machine" in run.only(VALIDATION, "fail")["message"]
    assert "on the host" not in str(run.only("install_config.ssh_key", "fail"))


@pytest.mark.parametrize(
    ("reference", "status"),
    [
        (":4.16.8-x86_64", "pass"),
        (":latest", "pass"),
        (f"@{IMAGE.partition('@')[2]}", "pass"),
        (":4.16.8-aarch64", "warn"),
        (":4.16.9-x86_64", "warn"),
        (f"@sha256:{'ab' * 32}", "warn"),
    ],
)
def test_a_stated_release_image_is_compared_with_the_installers(check, reference, status):
    run = check(installer(), given(release_image=f"mirror.example.test/a{reference}"))
    assert (reference in run.only("installer.release", status)["message"]) == (status == "warn")


def test_another_release_on_the_path_has_no_authority(check):
    run = check(more("publish: All"), installer("", NEWER), on_path("bin"))
    assert run.ids("fail") == {"install_config.publish"}
    assert VALIDATION in run.ids("unknown")
    run = check(installer(says(refusal("abc: Forbidden: no"), 3), NEWER), on_path("bin"))
    assert (run.ids("fail"), run.ids("warn")) == (set(), {VALIDATION, "installer.release"})


OLD_LOG = put(LOG, 'time="2024-03-02T10:00:00Z" level=debug msg="OpenShift Installer 4.15.9"\n')


@pytest.mark.parametrize(
    ("steps", "version", "has_image", "status"),
    [
        ([], "4.16.8", True, "pass"),
        ([OLD_LOG], "4.16.8", True, "pass"),
        ([OLD_LOG, generated(), remove(CONFIG)], "4.15.9", False, "warn"),
        ([given(version="4.16")], "4.16", True, "pass"),
        ([given(version="4.16.3")], "4.16.3", False, "warn"),
    ],
)
def test_which_release_counts(collect, steps, version, has_image, status):
    evidence = collect(given(version=""), installer(), on_path("bin"), *steps)
    site = site_of(opened(evidence))
    assert (site.stated_version, release_image(site)[0].reference == IMAGE.partition("@")[2]) == (version, has_image)
    assert judged(evidence).only("installer.release", status)


def test_an_overridden_release_image_counts(collect):
    override = {"OPENSHIFT_INSTALL_RELEASE_IMAGE_OVERRIDE": "mirror.example.test/a/b:c", "TOKEN": "kept-out-1"}
    evidence = collect(installer(), given(installer_environment=override))
    assert site_of(opened(evidence)).directory.release_image == "mirror.example.test/a/b:c"
    assert "kept-out-1" not in json.dumps(evidence)


@pytest.mark.parametrize(("built_for", "status"), [("amd64", "fail"), ("multi", "pass"), ("arm64", "pass")])
def test_architecture(check, built_for, status):
    arm = config("  name: master", "  name: master\n  architecture: arm64")
    assert check(arm, given(version=""), installer("", NEWER.replace("amd64", built_for))).only(
        "installer.release", status
    )


NMSTATE = "level=fatal msg=staticNetwork configuration is not valid: "


@pytest.mark.parametrize(
    ("step", "word"),
    [
        (installer(says("panic: runtime error: index out of range\n\ngoroutine 1 [running]:", 2)), "index out of"),
        (installer("kill -9 $$"), "signal 9"),
        (installer(says("level=fatal msg=failed to write asset A: open a: no space left on device", 1)), "no space"),
        (
            installer(says(f'{NMSTATE}install nmstate package, exec: "nmstatectl": executable file not found', 1)),
            "needs nm",
        ),
        (installer(says(f"{NMSTATE}failed to execute 'nmstatectl gc', error: signal: killed", 1)), "signal: killed"),
        (installer(says("level=warning msg=unable to log into vCenter vc.example.test, EOF")), "vCenter"),
        (installer("yes"), "printed more than"),
        (installer("", "Usage: something else"), "did not print"),
        (both(installer(), put(PROGRAM, "#!/bin/sh\n" + says("libc.so.6: version GLIBC_2.34 not found", 1))), "GLIBC"),
        (both(installer(), put(PROGRAM, "not a program")), "Exec format error"),
        (given(installer_command="openshift-install create cluster"), "not on the PATH"),
        (both(installer(), given(installer_command=f"podman run image {PROGRAM}")), "podman"),
    ],
)
def test_trouble_with_the_program_is_no_verdict(check, step, word):
    run = check(step)
    assert word in run.only(VALIDATION, "unknown")["message"]
    assert not run.ids("fail", "warn")


def test_a_timeout_ends_the_children(check, trace, monkeypatch):
    monkeypatch.setattr(installer_program, "VALIDATION_SECONDS", 0.3)
    run = check(installer(f"sleep 60 & echo $! $copy >{trace}; wait"))
    child, copy = trace.read_text().split()
    assert "did not end" in run.only(VALIDATION, "unknown")["message"]
    assert not Path(copy).exists()
    assert not os.path.exists(f"/proc/{child}/cwd")


@pytest.mark.parametrize(
    ("step", "word"),
    [
        (config("none: {}", "aws: {region: a}"), "on aws"),
        (config("none: {}", "nutanix: {}"), "on nutanix"),
        (config("none: {}", "none: {}\n  newcloud: {}"), "on newcloud"),
        (config("platform:", "Platform: {GCP: {}}\nplatform:"), "on gcp"),
        (config("none: {}", "baremetal: {}"), "missing VIP"),
        (
            both(
                config("none: {}", "baremetal: {}"),
                lambda plan: put(PROGRAM, plan.files[PROGRAM].replace("4.16", "4.5"))(plan),
            ),
            "libvirt",
        ),
        (more("a: [b"), "not known"),
        (VSPHERE, "vCenter"),
        (lambda plan: plan.network.update(check_mode=True), "check mode"),
        (given(skip=VALIDATION), ""),
    ],
)
def test_where_it_does_not_validate(check, trace, step, word):
    run = check(installer(f">{trace}"), step)
    assert not trace.exists()
    assert not word or word in run.only(VALIDATION, "skipped")["message"]


def test_vsphere_is_validated_online_after_its_address_is_checked(check):
    plans = []
    assert check(VSPHERE, installer(), network(), plans.append).only(VALIDATION, "pass")
    assert plans[0].network["contacts"] == ["vc.example.test"]


@pytest.mark.parametrize("entry", ["", ".", "./install/bin", "{0}/install/bin", "{0}/link", "{0}/links", "{0}/through"])
def test_a_program_in_the_directory_is_never_run(tmp_path, monkeypatch, trace, entry):
    planted = f"#!/bin/sh\n>{trace}"
    planned(put(f"install/{PROGRAM}", planted), put(f"other/{PROGRAM}", planted)).write(tmp_path)
    (tmp_path / "link").symlink_to("install/bin")
    (tmp_path / "links").mkdir()
    (tmp_path / "links/openshift-install").symlink_to(f"../install/{PROGRAM}")
    (tmp_path / "install/out").symlink_to("../other/bin")
    (tmp_path / "through").symlink_to("install/out")
    monkeypatch.chdir(tmp_path if entry.startswith("./") else tmp_path / "install/bin")
    monkeypatch.setenv("PATH", f"{entry.format(tmp_path)}:{os.environ['PATH']}")
    evidence = preflight.start(Options(install_dir=str(tmp_path / "install"), offline=True), Context())
    assert "through the checked folder" in evidence.openshift4.files.installer.obstacle
    assert not trace.exists()


def test_preflight_takes_it_from_the_path_and_a_diagnosis_does_not(tmp_path, monkeypatch):
    planned(put(PROGRAM, script())).write(tmp_path)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    options = Options(install_dir=str(tmp_path / "install"), offline=True)
    assert preflight.start(options, Context()).openshift4.files.installer.verdict == "accepted"
    assert not diagnose.start(options, Context()).openshift4.files.installer.path


@pytest.mark.parametrize(
    ("command", "program", "wrapper"),
    [
        ("sudo -u core -E env A=b timeout 2h /opt/openshift-install-4.16 wait-for", "/opt/openshift-install-4.16", ""),
        ("bash|-ec|openshift-baremetal-install create cluster && echo done", "openshift-baremetal-install", ""),
        ("sh|-c|cd /opt && ./openshift-install create cluster", "", "a shell"),
        ("sh|-c|$BIN/openshift-install create cluster", "", "a shell"),
        ("env -C /opt ./openshift-install", "", "env"),
        ("sudo ssh helper openshift-install create cluster", "", "ssh"),
        ("./openshift-install.sh", "", ""),
        ("make -C /srv/openshift-install/ cluster", "", ""),
    ],
)  # fmt: skip
def test_wrappers(command, program, wrapper):
    call = installer_call(command.split("|" if "|" in command else " "), {})
    assert (call.program, call.wrapper) == (program, wrapper)
