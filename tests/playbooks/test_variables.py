"""The roles' variables on single hosts, on several clusters, and under a wrong name."""

import json
import re
import shlex
import textwrap

import pytest
from ansible.parsing.vault import VaultLib, VaultSecret

from tests.support.ansible_run import run_playbook
from tests.support.installer_output import DOMAIN
from tests.support.inventories import BROKEN, HEALTHY
from tests.support.site4 import FILES, NODES, OPTIONS, planned, without

AFTER = "installer started"
OWN_PLAY = """
- hosts: all
  gather_facts: false
  {keyword}
  tasks:
    - import_role: {{name: shiftready.openshift.{role}}}
    - debug: {{msg: installer started}}
"""
LOCAL = "ansible_connection=local"
# Two sites, of which b has no pool for the machine config server.
TWO_SITES = {f"{site}/{name}": text for site in "ab" for name, text in FILES.items()}
TWO_SITES["b/haproxy.cfg"] = TWO_SITES["b/haproxy.cfg"].replace(":22623", ":22624")
NODE = "n1.example.com openshift_node_group_name=node-config-compute"


@pytest.fixture
def play(offline):
    def run(hosts, *arguments, role="preflight", keyword="", files=None, **variables):
        files = {"hosts": hosts, "play.yml": OWN_PLAY.format(role=role, keyword=keyword), **(files or {})}
        return offline("-i", "hosts", *arguments, files=files, playbook="play.yml", **variables)

    return run


def site_variables(folder):
    return f"shiftready_install_dir={folder}/install shiftready_lb_config={folder}/haproxy.cfg"


def assert_stopped(run, *words):
    assert (run.status, AFTER in run.output) == (2, False), run.output
    assert [word for word in words if word not in run.output] == [], run.output


def assert_went_on(run):
    assert (run.status, AFTER in run.output) == (0, True), run.output


def unused(folder):
    return json.loads((folder / "shiftready-report/evidence.json").read_text())["asked"]["unused"]


def test_clusters_are_checked_one_by_one_as_the_message_says(play):
    hosts = "".join(f"{site} {LOCAL} {site_variables(site)}\n" for site in "ab")
    run = play(hosts, files=TWO_SITES)
    assert_stopped(run, "shiftready_install_dir", "one by one")
    first, second = map(shlex.split, re.findall(r"--limit \w+", run.output)[:2])
    assert_went_on(play(hosts, *first))
    assert_stopped(play(hosts, *second), "22623")


@pytest.mark.parametrize("role", ["postflight", "install"])
def test_other_roles_refuse_two_clusters(play, role):
    hosts = "".join(f"{site} {LOCAL} {site_variables(site)}\n" for site in "ab")
    run = play(hosts, role=role, files=TWO_SITES, installer_command="true", fail_on="never")
    assert_stopped(run, "--limit a; then --limit b")


@pytest.mark.parametrize(
    "keyword",
    [
        "vars: {shiftready_install_dir: '{{ inventory_hostname }}/install'}",
        "vars_files: ['{{ inventory_hostname }}.yml']",
    ],
    ids=["template", "vars_files"],
)
def test_play_that_gives_each_host_its_cluster(play, keyword):
    files = {**TWO_SITES, **{f"{site}.yml": f"shiftready_install_dir: {site}/install" for site in "ab"}}
    assert_stopped(play("a\nb\n", keyword=keyword, files=files), "--limit a; then --limit b")


def test_clusters_that_are_named_in_different_ways(play):
    hosts = "a shiftready_install_dir=a/install\nb shiftready_cluster_domain=b.example.com\n"
    assert_stopped(play(hosts, files=TWO_SITES), "--limit a; then --limit b")


def test_one_cluster_of_each_generation(play):
    hosts = f"a {site_variables('a')}\n{HEALTHY}"
    assert_stopped(play(hosts, files=TWO_SITES), "--limit a", "--limit OSEv3")
    assert_went_on(play(hosts, "--limit", "a"))
    assert play(hosts, "--limit", "OSEv3").report["version"].startswith("3.")


def test_limit_leaves_out_the_nodes_of_the_other_cluster(play, tmp_path):
    hosts = "[masters]\nma\nmb\n[a]\nma\n[b]\nmb\n" + "".join(
        f"[{site}:vars]\nshiftready_cluster_domain={site}.example.com\n" for site in "ab"
    )
    play(hosts, "--limit", "a")
    given = json.loads((tmp_path / "shiftready-report/evidence.json").read_text())["openshift4"]["given"]
    assert [node["name"] for node in given["nodes"]] == ["ma"]
    assert "another cluster" in unused(tmp_path)["mb"]


@pytest.mark.parametrize(
    "hosts",
    [
        f"first\nhelper {site_variables('b')}\n",
        "first shiftready_install_dir=b/install\nhelper shiftready_lb_config=b/haproxy.cfg\n",
        f"first {site_variables('b')}\nhelper shiftready_install_dir=b/install/ shiftready_lb_config=[b/haproxy.cfg]",
    ],
    ids=["on another host", "spread", "equal"],
)
def test_one_cluster_is_judged_wherever_its_variables_stand(play, hosts):
    run = play(hosts, files=TWO_SITES)
    assert_stopped(run, "22623")
    assert "install_config.file" in run.ids("pass")


def test_template_for_all_is_not_worked_out_for_the_implicit_localhost(offline):
    hosts = "a\n[all:vars]\nshiftready_install_dir={{ inventory_hostname }}/install\n"
    run = offline("-i", "hosts", files={"hosts": hosts, **TWO_SITES})
    assert run.status == 0, run.output


def test_lookup_that_differs_each_time_makes_no_second_cluster(play):
    keyword = "vars: {shiftready_installer_command: \"true {{ lookup('pipe', 'date +%N') }}\"}"
    assert_went_on(play(HEALTHY, keyword=keyword))


def test_version_on_a_node(play):
    run = play(HEALTHY.replace(NODE, f"{NODE} shiftready_version=3.10.50"))
    assert run.report["version"] == "3.10.50"


def test_two_inventories_of_openshift_3(offline):
    files = {"prod": HEALTHY, "stage": BROKEN.replace("example.com", "example.org")}
    files["play.yml"] = OWN_PLAY.format(role="preflight", keyword="")
    assert_stopped(offline("-i", "prod", "-i", "stage", files=files, playbook="play.yml"), "-i prod; then -i stage")
    assert_went_on(offline("-i", "prod", playbook="play.yml"))
    module = "- {hosts: localhost, gather_facts: false, tasks: [shiftready.openshift.check_inventory: {}]}"
    run = offline("-i", "prod", "-i", "stage", files={"module.yml": module}, playbook="module.yml")
    assert_stopped(run, "-i prod; then -i stage")


@pytest.mark.parametrize("role", ["preflight", "postflight"])
def test_two_clusters_of_openshift_3_in_one_inventory(play, role):
    hosts = "[OSEv3:children]\nmasters\nnodes\n[masters]\nma\nmb\n[nodes]\nma\nmb\n" + "".join(
        f"[{site}]\nm{site}\n[{site}:vars]\nopenshift_master_default_subdomain=apps.{site}.example.com\n"
        for site in "ab"
    )
    assert_stopped(play(hosts, role=role, fail_on="never"), "openshift_master_default_subdomain", "one by one")


def test_one_cluster_in_two_files(offline):
    more = "[OSEv3:children]\nnodes\n[nodes]\nn2.example.com openshift_node_group_name=node-config-compute\n"
    assert offline("-i", "one", "-i", "two", files={"one": HEALTHY, "two": more}).status == 0


def faulty(**lines):
    """Hosts whose node group does not exist, each with more on its line."""
    own = "".join(f"{host}.example.com openshift_node_group_name=absent {more}\n" for host, more in lines.items())
    return HEALTHY.replace(f"{NODE}\n", f"{NODE}\n{own}")


@pytest.mark.parametrize(("spared", "judged"), [("m1", "n2"), ("n2", "m1")])
def test_skip_of_one_host_spares_only_that_host(play, spared, judged):
    run = play(faulty(**{spared: "shiftready_skip=inventory", judged: ""}))
    assert_stopped(run)
    (finding,) = run.with_status("fail")
    assert finding["hosts"] == [f"{judged}.example.com"]
    assert run.only(finding["id"], "skipped")["hosts"] == [f"{spared}.example.com"]


def test_skip_of_the_only_faulty_host_opens_the_gate(play):
    assert_went_on(play(faulty(n2="shiftready_skip=inventory")))


def test_skip_of_the_first_master_hides_no_fault_of_the_cluster(play):
    hosts = BROKEN.replace("[etcd]", "m1.example.com shiftready_skip=inventory\n[etcd]")
    assert_stopped(play(hosts, "--limit", "m1.example.com"), "inventory.deployment_type")


@pytest.mark.parametrize(
    "hosts",
    [
        f"{BROKEN}shiftready_skip=inventory.deploy*\n",
        f"{BROKEN}[all:vars]\nshiftready_skip=dns, inventory.deploy*\n",
        f"{BROKEN.replace(NODE, f'{NODE} shiftready_skip=dns')}shiftready_skip=[inventory.deploy*]\n",
    ],
    ids=["OSEv3", "all", "and a host's own"],
)
def test_skip_of_a_whole_group(offline, hosts):
    run = offline("-i", "hosts", files={"hosts": hosts})
    assert (run.status, run.only("inventory.deployment_type", "skipped")["hosts"]) == (0, [])


def test_skip_in_the_play(play):
    assert_went_on(play(BROKEN, keyword="vars: {shiftready_skip: [inventory.deployment_type]}"))


def test_skip_beside_the_variables_of_a_4x_site_holds_for_the_site(play):
    assert_went_on(play(f"first\nhelper {site_variables('b')} shiftready_skip=lb\n", files=TWO_SITES))


@pytest.mark.parametrize("role", ["preflight", "postflight", "install", "diagnose"])
def test_near_miss_stops_each_role(play, role):
    run = play("a\n", role=role, files=FILES, **OPTIONS, lb_conf="haproxy.cfg", installer_command="true")
    assert_stopped(run, "did you mean shiftready_lb_config?")


def test_near_miss_on_a_host_outside_the_limit(play):
    run = play(HEALTHY.replace(NODE, f"{NODE} shiftredy_skip=dns"), "--limit", "m1.example.com")
    assert_stopped(run, "shiftredy_skip", "did you mean shiftready_skip?")


def test_other_names_are_only_listed(play, tmp_path):
    keyword = (
        "vars: {shiftready_my_thing: '{{ undefined_thing }}', shiftready_kubeconfig: '{{ later.stdout }}', "
        "shiftready_versions: '3.11', shiftready_version: '{{ shiftready_versions }}'}\n"
        "  pre_tasks: [{debug: {}, register: shiftready_node}]"
    )
    run = play(f"bastion\n{HEALTHY}", keyword=keyword, nameservers="192.0.2.53")
    assert_went_on(run)
    assert set(unused(tmp_path)) == {
        "shiftready_my_thing",
        "shiftready_kubeconfig",
        "shiftready_nameservers",
        "bastion",
    }
    assert "shiftready_my_thing" in " ".join(run.report["notes"])


@pytest.mark.parametrize(
    ("hosts", "named"), [("helper\n", True), (f"helper {LOCAL}\n", False)], ids=["remote", "local"]
)
def test_play_on_a_remote_helper_names_the_vantage(play, hosts, named):
    run = play(hosts, files=FILES, **OPTIONS)
    assert ("shiftready_vantage=helper" in " ".join(run.report["notes"])) == named


def test_vaulted_variable_of_another_role_stays_closed(play):
    secret = VaultLib([("default", VaultSecret(b"unknown"))]).encrypt("kubeconfig").decode()
    files = {"group_vars/all.yml": f"shiftready_kubeconfig: !vault |\n{textwrap.indent(secret, '  ')}"}
    assert_went_on(play(HEALTHY, files=files))


def test_replay_takes_the_evidence_and_the_skip_of_another_host(play, tmp_path):
    assert_stopped(play(faulty(n2=""), report_dir="first"))
    assert_went_on(play(faulty(n2="shiftready_skip=inventory shiftready_evidence=first/evidence.json")))


def test_diagnosis_in_a_rescue_block_is_of_the_cluster_that_failed(offline, tmp_path):
    hosts = "".join(f"{site} {LOCAL} {site_variables(site)}\n" for site in "ab")
    block = {
        "block": [{"fail": {}, "when": "inventory_hostname == 'b'"}],
        "rescue": [{"import_role": {"name": "shiftready.openshift.diagnose"}}],
    }
    files = {"hosts": hosts, "play.yml": json.dumps([{"hosts": "all", "gather_facts": False, "tasks": [block]}])}
    run = offline("-i", "hosts", files={**files, **TWO_SITES}, playbook="play.yml")
    assert (run.status, "22623" in json.dumps(run.with_status("fail"))) == (0, True), run.output
    assert "another cluster" in unused(tmp_path)["a"]


def test_two_inventories_of_openshift_4(offline):
    files = {f"{site}/hosts": f"helper-{site}\n" for site in "ab"}
    files |= {f"{site}/group_vars/all.yml": f"shiftready_install_dir: {site}/install" for site in "ab"}
    files |= {**TWO_SITES, "play.yml": OWN_PLAY.format(role="preflight", keyword="")}
    assert_stopped(
        offline("-i", "a/hosts", "-i", "b/hosts", files=files, playbook="play.yml"), "-i a/hosts; then -i b/hosts"
    )
    assert_went_on(offline("-i", "a/hosts", playbook="play.yml"))


def test_two_inventories_of_openshift_3_in_one_file(play):
    assert_stopped(play(HEALTHY + HEALTHY.replace("example.com", "example.org")), "more than once", "one by one")


def test_skip_of_one_4x_node(offline):
    files = planned(*(without("forward.zone", name) for name in ("worker0", "worker1"))).files
    files["hosts"] = "".join(
        f"[{node['role']}s]\n{node['name']}.{DOMAIN} ansible_host={node['address']}\n" for node in NODES
    ).replace("[bootstraps]", "[bootstrap]")
    files["host_vars/worker0." + DOMAIN] = "shiftready_skip: dns"
    run = offline("-i", "hosts", files=files, **OPTIONS)
    failed = {host for finding in run.with_status("fail") if "dns." in finding["id"] for host in finding["hosts"]}
    assert (run.status, failed) == (2, {f"worker1.{DOMAIN}"}), run.output
    assert [f"worker0.{DOMAIN}"] in [finding["hosts"] for finding in run.with_status("skipped")]


@pytest.mark.parametrize("own", ["fail_on=never", "evidence=other.json", "inventory=other"])
def test_one_node_does_not_open_the_gate(play, tmp_path, own):
    hosts = HEALTHY.replace(NODE, f"n1.example.com openshift_node_group_name=nonsense shiftready_{own}")
    assert_stopped(play(hosts, files={"other": HEALTHY}), "inventory.node_group_name")
    assert "n1.example.com" in unused(tmp_path)[f"shiftready_{own.partition('=')[0]}"]


def test_first_master_decides_when_to_stop(offline):
    faulty = HEALTHY.replace(NODE, "n1.example.com openshift_node_group_name=nonsense")
    hosts = f"{faulty}shiftready_fail_on=warn\n[masters:vars]\nshiftready_fail_on=never\n"
    run = offline("-i", "hosts", files={"hosts": hosts})
    assert (run.status, run.report["verdict"]) == (0, "fail"), run.output


def test_one_node_does_not_make_the_run_offline(execute, tmp_path):
    hosts = HEALTHY.replace(NODE, f"{NODE} shiftready_offline=true") + "ansible_ssh_executable=false\n"
    (tmp_path / "hosts").write_text(hosts)
    run = run_playbook(execute, tmp_path, "-i", "hosts")
    assert (run.status != 0, run.ids("fail")) == (True, {"installer.unreachable"}), run.output


def test_offline_run_stops_for_a_host_that_left_the_play(play):
    lose = "pre_tasks: [{fail: {}, when: inventory_hostname == 'm2.example.com'}]"
    run = play(HEALTHY, keyword=lose)
    assert_stopped(run)
    assert run.only("installer.unreachable", "fail")["hosts"] == ["m2.example.com"]
