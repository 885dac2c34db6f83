"""For each check of an installed cluster: faults, and healthy look-alikes on which it must pass."""

from typing import NamedTuple

from tests.lab import installed3 as three
from tests.lab.cluster import ADDRESSES, full
from tests.lab.installed4 import KUBECONFIG, SERVER
from tests.lab.kubernetes import READER_TOKEN, STRANGER_TOKEN
from tests.support import objects as o
from tests.support import site4
from tests.support.kubeconfigs import issue, kubeconfig
from tests.support.objects import drop, put
from tests.support.site4 import NODES, both, edit, given, without

LOOPBACK_DNS = "dnsmasq --no-daemon -C /dev/null --no-resolv --bind-interfaces --listen-address=127.0.0.1"


class Fault(NamedTuple):
    id: str
    status: str
    word: str
    step: object


class LookAlike(NamedTuple):
    name: str
    ids: str  # the checks that it might mislead
    step: object


def login(user=None, authority=None, server=SERVER, **cluster):
    """`user` may be a function of the API server."""

    def step(site):
        chosen = user(site.api) if callable(user) else user or site.api.admin
        site.files[KUBECONFIG] = kubeconfig(
            server, site.api.authority if authority is None else authority, chosen, **cluster
        )

    return step


def admin_for(*days):
    return lambda api: issue("system:admin", api.issuer, group="system:masters", days=days)


def refuse(match, by="refused"):
    return lambda site: getattr(site, by).append(match)


def on(method, *arguments):
    return lambda site: getattr(site, method)(*arguments)


def inventory(lines):
    return lambda site: setattr(site.cluster, "variables", lines)


def master_kubeconfig(user=None, authority=None, server=three.SERVER):
    def step(site):
        chosen = user(site.api) if callable(user) else user or site.api.admin
        site.write(
            "master1",
            "/etc/origin/master/admin.kubeconfig",
            kubeconfig(server, authority or site.api.authority, chosen),
        )

    return step


def etcd_on_loopback(site):
    site.replace("master2", "etcd", site.etcd_command("master2", clients="127.0.0.1"), 2379)


def fourth_etcd_host(site):
    site.cluster.variables = f"[etcd]\n{full('node1')}"


def renamed(name, new_name):
    def step(site):
        for path in [path for path in site.objects if path.endswith(full(name))]:
            site.objects[path.replace(full(name), new_name)] = site.objects.pop(path)

    return step


def bootstrap_runs(site):
    site.refused.clear()


WORKER1 = "worker1.ocp.example.test"
NODE = f"{o.NODES}/{WORKER1}"
BOOTSTRAP_LINE = edit(
    "haproxy.cfg",
    "  server master0 192.0.2.21:6443",
    "  server bootstrap 192.0.2.20:6443 check\n  server master0 192.0.2.21:6443",
)
NO_FILES = given(lb_config=[], dns_files=[], boot_files=[])
ROUTERS_ON_MASTERS = both(
    *(
        put(f"{o.ROUTERS}/router-{n}", o.pod(f"master{n}.ocp.example.test", f"192.0.2.2{n + 1}", o.ROUTER_LABELS))
        for n in (0, 1)
    )
)
WITH_ARBITER = both(
    edit(site4.CONFIG, "replicas: 3", "replicas: 2"),
    site4.append(site4.CONFIG, "arbiter: {name: arbiter, replicas: 1}"),
    NO_FILES,
)
ARBITER = f"{o.NODES}/master2.ocp.example.test"
ARBITER_JOINED = put(ARBITER, o.node("192.0.2.23", "arbiter"))

FAULTS_4 = [
    Fault("cluster.kubeconfig", "fail", "No such file", site4.remove(KUBECONFIG)),
    Fault("cluster.api", "fail", "refused", refuse("tcp dport 6443", "refused_by_lb")),
    Fault("cluster.api", "fail", "does not resolve", login(server="https://api.other.example.test:6443")),
    Fault("cluster.api_trust", "fail", "kube-apiserver-lb-signer", login(authority=issue("an earlier install"))),
    Fault("cluster.api_trust", "fail", "is ignored", login(authority=False, **{"insecure-skip-tls-verify": True})),
    Fault("cluster.api_trust", "fail", "mismatch", login(server="https://api-int.ocp.example.test:6443")),
    Fault("cluster.access", "fail", "401", login("an-old-token")),
    Fault("cluster.access", "fail", "expired at", login(admin_for(-9, -1))),
    Fault("cluster.access", "fail", "403", login(STRANGER_TOKEN)),
    Fault(
        "cluster.version",
        "fail",
        "not finished",
        put(o.VERSION, o.cluster_version(["Partial"], Available=False, Progressing=True)),
    ),
    Fault("cluster.version", "fail", "Failing=True", put(o.VERSION, o.cluster_version(Failing=True))),
    Fault(
        "cluster.version",
        "warn",
        "updating",
        put(o.VERSION, o.cluster_version(["Partial", "Completed"], Progressing=True)),
    ),
    Fault("cluster.version", "fail", "no ClusterVersion", drop(o.VERSION)),
    Fault("cluster.release", "warn", "4.15.2", put(o.VERSION, o.cluster_version(version="4.15.2"))),
    Fault(
        "cluster.operators",
        "fail",
        "not available: console",
        put(f"{o.OPERATORS}/console", o.operator(Available=False)),
    ),
    Fault("cluster.operators", "fail", "degraded: etcd", put(f"{o.OPERATORS}/etcd", o.operator(Degraded=True))),
    Fault(
        "cluster.operators", "warn", "progressing: ingress", put(f"{o.OPERATORS}/ingress", o.operator(Progressing=True))
    ),
    Fault("cluster.operators", "fail", "not reported", put(f"{o.OPERATORS}/dns", {})),
    Fault("cluster.node_missing", "fail", "worker1", both(given(nodes=NODES), drop(NODE))),
    Fault("cluster.node_missing", "fail", "1 of the 2 workers", both(NO_FILES, drop(NODE))),
    Fault("cluster.node_ready", "fail", WORKER1, put(NODE, o.node("192.0.2.32", Ready="Unknown"))),
    Fault("cluster.node_state", "warn", "DiskPressure", put(NODE, o.node("192.0.2.32", DiskPressure=True))),
    Fault("cluster.node_state", "warn", "cordoned", put(NODE, o.node("192.0.2.32", cordoned=True))),
    Fault("cluster.node_state", "fail", "localhost", put(f"{o.NODES}/localhost.localdomain", o.node("192.0.2.33"))),
    Fault(
        "certs.pending_requests",
        "fail",
        "Client CSRs",
        both(drop(NODE), put(f"{o.REQUESTS}/csr-a", o.request(WORKER1))),
    ),
    Fault(
        "certs.pending_requests", "fail", "Serving CSRs", put(f"{o.REQUESTS}/csr-b", o.request(WORKER1, serving=True))
    ),
    Fault("certs.pending_requests", "warn", "intruder", put(f"{o.REQUESTS}/csr-c", o.request("intruder"))),
    Fault("certs.near_expiry", "warn", "kubeconfig's user", login(admin_for(-1, 9))),
    Fault("certs.near_expiry", "warn", "should have renewed", put(o.SIGNERS, o.signers((-28, 2)))),
    Fault("certs.near_expiry", "fail", "expired", put(o.SIGNERS, o.signers((-3, -2)))),
    Fault("registry.storage", "warn", "Removed", put(o.REGISTRY, o.registry("Removed"))),
    Fault("registry.storage", "warn", "emptyDir", put(o.REGISTRY, o.registry(emptyDir={}))),
    Fault("registry.storage", "fail", "no storage", put(o.REGISTRY, o.registry())),
    Fault("registry.storage", "fail", "Pending", put(o.CLAIM, o.claim("Pending"))),
    Fault("cluster.router", "fail", "no pod", drop(o.ROUTERS)),
    Fault(
        "cluster.router",
        "warn",
        "CrashLoopBackOff",
        put(f"{o.ROUTERS}/router-1", o.pod(WORKER1, "192.0.2.32", o.ROUTER_LABELS, "CrashLoopBackOff")),
    ),
    Fault(
        "lb.routers",
        "fail",
        "contains none",
        both(ROUTERS_ON_MASTERS, refuse("tcp dport { 80, 443 }", "refused_by_lb")),
    ),
    Fault("lb.routers", "warn", WORKER1, without("haproxy.cfg", "worker1")),
    Fault("lb.routers", "unknown", "cannot be matched", ROUTERS_ON_MASTERS),
    Fault("lb.routers", "fail", "not through 192.0.2.5", both(NO_FILES, refuse("tcp dport 443", "refused_by_lb"))),
    Fault("lb.bootstrap", "warn", "6443", BOOTSTRAP_LINE),
    Fault("lb.bootstrap", "fail", "still answers", both(BOOTSTRAP_LINE, bootstrap_runs)),
    Fault("lb.bootstrap", "warn", "still runs", both(NO_FILES, given(nodes=NODES), bootstrap_runs)),
    Fault("dns.apps_router", "warn", "port 80", refuse("tcp dport 80", "refused_by_lb")),
    Fault(
        "cluster.console", "fail", "no console pod", put(o.CONSOLE, {"spec": {"host": "console.apps.ocp.example.test"}})
    ),
    Fault("cluster.console", "fail", "refused", refuse("tcp dport 443", "refused_by_lb")),
    Fault("cluster.console", "warn", "Removed", drop(o.CONSOLE)),
    Fault(
        "cluster.console",
        "fail",
        "no route yet",
        both(drop(o.CONSOLE), put(f"{o.OPERATORS}/console", o.operator(Available=False))),
    ),
    Fault(
        "lb.bootstrap",
        "warn",
        "not a node of",
        both(
            given(nodes=NODES[1:]),
            edit(
                "haproxy.cfg",
                "  server master0 192.0.2.21:6443",
                "  server old 192.0.2.19:6443 check\n  server master0 192.0.2.21:6443",
            ),
        ),
    ),
    Fault("cluster.node_missing", "warn", "2 of the 3 workers", edit(site4.CONFIG, "replicas: 2", "replicas: 3")),
    Fault(
        "certs.pending_requests",
        "fail",
        "approve csr-d",
        both(drop(NODE), put(f"{o.REQUESTS}/csr-d", o.request("dhcp-32"))),
    ),
    Fault(
        "certs.pending_requests", "fail", "was denied", put(f"{o.REQUESTS}/csr-e", o.request(WORKER1, True, "Denied"))
    ),
    Fault(
        "certs.pending_requests",
        "fail",
        "csr-f: Failed",
        put(f"{o.REQUESTS}/csr-f", o.request(WORKER1, True, "Approved Failed")),
    ),
    Fault(
        "cluster.node_missing",
        "fail",
        "(CSR) was denied",
        both(given(nodes=NODES), drop(NODE), put(f"{o.REQUESTS}/csr-g", o.request(WORKER1, False, "Denied"))),
    ),
    Fault("cluster.node_missing", "fail", "1 of the 2 workers", both(WITH_ARBITER, ARBITER_JOINED, drop(NODE))),
    Fault("cluster.node_missing", "fail", "0 of the 1 arbiters", both(WITH_ARBITER, drop(ARBITER))),
    Fault(
        "cluster.node_missing",
        "fail",
        "master2",
        both(WITH_ARBITER, drop(ARBITER), given(nodes=[*NODES[1:3], NODES[3] | {"role": "arbiter"}, *NODES[4:]])),
    ),
    Fault(
        "cluster.node_missing",
        "fail",
        "0 of the 1 arbiters",
        both(WITH_ARBITER, drop(ARBITER), given(nodes=[*NODES[1:3], *NODES[4:]])),
    ),
]

LOOK_ALIKES_4 = [
    LookAlike("a reader's token", "cluster.kubeconfig cluster.api cluster.access", login(READER_TOKEN)),
    LookAlike(
        "an address with a server name",
        "cluster.api_trust",
        login(server="https://192.0.2.21:6443", **{"tls-server-name": "api.ocp.example.test"}),
    ),
    LookAlike(
        "no updates, and not upgradeable",
        "cluster.version cluster.release cluster.operators",
        both(
            put(o.VERSION, o.cluster_version(["Completed", "Partial"], RetrievedUpdates=False)),
            put(f"{o.OPERATORS}/etcd", o.operator(Upgradeable=False)),
        ),
    ),
    LookAlike(
        "short names, and a node more",
        "cluster.node_missing cluster.node_ready cluster.node_state",
        both(
            given(nodes=[{"name": each["name"]} for each in NODES]),
            put(f"{o.NODES}/localhosting", o.node("192.0.2.33")),
        ),
    ),
    LookAlike(
        "a node known only by its address",
        "cluster.node_missing",
        given(nodes=[*NODES[:-1], {"name": "rack4", "role": "worker", "address": "192.0.2.32"}]),
    ),
    LookAlike(
        "requests that nobody waits for",
        "certs.pending_requests",
        both(
            put(f"{o.REQUESTS}/csr-joined", o.request(WORKER1)),
            put(f"{o.REQUESTS}/csr-late", o.request(WORKER1, serving=True, decision="Approved")),
            put(f"{o.REQUESTS}/csr-denied", o.request("intruder", decision="Denied")),
        ),
    ),
    LookAlike(
        "a denied request that an approved one has followed",
        "certs.pending_requests",
        both(
            put(f"{o.REQUESTS}/csr-first", o.request(WORKER1, serving=True, decision="Denied")),
            put(f"{o.REQUESTS}/csr-second", o.request(WORKER1, serving=True, decision="Approved")),
        ),
    ),
    LookAlike(
        "two masters and an arbiter",
        "cluster.node_missing",
        both(WITH_ARBITER, ARBITER_JOINED, given(lb_config=["haproxy.cfg"]), given(nodes=[*NODES[1:3], *NODES[4:]])),
    ),
    LookAlike("the first day's signer", "certs.near_expiry", put(o.SIGNERS, o.signers((-0.5, 0.5)))),
    LookAlike("a signer that was replaced", "certs.near_expiry", put(o.SIGNERS, o.signers((-30, -1), (-16, 14)))),
    LookAlike(
        "object storage", "registry.storage", both(put(o.REGISTRY, o.registry(s3={"bucket": "images"})), drop(o.CLAIM))
    ),
    LookAlike(
        "one router beside a shard's broken one",
        "cluster.router lb.routers dns.apps_router cluster.console",
        both(
            put(o.INGRESS, o.ingress(replicas=1)),
            put(f"{o.ROUTERS}/router-1", o.pod(WORKER1, "192.0.2.32", trouble="Error")),
            without("haproxy.cfg", "worker1"),
        ),
    ),
    LookAlike("members by name", "lb.routers", edit("haproxy.cfg", "192.0.2.32", WORKER1)),
    LookAlike(
        "bootstrap switched off in the pool",
        "lb.bootstrap",
        both(BOOTSTRAP_LINE, edit("haproxy.cfg", "192.0.2.20:6443 check", "192.0.2.20:6443 disabled")),
    ),
    LookAlike(
        "a master that was the bootstrap machine",
        "lb.bootstrap",
        edit("haproxy.cfg", "server master0", "server bootstrap"),
    ),
]

MASTER2, INFRA1, NODE1 = full("master2"), full("infra1"), full("node1")
API_POD = f"{o.CONTROL_PLANE}/master-api-{MASTER2}"

FAULTS_3 = [
    Fault(
        "cluster.kubeconfig",
        "fail",
        "admin.kubeconfig",
        on("write", "master1", "/etc/origin/master/admin.kubeconfig", None),
    ),
    Fault("cluster.api", "fail", "refused", master_kubeconfig(server=f"https://{full('master1')}:6443")),
    Fault("cluster.api_trust", "fail", "not trusted", master_kubeconfig(authority=issue("an earlier install"))),
    Fault("cluster.access", "fail", "403", master_kubeconfig(STRANGER_TOKEN)),
    Fault("installer.unreachable", "warn", NODE1, lambda site: site.down.add("node1")),
    Fault("cluster.control_plane", "fail", f"master-api-{MASTER2}", drop(API_POD)),
    Fault(
        "cluster.control_plane",
        "fail",
        "CrashLoopBackOff",
        put(API_POD, o.pod(MASTER2, ADDRESSES["master2"], trouble="CrashLoopBackOff")),
    ),
    Fault("cluster.control_plane", "fail", "master-api-master2, not", renamed("master2", "master2")),
    Fault(
        "cluster.master_api",
        "fail",
        MASTER2,
        on("refuse", "master2", f"ip saddr {ADDRESSES['master1']} tcp dport 8443"),
    ),
    Fault("lb.api", "fail", "refused", on("refuse", "lb", "tcp dport 8443")),
    Fault("etcd.health", "fail", MASTER2, on("refuse", "master2", "tcp dport 2379")),
    Fault("etcd.members", "fail", "not a member", fourth_etcd_host),
    Fault(
        "etcd.members",
        "unknown",
        "etcd-client.key",
        on("write", "master1", "/etc/origin/master/master.etcd-client.key", None),
    ),
    Fault("etcd.listen_address", "fail", "127.0.0.1:2379", etcd_on_loopback),
    Fault("ports.listening", "fail", "loopback", on("replace", "node1", "dnsmasq", LOOPBACK_DNS, 53)),
    Fault("ports.listening", "fail", "10250", on("replace", "node1", "kubelet")),
    Fault(
        "resolver.node_setup",
        "fail",
        "own dnsmasq",
        on("write", "node1", three.RESOLV_CONF, "search cluster.local\nnameserver 192.0.2.1\n"),
    ),
    Fault(
        "resolver.node_setup",
        "fail",
        "cluster.local",
        on("write", "node1", three.RESOLV_CONF, "nameserver 192.0.2.22\n"),
    ),
    Fault("resolver.node_setup", "fail", "is missing", on("write", "node1", three.NODE_RESOLV_CONF, None)),
    Fault("cluster.node_missing", "fail", NODE1, drop(f"{o.NODES}/{NODE1}")),
    Fault("cluster.node_ready", "fail", NODE1, put(f"{o.NODES}/{NODE1}", o.node(ADDRESSES["node1"], Ready=False))),
    Fault(
        "cluster.node_state", "warn", "cordoned", put(f"{o.NODES}/{NODE1}", o.node(ADDRESSES["node1"], cordoned=True))
    ),
    Fault(
        "certs.pending_requests", "fail", "approve csr-a", put(f"{o.REQUESTS}/csr-a", o.request(NODE1, serving=True))
    ),
    Fault("certs.near_expiry", "warn", "redeploy-certificates", master_kubeconfig(admin_for(-700, 20))),
    Fault("cluster.router", "fail", "no pod", drop(f"{o.HOSTED}/router")),
    Fault("cluster.router", "warn", "1 of 2", put(f"{o.DEPLOYMENTS}/router", {"spec": {"replicas": 2}})),
    Fault(
        "registry.running",
        "fail",
        "ErrImagePull",
        put(
            f"{o.HOSTED}/docker-registry-1-abcde",
            o.pod(INFRA1, ADDRESSES["infra1"], {"deploymentconfig": "docker-registry"}, "ErrImagePull"),
        ),
    ),
    Fault(
        "dns.apps_router",
        "fail",
        "does not resolve",
        inventory("openshift_master_default_subdomain=cloud.example.test"),
    ),
    Fault("dns.apps_router", "fail", "port 443", on("refuse", "infra1", "tcp dport 443")),
]

LOOK_ALIKES_3 = [
    LookAlike(
        "a reader's token",
        "cluster.kubeconfig cluster.api cluster.api_trust cluster.access cluster.master_api lb.api certs.near_expiry",
        master_kubeconfig(READER_TOKEN),
    ),
    LookAlike(
        "a node under its short name, cordoned as the inventory says",
        "cluster.node_missing cluster.node_ready cluster.node_state certs.pending_requests",
        both(
            put(f"{o.NODES}/{NODE1}", o.node(ADDRESSES["node1"], cordoned=True)),
            renamed("node1", "node1"),
            put(f"{o.REQUESTS}/csr-a", o.request("node1")),
            inventory(f"[nodes]\n{NODE1} openshift_schedulable=false"),
        ),
    ),
    LookAlike(
        "other pods that fail",
        "cluster.control_plane cluster.router registry.running",
        both(
            put(f"{o.CONTROL_PLANE}/helper", o.pod(MASTER2, ADDRESSES["master2"], trouble="Error")),
            put(f"{o.HOSTED}/router-1-deploy", o.pod(INFRA1, ADDRESSES["infra1"], trouble="Error")),
            put(
                f"{o.ROUTERS}/router-of-a-user",
                o.pod(INFRA1, ADDRESSES["infra1"], {"deploymentconfig": "router"}, "Error"),
            ),
        ),
    ),
    LookAlike(
        "a resolver without the hook's comment, and masters that could run a router",
        "resolver.node_setup ports.listening installer.unreachable",
        on(
            "write",
            "node1",
            three.RESOLV_CONF,
            "search example.test cluster.local\nnameserver 192.0.2.22\nnameserver 192.0.2.1\n",
        ),
    ),
    LookAlike(
        "etcd closed to all but the masters",
        "etcd.health etcd.members etcd.listen_address",
        on("refuse", "master2", "ip saddr != 192.0.2.11-192.0.2.13 tcp dport 2379"),
    ),
    LookAlike(
        "a wildcard that only users can reach",
        "dns.apps_router",
        on("refuse", "infra1", f"ip saddr {ADDRESSES['master1']} tcp dport {{ 80, 443 }}"),
    ),
]
