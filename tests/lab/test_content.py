"""Registries, repositories and proxies, as in a site with no internet."""

import base64
import json
import textwrap

import pytest

from tests.lab import content, release
from tests.lab.cluster import SMALL, full
from tests.lab.content import NAME, PASSWORD, PROXY, PROXY_PASSWORD, REGISTRY, YUM_PASSWORD, offline_site
from tests.lab.site import LiveSite
from tests.lab.tasks import examples_of, results_of
from tests.support.ansible_run import names
from tests.support.installer_output import AUTH
from tests.support.judging_runs import saved
from tests.support.pki import CA, issue
from tests.support.site4 import CONFIG, append, edit

LOGIN = base64.b64encode(f"reader:{PASSWORD}".encode()).decode()
SECRETS = ("s3cret", LOGIN)
ALL_PASS = {
    f"registry.{name}" for name in ["unreachable", "certificate", "login", "image", "repository", "release", "packages"]
}


def preflight(cluster, *arguments):
    return cluster.preflight(*arguments, skip=["system", "time", "resolver.network_manager"])


def assert_no_secret(lab, run):
    assert [secret for secret in (*SECRETS, PROXY_PASSWORD) if secret in run.output + saved(lab.dir)] == []


def test_healthy_through_a_proxy_with_old_pythons_shows_no_secret(lab, old_pythons):
    cluster = offline_site(lab, master1={"python": "2.7"}, node1={"python": "3.6"})
    content.add_proxy(lab)
    content.only_through_proxy(lab)
    cluster.variables += f"openshift_https_proxy={PROXY}\nopenshift_no_proxy=.apps.example.test"
    cluster["master1"].write("/etc/yum.conf", f"[main]\nproxy={PROXY}\n")
    login = f"proxy_username=gate\nproxy_password={PROXY_PASSWORD}"
    cluster["node1"].write("/etc/yum.conf", f"[main]\nproxy=http://proxy.example.test:3128\n{login}\n")
    run = preflight(cluster, "-vvv")
    assert run.ids("pass") >= {*ALL_PASS, "proxy.unreachable", "proxy.refuses"}, run.findings[:5]
    assert run.ids("fail") == set()
    assert names(run.only("proxy.no_proxy", "warn"), NAME)
    assert_no_secret(lab, run)


def test_exceptions_keep_calls_off_a_proxy_that_would_refuse_them(lab):
    cluster = offline_site(lab)
    content.add_proxy(lab)
    refusing = PROXY.replace(PROXY_PASSWORD, "s3cret-but-wrong")
    cluster.variables += f"openshift_https_proxy={refusing}\nopenshift_no_proxy=.example.test"
    cluster["master1"].write("/root/.bashrc", f"export https_proxy={refusing} no_proxy=.example.test\n")
    run = preflight(cluster)
    assert run.ids("pass") >= {*ALL_PASS, "proxy.no_proxy", "proxy.environment"}, run.findings[:5]


def test_each_host_has_a_fault_of_its_own(lab):
    cluster = offline_site(lab, ("master1", "master2", "master3", "infra1", "node1"))
    content.publish_packages(cluster.server, "open/old", "3.10.0", without="docker")
    cluster.host_variables["master2"] = "oreg_auth_password=s3cret-but-wrong"
    cluster.host_variables["master3"] = f"'oreg_url={REGISTRY}/okd/origin-${{component}}:${{version}}'"
    cluster.host_variables["master1"] = f"openshift_epel_rpm_url=http://{NAME}/open/gone.rpm"
    cluster["infra1"].run("rm -r /etc/docker/certs.d")
    cluster["infra1"].write("/etc/yum.repos.d/gone.repo", f"# old\n[gone]\nbaseurl=http://{NAME}/open/gone\n")
    cluster["node1"].write("/etc/yum.repos.d/okd.repo", f"[okd]\nbaseurl=http://{NAME}/open/old\n")
    lab.filter_between_hosts("ip saddr 192.0.2.22 tcp dport 5000 drop")
    run = preflight(cluster)
    for check_id, host, word in (
        ("registry.epel", "master1", "404"),
        ("registry.login", "master2", "oreg_auth_password"),
        ("registry.image", "master3", "okd/origin-pod:v3.11"),
        ("registry.certificate", "infra1", "Example CA"),
        ("registry.repository", "infra1", '"line": 2'),
        ("registry.release", "node1", "3.10.0"),
        ("registry.unreachable", "node1", "dropped"),
    ):
        found = run.only(check_id, "fail")
        assert (found["hosts"], names(found, word)) == ([full(host)], True), found
    assert run.only("registry.packages", "warn")["hosts"] == [full("node1")]
    assert_no_secret(lab, run)


def test_proxy_that_is_down_or_refuses(lab):
    cluster = offline_site(lab, ("master1", "infra1", "node1"))
    content.add_proxy(lab)
    cluster.host_variables["master1"] = f"openshift_https_proxy={PROXY.replace(PROXY_PASSWORD, 's3cret-but-wrong')}"
    cluster.host_variables["infra1"] = f"openshift_https_proxy={PROXY.replace('3128', '3129')}"
    cluster.host_variables["node1"] = f"openshift_https_proxy={PROXY} 'oreg_url={NAME}:5001/o/origin-${{component}}'"
    run = preflight(cluster)
    assert run.only("proxy.unreachable", "fail")["hosts"] == [full("infra1")]
    refusals = {each["hosts"][0]: each for each in run.with_status("fail") if each["id"] == "proxy.refuses"}
    assert names(refusals[full("master1")], "credentials")
    assert names(refusals[full("node1")], "denies")
    assert {each["caused_by"] for each in run.with_status("fail") if each["id"] == "registry.unreachable"} == {
        "proxy.refuses",
        "proxy.unreachable",
    }


def test_proxy_in_the_tasks_environment(lab):
    cluster = offline_site(lab)
    content.add_proxy(lab)
    content.only_through_proxy(lab)
    for name in SMALL:
        cluster[name].write("/root/.bashrc", f"export http_proxy={PROXY} https_proxy={PROXY} no_proxy=localhost\n")
    run = preflight(cluster, "-vvv")
    assert run.ids("pass") >= ALL_PASS, run.findings[:5]
    assert run.only("proxy.environment", "warn")["hosts"] == [full("master1")]
    assert_no_secret(lab, run)


def test_odd_secrets_work_or_are_refused_and_never_show(lab):
    cluster = offline_site(lab, ("master1", "infra1", "node1"))
    content.add_proxy(lab)
    cluster.host_variables["master1"] = "'openshift_https_proxy=http://joe@corp.test:s3cret#1@proxy.example.test:3128'"
    mirrors = "".join(f"http://{NAME}/{path}\n" for path in ("open/a", "open/b", "open/c", "open/new"))
    cluster.server.write("/srv/www/open/list", mirrors)
    content.publish_packages(cluster.server, "open/new", "3.11.0")
    cluster["infra1"].write("/etc/yum/vars/pass", f"{YUM_PASSWORD}\n")
    cluster["infra1"].write("/etc/yum.repos.d/okd.repo", content.REPOSITORY.replace(f"={YUM_PASSWORD}", ": $pass"))
    lines = (
        f"baseurl=http://{NAME}/open/gone?s3cret\nmirrorlist=http://{NAME}/open/list?s3cret\naws_key=s3cret\n# s3cret"
    )
    cluster["node1"].write("/etc/yum.repos.d/okd.repo", f"\ufeff[okd]\r\n{lines}\r\n")
    cluster["node1"].write("/root/.bashrc", f"export https_proxy=http://nowhere:1 no_proxy={REGISTRY}\n")
    run = preflight(cluster, "-vvv")
    assert run.ids("pass") >= {"registry.repository", "registry.release", "registry.epel"}, run.findings[:5]
    assert names(run.only("registry.unreachable", "fail"), "master1", "percent-encoded")
    assert run.only("registry.unreachable", "fail")["hosts"] == [full("master1")]
    assert_no_secret(lab, run)


def test_module_and_where_the_login_goes(lab):
    cluster = offline_site(lab)
    server, image = cluster.server, "openshift/origin-pod:v3.11"
    for name, leaf in {"old": issue(NAME, NAME, signer=CA, days=-1), "other": issue("a", "a.test", signer=CA)}.items():
        server.write(f"/srv/{name}.crt", leaf.pem)
        server.write(f"/srv/{name}.key", leaf.key())
    content.start_registry(server, 5001, certificate="old")
    content.start_registry(server, 5002, certificate="other")
    content.start_registry(server, 5003, certificate="")
    for port, realm in {
        5004: f"https://{NAME}/token",
        5005: f"https://{NAME}/moved",
        5006: f"http://{NAME}:8080/token",
    }.items():
        content.start_registry(server, port, f"silly: {{realm: '{realm}', service: lab}}")
    (lab.dir / "ca.crt").write_text(CA.pem)
    login = {"username": "reader", "password": PASSWORD, "ca_file": "ca.crt"}
    expected = [
        (5001, login, "registry.certificate", "valid certificate"),
        (5002, login, "registry.certificate", "a.test"),
        (5003, login, "registry.certificate", "TLS"),
        (5003, {"validate_certs": False}, "", ""),
        (5004, login, "", ""),
        (5004, login | {"password": "wrong"}, "registry.login", "rejects"),
        (5004, login | {"ca_file": ""}, "registry.certificate", "Example CA"),
        (5005, login, "registry.login", "rejects"),
        (5006, login, "", ""),
    ]
    tasks = [
        {"shiftready.openshift.check_registry": {"images": f"{NAME}:{port}/{image}", **options}}
        for port, options, _, _ in expected
    ]
    examples = examples_of("check_registry")
    results = results_of(cluster, tasks + examples, "-e", json.dumps({"mirror_password": PASSWORD}))
    for (port, _, check_id, word), result in zip(expected, results):
        worst = result["findings"][0]
        assert (worst["id"] if result["failed"] else "", names(worst, word)) == (check_id, True), (port, result)
    assert results[len(tasks) - 1]["findings"][0]["status"] == "unknown"
    assert [{each["status"] for each in result["findings"]} for result in results[len(tasks) :]] == [{"pass"}] * 2
    calls = [line.split() for line in server.run("cat /run/access.log").stdout.splitlines()]
    assert {(port, path) for port, path, *login in calls if LOGIN in login} == {("443", "/token"), ("443", "/moved")}
    assert ["443", "/elsewhere", "-"] in calls


def test_host_s_own_docker_login_is_used_and_stays_there(lab):
    cluster = offline_site(lab)
    cluster.variables = content.INVENTORY.partition("oreg_auth_user")[0]
    cluster["master1"].write(
        "/root/.docker/config.json", json.dumps({"auths": {f"https://{REGISTRY}": {"auth": LOGIN}}})
    )
    run = preflight(cluster, "-vvv")
    assert run.only("registry.login", "fail")["hosts"] == [full("node1")]
    assert_no_secret(lab, run)


@pytest.mark.parametrize("has_bundle", [True, False], ids=["with the CA", "with the CA on the bastion only"])
def test_mirror_of_openshift_4(lab, has_bundle):
    steps = [
        edit(CONFIG, f'"quay.io":{{"auth":"{AUTH}"', f'"{REGISTRY}":{{"auth":"{LOGIN}"'),
        append(
            CONFIG, "imageContentSources:", "- source: quay.io/openshift-release-dev", f"  mirrors: [{REGISTRY}/ocp4]"
        ),
        append(CONFIG, "proxy:", f"  httpsProxy: {PROXY.replace('proxy.example.test', content.PROXY_HOST)}"),
        *[append(CONFIG, "additionalTrustBundle: |", textwrap.indent(CA.pem, "  "))] * has_bundle,
    ]
    site = LiveSite(lab, *steps)
    server = content.add_content_server(lab)
    digest = release.push_release(server, "ocp4/ocp-release", "4.16.3-x86_64", ["etcd"])
    release.push_payload(server, "ocp4/ocp-v4.0-art-dev", ["etcd"])
    content.add_proxy(lab).write("/etc/hosts", f"{content.SERVER} {NAME}\n")
    lab.controller.write("/usr/local/share/ca-certificates/example.crt", CA.pem)
    run = site.preflight("-vvv", skip=[], release_image=f"{release.RELEASE}@{digest}")
    assert run.ids("pass") >= {"registry.unreachable", "registry.login", "registry.image", "proxy.refuses"}, (
        run.findings[:4]
    )
    assert run.ids("fail") == (set() if has_bundle else {"registry.certificate"})
    assert_no_secret(lab, run)
