"""Learning the installer's Ansible and release from its command."""

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift3.installer import (
    describe_installer,
)


@pytest.fixture
def program(tmp_path):
    def write(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize(
    ("banner", "version"), [("ansible-playbook 2.9.27", "2.9.27"), ("ansible [core 2.14.1]", "2.14.1")]
)
def test_version_is_asked_without_our_settings(program, monkeypatch, banner, version):
    monkeypatch.setenv("ANSIBLE_CONFIG", "ours")
    command = program("ansible-playbook", f'[ "$*$ANSIBLE_CONFIG" = --version ] && echo "{banner}"')
    assert describe_installer(["env", "A=b", command, "-i", "hosts"]).ansible == version


def test_wrapper_script_is_not_started(program, tmp_path):
    assert not describe_installer([program("install.sh", f"touch {tmp_path}/started")]).ansible
    assert not (tmp_path / "started").exists()


def test_release_comes_from_the_checkout(tmp_path):
    (tmp_path / "openshift-ansible.spec").write_text("Name: openshift-ansible\nVersion:        3.10.50\n")
    described = describe_installer(["nowhere", str(tmp_path / "playbooks/deploy_cluster.yml")])
    assert (described.release, described.missing) == ("3.10.50", True)
