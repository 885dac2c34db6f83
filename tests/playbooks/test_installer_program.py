"""A module and a playbook that ask a stand-in for openshift-install."""

from tests.support.judging_runs import assert_replays
from tests.support.site4 import OPTIONS, planned
from tests.support.stand_in import PROGRAM, installer, refusal, says

PLAY = f"""
- hosts: localhost
  gather_facts: false
  tasks:
    - shiftready.openshift.check_install_config:
        install_dir: install
        installer_command: {PROGRAM}
"""


def test_a_refusal_stops_the_install_and_a_replay_runs_nothing(offline, tmp_path):
    calls = tmp_path / "calls"
    planned(installer(f'echo "$1 $2" >>{calls}; {says(refusal("baseDomain: Forbidden: it is taken"), 3)}')).write(
        tmp_path
    )
    command = [PROGRAM, "create", "cluster", "--dir", "install"]
    run = offline(playbook="shiftready.openshift.install", installer_command=command, **OPTIONS)
    assert (run.status, run.ids("fail")) == (2, {"installer.validation"})
    assert_replays(tmp_path, run)
    assert calls.read_text() == "create install-config\n"

    (tmp_path / "play.yml").write_text(PLAY)
    assert "it is taken" in offline(playbook="play.yml").output
