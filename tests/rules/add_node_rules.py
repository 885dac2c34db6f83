"""Adding a worker to the example site, 92 days after its install."""

from tests.rules.site_changes import DHCP, HAPROXY, PXE, REVERSE, STATE, ZONE, Rule, closed
from tests.support.fake_site import network
from tests.support.installer_output import certificate, ignition_files, state_file
from tests.support.site4 import CONFIG, FILES, both, edit, generated, given, published, put, remove, without

HOURS = 92 * 24
LOG, WORKER = "install/.openshift_install.log", "install/worker.ign"
BOOTSTRAPPED, COMPLETE = "It is now safe to remove the bootstrap resources", "Install complete!"


def logged(*messages):
    return put(LOG, "".join(f'time="2026-09-30T09:00:00Z" level=info msg="{each}"\n' for each in messages))


def worker_file(name=WORKER, role="worker", **settings):
    return put(name, ignition_files(FILES[CONFIG], **{"hours_old": HOURS, **settings})[f"{role}.ign"])


def images(release):
    return edit(PXE, "live-", f"rhcos-{release}-x86_64-live-")


# The admin has taken the bootstrap machine away, as the installer says.
INSTALLED = both(
    generated(hours_old=HOURS),
    put(STATE, state_file(FILES[CONFIG], HOURS)),
    logged("OpenShift Installer 4.16.2", BOOTSTRAPPED, COMPLETE),
    published,
    remove(CONFIG),
    remove("www/bootstrap.ign"),
    *(without(name, "bootstrap") for name in (HAPROXY, ZONE, REVERSE, DHCP)),
)
ADDING = both(INSTALLED, given(add_nodes=True))
LIVE = both(ADDING, network())
ROTATED = certificate("mco_machine-config-server-ca@1790000000", 2, 87600)

RULES = [
    Rule("ignition.reused_directory", "fail", "shiftready_add_nodes", INSTALLED, both(logged(COMPLETE, "Consuming Install Config from target directory"), generated())),
    Rule("ignition.worker", "fail", "bootstrap", both(ADDING, worker_file(role="bootstrap")), ADDING),
    Rule("ignition.worker", "fail", "expired", both(ADDING, worker_file(hours_old=87601)), both(ADDING, worker_file(hours_old=87000))),
    Rule("ignition.server_ca", "fail", "rotated", both(ADDING, network(server_ca=ROTATED)), both(LIVE, worker_file(run=2))),
    Rule("ignition.server_ca", "unknown", "dropped", both(ADDING, closed("dropped", 22623)), LIVE),
    Rule("ignition.server_config", "fail", 500, both(ADDING, network(machine_config={"status": 500})), LIVE),
    Rule("ignition.server_config", "fail", "2.2.0", both(ADDING, network(machine_config={"version": "2.2.0"})), both(ADDING, network(machine_config={"version": "3.1.0"}))),
    Rule("boot.spec", "fail", "4.6", both(ADDING, images("4.6.1"), worker_file(spec="3.4.0")), both(ADDING, images("4.7.0"))),
    Rule("boot.spec", "fail", "2.2.0", both(ADDING, worker_file(spec="2.2.0")), both(ADDING, images("416.94.202406"), worker_file(spec="3.1.0"))),
    Rule("boot.spec", "warn", "4.6", both(ADDING, logged("OpenShift Installer 4.6.1"), worker_file(spec="3.4.0")), both(ADDING, worker_file(spec="3.4.0"))),
    Rule("lb.ingress_pool", "warn", "worker1", both(ADDING, without(HAPROXY, "worker1")), ADDING),
    Rule("lb.control_plane_pool", "warn", "old-bootstrap", both(ADDING, edit(HAPROXY, "*:22623\n", "*:22623\n  server old-bootstrap 192.0.2.20:22623\n")), both(ADDING, edit(HAPROXY, "*:22623\n", "*:22623\n  server bootstrap 192.0.2.20:22623 check\n"))),
]  # fmt: skip
