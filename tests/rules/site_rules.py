"""For each rule of OpenShift 4: a change to the example site on which it fires, and a healthy look-alike."""

import re

from tests.rules import (
    add_node_rules,
    agent_config_rules,
    boot_rules,
    config_rules,
    dns_rules,
    helper_rules,
    installer_rules,
    mirror_rules,
    node_rules,
    refusal_rules,
    shape_rules,
    taken_rules,
)
from tests.rules import load_balancer_rules as balancer_rules
from tests.rules.site_changes import Rule
from tests.support.site4 import FILES, both, given, put, remove


def _only_pools_in(domain):
    pools = re.sub(r"server (\w+) [\d.]+", rf"server \1 \1.{domain}", FILES["haproxy.cfg"])
    return both(put("haproxy.cfg", pools), remove("nginx.conf"))


RULES = [
    *(rule for table in (config_rules, balancer_rules, helper_rules, dns_rules, boot_rules) for rule in table.RULES),
    Rule(
        "installer.unsupported_file",
        "unknown",
        "image-based-config.yaml",
        put("install/image-based-config.yaml", "kind: ImageBasedConfig\n"),
        put("install/notes.txt", "image-based-config.yaml\n"),
        left_out=True,
    ),
    Rule(
        "installer.discovery",
        "unknown",
        "haproxy.cfg",
        both(given(install_dir=".", lb_config=[]), put("haproxy.cfg", "g\0l\0o\0b\0a\0l\0")),
        both(given(install_dir=".", lb_config=[]), put("haproxy.cfg.bak", "g\0l\0o\0b\0a\0l\0")),
        left_out=True,
    ),
    Rule(
        "installer.stray_file",
        "warn",
        "opc.example.test",
        both(given(install_dir=".", lb_config=[]), _only_pools_in("opc.example.test")),
        both(given(install_dir=".", lb_config=[]), _only_pools_in("lab.example.test")),
        left_out=True,
    ),
    *add_node_rules.RULES,
    *shape_rules.RULES,
    *installer_rules.RULES,
    *(Rule(*row) for row in node_rules.ROWS),
    *mirror_rules.RULES,
    *refusal_rules.RULES,
    *taken_rules.RULES,
    *agent_config_rules.RULES,
]
