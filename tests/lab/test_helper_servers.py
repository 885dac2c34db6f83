"""The real processes of a helper node are traced to the configurations that they run with."""

from tests.lab.site import ROOT
from tests.lab.test_helper_node import OPEN_NAMED, Helper, assert_not_ready
from tests.support.judging import assert_fires
from tests.support.site4 import HELPER, put

ONLY_ITSELF = f"""pid /run/web.pid; events {{}}
http {{ access_log off; server {{ listen 8080; root {ROOT}/www; allow {HELPER}; deny all; }} }}
"""


def test_what_only_the_machine_itself_gets_past(lab):
    only_itself = put("web.conf", ONLY_ITSELF)
    helper = Helper(lab, "controller", OPEN_NAMED, only_itself)
    helper.host.run("iptables -t nat -A PREROUTING -p tcp --dport 22623 -j REDIRECT --to-ports 2262")
    helper.host.run(f"sed 's/client 1m/client 2m/' {ROOT}/haproxy.cfg >{ROOT}/draft.cfg")
    helper.options["lb_config"] = [f"{ROOT}/draft.cfg"]
    assert helper.unusable("web", "balancer") == {"web", "balancer"}
    run = helper.preflight()
    assert_not_ready(run, "boot.access", "firewall.helper")
    assert_fires(run, "lb.running", "unknown", f"{ROOT}/haproxy.cfg")
