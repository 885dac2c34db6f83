"""For each rule of OpenShift 4: a change to the example site on which it fires, and a healthy look-alike."""

from tests.rules import boot_rules, config_rules, dns_rules, helper_rules, node_rules
from tests.rules import load_balancer_rules as balancer_rules
from tests.rules.site_changes import Rule
from tests.support.site4 import both, given, put

RULES = [
    *(rule for table in (config_rules, balancer_rules, helper_rules, dns_rules, boot_rules) for rule in table.RULES),
    Rule(
        "installer.unsupported_file",
        "unknown",
        "agent-config.yaml",
        put("install/agent-config.yaml", "kind: AgentConfig\n"),
        put("install/notes.txt", "agent-config.yaml\n"),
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
    *(Rule(*row) for row in node_rules.ROWS),
]
