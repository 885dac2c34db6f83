"""The commands of scripts and READMEs count as boot entries. What they do not show causes no fault."""

import json

import pytest

from tests.rules.site_changes import DHCP
from tests.support.boot_scripts import COREOS_INSTALLER, README, VIRT_INSTALL
from tests.support.fake_site import live, on_helper
from tests.support.judging import assert_fires
from tests.support.site4 import CONFIG, FILES, append, both, edit, given, put, remove, without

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
