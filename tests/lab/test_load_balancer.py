"""A 3.x load balancer that is already running, played by HAProxy."""

import json

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.program import probe_program

from tests.lab.cluster import ADDRESSES, MASTERS, OUTSIDE_LB, Cluster, full, haproxy_config
from tests.support.ansible_run import names

STICKY = "balance source"


def behind_outside_lb(lab, **options):
    cluster = Cluster(lab, (*MASTERS, "node1"), records={full("cluster"): OUTSIDE_LB}, **options)
    return cluster, lab.add_host("balancer", OUTSIDE_LB)


def backends_reached(cluster):
    evidence = json.loads((cluster.lab.dir / "shiftready-report/evidence.json").read_text())
    return len(evidence["hosts"][full("node1")]["rehearsal"]["balancer"]["heard"])


def test_balancer_that_goes_round_every_master(lab):
    cluster, load_balancer = behind_outside_lb(lab)
    load_balancer.haproxy(haproxy_config(MASTERS), port=8443)
    run = cluster.preflight()
    assert run.ids("fail", "warn") == set()
    assert {"lb.pool", "lb.unreachable", "lb.ends_tls", "lb.proxy_protocol"} <= run.ids("pass")


def test_balancer_that_keeps_a_client_on_one_master_is_proved_by_its_half_open_checks(lab, old_pythons):
    cluster, load_balancer = behind_outside_lb(lab, master2={"python": "2.7"}, master3={"python": "3.6"})
    spare = "".join(f"  server {name} {ADDRESSES[name]}:8443 check inter 1s weight 0\n" for name in MASTERS[1:])
    load_balancer.haproxy(haproxy_config(MASTERS[:1], options=STICKY) + spare, port=8443)
    run = cluster.preflight()
    assert backends_reached(cluster) == 1
    assert run.ids("fail", "warn") == set()
    assert "lb.pool" in run.ids("pass")


def test_balancer_as_the_installer_sets_it_up(lab):
    cluster, load_balancer = behind_outside_lb(lab)
    load_balancer.haproxy(haproxy_config(MASTERS, options=STICKY, check="check"), port=8443)
    run = cluster.preflight()
    assert run.ids("fail", "warn") == set()
    assert {"lb.pool", "lb.unreachable", "lb.ends_tls"} <= run.ids("pass")


@pytest.mark.parametrize("setting", [{}, {"options": STICKY}, {"check": ""}], ids=["checked", "sticky", "unchecked"])
def test_balancer_that_lacks_a_master(lab, setting):
    cluster, load_balancer = behind_outside_lb(lab)
    load_balancer.haproxy(haproxy_config(MASTERS[:2], **setting), port=8443)
    assert cluster.preflight().only("lb.pool", "fail")["hosts"] == [full("master3")]


@pytest.mark.parametrize(
    "checks",
    [
        ("inter 10s",) * 3,
        ("inter 30s rise 2",) * 3,
        ("inter 1s rise 1", "inter 1s rise 1", "inter 50s"),
        ("inter 1s rise 1", "inter 1s rise 1", "inter 1s fastinter 200ms downinter 50s"),
    ],
    ids=["10s", "30s", "one slow", "downinter"],
)
def test_slow_health_checks_raise_no_alarm(lab, checks):
    cluster, load_balancer = behind_outside_lb(lab)
    servers = "".join(f"  server {name} {ADDRESSES[name]}:8443 check {each}\n" for name, each in zip(MASTERS, checks))
    load_balancer.haproxy(haproxy_config(()) + servers, port=8443)
    run = cluster.preflight()
    assert run.ids("fail", "warn") == set(), run.output
    assert "lb.pool" in run.ids("pass") | (run.ids("unknown") if len(set(checks)) == 1 else set()), run.output


def test_backup_server_without_a_health_check_is_found_once_the_others_have_left(lab):
    cluster, load_balancer = behind_outside_lb(lab)
    load_balancer.haproxy(
        f"{haproxy_config(MASTERS[:2])}  server spare {ADDRESSES['master3']}:8443 backup\n", port=8443
    )
    assert "lb.pool" in cluster.preflight().ids("pass")


def test_balancer_that_keeps_clients_on_one_master_and_checks_no_health_leaves_the_pool_open(lab):
    cluster, load_balancer = behind_outside_lb(lab)
    load_balancer.haproxy(haproxy_config(MASTERS, options="balance first\n  retries 0", check="maxconn 99"), port=8443)
    run = cluster.preflight()
    assert run.ids("fail", "warn") == set()
    assert names(run.only("lb.pool", "unknown"), "no health check")


def test_balancer_that_ends_tls(lab):
    cluster, load_balancer = behind_outside_lb(lab)
    load_balancer.run("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=lb -keyout /run/lb.pem.key -out /run/lb.pem")
    load_balancer.haproxy(haproxy_config(MASTERS, bind="*:8443 ssl crt /run/lb.pem"), port=8443)
    assert cluster.preflight().ids("fail") == {"lb.ends_tls"}


def test_balancer_that_is_down(lab):
    cluster, _ = behind_outside_lb(lab)
    assert cluster.preflight().ids("fail") == {"lb.unreachable"}


def test_balancer_left_on_the_lb_host_by_an_earlier_run(lab):
    cluster = Cluster(lab)
    cluster["lb"].haproxy(haproxy_config(MASTERS), port=8443)
    run = cluster.preflight()
    assert run.ids("fail", "warn") == set()
    assert "lb.pool" in run.ids("pass")


@pytest.mark.parametrize(
    ("address", "interval", "prefix", "expected"),
    [
        ("127.0.0.1", "200ms", "", {"checks": ["127.0.0.1"] * 2}),
        ("::1", "200ms", "", {"checks": ["::1"] * 2}),
        ("127.0.0.1", "5s", "", {"checks": ["127.0.0.1"]}),
        ("127.0.0.1", "1h", "setpriv --bounding-set=-net_raw", {"checks": [], "misses_half_open": True}),
    ],
    ids=["IPv4", "IPv6", "rarer than the window", "no raw socket"],
)
def test_listener_notes_health_checks_that_never_connect(lab, address, interval, prefix, expected):
    host = lab.add_host("member", ADDRESSES["master1"])
    server = f"listen api\n  bind :80\n  server it {address}:8443 check inter {interval}\n"
    host.haproxy(f"defaults\n  timeout connect 5s\n{server}", port=80)
    listener = {"op": "listen", "protocol": "tcp", "port": 8443, "reply": "", "tokens": ["never"], "window": 4}
    # The second keeps the process alive past the first's window, as a host that started early is.
    requests = {
        "listener": listener | {"behind_lb": True, "ipv6": ":" in address},
        "idle": listener | {"port": 8444, "window": 11 if interval == "5s" else 0},
    }
    answer = host.run(f"{prefix} python3 -", stdin=probe_program(requests=requests, seconds=4)).stdout
    result = json.loads(answer)["results_by_key"]["listener"]
    assert result["strangers"] + result["half_open"] == expected["checks"]
    assert result.get("misses_half_open") == expected.get("misses_half_open")
