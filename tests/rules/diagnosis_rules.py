"""For each rule of a diagnosis: input on which it fires, and a look-alike on which it claims no cause."""

from typing import Any, NamedTuple

from tests.rules import agent_rules, must_gather_rules

API, INT = "https://api.ocp.example.test:6443/version", "https://api-int.ocp.example.test:22623/config/master"
NO_PODS = 'fatal: [m1.example.test]: FAILED! => {"msg": "Control plane pods didn\'t come up"}\n'
EXPIRED = "x509: certificate has expired or is not yet valid"


class Rule(NamedTuple):
    id: str
    status: str
    word: Any
    fault: Any  # text, or what the three-way probe saw
    healthy: Any


def journal(program, *messages, host="m1.example.test", day="Mar 02"):
    return "".join(f"{day} 10:00:0{n} {host} {program}[7]: {message}\n" for n, message in enumerate(messages))


def ignition(*errors, url=INT):
    return "".join(
        f'[ {n}.1] ignition[8]: GET {url}: attempt #{n}\n[ {n}.2] ignition[8]: GET error: Get "{url}": {error}\n'
        for n, error in enumerate(errors)
    )


def waiting(*errors, url=API):
    return "".join(f'DEBUG Still waiting for the Kubernetes API: Get "{url}": {error}\n' for error in errors)


def pull(error, registry="quay.io"):
    return journal(
        "release-image-download.sh",
        f'Error: initializing source docker://{registry}/ocp/release@sha256:1f: pinging container registry {registry}: Get "https://{registry}/v2/": {error}',
        host="bootstrap",
    )


def typed(command, output, host="lb"):
    return f"[root@{host} ~]# {command}\n{output}\n"


def beside_a_master(role):
    rows = f"master0.ocp.example.test Ready control-plane,master 9m v1.33.2\nthird.ocp.example.test Ready {role} 9m v1.33.2"
    return typed("oc get nodes", f"NAME STATUS ROLES AGE VERSION\n{rows}")


def listens(endpoint, process):
    return f'LISTEN 0 128 {endpoint} *:* users:(("{process}",pid=7,fd=3))'


def logged(day, *messages):
    return "".join(
        f'time="2024-03-{day}T09:00:00Z" level=info msg="{message}"\n'
        for message in ("OpenShift Installer 4.14.3", *messages)
    )


def probed(name, load_balancer, machine):
    """The result at the name, the load balancer and the machine: tls, open or refused."""
    ways = {"192.0.2.9": name, "192.0.2.5": load_balancer, "192.0.2.20": machine}
    calls = [
        {"address": a, "port": 22623, "outcome": met.replace("tls", "open"), "speaks": "tls" * (met == "tls")}
        for a, met in ways.items()
    ]
    return {
        "by_name": {"api-int.ocp.example.test": ["192.0.2.9"]},
        "balancer": ["192.0.2.5"],
        "machines": [{"name": "b", "role": "bootstrap", "address": "192.0.2.20"}],
        "calls": calls,
    }


def from_bootstrap(met, here="tls", other="tls", resolves=("192.0.2.9",), machine="tls"):
    """What the bootstrap machine met at 22623 and at the other port of api-int, and what this host met there."""
    ways = [("192.0.2.9", 22623, met), ("192.0.2.9", 6443, other), ("127.0.0.1", 22623, "tls")]
    ways += [(address, 22623, "dropped") for address in resolves if address != "192.0.2.9"]
    calls = [
        {"address": a, "port": port, "outcome": met.replace("tls", "open"), "speaks": "tls" * (met == "tls")}
        for a, port, met in ways
    ]
    seen = {"name": "b", "by_name": {"api-int.ocp.example.test": list(resolves)}, "calls": calls}
    return probed(here, here, machine) | {"from_bootstrap": seen}


SELF = "dial tcp: lookup api-int.ocp.example.test on [::1]:53: read udp [::1]:4->[::1]:53: read: connection refused"
NXDOMAIN = "dial tcp: lookup api-int.ocp.example.test on 192.0.2.2:53: no such host"
NO_ROUTE = waiting("dial tcp 192.0.2.5:6443: connect: no route to host")
PING = typed("ping -c1 192.0.2.5", "64 bytes from 192.0.2.5: icmp_seq=1 ttl=64 time=0.3 ms", "desk")
NO_PING = typed("ping -c1 192.0.2.5", "From 192.0.2.1 icmp_seq=1 Destination Host Unreachable", "desk")
AWAITED = 'failed: [m1.example.test] (item=api) => {"cmd": "oc get pod master-api-m1.example.test -o json", "stderr": "pods \\"master-api-m1.example.test\\" not found"}\n'
ROUTERS = typed(
    "oc get pods -n openshift-ingress -o wide",
    "router-default-6c7f-6b86b 1/1 Running 0 4m 192.0.2.21 master0.ocp.example.test",
)
NO_CONSOLE = typed("oc get co", "console 4.20.3 False True True 9m")
ROUTE = 'ERROR Cluster operator console Degraded is True: Get "https://console.apps.ocp.example.test/health": EOF\n'
MADE, WAITS = (
    "Generating Bootstrap Ignition Config...",
    "Waiting up to 20m0s for the Kubernetes API at https://api.ocp.example.test:6443...",
)
KUBELET = f"Get https://api-int.ocp.example.test:6443/api: {EXPIRED}"
PROXY = typed("env | grep -i proxy", "https_proxy=http://u:hunter2@proxy.example.test:3128")
DONE = typed("ls /opt/openshift/*.done", "/opt/openshift/cvo-bootstrap.done")
DOWN = "Server api/m0 is DOWN, reason:"
DENIED = f'{DOWN} Layer4 connection problem, info: "General socket error (Permission denied)", check duration: 0ms.'
POOL = typed("grep server haproxy.cfg", "  server bootstrap 192.0.2.20:6443 check")

# fmt: off
CSR = "csr-4x 9m system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"
HARMLESS = {
    "only AAAA is missing": typed("nslookup api.a.test", "Name: api.a.test\nAddress: 192.0.2.5\n** server can't find api.a.test: NXDOMAIN"),
    "etcd names after 4.3": logged("01") + typed("host etcd-0.a.test", "Host etcd-0.a.test not found: 3(NXDOMAIN)"),
    "a small helper": waiting("EOF") + typed("free -g", "Mem: 3 1 0", "helper"),
    "a live system": "Ignition: no config provided by user",
    "approved since": typed("oc get csr", f"{CSR} Pending") + typed("oc get csr", f"{CSR} Approved,Issued"),
    "corrected since": 'FATAL invalid "install-config.yaml" file: baseDomain: Invalid value\n' + f"INFO {WAITS}\n",
    "scheduled since": "0/3 nodes are available: 3 node(s) didn't match node selector.\nNormal Successfully assigned a/b to n1",
    "written since": "[ 5.1] coreos-livepxe-rootfs[7]: curl: (6) Could not resolve host: web.a.test\n[ 9.1] coreos-installer-service[9]: Install complete.",
    "a stranger without a lease": journal("dhcpd", "DHCPDISCOVER from 3c:22:fb:00:11:22 via eth0: no free leases"),
    "a catalogue": journal("crio", "pull registry.redhat.io/redhat/operator-index:v4: dial tcp: lookup registry.redhat.io on 192.0.2.2:53: no such host"),
    "a user's image": journal("kubelet", 'Failed to pull image "docker.io/library/app:1": requested access to the resource is denied'),
    "a trusted zone": waiting("dial tcp 192.0.2.5:6443: i/o timeout") + typed("firewall-cmd --list-all", "target: ACCEPT\nservices:\nports:"),
    "a second early": ignition("x509: certificate has expired or is not yet valid: current time 2024-03-02T09:00:00Z is before 2024-03-02T09:00:01Z"),
    "a typo by hand": '192.0.2.9 - - [02/Mar/2024] "GET /mastr.ign HTTP/1.1" 404 1 "-" "curl/7"\n192.0.2.21 - - [02/Mar/2024] "GET /master.ign HTTP/1.1" 200 1 "-" "Ignition/2"',
    "a selector on 4.x": logged("01") + typed("oc get events", "0/3 nodes are available: 3 node(s) didn't match node selector."),
}

RULES = [
    *(Rule(*row) for row in agent_rules.ROWS),
    Rule("resolver.no_nameserver", "fail", "::1", ignition(SELF, SELF, SELF), ignition(SELF, SELF, SELF, "EOF")),
    Rule("dns.missing_record", "fail", "api-int.ocp.example.test", ignition(NXDOMAIN), ignition(NXDOMAIN) + "[ 9.1] ignition[8]: GET result: OK\n"),
    Rule("dns.missing_record", "fail", "*.apps.ocp.example.test", "dial tcp: lookup oauth.apps.ocp.example.test on 172.30.0.10:53: no such host", journal("hyperkube", "dial tcp: lookup api.openshift.com on 192.0.2.2:53: no such host")),
    Rule("dns.missing_record", "fail", "api.ocp.example.test", typed("nslookup api.ocp.example.test", "** server can't find api.ocp.example.test: NXDOMAIN"), journal("rhsmd", "Could not resolve host: api.ocp.example.test")),
    Rule("hostname.not_a_name", "fail", "None", journal("origin-node", "Get https://None:8443/api: dial tcp: lookup None on 192.0.2.2:53: no such host"), journal("origin-node", "Get https://nonesuch:8443/api: dial tcp: lookup nonesuch on 192.0.2.2:53: no such host")),
    Rule("lb.ends_tls", "fail", 443, ROUTE.replace("EOF", "http: server gave HTTP response to HTTPS client"), ROUTE),
    Rule("dns.server", "fail", "192.0.2.3", ignition("dial tcp: lookup api-int.ocp.example.test on 192.0.2.3:53: read udp 192.0.2.21:4->192.0.2.3:53: i/o timeout"), waiting("dial tcp: lookup api.ocp.example.test on 192.0.2.3:53: server misbehaving") + "INFO API v1.27.6 up\n"),
    Rule("resolver.cluster_dns", "fail", "docker-registry.default.svc", 'fatal: [m1]: FAILED! => {"msg": "dial tcp: lookup docker-registry.default.svc on 192.0.2.2:53: no such host"}', "E0302 10:00:00.1 1 a.go:1] dial tcp: lookup metrics.ns.svc on 172.30.0.10:53: no such host"),
    Rule("resolver.node_resolv_conf", "fail", "NM_CONTROLLED", journal("origin-node", "open /etc/origin/node/resolv.conf: no such file or directory"), typed("nmcli d", "eth1 ethernet unmanaged --")),
    Rule("resolver.own_name_on_loopback", "fail", "m1.example.test", NO_PODS + typed("cat /etc/hosts", "127.0.0.1 localhost m1.example.test", "m1") + typed("ss -lntp", listens("192.0.2.11:2379", "etcd"), "m1"), NO_PODS + typed("cat /etc/hosts", "127.0.0.1 localhost\n192.0.2.11 m1.example.test", "m1")),
    Rule("dns.search_wildcard", "fail", "ocp.example.test", 'ERROR Get "https://quay.io/v2/": x509: certificate is valid for *.apps.ocp.example.test, not quay.io', NO_PODS + "search example.test\n" + typed("host foo.apps.example.test", "foo.apps.example.test has address 192.0.2.9")),
    Rule("firewall.blocked", "fail", 6443, NO_ROUTE + PING, NO_ROUTE + NO_PING),
    Rule("firewall.blocked", "fail", 6443, NO_ROUTE + typed("firewall-cmd --list-all", "services: ssh\nports: 22623/tcp"), NO_ROUTE + typed("firewall-cmd --list-all", "services: ssh\nports: 6000-7000/tcp")),
    Rule("address.unreachable", "fail", "192.0.2.5", NO_ROUTE + NO_PING, NO_ROUTE + PING),
    Rule("address.unreachable", "fail", "gateway", ignition(*["dial tcp 192.0.2.5:22623: connect: network is unreachable"] * 3), ignition(*["dial tcp 192.0.2.5:22623: connect: network is unreachable"] * 3, "EOF")),
    Rule("lb.selinux", "fail", 22623, 'type=AVC avc: denied { name_connect } for pid=5 comm="haproxy" dest=22623 tclass=tcp_socket permissive=0', 'type=AVC avc: denied { name_connect } for pid=5 comm="haproxy" dest=22623 tclass=tcp_socket permissive=1'),
    Rule("lb.health_check", "fail", "haproxy_connect_any", journal("haproxy", DENIED), journal("haproxy", DENIED, "Server api/m0 is UP, reason: Layer4 check passed")),
    Rule("lb.health_check", "warn", 400, journal("haproxy", f"{DOWN} Layer7 wrong status, code: 400"), journal("haproxy", f'{DOWN} Layer4 connection problem, info: "Connection refused"')),
    Rule("ports.taken", "fail", "httpd", journal("haproxy", "[ALERT] Starting frontend https: cannot bind socket [0.0.0.0:443]") + typed("ss -lntp", listens("*:443", "httpd")), journal("cupsd", "listen tcp :631: bind: address already in use")),
    Rule("ports.taken", "fail", "httpd", ROUTE + typed("ss -lntp", listens("*:443", "httpd")), ROUTE + typed("ss -lntp", listens("*:8080", "httpd"))),
    Rule("address.not_local", "fail", "203.0.113.9", journal("etcd", "listen tcp 203.0.113.9:2380: bind: cannot assign requested address"), journal("etcd", "listening for peers on https://203.0.113.9:2380")),
    Rule("lb.not_forwarding", "fail", 22623, ignition("EOF") + typed("curl -kI https://192.0.2.20:22623/healthz", "HTTP/1.1 200 OK"), ignition("EOF") + typed("curl -kI https://192.0.2.20:6443/healthz", "HTTP/1.1 200 OK")),
    Rule("lb.not_forwarding", "fail", 22623, ignition("dial tcp 192.0.2.5:22623: connect: connection refused") + typed("ss -lntp", f"{listens('*:6443', 'haproxy')}\n{listens('*:443', 'haproxy')}"), ignition("dial tcp 192.0.2.5:22623: connect: connection refused")),
    Rule("time.clock", "fail", "2024-03-01", ignition(f"{EXPIRED}: current time 2024-03-01T01:00:00Z is before 2024-03-02T09:00:00Z"), ignition(f"{EXPIRED}: current time 2024-03-04T01:00:00Z is after 2024-03-02T09:00:00Z")),
    Rule("time.clock", "fail", "before the certificate", logged("03", MADE) + journal("hyperkube", KUBELET), logged("01", MADE) + journal("hyperkube", KUBELET)),
    Rule("time.clock", "fail", "installer's clock", logged("02", WAITS) + ignition(f"{EXPIRED}: current time 2031-03-04T01:00:00Z is after 2024-03-03T08:00:00Z"), logged("04", WAITS) + ignition(f"{EXPIRED}: current time 2024-03-04T09:10:00Z is after 2024-03-03T08:00:00Z")),
    Rule("time.clock", "fail", "3 h 0 min", journal("origin-node", f"Get https://m1:8443/api: {EXPIRED}") + typed("date", "Sat Mar  2 07:00:00 UTC 2024", "n1") + typed("date", "Sat Mar  2 10:00:00 UTC 2024", "m1"), journal("origin-node", f"Get https://m1:8443/api: {EXPIRED}") + typed("date", "Sat Mar  2 05:00:00 EST 2024", "n1") + typed("date", "Sat Mar  2 10:00:00 UTC 2024", "m1")),
    Rule("certs.expired", "fail", "2024-03-02", logged("01", MADE) + journal("hyperkube", KUBELET), logged("02", MADE) + journal("hyperkube", KUBELET)),
    Rule("certs.expired", "fail", "2024-03-01", journal("hyperkube", KUBELET) + typed("openssl x509 -noout -dates", "notBefore=Feb 20 09:00:00 2024 GMT\nnotAfter=Mar  1 09:00:00 2024 GMT"), journal("hyperkube", KUBELET)),
    Rule("lb.ends_tls", "fail", "system:anonymous", 'fatal: [m1]: FAILED! => {"stderr": "User \\"system:anonymous\\" cannot list nodes"}', typed("curl -k https://m1:8443/x", '"message": "forbidden: User \\"system:anonymous\\" cannot get path \\"/x\\""')),
    Rule("lb.ends_tls", "fail", "mode tcp", waiting("http: server gave HTTP response to HTTPS client"), journal("hyperkube", 'User "system:anonymous" cannot list resource "nodes"')),
    Rule("certs.untrusted", "fail", "different runs", ignition("x509: certificate signed by unknown authority"), 'E0302 10:00:00.1 1 a.go:1] Get "https://10.128.0.9:8443/healthz": x509: certificate signed by unknown authority'),
    Rule("certs.untrusted", "fail", "update-ca-trust", 'ERROR Post "https://vc.example.test/sdk": x509: certificate signed by unknown authority\nFATAL failed to fetch Cluster', ROUTE.replace("EOF", "x509: certificate signed by unknown authority")),
    Rule("certs.wrong_name", "fail", "api.old.example.test", waiting("x509: certificate is valid for api.old.example.test, not api.ocp.example.test"), typed("curl https://192.0.2.20:6443", "x509: certificate is valid for api.ocp.example.test, not 192.0.2.20")),
    Rule("ignition.download", "fail", "/master.ign", '192.0.2.21 - - [02/Mar/2024:10:00:00 +0000] "GET /master.ign HTTP/1.1" 404 19\n', '192.0.2.21 - - [02/Mar/2024:10:00:00 +0000] "GET /master.ign HTTP/1.1" 404 19\n192.0.2.21 - - [02/Mar/2024:10:09:00 +0000] "GET /master.ign HTTP/1.1" 200 19\n'),
    Rule("boot.download", "fail", "rootfs.img", "[ 3.1] coreos-livepxe-rootfs[8]: Fetching rootfs image from http://192.0.2.2/rootfs.img...\n[ 3.2] coreos-livepxe-rootfs[8]: curl: (22) The requested URL returned error: 404\n", '192.0.2.21 - - [02/Mar/2024:10:00:00 +0000] "GET /favicon.ico HTTP/1.1" 404 19\n'),
    Rule("boot.download", "fail", "192.0.2.2:8080", ignition("dial tcp 192.0.2.2:8080: connect: connection refused", url="http://192.0.2.2:8080/bootstrap.ign"), ignition("dial tcp 192.0.2.2:8080: connect: connection refused", url="http://192.0.2.2:8080/bootstrap.ign") + "[ 9.1] ignition[8]: Ignition finished successfully\n"),
    Rule("ignition.config_server", "warn", "normal", ignition("EOF"), ignition("EOF") + "[ 9.1] ignition[8]: GET result: OK\n"),
    Rule("registry.login", "fail", "quay.io", pull("unauthorized: access to the requested resource is not authorized"), pull("unauthorized: authentication required") + journal("systemd", "Finished Download the OpenShift Release Image.", host="bootstrap")),
    Rule("registry.image", "fail", "m.example.test:5000", pull("manifest unknown", "m.example.test:5000"), journal("crio", "pulling image registry.example.test/redhat/community-operator-index:v4: manifest unknown")),
    Rule("registry.image", "fail", "registry.ci.openshift.org", pull("manifest unknown", "registry.ci.openshift.org"), journal("kubelet", "dial tcp: lookup amd64.origin.releases.ci.openshift.org on 192.0.2.2:53: no such host")),
    Rule("address.unreachable", "warn", "SSH", "ssh: connect to host b.a.test port 22: No route to host", "ssh: connect to host b.a.test port 22: Connection refused"),
    Rule("registry.certificate", "fail", "subjectAltName", pull("x509: certificate relies on legacy Common Name field", "m.example.test:5000"), journal("dnf", "SSL certificate problem: self signed certificate")),
    Rule("registry.unreachable", "fail", "quay.io", pull("dial tcp 203.0.113.9:443: i/o timeout"), pull('(Mirrors also failed: [m.example.test/a@sha256:1f: manifest unknown]): Get "https://quay.io/v2/": dial tcp 203.0.113.9:443: i/o timeout')),
    Rule("proxy.no_proxy", "fail", "api.ocp.example.test", waiting("Forbidden") + PROXY, waiting("Forbidden") + PROXY + "no_proxy=.example.test\n"),
    Rule("proxy.refuses", "fail", "192.0.2.8:3128", pull("proxyconnect tcp: dial tcp 192.0.2.8:3128: connect: connection refused"), pull("dial tcp 192.0.2.8:443: connect: connection refused")),
    Rule("proxy.refuses", "fail", "Proxy Authentication Required", pull("Proxy Authentication Required"), PROXY),
    Rule("proxy.ignored", "fail", "quay.io", pull("dial tcp 203.0.113.9:443: i/o timeout") + PROXY, pull("dial tcp 192.0.2.9:443: i/o timeout", "m.example.test") + PROXY + "no_proxy=.example.test\n"),
    Rule("hostname.pod_name", "fail", "master-api-vm7", AWAITED + typed("docker ps", "k8s_api_master-api-vm7_kube-system_1a_0"), AWAITED + typed("oc get pods", "master-api-m2.example.test 1/1 Running 0 2m")),
    Rule("hostname.localhost", "fail", "localhost", journal("hyperkube", 'node "localhost" not found', host="localhost"), journal("bootkube.sh", "Starting", host="localhost") + journal("hyperkube", 'node "localhost" not found', host="localhost")),
    Rule("installer.ansible_version", "fail", "2.8", "fatal: [m1]: FAILED! => {\"msg\": \"'dict object' has no attribute 'results'\"}", "ansible-playbook 2.8.5\n" + NO_PODS),
    Rule("address.etcd", "fail", "198.51.100.7", NO_PODS + typed("ss -lntp", listens("198.51.100.7:2379", "etcd"), "m1") + typed("getent hosts m1.example.test", "192.0.2.11 m1.example.test", "m1"), NO_PODS + typed("ss -lntp", listens("192.0.2.11:2379", "etcd"), "m1") + typed("getent hosts m1.example.test", "192.0.2.11 m1.example.test", "m1")),
    Rule("etcd.unreachable", "warn", "192.0.2.11:2379", journal("origin-master-api", "dial tcp 192.0.2.11:2379: connect: connection refused"), journal("bootkube.sh", "dial tcp 192.0.2.11:2379: connect: connection refused")),
    Rule("cluster.masters_absent", "warn", "192.0.2.22", {"control-plane/192.0.2.22/": ""}, {"control-plane/192.0.2.22/failed-units.txt": "0 loaded units listed."}),
    Rule("cluster.bootstrap_step", "warn", "config-bootstrap.done", DONE, DONE + "/opt/openshift/.bootkube.done\n"),
    Rule("lb.ingress_pool", "fail", "master0", ROUTERS + typed("grep 443 haproxy.cfg", "server worker0 192.0.2.31:443 check"), ROUTERS + typed("grep 443 haproxy.cfg", "server worker0 192.0.2.31:443 check\nserver m0 192.0.2.21:443 check")),
    Rule("lb.ingress_pool", "warn", "only to workers", ROUTERS + NO_CONSOLE + beside_a_master("worker"), ROUTERS + NO_CONSOLE + beside_a_master("arbiter")),
    Rule("cluster.csr_pending", "fail", "approve", "csr-4x 9m kubernetes.io/kube-apiserver-client-kubelet system:serviceaccount:openshift-machine-config-operator:node-bootstrapper <none> Pending", "csr-4x 9m kubernetes.io/kubelet-serving system:node:w0 <none> Approved,Issued"),
    Rule("cluster.operator", "warn", "ingress", "ingress 4.14.3 False True True 9m", "ingress 4.14.3 True False False 9m"),
    Rule("lb.bootstrap_left", "warn", 6443, "INFO It is now safe to remove the bootstrap resources\n" + waiting("EOF") + POOL, waiting("EOF") + POOL),
    Rule("system.memory", "fail", "etcd", journal("kernel", "Out of memory: Killed process 7 (etcd)"), journal("kernel", "Out of memory: Killed process 7 (firefox)")),
    Rule("system.memory", "warn", "7.6 GB", waiting("EOF") + typed("free -h", "Mem: 7.6Gi 7.1Gi 120Mi", "master0"), waiting("EOF") + typed("free -h", "Mem: 7.6Gi 7.1Gi 120Mi", "worker0")),
    Rule("system.disk", "fail", "/var/lib/containers", journal("crio", "write /var/lib/containers/a: no space left on device"), journal("crio", "write /run/containers/a: no space left on device")),
    Rule("etcd.slow_disk", "fail", "10 ms", journal("etcd", *["wal: sync duration of 4.2s, expected less than 1s"] * 3), journal("etcd", 'read-only range request "a" took too long (120ms) to execute')),
    Rule("installer.failed_task", "warn", "a : b", "TASK [a : b] ***\nfatal: [m1]: FAILED! => {}\n", "TASK [a : b] ***\nfatal: [m1]: FAILED! => {}\n...ignoring\n"),
    Rule("firewall.blocked", "fail", 6443, NO_ROUTE + typed("iptables -S", "-A INPUT -p tcp --dport 22 -j ACCEPT\n-A INPUT -j REJECT --reject-with icmp-host-prohibited"), NO_ROUTE + typed("iptables -S", "-A INPUT -p tcp --dport 6443 -j ACCEPT\n-A INPUT -j REJECT --reject-with icmp-host-prohibited")),
    Rule("firewall.blocked", "fail", "answers ping", NO_ROUTE + "--- 192.0.2.5 ping statistics ---\n3 packets transmitted, 3 received", NO_ROUTE + "--- 192.0.2.5 ping statistics ---\n3 packets transmitted, 0 received"),
    Rule("boot.download", "fail", "refused", "[ 9.1] coreos-installer-service[9]: for url (http://192.0.2.2/b.ign): tcp connect error: Connection refused", journal("zincati", "for url (http://192.0.2.2/b.ign): tcp connect error: Connection refused")),
    Rule("ignition.download", "fail", "chmod", "(13)Permission denied: [client 192.0.2.20:4] AH00132: file permissions deny server access: /var/www/bootstrap.ign", "-rw-r-----. 1 root root 291744 Apr 14 09:02 bootstrap.ign"),
    Rule("dns.missing_record", "fail", "api-int", journal("bootkube.sh", "Unable to resolve API_INT_URL api-int.a.test"), journal("bootkube.sh", "Unable to resolve API_INT_URL api-int.a.test", "Successfully resolved API_INT_URL api-int.a.test")),
    Rule("dns.search_wildcard", "fail", "example.test", NO_PODS + typed("cat /etc/resolv.conf", "search example.test") + typed("dig +short q7zk.example.test", "192.0.2.9") + typed("dig +short p0o9.example.test", "192.0.2.9"), NO_PODS + typed("cat /etc/resolv.conf", "search example.test") + typed("dig +short lb.example.test", "192.0.2.9") + typed("dig +short console.example.test", "192.0.2.9")),
    Rule("proxy.no_proxy", "fail", "work without it", waiting("EOF") + PROXY + typed(f"curl -k --noproxy '*' {API}", "{"), waiting("EOF") + PROXY),
    Rule("proxy.no_proxy", "fail", "Forbidden", "Unable to connect to the server: Forbidden\n" + typed("echo $https_proxy", "http://p:3128"), "Error from server (Forbidden): nodes is forbidden\n" + PROXY),
    Rule("certs.expired", "fail", "2024-03-02", ignition(EXPIRED) + typed("ls -l", "-rw-r--r-- 1 a a 9 Mar  1 09:02 bootstrap.ign") + typed("date", "Mon Mar  4 09:00:00 UTC 2024"), ignition(EXPIRED) + typed("ls -l", "-rw-r--r-- 1 a a 9 Mar  4 08:02 bootstrap.ign") + typed("date", "Mon Mar  4 09:00:00 UTC 2024")),
    Rule("address.etcd", "fail", "192.0.2.11", NO_PODS + typed("grep LISTEN etcd.conf", "ETCD_LISTEN_CLIENT_URLS=https://10.0.2.15:2379", "m1") + typed("dig +short m1.example.test", "192.0.2.11", "m1"), NO_PODS + typed("grep LISTEN etcd.conf", "ETCD_LISTEN_CLIENT_URLS=https://192.0.2.11:2379", "m1") + typed("dig +short m1.example.test", "192.0.2.11", "m1")),
    Rule("lb.selinux", "fail", 6443, journal("setroubleshoot", "SELinux is preventing /usr/sbin/haproxy from name_bind access on the tcp_socket port 6443."), journal("setroubleshoot", "SELinux is preventing /usr/sbin/cupsd from name_bind access on the tcp_socket port 6443.")),
    Rule("address.inside_cluster_network", "warn", "10.128.0.0/14", NO_PODS + typed("ip a", "inet 10.129.4.7/24 scope global eth0"), NO_PODS + typed("ip a", "inet 10.129.0.1/23 scope global tun0")),
    Rule("lb.ends_tls", "fail", "load balancer", '{"plays": [{"tasks": [{"hosts": {"m1": {\n"failed": true,\n"stderr": "User \\"system:anonymous\\" cannot list nodes"}}}]}]}', '{"plays": [{"tasks": [{"hosts": {"m1": {\n"failed": false}}}]}]}'),
    Rule("installer.failed_task", "warn", "m1", "Start the node...\n  m1 failed | msg: timed out\n", "Start the node...\n  m1 done\n"),
    Rule("dns.not_at_balancer", "fail", "192.0.2.9", probed("refused", "tls", "tls"), probed("tls", "tls", "tls")),
    Rule("lb.layer", "fail", "pool", probed("open", "open", "tls"), probed("open", "open", "refused")),
    Rule("firewall.load_balancer", "fail", 22623, from_bootstrap("unreachable", here="tls"), from_bootstrap("refused", here="refused", other="refused")),
    Rule("dns.on_bootstrap", "fail", "does not resolve", from_bootstrap("tls", resolves=()), from_bootstrap("tls")),
    Rule("cluster.not_serving", "fail", 22623, probed("open", "open", "refused"), probed("open", "open", "tls")),
]
# fmt: on
RULES += map(Rule._make, must_gather_rules.ROWS)
