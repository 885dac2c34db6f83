"""The real HAProxy and nginx do with a node's connection what the unit tests expect lb.access to say."""

import base64

from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.tls import client_hello

from tests.lab.site import STREAM_MODULE
from tests.rules.source_rules import CASES, HAPROXY, NGINX
from tests.support.installer_output import DOMAIN
from tests.support.site4 import HELPER, planned

MASTER, WORKER = "192.0.2.21", "192.0.2.31"
SERVER = """
import socketserver, threading
class Answer(socketserver.BaseRequestHandler):
    def handle(self):
        if self.request.recv(4096):
            self.request.sendall(b"HTTP/1.0 200 OK\\r\\n\\r\\n")
for port in (80, 22623):
    threading.Thread(target=socketserver.ThreadingTCPServer(("", port), Answer).serve_forever).start()
"""
CLIENT = """
import base64, socket, sys
with socket.create_connection((sys.argv[1], int(sys.argv[2])), 5) as link:
    link.sendall(base64.b64decode(sys.argv[3]))
    print(link.recv(99))
"""


def is_let_in(helper, node, case):
    plan = planned(case.change)
    is_nginx = plan.options["lb_config"] == NGINX
    for name in plan.files.keys() & {HAPROXY, NGINX, "nodes.lst"}:
        # Only the machines that are up, so that no connection waits for another.
        kept = [
            line
            for line in plan.files[name].splitlines(keepends=True)
            if not line.strip().startswith("server ") or any(each in line for each in (MASTER, WORKER, ".121", "{"))
        ]
        helper.write(f"/run/site/{name}", "".join(kept))
    helper.run(
        f"nginx -c /run/site/{NGINX} -e /run/errors -g '{STREAM_MODULE} pid /run/lb.pid;' </dev/null >/run/out 2>&1"
        if is_nginx
        else f"cd /run/site && haproxy -D -p /run/lb.pid -f {HAPROXY}"
    )
    greeting = b"GET / HTTP/1.0\r\n\r\n" if case.port == 80 else client_hello(f"api-int.{DOMAIN}")
    call = ["python3", "-Sc", CLIENT, HELPER, str(case.port), base64.b64encode(greeting).decode()]
    answer = node.run(call, check=False).stdout
    helper.run("until [ -s /run/lb.pid ]; do sleep .05; done; kill $(cat /run/lb.pid); rm -f /run/lb.pid")
    helper.run("while ss -Hltn 'sport != :22' | grep -q .; do sleep .05; done")
    return " 200 " in answer


def test_real_programs_agree(lab):
    helper, node = lab.add_host("helper", HELPER), lab.add_host("node", MASTER)
    node.run(f"ip addr add {WORKER}/24 dev eth0")
    node.spawn(["python3", "-c", SERVER], port=22623)
    assert {case.name: is_let_in(helper, node, case) for case in CASES} == {case.name: case.is_let_in for case in CASES}
