"""Faults and healthy look-alikes for the hosts that serve the nodes, on OpenShift 4."""

from tests.unit.fake_site import listeners, network
from tests.unit.site_changes import (
    Rule,
    closed,
    input_rules,
    selinux,
)

# fmt: off
RULES = [
    Rule("lb.selinux", "fail", "setsebool", selinux("off", ss=""), selinux("on")),
    Rule("ports.balancer", "fail", "httpd", network(lb_host={"ss": listeners(ports=(6443, 22623, 80)) + listeners("httpd", [443])}), network(lb_host={"ss": listeners() + listeners("httpd", [8080])})),
    Rule("ports.balancer", "fail", 22623, closed("refused", 22623, lb_host={"ss": listeners(ports=(6443, 443, 80))}), network(lb_host={"ss": ""})),
    Rule("firewall.balancer", "fail", 22623, input_rules("-A INPUT -p tcp --dport 22623 -j DROP"), input_rules("-A INPUT -s 192.0.2.0/24 -j ACCEPT", "-A INPUT -p tcp --dport 22623 -j DROP")),
]
# fmt: on
