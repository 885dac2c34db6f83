"""Adding a worker, against a TLS server behind HAProxy."""

import json
from pathlib import Path

from tests.lab.site import ROOT, LiveSite
from tests.rules.add_node_rules import ADDING
from tests.rules.site_changes import HAPROXY, ZONE
from tests.support.installer_output import DOMAIN, encoded
from tests.support.judging import assert_fires
from tests.support.pki import issue
from tests.support.site4 import HELPER, append, without

SERVER = Path(__file__).with_name("machine_config_server.py")
SECRET, NAME, MASTER = "pull-secret-5f2a", f"api-int.{DOMAIN}", "192.0.2.21"
FIRST_CA = issue("root-ca", is_ca=True)
ROTATED_CA = issue("mco_machine-config-server-ca@1790000000", is_ca=True)
ONE_MASTER = [without(HAPROXY, name, "22623") for name in ("master1", "master2")]
TESTS = {"ignition.server_ca", "ignition.server_config"}


def serve_config(lab, name, address, signer, days=365):
    host, own = lab.add_host(name, address), issue("system:machine-config-server", NAME, signer=signer, days=days)
    host.write("/run/tls.pem", own.pem + own.key())
    host.write("/run/server.py", SERVER.read_text())
    host.spawn(f"exec python3 /run/server.py /run/tls.pem {SECRET}", port=22623)
    return host


def publish(site, *authorities, host=NAME, pool="worker"):
    bundle = encoded("".join(each.pem for each in authorities))
    head = {
        "config": {"merge": [{"source": f"https://{host}:22623/config/{pool}"}]},
        "security": {"tls": {"certificateAuthorities": [{"source": f"data:text/plain;base64,{bundle}"}]}},
        "version": "3.2.0",
    }
    site.helper.write(f"{ROOT}/www/worker.ign", json.dumps({"ignition": head}))


def test_healthy_site_from_an_old_python_shows_no_secret(lab, old_pythons):
    """The web server has the cluster's present worker.ign, and the install directory still has the first."""
    master = serve_config(lab, "master0", MASTER, ROTATED_CA)
    site = LiveSite(lab, ADDING, *ONE_MASTER, python="2.7")
    publish(site, FIRST_CA, ROTATED_CA)
    run = site.from_helper("-vvv")
    assert (run.status, run.ids("fail", "warn")) == (0, set()), run.with_status("fail") + run.with_status("warn")
    assert run.ids("pass") >= TESTS
    written = "".join(each.read_text() for each in (lab.dir / "shiftready-report").rglob("*.*"))
    assert SECRET not in run.output + written
    accept = "application/vnd.coreos.ignition+json;version=3.2.0, */*;q=0.1"
    assert master.run("cat /run/requests").stdout == f"/config/worker {accept}\n"


def test_faults(lab):
    master = serve_config(lab, "master0", MASTER, ROTATED_CA)
    site = LiveSite(lab, ADDING, *ONE_MASTER)
    publish(site, FIRST_CA)
    run = site.command()
    assert_fires(run, "ignition.server_ca", "fail", "oc extract")
    assert run.ids("fail") == {"ignition.server_ca"}
    assert not master.succeeds("test -e /run/requests")

    publish(site, ROTATED_CA, host=HELPER)
    assert_fires(site.command(), "ignition.server_ca", "fail", f"not valid for {HELPER}")

    publish(site, ROTATED_CA, pool="infra")
    assert_fires(site.command(), "ignition.server_config", "fail", "infra")

    publish(site, ROTATED_CA)
    master.nft("tcp dport 22623 reject with tcp reset")
    run = site.command()
    assert_fires(run, "ignition.server_ca", "warn", "no TLS handshake")

    site.helper.nft("tcp dport 22623 reject with tcp reset")
    run = site.command()
    assert (run.ids("fail"), run.ids("unknown") >= TESTS) == (set(), True)


def test_each_address_is_tested(lab):
    serve_config(lab, "master0", MASTER, FIRST_CA)
    serve_config(lab, "other", "192.0.2.6", issue("root-ca", is_ca=True))
    serve_config(lab, "expired", "192.0.2.7", FIRST_CA, days=-1)
    site = LiveSite(lab, ADDING, *ONE_MASTER, append(ZONE, "api-int IN A 192.0.2.6", "api-int IN A 192.0.2.7"))
    publish(site, FIRST_CA)
    run = site.command()
    assert_fires(run, "ignition.server_ca", "fail", "Make 192.0.2.6 pass")
    assert_fires(run, "ignition.server_ca", "fail", "expired at")
