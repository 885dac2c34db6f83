"""The example site of an agent-based install, as a step that replaces the user-provisioned one."""

import yaml

from tests.support.ansible_run import ROOT
from tests.support.fake_site import network
from tests.support.site4 import HELPER

EXAMPLE = ROOT / "examples/agent"
AGENT_CONFIG = "install/agent-config.yaml"
API_VIP, INGRESS_VIP = "192.0.2.10", "192.0.2.11"
MASTER0, MASTER1, MASTER2 = MASTERS = "192.0.2.21", "192.0.2.22", "192.0.2.23"
MACS = {address: [f"52:54:00:00:{address[-2:]}:0{port}" for port in (1, 2)] for address in MASTERS}
STRANGER = "52:54:00:99:99:99"
FILES = {
    str(path.relative_to(EXAMPLE)): path.read_text()
    for path in EXAMPLE.rglob("*")
    if path.is_file() and "shiftready-report" not in path.parts
}
OPTIONS = {name.removeprefix("shiftready_"): value for name, value in yaml.safe_load(FILES["site.yml"]).items()}
RECORDS = {
    "ntp.example.test": HELPER,
    "mirror.example.test": "192.0.2.40",
    "api.ocp.example.test": API_VIP,
    "api-int.ocp.example.test": API_VIP,
    "*.apps.ocp.example.test": INGRESS_VIP,
    **{f"master{number}.ocp.example.test": address for number, address in enumerate(MASTERS)},
}


def agent_example(plan):
    plan.files, plan.options = dict(FILES), dict(OPTIONS)


def agent_network(**state):
    return network(**{"servers": {HELPER: RECORDS}, **state})
