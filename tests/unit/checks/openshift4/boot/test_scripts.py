"""The commands of scripts and READMEs count as boot entries. What they do not show causes no fault."""

import hashlib
import json

import pytest

from tests.rules.site_changes import DHCP
from tests.support.boot_scripts import COREOS_INSTALLER, README, VIRT_INSTALL
from tests.support.fake_site import live, on_helper
from tests.support.judging import assert_fires, assert_quiet
from tests.support.site4 import CONFIG, FILES, append, both, edit, generated, given, published, put, remove, without

SCRIPT, NOTES = "install.sh", "README.md"
WEB = "http://192.0.2.5:8080"
INSTALL = f"coreos-installer install /dev/sda -I {WEB}/master.ign --insecure-ignition"
ARGUMENTS = f"coreos.inst.install_dev=/dev/vda coreos.inst.ignition_url={WEB}/master.ign"


def script(text, *more, name=SCRIPT):
    return both(put(name, text), given(boot_files=[name, *more]))


def notes(text):
    return script(text, name=NOTES)


def found(text, name=SCRIPT):
    def only_the_folder(plan):
        plan.files = {each: FILES[each] for each in (CONFIG, "forward.zone", "reverse.zone")} | {name: text}
        plan.options = {"version": "4.16", "offline": True, "install_dir": "."}

    return only_the_folder


vms, disks, readme = script(VIRT_INSTALL), script(COREOS_INSTALLER), notes(README)


@pytest.mark.parametrize("state", [both(), live(), both(live(), on_helper())], ids=["offline", "live", "helper"])
@pytest.mark.parametrize("site", [vms, disks, readme], ids=["virt-install", "coreos-installer", "README"])
def test_healthy(check, site, state):
    run = check(site, state)
    assert [each for each in run.findings if each["id"].startswith("boot.") and each["status"] == "unknown"] == []
    assert run.ids("fail", "warn") == set()
    assert {"boot.file", "boot.ignition", "boot.disk", "boot.url"} <= run.ids("pass")


@pytest.mark.parametrize(
    ("change", "check_id", "word"),
    [
        (both(vms, edit(SCRIPT, "master$number master", "master$number worker")), "boot.ignition", "worker.ign"),
        (both(vms, edit(SCRIPT, " coreos.live.rootfs_url=", " rootfs=")), "boot.rootfs", "rootfs"),
        (both(vms, edit(SCRIPT, "/dev/vda", "/dev/vda1")), "boot.disk", "/dev/vda1"),
        (both(vms, edit(SCRIPT, " nameserver=192.0.2.5", "")), "boot.ip", "nameserver="),
        (both(vms, edit(SCRIPT, "::192.0.2.1:", "::192.0.3.1:")), "boot.ip", "gateway"),
        (both(vms, edit(SCRIPT, "[master1]=22", "[master1]=21")), "boot.duplicate", "192.0.2.21"),
        (both(vms, edit(SCRIPT, "[master1]=22", "[master1]=42")), "boot.address", "192.0.2.42"),
        (both(vms, edit(SCRIPT, "192.0.2.5:8080", "localhost:8080")), "boot.url", "machine itself"),
        (both(vms, live(), remove("www/worker.ign")), "boot.download", 404),
        (both(disks, edit(SCRIPT, " --insecure-ignition", "")), "boot.file", "without a hash"),
        (both(disks, edit(SCRIPT, "role=master", "role=worker")), "boot.ignition", "worker.ign"),
        (both(disks, edit(SCRIPT, " /dev/sda", "")), "boot.disk", "no disk"),
        (both(disks, edit(SCRIPT, "=http://$web", "=$web")), "boot.url", "--ignition-url"),
        (script("coreos-installer install /dev/sda"), "boot.ignition", "no Ignition file"),
        (both(readme, edit(NOTES, "--insecure-ignition`", "--insecure-igntion`")), "boot.file", "line 17"),
        (both(readme, edit(NOTES, "ip=192.0.2.31", "ip=192.0.2.41")), "boot.address", "192.0.2.41"),
        (both(readme, without(NOTES, "nameserver=")), "boot.ip", "nameserver="),
        (both(readme, live(), remove("www/bootstrap.ign")), "boot.download", 404),
        (notes(f"```\nport=0\n```\n```\nLABEL worker\nKERNEL k\nAPPEND {ARGUMENTS}\n```"), "boot.ignition", "worker"),
        (notes(f"~~~\nfor n in 0 1; do\nssh worker$n {INSTALL}\ndone\n~~~"), "boot.ignition", "worker1"),
        (found(VIRT_INSTALL.replace("/dev/vda", "/dev/vda1")), "boot.disk", "/dev/vda1"),
        (
            both(script(INSTALL, DHCP), without(DHCP, "worker1")),
            "boot.dhcp",
            "worker1",
        ),
    ],
)
def test_mistake(check, change, check_id, word):
    assert_fires(check(change), check_id, "fail", word)


# fmt: off
HIDDEN = [
    "coreos-installer install $DISK -I $URL $FLAGS",
    'coreos-installer install "$@"',
    f"coreos-installer install /dev/sda -I {WEB}/master.ign $(cat flags)",
    "coreos-installer install -c settings.yaml",
    "coreos-installer install /dev/${DISK:-sda1} -i $1.ign",
    "coreos-installer install /dev/sda -I http://<server>:8080/master.ign --insecure-ignition",
    "disk=/dev/sda1\nsource /etc/site.env\ncoreos-installer install $disk -i master.ign",
    "disk=/dev/sda1\nread disk\ncoreos-installer install $disk -i master.ign",
    'disk=/dev/sda1\nif [ -n "$1" ]; then disk=$1; fi\ncoreos-installer install $disk -i master.ign',
    'if [ "$1" = wipe ]; then coreos-installer install /dev/sda1; fi',
    "unused() { coreos-installer install /dev/sda1; }",
    'virt-install -n master0 -l rhcos-live.iso -x "$ARGS"',
    'virt-install -n master0 -l rhcos-live.iso -x "coreos.inst.install_dev=vda $MORE"',
    f'virt-install -n master0 -l $TREE -x "{ARGUMENTS} $IMAGE_ARGUMENT=$IMAGE"',
    f'virt-install -n master0 -l tree $OPTIONS -x "{ARGUMENTS}"',
    f'virt-install -n $NAME -l tree -x "{ARGUMENTS} coreos.live.rootfs_url=$ROOTFS ip=$IP::$GW:$MASK:$NAME::none"',
    f'while read n ip; do virt-install -n $n -l tree -x "{ARGUMENTS} ip=$ip::192.0.3.1:24:$n::none"; done <nodes',
    "coreos-installer iso customize --dest-ignition master.ign -o master.iso rhcos-live.iso",
    "coreos-installer iso kargs modify -a ip=192.0.2.21::192.0.2.1:24:master0.ocp.example.test::none rhcos.iso",
    "virt-install --pxe --name master0 --network bridge=br0",
    "echo coreos-installer install /dev/sda1",
    "cat >later.sh <<END\ncoreos-installer install /dev/sda1\nEND",
]
QUOTED = [
    "`coreos-installer install /dev/sda -I http://{FILE_SERVER}:8080/master.ign --insecure-ignition`",
    "`coreos-installer install <the disk> -I http://<web server>/<role>.ign --insecure-ignition`",
    "    # coreos-installer install /dev/sda -I http://HELPER_IP:PORT/master.ign --insecure-ignition",
    "coreos.inst.ignition_url=http://192.0.x.x/master.ign",
    f"`{INSTALL}`\n\nThe option -n of `coreos-installer install` copies the network. It's not needed.",
]
# fmt: on


@pytest.mark.parametrize("change", [*map(script, HIDDEN), *map(notes, QUOTED)], ids=[*HIDDEN, *QUOTED])
def test_what_is_not_shown_is_no_fault(check, change):
    assert check(change, live()).ids("fail", "warn") == set()


def test_script_that_leaves_out_one_master(check):
    assert_fires(check(vms, edit(SCRIPT, "{0..2}", "{0..1}")), "install_config.replicas", "warn", "master2")


def test_one_machine_as_an_example_and_no_other_file(check):
    typed = f"ip=192.0.2.21::192.0.2.1:24:master0.ocp.example.test::none nameserver=192.0.2.5 {ARGUMENTS}"
    assert check(notes(typed), given(dns_files=[], lb_config=[])).ids("fail", "warn") == set()


def test_unresolved_value_is_not_a_pass(check):
    run = check(script("coreos-installer install $DISK -I $URL --insecure-ignition"))
    assert {"boot.disk", "boot.ignition", "boot.url"} <= run.ids("unknown") - run.ids("pass")


@pytest.mark.parametrize("gap", [without(DHCP, "worker1"), without(DHCP, "domain-name-servers")])
def test_copied_network_may_replace_dhcp(check, gap):
    assert check(script(COREOS_INSTALLER, DHCP), gap).ids("fail", "warn") == set()


def test_sourced_file(check):
    text = f'. "$(dirname "$0")/site.env"\n{INSTALL.replace("/dev/sda", "$DISK")}'
    assert_fires(check(script(text), put("site.env", "DISK=/dev/sda1\n")), "boot.disk", "fail", "/dev/sda1")


@pytest.mark.parametrize("name", [NOTES, "docs.txt", "install.sh.bak"])
def test_notes_in_a_searched_folder_cause_no_finding(check, name):
    assert check(found(README.replace("/dev/sda", "/dev/sda1"), name)).ids("fail", "warn", "unknown") == set()


@pytest.mark.parametrize("site", [vms, disks, readme], ids=["virt-install", "coreos-installer", "README"])
@pytest.mark.parametrize("save", [lambda t: t.replace("\n", "\r\n"), lambda t: f"\ufeff{t}"], ids=["CRLF", "BOM"])
def test_as_saved(check, site, save):
    def saved(plan):
        (name,) = plan.options["boot_files"]
        plan.files[name] = save(plan.files[name])

    def boot(run):
        return [each for each in run.findings if each["id"].startswith("boot.")]

    assert boot(check(site, saved)) == boot(check(site))


@pytest.mark.parametrize("name", [SCRIPT, NOTES])
def test_no_secret_is_kept(collect, name):
    text = (
        "PASSWORD=hunter2\nsshpass -p hunter2 ssh core@master0 coreos-installer install /dev/sda "
        "-I 'https://joe:hunter2@192.0.2.5/master.ign?token=hunter2' --append-karg rd.iscsi.password=hunter2\n"
    )
    typed = "coreos.inst.ignition_url=http://joe:hunter2@192.0.2.5/worker.ign rd.luks.key=hunter2"
    kept = json.dumps(collect(script(text, name=name), append(name, INSTALL, typed)))
    assert "master.ign" in kept
    assert "hunter2" not in kept


def with_hash(kind="sha512", *, of="install/master.ign", name="master.ign", end=""):
    def step(plan):
        digest = hashlib.new(kind, (plan.files[of] + end).encode()).hexdigest().upper()
        script(f"coreos-installer install /dev/sda -I {WEB}/{name} --ignition-hash {kind}-{digest}")(plan)

    return step


def served_copy(plan):
    plan.files["www/master.ign"] = plan.files["install/master.ign"] + "\r\n"


@pytest.mark.parametrize("kind", ["sha256", "sha512"])
def test_hash_is_over_the_bytes(check, kind):
    assert_quiet(check(generated(), with_hash(kind)), "boot.ignition_hash")
    assert_fires(check(generated(), with_hash(kind, end="\n")), "boot.ignition_hash", "warn", "master.ign")


def test_served_file_decides_on_the_hash(check):
    site = both(live(), generated(), published, served_copy)
    assert_fires(check(site, with_hash()), "boot.ignition_hash", "fail", "master.ign")
    assert_quiet(check(site, with_hash(of="www/master.ign")), "boot.ignition_hash")


def test_hash_of_a_file_that_was_not_read(check):
    run = check(generated(), with_hash(name="master0.ign", end="\n"))
    assert "boot.ignition_hash" in run.ids("skipped") - run.ids("pass", "warn", "fail")


def test_form_of_the_hash(check):
    assert_fires(check(script(f"{INSTALL} --ignition-hash={'a' * 128}")), "boot.file", "fail", "--ignition-hash")
    computed = check(script(f"{INSTALL} --ignition-hash=sha512-$(sha512sum <master.ign | cut -c-128)"))
    assert computed.ids("fail", "warn") == set()


def by_address(**roles):
    lines = (f"ssh core@192.0.2.{at[1:3]} sudo {INSTALL.replace('master', role)}\n" for at, role in roles.items())
    return "".join(lines)


@pytest.mark.parametrize("give", [script, found])
def test_role_of_an_address(check, give):
    swapped = check(give(by_address(_21="worker", _31="master")))
    assert_fires(swapped, "boot.ignition", "fail", "192.0.2.21")
    assert_fires(swapped, "boot.ignition", "fail", "192.0.2.31")
    healthy = by_address(_20="bootstrap", _21="master", _31="worker", _20_again="worker", _99="worker")
    assert_quiet(check(give(healthy)), "boot.ignition")


ROOTFS = f"coreos.live.rootfs_url={WEB}/live-rootfs.img"
CREATE = "virt-install -n master0 -l rhcos-live.iso"
EXTRA = f'--extra-args "{ROOTFS} {ARGUMENTS}"'


@pytest.mark.parametrize("give", [script, found])
@pytest.mark.parametrize(
    "text",
    [
        f"{CREATE} \\ \n  {EXTRA}",
        f"{CREATE}\\\t \n  {EXTRA}",
        f"{CREATE} \\ # the arguments\n  {EXTRA}",
        f"{CREATE} \\\n  # --pxe \\\n  {EXTRA}",
        f"{CREATE}\n  {EXTRA}",
        f"ssh core@master0 \\ \n  sudo {INSTALL}",
        "virt-install -n master0.ocp.example.test -l rhcos-live.iso \\ \n  $ARGUMENTS",
    ],
)
def test_command_that_is_cut_short(check, give, text):
    run = check(give(f"#!/bin/sh\n{text}\n"))
    assert_fires(run, "boot.file", "fail", "line 2")
    assert run.ids("fail") == {"boot.file"}


def test_space_after_a_backslash_elsewhere(check):
    text = f"# as in \\ \necho a | cut -f1 -d\\ \n{CREATE} --disk my\\ disk \\\n  {EXTRA}\n"
    assert {"boot.file", "boot.rootfs"} <= check(script(text)).ids("pass")
    other = "virt-install -n master0.other.example.org -l rhcos-live.iso \\ \n  $ARGUMENTS\n"
    assert check(found(other)).ids("fail", "warn") == set()


@pytest.mark.parametrize("role", ["${n%%[0-9]*}", "${n%[0-9]}", "${n//[0-9]/}", "${n/[[:digit:]]}", "${n:0:6}"])
def test_edited_value(check, role):
    text = f"for n in master0 worker1; do ssh $n {INSTALL.replace('master', role)}; done"
    assert_quiet(check(script(text)), "boot.ignition")
    assert_fires(check(script(text.replace("ssh $n", "ssh master1"))), "boot.ignition", "fail", "worker.ign")


NODE = f'virt-install -n $name -l tree -x "{ROOTFS} {ARGUMENTS} ip=$ip::192.0.2.1:24:::none nameserver=192.0.2.5"'
TABLE = "master1 192.0.2.22\nmaster2 192.0.2.23"


@pytest.mark.parametrize(
    "text",
    [
        f"while read -r name ip; do {NODE}; done <<END\n{TABLE}\nEND",
        f"while IFS=, read name ip _; do {NODE}; done <<-'END'\n\t{TABLE.replace(' ', ',')}\n\tEND",
        f"cat <<END | while read name ip; do\n{TABLE}\nEND\n{NODE}; done",
        f'nodes="{TABLE}"\nwhile read name ip; do {NODE}; done <<<"$nodes"',
        f'for n in master1:192.0.2.22 master2:192.0.2.23; do IFS=: read name ip <<<"$n"; {NODE}; done',
    ],
)
def test_table_of_nodes(check, text):
    assert_quiet(check(script(text)), "boot.duplicate")
    assert_fires(check(script(text.replace(".23", ".22"))), "boot.duplicate", "fail", "192.0.2.22")


QUOTED_EXTRA = EXTRA.replace('"', "'").replace(WEB, "$WEB")


@pytest.mark.parametrize("extra", [QUOTED_EXTRA, EXTRA.replace(WEB, "\\${WEB}"), "-x '${WEB}'"])
def test_variable_that_is_never_expanded(check, extra):
    assert_fires(check(script(f"WEB={WEB}\n{CREATE} {extra}")), "boot.file", "fail", "$WEB")


@pytest.mark.parametrize(
    "change",
    [
        script(f"WEB={WEB}\neval {CREATE} -x '\"{ROOTFS} {ARGUMENTS.replace(WEB, '$WEB')}\"'"),
        script(f"ssh kvm '{CREATE} {EXTRA.replace(WEB, '$WEB')}'"),
        script(f"sudo -i {CREATE} {QUOTED_EXTRA}"),
        script(f"{CREATE} {QUOTED_EXTRA.replace('$WEB', '${web}')}"),
        script(f"{CREATE} {QUOTED_EXTRA.replace('$WEB', 'http://joe:pa$sword@192.0.2.5:8080')} -x 'other=$a'"),
        notes(f"```\n{CREATE} {QUOTED_EXTRA}\n```"),
    ],
)
def test_quoted_variable_that_is_no_fault(check, change):
    assert check(change).ids("fail", "warn") == set()


def test_unknown_value_is_named(check, collect):
    command = INSTALL.replace("/dev/sda", "$disk").replace("//", "//joe:pa$sword@")
    change = script(f"disk=/dev/$DISK\n{command}\n{command}")
    (message,) = (each["message"] for each in check(change).with_status("unknown") if each["id"] == "boot.disk")
    assert "install.sh, line 2 and 1 more: the disk was not checked, because it depends on $DISK," in message
    assert "sword" not in json.dumps(collect(change))
