"""The lab's 3.x site with what an install leaves: etcd on the masters, dnsmasq, HAProxy and listeners.

Each master passes its API port on to the one API server. /opt/site/start does a host's part of the install.
"""

import shutil
from concurrent.futures import ThreadPoolExecutor

from ansible.parsing.dataloader import DataLoader
from ansible_collections.shiftready.openshift.plugins.plugin_utils.ansible_adapter.inventory import named_inventory
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.postflight import openshift3
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.cluster_snapshot import Postflight
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import PostflightEvidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.host import HostEvidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.watch import ClusterWatcher

from tests.lab.cluster import ADDRESSES, DOMAIN, MASTERS, Cluster, full, haproxy_config
from tests.lab.kubernetes import ApiServer, LabVantage, program, router_config
from tests.lab.network import wait_until
from tests.support import objects
from tests.support.judging_runs import reported
from tests.support.kubeconfigs import issue, kubeconfig
from tests.support.saved import as_saved

SERVER = f"https://{full('cluster')}:8443"
RESOLV_CONF = "/etc/resolv.conf"
NODE_RESOLV_CONF = "/etc/origin/node/resolv.conf"
NODES = {full(name): address for name, address in ADDRESSES.items() if name != "lb"}
_HOLD_UDP = """import socket, sys, time
held = [socket.socket(type=socket.SOCK_DGRAM) for _ in sys.argv[1:]]
for each, port in zip(held, sys.argv[1:]):
    each.bind(("", int(port)))
time.sleep(3600)
"""
# Arguments: a name for the PID file, a port that the command must hold before this returns, and the command.
_DAEMON = """name=$1 port=$2; shift 2
setsid "$@" >>/run/site.log 2>&1 </dev/null &
echo $! >/run/site-$name.pid
until ss -Hlntup "sport = :$port" | grep -q "pid=$!,"; do
  kill -0 $! || { tail /run/site.log; exit 1; }
  sleep 0.02
done
"""
_END = """for file in /run/site-$1.pid; do
  [ -f $file ] || continue
  pid=$(cat $file); rm $file; kill -9 $pid
  while ls /proc/$pid/task/*/fd/* >/dev/null 2>&1; do sleep 0.05; done
done
"""


def _listen(*ports):
    return "".join(f"listen port{port}\n  bind *:{port}\n" for port in ports)


class Installed3:
    """A step may change `objects` and `cluster.variables`, or call the methods, which `prepare` undoes."""

    def __init__(self, lab, **options):
        self.lab, self._undo, self._is_started = lab, [], False
        self.cluster = Cluster(lab, records={full("*.apps"): ADDRESSES["infra1"]}, **options)
        self.api = ApiServer(lab, [full("cluster"), *map(full, MASTERS)])
        self.etcd_authority = issue("etcd-signer@1")
        self.etcd_client = issue("master", self.etcd_authority)
        (lab.dir / "etcd-client.pem").write_text(self.etcd_client.certificate + self.etcd_client.key)
        shutil.copy(program("etcd"), lab.dir / "etcd")
        for name in self.cluster.names:
            self._furnish(name)

    def _furnish(self, name):
        host, address = self.cluster[name], ADDRESSES[name]
        commands = {"haproxy": "haproxy -db -f /opt/site/haproxy.cfg"}
        files = {"daemon": _DAEMON, "end": _END, "hold.py": _HOLD_UDP}
        left = {}  # by the install
        if name == "lb":
            files["haproxy.cfg"] = haproxy_config(MASTERS, check="") + _listen(9000)
        else:
            files["haproxy.cfg"] = _listen(9100, 10256)
            files["kubelet.cfg"] = _listen(10250)
            commands["kubelet"] = "haproxy -db -f /opt/site/kubelet.cfg"
            commands["udp"] = "$(command -v python3 || echo python) /opt/site/hold.py 4789 8053"
            commands["dnsmasq"] = f"dnsmasq --no-daemon -C /dev/null --no-resolv --server={self.lab.controller.ip}"
            left[RESOLV_CONF] = f"# 99-origin-dns.sh\nsearch cluster.local {DOMAIN}\nnameserver {address}\n"
            left[NODE_RESOLV_CONF] = f"nameserver {self.lab.controller.ip}\n"
        if name == "infra1":
            files["haproxy.cfg"] += _listen(1936) + router_config(host, ["*"], full("apps"))
        if name in MASTERS:
            files["haproxy.cfg"] += _listen(8444, 8053, 8443) + f"  server api {self.lab.controller.ip}:6443\n"
            member = issue(full(name), self.etcd_authority, hosts=[full(name), address])
            files |= {"etcd.pem": member.certificate + member.key, "etcd-ca.crt": self.etcd_authority.certificate}
            commands["etcd"] = self.etcd_command(name)
            left |= {
                "/etc/origin/master/admin.kubeconfig": kubeconfig(SERVER, self.api.authority, self.api.admin),
                "/etc/origin/master/master.etcd-ca.crt": self.etcd_authority.certificate,
                "/etc/origin/master/master.etcd-client.crt": self.etcd_client.certificate,
                "/etc/origin/master/master.etcd-client.key": self.etcd_client.key,
            }
        files |= {f"left{path}": text for path, text in left.items()}
        ports = {"haproxy": 9000 if name == "lb" else 9100, "kubelet": 10250, "udp": 8053, "dnsmasq": 53, "etcd": 2379}
        files |= {f"start-{job}": f"sh /opt/site/daemon {job} {ports[job]} {line}\n" for job, line in commands.items()}
        copy = "cp -r /opt/site/left/etc/. /etc/\n" if left else ""
        files["start"] = f"set -e\n{copy}" + "".join(f"sh /opt/site/start-{job}\n" for job in commands)
        files["stop"] = "sh /opt/site/end '*'; rm -rf /etc/origin /run/etcd; cp /opt/site/resolv.conf /etc\n"
        host.run(f"mount -t tmpfs none /opt; mkdir /opt/site; cp {RESOLV_CONF} /opt/site")
        for path, text in files.items():
            host.write(f"/opt/site/{path}", text)

    def etcd_command(self, name, clients=""):
        address = ADDRESSES[name]
        members = ",".join(f"{full(each)}=https://{ADDRESSES[each]}:2380" for each in MASTERS)
        tls = " ".join(
            f"--{side}cert-file /opt/site/etcd.pem --{side}key-file /opt/site/etcd.pem "
            f"--{side}trusted-ca-file /opt/site/etcd-ca.crt --{side}client-cert-auth"
            for side in ("", "peer-")
        )
        return (
            f"/run/lab/etcd --name {full(name)} --data-dir /run/etcd --enable-v2 {tls} --initial-cluster {members} "
            f"--listen-peer-urls https://{address}:2380 --initial-advertise-peer-urls https://{address}:2380 "
            f"--listen-client-urls https://{clients or address}:2379 --advertise-client-urls https://{address}:2379"
        )

    def _everywhere(self, script):
        for name in self.cluster.names:
            self.cluster[name].run(["sh", f"/opt/site/{script}"])

    def prepare(self, *steps, installed=True):
        """Without `installed` the hosts are as new, and whatever a test then starts on them is ended afterwards."""
        while self._undo:
            self._undo.pop()()
        if installed != self._is_started:
            self._everywhere("start" if installed else "stop")
        self._is_started = installed
        if installed:
            wait_until(self._has_settled, self.cluster["master1"])
        else:
            self._undo.append(lambda: self._everywhere("stop"))
        self.objects, self.cluster.variables, self.down = objects.openshift3(NODES), "", set()
        for step in steps:
            step(self)
        self.api.hold(self.objects)
        self.cluster.write_inventory()
        return self

    def _has_settled(self):
        asked = {
            name: {
                "op": "fetch",
                "url": f"https://{ADDRESSES[name]}:2379/health",
                "identity": {"certificate": self.etcd_client.certificate, "key": self.etcd_client.key},
                "body": True,
            }
            for name in MASTERS
        }
        return all(result.get("status") == 200 for result in LabVantage(self.lab.controller).run(asked, 10).values())

    def write(self, name, path, text):
        """None removes the file."""
        host = self.cluster[name]
        earlier = host.run(["cat", path]).stdout
        self._undo.append(lambda: host.write(path, earlier))
        host.run(["rm", path]) if text is None else host.write(path, text)

    def refuse(self, name, match):
        self._undo.append(lambda: self.cluster[name].nft(""))
        self.cluster[name].nft(f"{match} reject with tcp reset")

    def replace(self, name, job, command="", port=None):
        """Ends a job, and starts the command in its place."""
        host = self.cluster[name]

        def end():
            host.run(["sh", "/opt/site/end", job])

        end()
        self._undo.append(lambda: (end(), host.run(["sh", f"/opt/site/start-{job}"])))
        if command:
            host.run(f"sh /opt/site/daemon {job} {port} {command}")

    def judged(self):
        return reported(self.evidence(), hands_over=True)

    def evidence(self):
        def visit(name):
            if name in self.down:
                return HostEvidence(unreachable="ssh: no route to host")
            results = LabVantage(self.cluster[name]).run(openshift3.HOST_FACTS | openshift3.HOST_REQUESTS, 20)
            return HostEvidence(results, results)

        evidence = PostflightEvidence(
            postflight=Postflight(3),
            inventory=named_inventory(DataLoader(), str(self.lab.dir / "hosts")),
            version="3.11.570",
        )
        with ThreadPoolExecutor() as pool:
            evidence.hosts = dict(zip(map(full, self.cluster.names), pool.map(visit, self.cluster.names)))
        ClusterWatcher(evidence, LabVantage(self.lab.controller), LabVantage(self.cluster["master1"])).watch(0, None)
        return as_saved(evidence)
