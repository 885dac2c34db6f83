"""No secret shows in anything that a run prints, writes or starts."""

import json
import textwrap
from urllib.parse import quote

import pytest

from tests.lab import content
from tests.lab import secret_places as locations
from tests.lab.cluster import SMALL
from tests.lab.installed4 import Installed4
from tests.lab.kubernetes import READER_TOKEN
from tests.lab.postflight_rules import login
from tests.lab.site import ROOT, LiveSite
from tests.lab.test_diagnose import add_bootstrap
from tests.lab.watching import Watcher
from tests.support import bundles, installer_output, objects, stand_in
from tests.support.ansible_run import BIN
from tests.support.installer_output import encoded, state_file
from tests.support.pki import CA, issue
from tests.support.planting import Planted
from tests.support.site4 import CONFIG, Plan, append, edit, generated, published, without

LOOKUP_ERROR = "dial tcp: lookup {}.example.test on 192.0.2.5:53: no such host"


@pytest.fixture
def planted():
    return Planted()


def assert_no_leak(planted, outputs):
    if leaks := planted.leaks(outputs):
        pytest.fail("\n".join(leaks), pytrace=False)


def assert_was_read(run, check_ids):
    """What a run never read cannot leak. These faults stand beside the secrets."""
    assert set(check_ids.split()) <= run.ids("fail", "warn"), run.output


@pytest.mark.parametrize(
    "disguise",
    [str.upper, quote, json.dumps, encoded, lambda text: encoded(f"a{text}"), lambda text: encoded(f"ab{text}!")],
)
def test_search_sees_through_encodings_and_names_the_place(planted, disguise):
    secret = planted.add("a file", 'one "two" thr\u00e9e')
    planted.fill("another file", "password=SECRET")
    assert planted.leaks({"log": f"a {disguise(secret)} b", "page": "none"}) == ["a file\n    shows in log"]


def vault(lab, planted):
    password = planted.fill("the vault's password", "SECRET")
    (lab.dir / "vault-password").write_text(password)
    command = [BIN / "ansible-vault", "encrypt", "--vault-password-file", lab.dir / "vault-password"]
    value = lab.run(command, stdin=planted.fill("a vaulted value", f"http://joe:SECRET@{content.NAME}/epel.rpm")).stdout
    return {
        "group_vars/OSEv3/file.yml": lab.run(command, stdin=planted.fill("a vault", locations.VAULTED_FILE)).stdout,
        "group_vars/OSEv3/value.yml": f"openshift_epel_rpm_url: !vault |\n{textwrap.indent(value, '  ')}",
    }


def key_pairs(planted):
    named, router, other = (issue(name, f"{name}.example.test", signer=CA) for name in ("console", "router", "other"))
    return {
        "named.crt": named.pem,
        "named.key": planted.add_key("the key of a named certificate", named.key()),
        "with-key.pem": router.pem + planted.add_key("a key in a certificate's file", router.key()),
        "other.key": planted.add_key("a key that does not fit", other.key()),
    }


def test_preflight_of_openshift_3(lab, planted):
    cluster = content.offline_site(lab)
    content.add_proxy(lab)
    planted.add("the registry's working password", content.PASSWORD)
    planted.add("the proxy's working password", content.PROXY_PASSWORD)
    planted.add("the repository's working password", content.YUM_PASSWORD)
    cluster.variables += f"openshift_https_proxy={content.PROXY}\n" + planted.fill("inventory", locations.INVENTORY)
    cluster.host_variables = {name: planted.fill("inventory", line) for name, line in locations.HOST_LINES.items()}
    cluster.write_inventory()
    beside = {name: planted.fill(name, text) for name, text in locations.BESIDE_INVENTORY.items()}
    Plan(beside | vault(lab, planted) | key_pairs(planted)).write(lab.dir)
    for path, text in locations.HOST_FILES.items():
        cluster["node1"].write(path, planted.fill(path, text))
    run, outputs = Watcher(lab, [cluster[name] for name in SMALL]).run(
        "preflight",
        *("-i", "hosts", "-i", "more.yml", "--become", "--vault-password-file", "vault-password"),
        version="3.11.570",
        installer_command=[
            planted.fill("the installer's command", word)
            for word in ["OS_PASSWORD=SECRET", str(BIN / "ansible-playbook"), *locations.INSTALLER_ARGUMENTS]
        ],
    )
    assert_no_leak(planted, outputs)
    assert_was_read(run, "inventory.identity_providers inventory.session_secrets inventory.trailing_comment")
    assert_was_read(
        run, "certs.key certs.file registry.login registry.repository registry.epel installer.ansible_version"
    )
    assert "openshift_portal_net=" in outputs["shiftready-report/fixes/inventory.patch"]
    assert "may contain a secret" in outputs["shiftready-report/fixes/README.md"]
    assert '["ip", ' in outputs["processes of node1"]


def plant_site(planted):
    """Steps for a 4.x site."""
    planted.add("the pull secret", installer_output.AUTH)
    planted.add_key("a key in the state file and in bootstrap.ign", installer_output.PRIVATE_KEY)

    def state(plan):
        plan.files["install/.openshift_install_state.json"] = state_file(plan.files[CONFIG])

    return [
        edit(CONFIG, "  none: {}\n", planted.fill(CONFIG, locations.PLATFORMS)),
        append(CONFIG, planted.fill(CONFIG, locations.INSTALL_CONFIG)),
        generated(),
        without("forward.zone", "api-int"),  # so that fixes are written
        without("haproxy.cfg", "master2"),
        state,
        published,
        *(append(name, planted.fill(name, text)) for name, text in locations.SITE_FILES.items()),
    ]


def test_preflight_of_openshift_4_on_a_vantage_host(lab, planted):
    site = LiveSite(lab, *plant_site(planted))
    content.add_proxy(lab)
    run, outputs = Watcher(lab, [site.helper]).run(
        "preflight",
        *("-i", "hosts"),
        version="4.16",
        vantage="helper",
        install_dir=f"{ROOT}/install",
        lb_config=f"{ROOT}/haproxy.cfg",
        dns_files=[f"{ROOT}/{name}" for name in ("named-keys.conf", "forward.zone", "reverse.zone", "dnsmasq.conf")],
        boot_files=[f"{ROOT}/{name}" for name in ("pxelinux.cfg", "boot.ipxe", "grub.cfg", "dhcpd.conf")],
        ignition_url=planted.fill("ignition_url", locations.IGNITION_URL),
    )
    assert_no_leak(planted, outputs)
    assert_was_read(run, "install_config.mirrors ignition.file ignition.served boot.download proxy.refuses")
    assert_was_read(run, "dns.entrance lb.control_plane_pool")
    assert "shiftready-report/fixes/haproxy.cfg" in outputs


def test_what_the_installer_echoes_from_its_copy_on_a_vantage_host(lab, planted, old_pythons):
    planted.add("the pull secret", installer_output.AUTH)
    secrets = edit(CONFIG, "platform:\n  none: {}\n", planted.fill("the installer's copy", locations.VALIDATED))
    site = LiveSite(lab, secrets, programs=(), python="2.7")
    site.helper.write("/usr/bin/openshift-install", stand_in.script(locations.ECHOES))
    site.helper.run("chmod +x /usr/bin/openshift-install")
    run, outputs = Watcher(lab, [site.helper]).run(
        "preflight", "-i", "hosts", vantage="helper", install_dir=f"{ROOT}/install", discover=False, skip="registry"
    )
    assert_no_leak(planted, outputs)
    for said in ("BMC.Password is ignored", "Duplicate value", "too few", "bad escape", "auths required"):
        assert said in outputs["shiftready-report/report.json"], run.output
    assert not site.helper.succeeds("ls -d /tmp/shiftready-*/copy")


def log_of(planted, location, line):
    """Each error is about another name, so each is quoted."""
    return "".join(
        line(f"{secret} {LOOKUP_ERROR.format(f'{location}{number}')}") + "\n"
        for number, secret in enumerate(planted.fill(location, locations.IN_LOGS).splitlines())
    )


def test_diagnose(lab, planted):
    site = LiveSite(lab)

    def journal(text):
        return f"Mar 02 10:00:00 bootstrap release-image-download.sh[7]: {text}"

    def failed_task(text):
        return f"fatal: [master0]: FAILED! => {json.dumps({'msg': text})}"

    bootstrap = add_bootstrap(lab, (), log_of(planted, "journal", journal))
    bootstrap.write("/etc/hosts", planted.fill("/etc/hosts", locations.HOST_FILES["/etc/hosts"]))
    members = bundles.members(**{"bootstrap/journals/release-image.log": log_of(planted, "bundle", journal)})
    planted.add_key("a key in a gather bundle", installer_output.PRIVATE_KEY)
    Plan(
        {
            "logs/ansible.txt": log_of(planted, "task", failed_task),
            "logs/paste.txt": planted.fill("paste", locations.PASTE),
        }
    ).write(lab.dir)
    (lab.dir / "logs/log-bundle.tar.gz").write_bytes(bundles.packed(members))
    run, outputs = Watcher(lab, [bootstrap]).run(
        "diagnose",
        "--private-key",
        str(lab.key),
        **site.plan.options,
        logs="logs",
        output=log_of(planted, "output", str),
    )
    assert_no_leak(planted, outputs)
    assert run.status == 0, run.output
    names = [
        f"{location}{n}"
        for location in ("journal", "bundle", "task", "output")
        for n, _ in enumerate(locations.IN_LOGS.splitlines())
    ]
    assert [name for name in names if f"lookup {name}." not in outputs["shiftready-report/evidence.json"]] == []


def test_postflight_and_install(lab, planted):
    site, watcher = Installed4(lab), Watcher(lab)
    planted.add("the kubeconfig's token", READER_TOKEN)
    planted.add_key("the kubeconfig's key", site.api.admin.key)
    planted.add("a pod's environment", objects.SECRET)
    message = planted.fill("an operator's message", "cannot reach http://joe:SECRET@proxy: password=SECRET")
    site.prepare(
        login(READER_TOKEN), objects.put(f"{objects.OPERATORS}/etcd", objects.operator(message, Degraded=True))
    )
    run, outputs = watcher.run("postflight", **site.options)
    assert "cannot reach" in run.only("cluster.operators", "fail")["evidence"][0]["text"]
    assert_no_leak(planted, outputs)

    site.prepare()
    (lab.dir / "said").write_text(planted.fill("the installer's output", locations.INSTALLER_OUTPUT))
    lab.controller.write(
        "/usr/bin/installer", '#!/bin/sh\necho "got $* $OS_PASSWORD $GOVC_PASSWORD"; cat said; exit $STATUS\n'
    )
    lab.run("chmod +x /usr/bin/installer")
    command = ["GOVC_PASSWORD=SECRET", "/usr/bin/installer", *locations.INSTALLER_ARGUMENTS]
    for status, check_id in ((0, "cluster.operators"), (1, "installer.run")):  # on to postflight, and to diagnose
        run, outputs = watcher.run(
            "install",
            **site.options,
            fail_on="never",
            installer_command=[planted.fill("the installer's command", word) for word in command],
            installer_environment={
                "OS_PASSWORD": planted.fill("the installer's environment", "SECRET"),
                "STATUS": status,
            },
        )
        assert check_id in run.ids("fail" if status else "pass"), run.output
        assert "got -e oreg_auth_password=" in outputs["shiftready-report/installer.log"]
        # The installer must get its own arguments.
        started = outputs["processes of the controller"].splitlines()
        outputs["processes of the controller"] = "\n".join(
            line for line in started if 'execve("/usr/bin/installer"' not in line
        )
        assert_no_leak(planted, outputs)


def test_a_token_in_a_repositorys_path_is_used_and_not_shown(lab, planted, old_pythons):
    cluster = content.offline_site(lab, node1={"python": "2.7"})
    on_host, in_inventory = (planted.fill(location, "SECRET") for location in ("a .repo file", "the inventory"))
    cluster.server.run(f"cd /srv/www/open; ln -s ../7 {on_host}; ln -s ../7 {in_inventory}")
    url = f"http://{content.NAME}/open/{{}}/$basearch".format
    for name in SMALL:
        cluster[name].write("/etc/yum.repos.d/okd.repo", f"[okd]\nbaseurl={url(on_host)}\n")
    cluster.variables += f"openshift_additional_repos={[{'id': 'a', 'baseurl': url(in_inventory), 'enabled': 1}]}\n"
    cluster.write_inventory()
    run, outputs = Watcher(lab).run("preflight", "-i", "hosts", skip=["system", "time"])
    assert "registry.repository" in run.ids("pass"), run.output
    assert_no_leak(planted, outputs)
