"""The web server's configuration leads to the Ignition files that it serves, also offline."""

import errno
import json
import os
import pwd
from pathlib import Path

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.probe import host

from tests.support.fake_site import HOST, evidence_of, on_helper
from tests.support.installer_output import DOMAIN, PRIVATE_KEY, PULL_SECRET, encoded, ignition_files
from tests.support.judging_runs import reported
from tests.support.site4 import CONFIG, FILES, HELPER, both, edit, generated, given, planned, put, remove

CHECK, WWW = "ignition.served", "/srv/web"
NAMES = ("bootstrap.ign", "master.ign", "worker.ign")
NGINX_FILE, APACHE_FILE = "/etc/nginx/nginx.conf", "/etc/httpd/conf/httpd.conf"
NGINX = f"user nobody daemon;\nevents {{}}\nhttp {{ server {{ listen 8080; root {WWW}; }} }}\n"
APACHE = f'ServerRoot "/etc/httpd"\nListen 8080\nUser nobody\nDocumentRoot "{WWW}"\nIncludeOptional conf.d/*.conf\n'
NO_ENTRIES = remove("pxelinux.cfg")
nginx, apache = put(HOST + NGINX_FILE, NGINX), put(HOST + APACHE_FILE, APACHE)
each_server = pytest.mark.parametrize("server", [nginx, apache], ids=["nginx", "Apache"])


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = os.umask(0o022)
    yield
    os.umask(before)


def offline_on_the_helper(plan):
    plan.files = {name: plan.files[name] for name in (CONFIG, "pxelinux.cfg", "forward.zone")}
    plan.options = {"version": "4.16", "offline": True, "install_dir": "."}
    plan.network["own_addresses"] = [HELPER]


def served(*names, folder=HOST + WWW, **settings):
    return generated(*names, folder=folder, **settings)


def of_another_cluster(folder=HOST + WWW):
    files = ignition_files(FILES[CONFIG].replace("name: ocp", "name: lab"), run=3, domain="lab.example.test")
    return both(*(put(f"{folder}/{name}", text) for name, text in files.items()))


def elsewhere(plan):
    plan.network["own_addresses"] = ["192.0.2.9"]


class Run:
    def __init__(self, *steps, modes=None, is_generated=True):
        plan = planned(offline_on_the_helper, *[generated()] * is_generated, *steps)
        plan.write(Path.cwd())
        for path, mode in (modes or {}).items():
            Path(HOST + path).chmod(mode)
        self.evidence = evidence_of(plan)
        self.run = reported(self.evidence)
        self.inputs = {each["file"]: each for each in self.run.report["inputs"]}
        self.findings = [each for each in self.run.report["findings"] if each["id"] == CHECK]
        self.statuses = {each["status"] for each in self.findings}
        self.text = json.dumps(self.findings)
        self.faults = self.run.ids("fail", "warn")


@pytest.mark.parametrize("entries", [both(), NO_ENTRIES], ids=["by URL", "no entry"])
@pytest.mark.parametrize(("server", "file"), [(nginx, NGINX_FILE), (apache, APACHE_FILE)], ids=["nginx", "Apache"])
def test_current_files_pass_and_are_listed(server, file, entries):
    run = Run(server, served(), entries)
    assert (run.statuses, run.faults) == ({"pass"}, set())
    assert all(run.inputs[each]["found"] and "unused" not in run.inputs[each] for each in (file, f"{WWW}/master.ign"))


@each_server
@pytest.mark.parametrize("entries", [both(), NO_ENTRIES], ids=["by URL", "no entry"])
@pytest.mark.parametrize(
    ("change", "words"),
    [
        (served("bootstrap.ign", run=2), "another run"),
        (served("master.ign", run=2), "another run"),
        (put(f"{HOST}{WWW}/master.ign", "<html>"), "not JSON"),
        (lambda plan: plan.files.update({f"{HOST}{WWW}/master.ign": plan.files["install/worker.ign"]}), "a copy of"),
    ],
)
def test_wrong_file(server, entries, change, words):
    run = Run(server, served(), entries, change)
    assert "fail" in run.statuses
    assert words in run.text


def test_another_clusters_files_at_this_clusters_urls():
    run = Run(nginx, of_another_cluster(), is_generated=False)
    assert run.text.count("is for the cluster lab.example.test") == 3


@pytest.mark.parametrize("entries", [both(), NO_ENTRIES], ids=["by URL", "no entry"])
@pytest.mark.parametrize("other", [of_another_cluster(f"{HOST}{WWW}/lab"), served(folder=f"{HOST}{WWW}/first", run=2)])
def test_files_in_another_folder_cause_no_finding(entries, other):
    run = Run(nginx, served(), other, entries)
    assert (run.statuses, run.faults) == ({"pass"}, set())


def test_only_another_clusters_files_and_no_entry():
    run = Run(nginx, of_another_cluster(), NO_ENTRIES, modes={f"{WWW}/master.ign": 0o600})
    assert (run.statuses, run.faults) == ({"skipped"}, set())
    assert run.inputs[f"{WWW}/bootstrap.ign"]["unused"] == "it is for the cluster lab.example.test"
    assert NGINX_FILE not in run.inputs


def test_leftovers_do_not_count_before_new_files_are_generated():
    assert Run(nginx, served(hours_old=99), NO_ENTRIES, is_generated=False).faults == set()


def test_served_files_stand_in_for_an_install_directory():
    no_config = both(remove(CONFIG), given(cluster_domain=DOMAIN))
    assert "certs.expired" in Run(nginx, served(hours_old=99), NO_ENTRIES, no_config, is_generated=False).faults


def test_stale_file_in_a_usual_root_that_no_configuration_names_is_a_warning():
    assert Run(served(folder=f"{HOST}/var/www/html/ocp", run=2), NO_ENTRIES).statuses == {"warn"}


@pytest.mark.parametrize(
    ("files", "statuses"), [(served(run=2), {"warn"}), (of_another_cluster(), {"skipped"}), (both(), {"skipped"})]
)
def test_url_of_another_machine(files, statuses):
    assert Run(nginx, files, elsewhere).statuses == statuses


def test_url_with_a_name():
    assert Run(nginx, served(run=2), edit("pxelinux.cfg", HELPER, "helper.ocp.example.test")).statuses == {"fail"}


def test_two_installed_servers_on_the_port_give_no_failure():
    assert Run(nginx, put(HOST + APACHE_FILE, APACHE.replace(WWW, "/srv/other")), served(run=2)).statuses == {"warn"}


def test_missing_file():
    run = Run(nginx, served("bootstrap.ign", "master.ign"))
    assert "warn" in run.statuses
    assert f"{WWW}/worker.ign" in run.text


@pytest.mark.parametrize("directive", ["try_files $uri /node.ign;", "proxy_pass http://192.0.2.9;"])
def test_missing_file_with_another_answer(directive):
    assert Run(nginx, edit(HOST + NGINX_FILE, "root", f"location / {{ {directive} }} root")).faults == set()


@each_server
@pytest.mark.parametrize("entries", [both(), NO_ENTRIES], ids=["by URL", "no entry"])
@pytest.mark.parametrize(("path", "mode"), [(f"{WWW}/bootstrap.ign", 0o640), (WWW, 0o750)])
def test_file_that_the_server_may_not_read(server, entries, path, mode):
    (finding,) = (e for e in Run(server, served(), entries, modes={path: mode}).findings if e["status"] == "fail")
    assert "HTTP 403" in finding["message"]
    assert {"file": path, "text": f"mode {mode:04o}; the web server runs as nobody"} in finding["evidence"]


@pytest.mark.parametrize("entries", [both(), NO_ENTRIES], ids=["by URL", "no entry"])
@pytest.mark.parametrize(("mode", "status"), [(0o640, "fail"), (0o644, "unknown")])
def test_file_that_this_user_may_not_read(monkeypatch, entries, mode, status):
    def read(request, result, real=host.read):
        if request["path"].endswith(f"{WWW}/bootstrap.ign"):
            raise PermissionError(errno.EACCES, "")
        real(request, result)

    monkeypatch.setattr(host, "read", read)
    run = Run(nginx, served(), entries, modes={f"{WWW}/bootstrap.ign": mode})
    assert run.statuses == {status}
    assert run.inputs[f"{WWW}/bootstrap.ign"]["unused"] == "cannot be read: Permission denied"


def test_apache_as_debian_lays_it_out():
    files = {
        "apache2.conf": "User ${APACHE_RUN_USER}\nInclude ports.conf\nIncludeOptional sites-enabled/*.conf\n",
        "envvars": "unset HOME\nexport APACHE_RUN_USER=nobody\n",
        "ports.conf": "Listen 0.0.0.0:8080\n",
        "sites-enabled/ocp.conf": f"<VirtualHost *:8080>\nDocumentRoot {WWW}\n</VirtualHost>\n",
    }
    config = [put(f"{HOST}/etc/apache2/{name}", text) for name, text in files.items()]
    run = Run(*config, served(), modes={f"{WWW}/bootstrap.ign": 0o640})
    assert "runs as nobody" in run.text
    assert run.inputs["/etc/apache2/sites-enabled/ocp.conf"]["kind"] == "Apache configuration"


@pytest.mark.parametrize("user", [pwd.getpwuid(os.getuid()).pw_name, "no-such-user"])
def test_private_file_of_the_servers_own_or_an_unknown_user(user):
    run = Run(nginx, edit(HOST + NGINX_FILE, "nobody", user), served(), modes={f"{WWW}/bootstrap.ign": 0o600})
    assert run.statuses == {"pass"}


@pytest.mark.parametrize("entries", [both(), NO_ENTRIES], ids=["by URL", "no entry"])
@pytest.mark.parametrize("config", [NGINX, APACHE, f"server {{ listen 8080; root {WWW}; }}"])
@pytest.mark.parametrize(("number", "status"), [(1, "pass"), (2, "fail")])
def test_copies_in_the_sites_folder(config, entries, number, status):
    run = Run(put("helper/web.conf", config), served(folder="helper/web", run=number), entries, elsewhere)
    assert run.statuses == {status}
    assert "unused" not in run.inputs["helper/web.conf"]


@pytest.mark.parametrize("own", [served(folder="ocp/web"), both()], ids=["with its own", "without"])
@pytest.mark.parametrize("other", ["lab", "zoo"])
def test_copies_of_another_cluster_in_the_sites_folder(own, other):
    config = put(f"{other}/install/install-config.yaml", FILES[CONFIG].replace("name: ocp", "name: lab"))
    theirs = both(config, put(f"{other}/web.conf", NGINX), of_another_cluster(f"{other}/web"))

    def into_a_subfolder(plan):
        plan.files = {f"ocp/{name}" if name.startswith("install/") else name: text for name, text in plan.files.items()}

    run = Run(own, theirs, into_a_subfolder, given(cluster_domain=DOMAIN))
    assert run.inputs["pxelinux.cfg"]["kind"] == "boot menu"
    assert run.faults == set()


def test_url_with_a_variable_counts_as_not_known():
    menu = put("boot.ipxe", FILES["boot.ipxe"].replace(HELPER + ":8080", "${next-server}:8080"))
    assert "fail" in Run(nginx, served(run=2), NO_ENTRIES, menu).statuses


def test_leftovers_of_three_masters_do_not_fail_a_single_node():
    def in_place(plan):
        plan.files["install/bootstrap-in-place-for-live-iso.ign"] = ignition_files(FILES[CONFIG])["bootstrap.ign"]

    assert Run(nginx, served(run=2), NO_ENTRIES, in_place, is_generated=False).statuses == {"warn"}


def test_copy_of_a_configuration_without_its_files():
    assert Run(put("web.conf", NGINX)).statuses == {"skipped"}


def test_answer_of_the_server_counts_before_its_folder():
    answers = both(served(folder="www"), on_helper({"server processes": "7 1 nginx: master process /usr/sbin/nginx"}))
    assert Run(nginx, served(run=2), answers).statuses == {"pass"}


def test_failed_download_names_the_path():
    run = Run(nginx, on_helper({"server processes": "7 1 nginx: master process /usr/sbin/nginx"}))
    assert {"file": f"{WWW}/master.ign", "text": "no such file"} in run.run.only("boot.download", "fail")["evidence"]


def test_menu_under_a_root_that_the_configuration_names():
    run = Run(nginx, served(), NO_ENTRIES, put(f"{HOST}{WWW}/boot.ipxe", FILES["boot.ipxe"]))
    assert run.inputs[f"{WWW}/boot.ipxe"]["kind"] == "boot menu"


def test_switched_off():
    assert Run(nginx, served(run=2), given(install_dir="install", discover=False)).statuses == {"skipped"}


def test_no_secret_of_a_served_file_is_kept():
    run = Run(nginx, served(run=2), is_generated=False)
    assert all(run.inputs[f"{WWW}/{name}"]["kind"] == "served Ignition file" for name in NAMES)
    kept = json.dumps([run.evidence, run.run.report])
    login = next(iter(json.loads(PULL_SECRET)["auths"].values()))["auth"]
    secrets = (login, encoded(PULL_SECRET), PRIVATE_KEY[40:80], encoded(PRIVATE_KEY))
    assert [each for each in secrets if each in kept] == []
