"""The installer's command, environment and output."""

import io
from contextlib import ExitStack

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.diagnosis.reading import LogReader
from ansible_collections.shiftready.openshift.plugins.plugin_utils.installer import command
from ansible_collections.shiftready.openshift.plugins.plugin_utils.installer.log_file import (
    HEAD_LINES,
    hide_late_secrets,
    new_log,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.installer.output import Output
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.diagnose import logs_evidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.known_secrets import KNOWN_SECRETS
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.secret_values import SecretFinder

from tests.support.ansible_run import ROOT
from tests.support.installer_output import PRIVATE_KEY
from tests.support.judging_runs import reported
from tests.support.saved import as_saved


def body(path):
    return path.read_text().split("\n", HEAD_LINES)[-1]


def logged(*pieces):
    log, screen = io.StringIO(), []
    output = Output(log, screen.append)
    for piece in pieces:
        output.write(piece)
    output.finish()
    assert "".join(screen) == log.getvalue()
    return log.getvalue()


@pytest.mark.parametrize(
    "line",
    [
        'INFO Login to the console with user: "kubeadmin", and password: "SECRET"',
        "INFO Login to the console with user: kubeadmin, password: SECRET",
        'level=info msg="Login to the console with user: \\"kubeadmin\\", and password: \\"SECRET\\""',
        "\x1b[36mINFO\x1b[0m oc login -u kubeadmin SECRET",
    ],
)
def test_password_of_kubeadmin_is_hidden_however_it_is_cut(line):
    data = line.replace("SECRET", "agwwb-DjcFP-WV6Xo-G29Fm").encode()
    text = logged(*(data[n : n + 1] for n in range(len(data))))
    assert ("kubeadmin" in text, "agwwb" in text, "G29Fm" in text) == (True, False, False)


def test_private_key_is_hidden_to_its_last_line():
    text = logged(f"{PRIVATE_KEY}done\n".encode())
    assert not [line for line in PRIVATE_KEY.splitlines()[1:-1] if line in text]
    assert text.endswith("\ndone\n")


def test_lines_end_as_programs_end_them():
    assert logged(b"one\r", b"\n10%\r20%\n\xff\tend") == "one\n10%\n20%\n\ufffd       end\n"


def test_full_disk_does_not_stop_the_output():
    screen = []
    with open("/dev/full", "wb", buffering=0) as full:
        output = Output(io.TextIOWrapper(full, write_through=True), screen.append)
        output.write(b"still shown\n")
    assert (screen, output.log_failure) == (["still shown\n"], "No space left on device")


@pytest.mark.parametrize("case", sorted((ROOT / "tests/cases").glob("diagnose*/*/")), ids=lambda path: path.name)
def test_hiding_secrets_costs_no_diagnosis(case):
    def found(prepare):
        reader = LogReader()
        for path in sorted(case.iterdir()):
            if path.is_file() and path.name != "case.yml":
                reader.read_text(path.name, prepare(path.read_bytes()))
        return reported(as_saved(logs_evidence(reader))).ids("fail")

    assert found(logged) == found(lambda data: data.decode(errors="replace"))


def test_secrets_among_the_arguments():
    words = [
        *("-e", "oreg_auth_password=one! openshift_release=v3.11", "-e", '{"api_token": "two two"}'),
        *("--password", "three", "--private-key", "/dev/null", "--ask-pass", "--verbose"),
        *("https_proxy=http://me:four@proxy", "use_key=true"),
    ]
    found = SecretFinder()
    found.search_command(words)
    assert found.values - {"true"} == {"one!", "two two", "three", "four", "me:four"}


@pytest.mark.parametrize(
    ("line", "step"),
    [
        ("openshift-install wait-for bootstrap-complete", "bootstrap-complete"),
        ("sh -c 'openshift-install wait-for bootstrap-complete && openshift-install wait-for install-complete'", ""),
        ("ansible-playbook playbooks/prerequisites.yml -e @more.yml", "prerequisites.yml"),
        ("ansible-playbook playbooks/prerequisites.yml playbooks/deploy_cluster.yml", ""),
        ("ansible-playbook playbooks/prerequisites.yml mine.yml", ""),
        ("./install.sh", ""),
        ("ansible-playbook prerequisites.yml -i hosts.yml --extra-vars=@more.yml", "prerequisites.yml"),
        ("sh -c ansible-playbook prerequisites.yml && ansible-playbook site.yml", ""),
        ("openshift-install agent create image", "create image"),
    ],
)
def test_partial_steps(line, step):
    assert command.partial_step(line.split()) == step


def test_leading_assignment_is_neither_the_program_nor_shown():
    words = ["TOKEN=hunter2", "/opt/bin/openshift-install"]
    assert (command.argv_of(words), command.program_of(words)) == (words[1:], "openshift-install")


def test_installer_gets_the_config_of_its_checkout_in_place_of_ours(tmp_path, monkeypatch):
    checkout = tmp_path / "openshift-ansible"
    (checkout / "playbooks").mkdir(parents=True)
    for path in (tmp_path / "ansible.cfg", checkout / "ansible.cfg", checkout / "playbooks/deploy_cluster.yml"):
        path.touch()
    words = ["ansible-playbook", str(checkout / "playbooks/deploy_cluster.yml")]

    def config(folder, words):
        monkeypatch.chdir(folder)
        return command.environment_for(words, str(folder / "ansible.cfg"), tmp_path, {}).get("ANSIBLE_CONFIG")

    assert config(tmp_path, words) == str(checkout / "ansible.cfg")
    assert config(checkout, words) is None
    assert config(tmp_path, ["./wrapper.sh"]) is None


def test_old_certificates_do_not_stop_the_last_wait():
    last, first = (["openshift-install", "wait-for", f"{step}-complete"] for step in ("install", "bootstrap"))
    assert "certs.expired" in command.outdated_checks(last, has_bootstrapped=True)
    again = ["sh", "-c", "openshift-install create ignition-configs && openshift-install wait-for install-complete"]
    assert command.outdated_checks(again, has_bootstrapped=True) == []
    assert command.outdated_checks(last, has_bootstrapped=False) == ["address.taken"]
    assert command.outdated_checks(first, has_bootstrapped=True) == ["address.taken"]
    assert command.outdated_checks(["openshift-install", "create", "cluster"], has_bootstrapped=False) == []


def test_log_is_private_with_every_folder_made_for_it_and_the_one_before_is_kept(tmp_path):
    path = tmp_path / "reports/today/installer.log"
    for text in ("first", "second"):
        with new_log(path.parent)[1] as log:
            log.write(text)
    assert (body(path.with_name("installer.log.1")), body(path)) == ("first", "second")
    assert {each.stat().st_mode & 0o777 for each in tmp_path.rglob("*")} == {0o600, 0o700}


@pytest.mark.parametrize(
    ("own", "written"),
    [
        (["installer.log"], ["installer.shiftready.log", "installer.shiftready.log.1"]),
        (["installer.log.1"], ["installer.log", "installer.log.2"]),
        (["installer.log", "installer.shiftready.log"], ["installer.shiftready2.log", "installer.shiftready2.log.1"]),
    ],
)
def test_a_users_own_log_stays_where_it_is(tmp_path, own, written):
    for name in own:
        (tmp_path / name).write_text("mine")
    for text in ("first", "second", "third"):
        with new_log(tmp_path)[1] as log:
            log.write(text)
    left = {path.name: body(path) for path in tmp_path.iterdir()}
    assert left == dict.fromkeys(own, "mine") | dict(zip(written, ("third", "second")))


@pytest.mark.parametrize(
    "lines",
    [
        '"cmd": [\n    "oc",\n    "login",\n    "-p",\n    "hunter2",\n    "--loglevel"\n],\n',
        "cmd:\n  - subscription-manager\n  - --password\n  - hunter2\n  - --loglevel\n",
    ],
)
def test_argument_on_a_line_of_its_own(lines):
    assert logged(lines.encode()).replace('"', "").replace(",", "") == (
        lines.replace("hunter2", "[hidden]").replace('"', "").replace(",", "")
    )


@pytest.mark.parametrize(
    "lines", ["- name: DB_PASSWORD\n  value: VALUE\n- name: A\n  value: b\n", '"name": "TOKEN",\n"value": "VALUE"\n']
)
def test_value_on_the_line_after_its_name(lines):
    assert logged(lines.encode()) == lines.replace('"VALUE"', "VALUE").replace("VALUE", "[hidden]")


@pytest.mark.parametrize(("edited", "kept"), [("installer.log", "two"), ("installer.log.1", "one")])
def test_log_with_notes_is_kept_and_that_of_a_killed_run_is_not(tmp_path, edited, kept):
    with ExitStack() as never_closed:
        for text in ("one", "two", "three", "four", "five"):
            log = never_closed.enter_context(new_log(tmp_path)[1])
            log.write(text)
            log.flush()
            if text == "two":
                (tmp_path / edited).write_text((tmp_path / edited).read_text() + " my note")
        left = {path.name: body(path) for path in tmp_path.iterdir()}
    assert left == {"installer.log": "five", "installer.log.1": f"{kept} my note", "installer.log.2": "four"}


def test_secret_that_is_learnt_late_leaves_the_log_which_still_counts_as_unedited(tmp_path):
    path, log = new_log(tmp_path)
    with log:
        log.write("use Tr0ub4dor&3\nnow\n")
    KNOWN_SECRETS.add(["Tr0ub4dor&3"])
    hide_late_secrets(path, [])
    KNOWN_SECRETS.clear()
    assert (body(path), path.stat().st_mode & 0o777) == ("use [hidden]\nnow\n", 0o600)
    for _ in range(2):
        new_log(tmp_path)[1].close()
    assert len(list(tmp_path.iterdir())) == 2
