"""Sites whose names and logs hold text that some format would take for its own."""

import json

from tests.rules.sites import of_hosts, of_logs, of_site
from tests.support.site4 import NODES, given

# Written without spaces or capitals, so that readers which split or lower a name keep it whole.
PIECES = ("<script>alert</script>", "{{7*7}}", "$(id)", "`id`", "[x](x)", "]]>", "|", "*x*")
ONE_LINE = "".join(PIECES) + "'\"&amp;\\"
HOSTILE = f"{ONE_LINE} <img src=x> {{{{ 7*7 }}}}\nid\r\n# injected\x1b[31m\x1b]0;x\x07\x00\u202e\ud800 ../"


def three():
    """One host has the text for its name in the inventory, and gets a script, a record and a place in a pool."""
    evidence = of_hosts(
        without="[lb]\nlb.example.com",
        inventory="openshift_master_cluster_hostname=api.example.com",
        records={"api.example.com": "10.0.0.5", "m2.example.com": None},
        blocked=[("10.0.0.12", 2379)],
        m2={"hostname": "M2.example.com", "hosts_file": f"127.0.0.1 {ONE_LINE}\n"},
        m3={"addresses": ("10.0.0.13",), "machine_id": "m2" * 16},
        n1={"hostname": HOSTILE},
    )
    del evidence["hosts"]["lb.example.com"]
    return json.loads(json.dumps(evidence).replace("m3.example.com", json.dumps(HOSTILE)[1:-1]))


def four():
    nodes = [*NODES[:-1], {**NODES[-1], "name": HOSTILE}, {"name": f"{HOSTILE}2", "role": "worker"}]
    return of_site(given(lb_config=[], boot_files=[], nodes=nodes))


def logs():
    """Of a known error little is quoted, so this is one that no rule knows."""
    line = f"level=fatal msg=failed to frobnicate: {ONE_LINE} {{{{ 7*7 }}}} \x1b[31m\x07\n"
    return of_logs({"a\nid\x1b[31m$(id).log": line})


SITES = {"3.x": three, "4.x": four, "logs": logs}
