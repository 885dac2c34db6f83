"""The readers against the programs that really read these files: every test file, and variants of the example."""

import json
import os
import re
import sys

import pytest
import yaml
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.openshift4.site import Site4
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.dns.zone_origin import reverse_name
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.installer.ignition import read_ignition

from tests.lab.network import ZONES_LOADED, LabError
from tests.lab.site import STREAM_MODULE
from tests.rules import file_variants, site_rules
from tests.support.ansible_run import ROOT
from tests.support.fake_site import evidence_of
from tests.support.installer_output import ignition_files
from tests.support.saved import opened
from tests.support.site4 import CONFIG, FILES, Plan, given, planned

_ASK = """
import json, sys, dns.message, dns.query
def ask(name, kind):
    reply = dns.query.udp(dns.message.make_query(name, kind), "127.0.0.1", timeout=5)
    found = [each.to_text() for records in reply.answer if records.rdtype.name == kind for each in records]
    return sorted(" ".join(text.split()[-2:]).rstrip(".").lower() for text in found)
print(json.dumps([ask(*question) for question in json.load(sys.stdin)]))
"""


def case_plan(folder):
    variables = yaml.safe_load((folder / "case.yml").read_text())["vars"]
    options = {name.removeprefix("shiftready_"): value for name, value in variables.items()}
    return Plan({path.name: path.read_text() for path in folder.iterdir()}, options)


def plans(option):
    """Each once, by the files that the option names."""
    found = [
        *map(case_plan, sorted((ROOT / "tests/cases/preflight-4").iterdir())),
        *(planned(step) for rule in site_rules.RULES for step in (rule.fault, rule.healthy)),
        *(planned(variant.change) for variant in file_variants.VARIANTS),
    ]
    distinct = {}
    for plan in found:
        names = plan.options.get(option) or []
        names = [names] if isinstance(names, str) else names
        if names and all(name in plan.files for name in names):
            distinct.setdefault(tuple(plan.files[name] for name in names), (plan, names))
    return list(distinct.values())


@pytest.fixture
def read(lab, monkeypatch):
    def site_of(plan):
        folder = lab.dir / f"site{len(os.listdir(lab.dir))}"
        plan.write(folder)
        monkeypatch.chdir(folder)
        plan.network.clear()
        given(offline=True)(plan)
        return Site4(opened(evidence_of(plan)))

    return site_of


def is_refused(problems):
    """What only newer releases of a program refuse is a warning, and the lab's are new."""
    return any(problem.fatal or "refuses" in problem.reason for problem in problems)


def test_balancers_are_refused_as_by_their_programs(lab, read):
    differences, refusals = [], set()
    # A file that is refused before any reader sees it gives no balancer.
    for plan, load_balancer in (
        (one, each) for one, _ in plans("lb_config") for each in read(one).files.load_balancers
    ):
        name = load_balancer.file
        # Host names, maps and certificates are checked by other means.
        hosts = {m.host for f in load_balancer.frontends for p in f.pools for m in p.servers if m.host[:1].isalpha()}
        hosts |= set(re.findall(r"(?m)^\s*bind ([a-z][\w.-]*):\d", plan.files[name]))
        lab.controller.write("/etc/hosts", "".join(f"127.0.0.9 {host}\n" for host in hosts))
        for path in re.findall(r"\bmap\((/etc/[^,)]+)", plan.files[name]):
            lab.controller.write(path, "")
        if "ssl crt" in plan.files[name]:
            continue
        module = "" if "load_module" in plan.files[name] else STREAM_MODULE
        lab.run("id nginx || useradd nginx; echo 1 >/proc/sys/net/ipv4/ip_nonlocal_bind")
        command = (
            f"haproxy -c -f {name}" if name.endswith(".cfg") else f"nginx -t -e stderr -c $PWD/{name} -g '{module}'"
        )
        done = lab.run(command, cwd=os.getcwd(), check=False)
        refusals.add(bool(done.returncode))
        if bool(done.returncode) != is_refused(load_balancer.problems):
            differences.append((plan.files[name], done.stderr, load_balancer.problems))
    assert (differences, refusals) == ([], {False, True})


def test_dhcpd_files_are_refused_as_by_dhcpd(lab, read):
    differences, refusals = [], set()
    lab.controller.write("/etc/rndc.key", "")  # the reader leaves included keys unread
    for plan, _ in plans("boot_files"):
        for dhcp in (each for each in read(plan).files.dhcp if each.program == "dhcpd"):
            done = lab.run(["dhcpd", "-t", "-cf", dhcp.file], cwd=os.getcwd(), check=False)
            refusals.add(bool(done.returncode))
            if bool(done.returncode) != is_refused(dhcp.problems):
                differences.append((plan.files[dhcp.file], done.stderr, dhcp.problems))
    assert (differences, refusals) == ([], {False, True})


def _questions(site):
    records = [record for source in site.files.dns for record in source.records if not record.on_lease]
    names = {record.name.replace("*", "any") for record in records if not record.name.endswith(".arpa")}
    names |= {f"{label}.{name}" for name in (*names, site.known_domain) for label in ("x", "api", "a.b")}
    pointers = {reverse_name(record.value) for record in records if record.type in ("A", "AAAA")}
    pointers |= {record.name for record in records if record.type == "PTR"}
    asked = [(name, kind) for name in sorted(names) if not name.endswith(".") for kind in ("A", "AAAA", "SRV")]
    asked += [(name, "PTR") for name in sorted(pointers)]
    return [(name, kind) for name, kind in asked if not site.dns.file_source.is_leased(name)]


def _serve(lab, sources, names):
    """False if the program refuses the files."""
    folder = os.getcwd()
    if sources[0].program == "dnsmasq":
        # Only the records matter here, not where it listens or forwards to.
        text = (lab.dir / folder / names[0]).read_bytes().splitlines(keepends=True)
        elsewhere = (
            b"interface",
            b"listen-address",
            b"bind-",
            b"port=",
            b"server",
            b"except-interface",
            b"dhcp-range",
            b"enable-tftp",
            b"tftp-root",
            b"user",
            b"group",
        )
        (lab.dir / folder / "served.conf").write_bytes(
            b"".join(line for line in text if not line.startswith(elsewhere))
        )
        test, command = f"dnsmasq --test -C {names[0]}", "dnsmasq --no-daemon --no-resolv --no-hosts -C served.conf"
    else:
        zones = "".join(f'zone "{each.zones[0]}" {{ type master; file "{each.file}"; }};\n' for each in sources)
        options = (
            f'options {{ directory "{folder}"; pid-file none; recursion no; dnssec-validation no; }}; controls {{ }};\n'
        )
        (lab.dir / folder / "served.conf").write_text(options + zones)
        test, command = "named-checkconf -z served.conf", "named -g -n 1 -c served.conf"
    if lab.run(test, cwd=folder, check=False).returncode:
        return False
    says = "" if sources[0].program == "dnsmasq" else ZONES_LOADED
    try:
        lab.controller.spawn(f"cd {folder}; echo $$ >/run/served.pid; exec {command}", port=53, says=says)
    except LabError as error:  # dnsmasq finds some faults only when it starts
        if "has ended" not in str(error):
            raise
        return False
    return True


def test_dns_files_give_the_answers_of_their_servers(lab, read):
    lab.run("ip link add eth0 type bridge")  # dnsmasq looks up the device that shared-network names
    differences = []
    for plan, names in plans("dns_files"):
        site = read(plan)
        sources = site.files.dns
        if names == ["named.conf"]:  # test_dns_access.py serves those
            continue
        is_served = _serve(lab, sources, names)
        parts = [*sources, *(each for each in site.files.dhcp if each.program == "dnsmasq")]
        if is_served == is_refused(problem for part in parts for problem in part.problems):
            differences.append((plan.files[names[0]], is_served, [part.problems for part in parts]))
        if is_served:
            questions = _questions(site)
            real = json.loads(lab.run([sys.executable, "-c", _ASK], stdin=json.dumps(questions)).stdout)
            ours = [sorted(site.dns.file_source.ask(*question).values) for question in questions]
            differences += [each for each in zip(questions, real, ours) if each[1] != each[2]]
            lab.run("kill -9 $(cat /run/served.pid); while ss -Hlntu sport = :53 | grep -q .; do sleep 0.02; done")
    assert differences == []


def test_ignition_files_are_refused_as_by_ignition_validate(lab):
    """Debian's build reads spec 3 only."""
    made = [plan.files for plan in (planned(variant.change) for variant in file_variants.VARIANTS)]
    texts = {
        text
        for files in (*made, ignition_files(FILES[CONFIG]))
        for name, text in files.items()
        if name.endswith(".ign")
    }
    differences = []
    for text in texts:
        done = lab.run("ignition-validate -", stdin=text, check=False)
        if bool(done.returncode) != is_refused(problems := read_ignition(text, "")[0].problems):
            differences.append((text[:300], done.stdout, done.stderr, problems))
    assert differences == []
