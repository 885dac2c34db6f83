"""A broken site passes once the files in fixes/ are applied, and nothing else."""

import json
import re

from ansible_collections.shiftready.openshift.plugins.plugin_utils.anonymize.document import anonymized

from tests.lab.cluster import ADDRESSES, DOMAIN, MASTERS, NOT_MODELLED, OUTSIDE_LB, Cluster, full, haproxy_config
from tests.lab.network import ZONES_LOADED
from tests.lab.site import ROOT, LiveSite, add_server
from tests.support.ansible_run import run_playbook
from tests.support.reporting import results
from tests.support.saved import replayed
from tests.support.site4 import HELPER, NODES, given, without

DNSMASQ, BIND = "192.0.2.2", "192.0.2.3"
OPTIONS = 'options {{ directory "{}"; pid-file none; recursion no; dnssec-validation no; }}; controls {{ }};\n'
COMMANDS = {
    "dnsmasq": ("dnsmasq --no-daemon --no-resolv --no-hosts --local=/#/ -C /dev/null --conf-dir=/run/conf", 53),
    "named": ("named -g -n 1 -c /run/conf/named.conf", 53),
    "haproxy": ("haproxy -db -f /run/conf/haproxy.cfg", 8443),
}


def serve(host, program, files, port=None):
    """Starts the program, or starts it again, with these files changed."""
    for name, text in files.items():
        host.write(f"/run/conf/{name}", text)
    command, usual = COMMANDS[program]
    pid = f"/run/{program}.lab"
    host.run(f"if [ -f {pid} ]; then kill $(cat {pid}); while kill -0 $(cat {pid}); do sleep 0.05; done; fi")
    host.spawn(f"echo $$ >{pid}; exec {command}", port=port or usual, says=ZONES_LOADED if program == "named" else "")


def assert_can_leave_the_site(folder):
    """Anonymous evidence, of what real programs print."""
    evidence = json.loads((folder / "evidence.json").read_text())
    copy = anonymized(evidence)
    assert results(replayed(copy)) == results(replayed(evidence))
    assert not re.findall(r".{0,30}(?:example\.test|192\.0\.2\.).{0,30}", json.dumps(copy))


def test_seven_topics_of_a_3x_site(lab):
    resolver = {"resolv_conf": f"search {DOMAIN}\nnameserver {DNSMASQ}\nnameserver {BIND}\n"}
    cluster = Cluster(
        lab,
        (*MASTERS, "node1"),
        master1={**resolver, "hosts_file": f"127.0.0.1 {full('master1')} localhost\n"},
        master2={**resolver, "hostname": "localhost"},
        master3={**resolver, "nat_nic": True},
        node1=resolver,
    )
    cluster["node1"].run("iptables -A INPUT -p tcp --dport 10250 -j REJECT")
    cluster.variables = "os_firewall_enabled=false\nopenshift_pkg_version=3.11.0\noreg_auth_password=hunter2"
    cluster.write_inventory()
    records = {**{name: ADDRESSES[name] for name in MASTERS}, "cluster": OUTSIDE_LB, "ns": BIND}
    zone = "$TTL 60\n@ SOA ns admin 1 60 60 60 60\n@ NS ns\n" + "".join(f"{n} A {a}\n" for n, a in records.items())
    named = OPTIONS.format("/run/conf") + f'zone "{DOMAIN}" {{ type master; file "zone"; }};\n'
    masq, bind, load_balancer = (
        lab.add_host(*each) for each in (("masq", DNSMASQ), ("bind", BIND), ("f5", OUTSIDE_LB))
    )
    serve(masq, "dnsmasq", {"site.conf": "".join(f"host-record={full(n)},{a}\n" for n, a in records.items())})
    serve(bind, "named", {"named.conf": named, "zone": zone})
    serve(load_balancer, "haproxy", {"haproxy.cfg": haproxy_config(MASTERS[:2])})

    def preflight(**options):
        def execute(argv):
            return lab.run(argv, cwd=lab.dir, check=False)

        return run_playbook(execute, lab.dir, "-i", "hosts", version="3.11.570", skip=NOT_MODELLED, **options)

    broken = preflight()
    topics = {check_id.partition(".")[0] for check_id in broken.ids("fail")}
    assert topics == {"inventory", "address", "hostname", "resolver", "dns", "firewall", "lb"}, broken.output

    fixes = lab.dir / "shiftready-report/fixes"
    assert not [path for path in fixes.parent.rglob("*") if path.is_file() and "hunter2" in path.read_text()]
    assert_can_leave_the_site(fixes.parent)
    lab.run(re.search(r"(?m)^patch .*", (fixes / "README.md").read_text())[0], cwd=fixes)
    serve(masq, "dnsmasq", {"fixes.conf": (fixes / "dns/dnsmasq.conf").read_text()})
    serve(bind, "named", {"zone": zone + (fixes / "dns/forward.records").read_text()})
    serve(load_balancer, "haproxy", {"haproxy.cfg": (fixes / "haproxy.cfg").read_text()})
    for script in (fixes / "hosts").iterdir():
        assert "is for the host" in bind.run(["sh"], stdin=script.read_text(), check=False).stderr
        cluster[script.name.partition(".")[0]].run(["sh"], stdin=script.read_text())

    (lab.dir / "again").mkdir()
    (lab.dir / "again/report.json").write_text(json.dumps(broken.report))
    preflight_again = preflight(report_dir="again")
    report = json.loads((lab.dir / "again/report.json").read_text())
    assert preflight_again.status == 0, preflight_again.output
    assert broken.ids("fail") <= {change["id"] for change in report["changes"]["mended"]}, preflight_again.output


def test_records_balancer_and_firewall_of_a_4x_site(lab):
    faults = (without("forward.zone", "api-int"), without("reverse.zone", "master1"), without("haproxy.cfg", "22623"))
    site = LiveSite(lab, *faults, without("haproxy.cfg", "machine-config"), programs=["web"])
    helper, fixes = site.helper, lab.dir / "shiftready-report/fixes"
    helper.run("iptables -A INPUT -p tcp --dport 443 -j REJECT")

    def start(files):
        for name, text in files.items():
            (lab.dir / name).write_text(text)
        named = helper.run(["cat", f"{ROOT}/named.conf"]).stdout.replace(ROOT, "/run/conf")
        serve(helper, "named", {"named.conf": named, **files})
        serve(helper, "haproxy", {}, port=6443)

    files = {name: site.plan.files[name] for name in ("forward.zone", "reverse.zone", "haproxy.cfg")}
    start(files)
    broken = site.preflight("-i", "hosts")
    assert {"dns.entrance", "hostname.localhost", "lb.listener", "firewall.balancer"} <= broken.ids("fail")
    assert_can_leave_the_site(fixes.parent)
    for kind in ("forward", "reverse"):
        files[f"{kind}.zone"] += (fixes / f"dns/{kind}.records").read_text()
    start({**files, "haproxy.cfg": (fixes / "haproxy.cfg").read_text()})
    helper.run(["sh"], stdin=(fixes / "hosts/helper.sh").read_text())
    mended = site.preflight("-i", "hosts")
    assert (mended.status, mended.ids("fail", "warn")) == (0, set()), mended.output
    assert not fixes.exists()


def test_whole_configuration_from_install_config_and_nodes(lab):
    site = LiveSite(lab, given(lb_config=[], dns_files=[], boot_files=[], nodes=NODES, version="4.3"), programs=[])
    (lab.dir / "balancer").write_text(f"[lb]\n{HELPER}\n")
    site.preflight("-i", "balancer", offline=True)
    fixes = lab.dir / "shiftready-report/fixes"
    zones = {path.name: path.read_text() for path in (fixes / "dns/zones").iterdir()}
    serve(site.helper, "named", {**zones, "named.conf": OPTIONS.format("/run/conf") + zones["named.conf"]})
    serve(site.helper, "haproxy", {"haproxy.cfg": (fixes / "haproxy.cfg").read_text()}, port=6443)
    serve(add_server(lab, "masq", DNSMASQ, {}, []), "dnsmasq", {"a.conf": (fixes / "dns/dnsmasq.conf").read_text()})
    run = site.preflight(nameservers=[HELPER, DNSMASQ])
    assert not [each for each in run.ids("fail", "warn") if each.startswith(("dns.", "lb.", "hostname."))], run.output
    assert {"dns.entrance", "dns.pointer", "dns.etcd", "dns.servers_disagree", "lb.unreachable"} <= run.ids("pass")
