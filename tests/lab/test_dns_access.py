"""dns.access against the real named and dnsmasq, which a node on another host asks."""

import json
import random
import re
import sys

import pytest

from tests.lab.network import ZONES_LOADED
from tests.lab.site import ROOT, LiveSite, start
from tests.rules.dns_access_cases import BIND, DNSMASQ, PACKAGED_NAMED_CONF, apply_fix, named_conf
from tests.support.fake_site import evidence_of, on_helper
from tests.support.installer_output import DOMAIN
from tests.support.judging import assert_fires, assert_quiet, judged
from tests.support.site4 import FILES, HELPER, both, given, planned, put

NODE, UPSTREAM = "192.0.2.21", "192.0.2.9"
_ASK = f"""
import json, dns.message, dns.query
def resolves(name):
    try:
        query = dns.message.make_query(name, "A")
        return bool(dns.query.udp(query, "{HELPER}", source="{NODE}", timeout=1.5).answer)
    except (dns.exception.Timeout, OSError):
        return False
print(json.dumps(all(map(resolves, ["api-int.{DOMAIN}", "quay.io"]))))
"""
_FORWARDS = f'pid-file none; dnssec-validation no; forward only; forwarders {{ {UPSTREAM}; }}; directory "/srv";'


class Bench:
    """A helper that serves one configuration at a time, a node, and a server for the internet's names."""

    def __init__(self, lab, monkeypatch):
        self._lab, self._monkeypatch, self._runs = lab, monkeypatch, 0
        self.helper, self._node = lab.add_host("helper", HELPER), lab.controller
        self._node.run(f"ip addr add {NODE}/24 dev br0")
        self.helper.run("mount -t tmpfs none /srv")
        self.helper.add_nic("eth1", "203.0.113.5/24")
        for name in ("forward.zone", "reverse.zone"):
            self.helper.write(f"/srv/{name}", FILES[name])
        lab.add_host("upstream", UPSTREAM).dnsmasq({"quay.io": "198.51.100.7"})

    def serves(self, name, text):
        """Whether the node gets the names that it needs."""
        if name == "named.conf":
            text = text.replace("options {", f"controls {{ }}; options {{ {_FORWARDS}", 1)
            command, says = "named -g -n 1 -c /srv/named.conf", ZONES_LOADED
        else:
            text += f"server={UPSTREAM}\n"
            command, says = "dnsmasq --no-daemon -C /srv/dnsmasq.conf", "started"
        self.helper.write(f"/srv/{name}", text)
        self.helper.spawn(f"echo $$ >/srv/pid; exec {command}", says=says)
        answered = json.loads(self._node.run([sys.executable, "-c", _ASK]).stdout)
        self.helper.run("kill -9 $(cat /srv/pid); while ss -Hlntu | grep -q ':53 '; do sleep 0.02; done")
        return answered

    def findings(self, name, text):
        self._runs += 1
        files = [name, "forward.zone", "reverse.zone"] if name == "named.conf" else [name]
        nodes = [{"name": "master0", "role": "master", "address": NODE}]
        facts = on_helper({"ip addr": self.helper.run("ip -o addr show").stdout, "name server processes": ""})
        plan, folder = planned(both(put(name, text), given(dns_files=files, nodes=nodes), facts)), self._lab.dir
        plan.write(folder / str(self._runs))
        self._monkeypatch.chdir(folder / str(self._runs))
        return [each for each in judged(evidence_of(plan)).findings if each["id"] == "dns.access"]

    def assert_agreement(self, name, texts):
        found, verdicts = [], set()
        for text in texts:
            findings, is_served = self.findings(name, text), self.serves(name, text)
            verdicts.add(is_served)
            statuses = {each["status"] for each in findings}
            if not (statuses == {"pass"} if is_served else "fail" in statuses):
                found.append(f"{text}is served: {is_served}, but: {[each['message'] for each in findings]}")
        assert not found, "\n\n".join(found)
        assert verdicts == {True, False}


@pytest.fixture
def bench(lab, monkeypatch):
    return Bench(lab, monkeypatch)


def test_named_agrees(bench):
    bench.assert_agreement("named.conf", [named_conf(*case.parts) for case in BIND])


def _random_list(draw, depth=0):
    atoms = ("any", "none", "localhost", "localnets", NODE, "192.0.2/24", "192.0.2.128/25", "10/8")
    elements = (
        "!" * (draw.random() < 0.35)
        + (_random_list(draw, depth + 1) if depth < 2 and draw.random() < 0.4 else draw.choice(atoms))
        for _ in range(draw.randint(1, 3))
    )
    return f"{{ {' '.join(f'{each};' for each in elements)} }}"


def test_named_agrees_on_random_lists(bench):
    draw = random.Random(1)
    texts = [
        named_conf(
            f"allow-query {{ {draw.choice(['a', '!a'])}; {_random_list(draw)[2:]};", f"acl a {_random_list(draw)};"
        )
        for _ in range(40)
    ]
    bench.assert_agreement("named.conf", texts)


def test_dnsmasq_agrees(bench):
    texts = [FILES["dnsmasq.conf"] + "".join(f"{line}\n" for line in case.parts) for case in DNSMASQ]
    bench.assert_agreement("dnsmasq.conf", texts)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("named.conf", re.sub(r"(?m)^\s*(?:include|directory).*", "", PACKAGED_NAMED_CONF)),
        ("dnsmasq.conf", FILES["dnsmasq.conf"] + "interface=lo\nbind-interfaces\n"),
    ],
    ids=["named", "dnsmasq"],
)
def test_printed_fixes_cure_the_packaged_configuration(bench, name, text):
    assert not bench.serves(name, text)
    for finding in bench.findings(name, text):
        text = apply_fix(text, finding["fix"])
    assert bench.serves(name, text)
    assert [finding["status"] for finding in bench.findings(name, text)] == ["pass"]


@pytest.mark.parametrize(
    ("program", "text", "cause"),
    [
        (
            "named",
            named_conf(f'directory "{ROOT}"; dnssec-validation no; allow-query {{ localhost; }};'),
            "allow-query",
        ),
        ("dnsmasq", FILES["dnsmasq.conf"] + "except-interface=eth0\nbind-interfaces\n", "except-interface"),
    ],
    ids=["named", "dnsmasq"],
)
def test_configuration_of_the_running_server_is_found(lab, program, text, cause):
    site = LiveSite(lab, put(f"{program}.conf", text), given(dns_files=[]), programs=(program,))
    assert_fires(site.from_helper(), "dns.access", "fail", cause)


def test_changed_named_conf_counts_once_named_has_loaded_it(lab):
    site = LiveSite(lab, given(dns_files=[]), programs=())
    helper, key = site.helper, "/srv/rndc.key"
    controls = f'include "{key}"; controls {{ inet 127.0.0.1 allow {{ localhost; }} keys {{ rndc-key; }}; }};'
    helper.run(f"rndc-confgen -a -c {key} && cat {key} >/etc/bind/rndc.key")
    helper.write(f"{ROOT}/named.conf", named_conf(f'directory "{ROOT}"; dnssec-validation no;', controls))
    start(helper, "named")
    helper.run(f"sleep 2; echo >>{ROOT}/named.conf")  # file times count in whole seconds
    assert_fires(site.from_helper(), "dns.access", "unknown", "restart named")
    helper.run("rndc -s 127.0.0.1 reload")
    assert_quiet(site.from_helper(), "dns.access")
