"""examples/helper-node: a playbook that knows nothing of the collection, between two preflights."""

import json
import shlex
import shutil

from tests.lab.network import PATH
from tests.support.ansible_run import BIN, ROOT, Run, run_playbook
from tests.support.site4 import HELPER

EXAMPLE = ROOT / "examples/helper-node"


def test_existing_playbook_knows_nothing_of_the_collection():
    files = [EXAMPLE / "helper.yml", *EXAMPLE.glob("templates/*"), *EXAMPLE.glob("group_vars/*")]
    assert [path.name for path in files if "shiftready" in path.read_text()] == []


def test_site_rule_and_waiver_each_decide_whether_the_playbook_runs(lab):
    helper = lab.add_host("helper", HELPER, resolv_conf=f"nameserver {HELPER}\n")
    helper.run("rm -f /usr/sbin/init")  # or Ansible would take the host for one that runs systemd
    lab.controller.dnsmasq({})  # the forwarder
    folder = shutil.copytree(EXAMPLE, lab.dir / "example", ignore=shutil.ignore_patterns("shiftready-report"))

    def run(**variables):
        """The run, and the same with the report of the first preflight."""
        # The lab has the packages, and no repository.
        arguments = ["-i", "hosts", "--skip-tags=packages", f"--ssh-common-args={shlex.join(lab.ssh_args)}"]
        environment = {"PATH": f"{BIN}:{PATH}", "ANSIBLE_PIPELINING": "true"}
        last = run_playbook(
            lambda argv: lab.run(argv, cwd=folder, env=environment, check=False),
            folder,
            *arguments,
            playbook="checked.yml",
            **variables,
        )
        first = json.loads((folder / "shiftready-report/before/report.json").read_text())
        return Run(last.status, last.output, first), last

    def assert_stopped_by(check_id, before, after):
        assert (before.status, before.ids("fail"), after.report) == (2, {check_id}, {}), before.output
        assert not helper.succeeds("test -e /var/cache/bind/forward.zone")

    assert_stopped_by("corp.management_nic", *run())
    helper.add_nic("eth1", "198.51.100.5/24")
    assert_stopped_by("system.memory", *run(waivers=[]))

    before, after = run()
    assert (after.status, before.ids("fail", "warn"), after.ids("fail", "warn")) == (0, set(), set()), after.output
    assert before.only("corp.management_nic", "pass")["source"] == "site"
    for each in (before, after):
        (waived,) = (finding for finding in each.findings if finding.get("waiver"))
        assert (waived["id"], waived["waiver"]["status"]) == ("system.memory", "fail")
    assert {"dns.server", "dns.differs_from_files", "lb.unreachable", "lb.running", "ports.helper"} <= after.ids("pass")
