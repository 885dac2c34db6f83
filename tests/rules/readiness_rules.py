"""The rows of host_rules.py for a 3.x host's system, clock, links, content and certificates."""

import atexit
import shutil
import tempfile
import textwrap
from pathlib import Path

from tests.rules.inventory_rules import Rule
from tests.support.fake_machine import (
    LANDMARKS,
    REPOSITORIES,
    TRACKING,
    cpuinfo,
    df,
    docker,
    files,
    ip_link,
    meminfo,
    ntp_reply,
    os_release,
    shown,
)
from tests.support.pki import CA, issue

FOLDER = Path(tempfile.mkdtemp(prefix="certificates-"))
atexit.register(shutil.rmtree, FOLDER)
INTERMEDIATE = issue("Issuing CA", signer=CA, is_ca=True, use_rsa=True)
CONSOLE = issue("console", "console.example.com", signer=INTERMEDIATE)
FORERUNNER = issue("Example CA", is_ca=True, days=-1, key=CA.private_key)
NAMESAKE = issue("Example CA", is_ca=True)


def has(host, output, inventory="", **fields):
    return {host: {"output": output, **fields}, "inventory": inventory}


def sees(host, start, change, inventory="", **more):
    machine = {"results": {start: change}}
    return {host or "everywhere": machine, "inventory": inventory, **more}


def root(free, *rows, kind="xfs"):
    return {"df": df(("/dev/sda1", kind, 100, free, "/"), *rows)}


def marks(*paths):
    return {"landmarks": {"paths": [*LANDMARKS, *paths]}}


def rhel(version, kernel="3.10.0-1160.el7"):
    return has("n1", {"/etc/os-release": os_release("rhel", version, "fedora")}, identity={"kernel": kernel})


def thin_pool(used, **more):
    sizes = {
        "Data_Space_Used": used,
        "Data_Space_Total": "10 GB",
        "Metadata_Space_Used": "1 MB",
        "Metadata_Space_Total": "100 MB",
    }
    return {"docker info": docker("devicemapper", Pool_Name="docker--vg-docker--pool", **sizes, **more)}


def clock(host, seconds, **echo):
    return {host: {"clock": (seconds - 0.1, seconds + 3), "results": {"echo": {"ahead": -seconds, **echo}}}}


def offers(*versions, without=""):
    def change(result):
        kept = [
            row
            for row in result.get("found", [])
            if not row.startswith(
                ("origin ", "origin-node ", "atomic-openshift ", "atomic-openshift-node ", f"{without} ")
            )
        ]
        names = ("origin", "origin-node", "atomic-openshift", "atomic-openshift-node")
        return result | (
            {"found": kept + [f"{name} {each}" for name in names for each in versions]} if "found" in result else {}
        )

    return change


def manifests(status):
    return lambda result: result | {"manifests": dict.fromkeys(result.get("manifests", {}), status)}


def lacks(word):
    return lambda result: (
        result | {"manifests": {name: 404 if word in name else 200 for name in result.get("manifests", {})}}
    )


def stops(outcome, **details):
    return lambda result: {
        "outcome": outcome,
        "host": result["host"],
        "proxy": result["proxy"],
        "step": "greeting",
        **details,
    }


def repository(*lines):
    return {REPOSITORIES: files(own="\n".join(["[own]", "baseurl=http://yum.example.com/own", *lines]))}


def saved(text):
    path = FOLDER / f"{len(list(FOLDER.iterdir()))}.pem"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return str(path)


def commented(pem, position, comment="# renewed in 2024-03"):
    lines = pem.splitlines()
    return saved("\n".join([*lines[:position], comment, *lines[position:], ""]))


def pair(leaf=CONSOLE, *, above=INTERMEDIATE.pem, variable="master_named_certificates", **changes):
    entry = {"certfile": saved(leaf.pem + above), "keyfile": saved(leaf.key()), "cafile": saved(CA.pem), **changes}
    value = [entry] if variable == "master_named_certificates" else entry
    return {"inventory": f"openshift_{variable}={value}\nopenshift_master_default_subdomain=apps.example.com"}


def routed(leaf):
    lines = pair(leaf, variable="hosted_registry_routecertificates")["inventory"]
    return {"inventory": f"{lines}\nopenshift_hosted_registry_routehost=registry.example.com"}


def signed(*names, **settings):
    return issue("server", *names, signer=INTERMEDIATE, **settings)


ENTERPRISE = "openshift_deployment_type=openshift-enterprise\noreg_url=r.example.com/ose-${component}:${version}"
MIRROR = "oreg_url=r.example.com:5000/okd/origin-${component}:${version}"
LOGIN = "oreg_auth_user=reader\noreg_auth_password=hunter2"
PROXY = "openshift_https_proxy=http://user:hunter2@proxy.example.com:3128"
NO_DOCKER = {"docker info": {"missing": True, "error": "No such file or directory"}}
NO_DAEMON = {"chronyc": {"text": "506 Cannot talk to daemon", "rc": 1}}
PEERS = (
    "     remote           refid      st t when poll reach   delay   offset  jitter\n"
    + "=" * 78
    + "\n{}10.0.0.1        .GPS.            1 u   33   64  377    0.412   -0.120   0.031\n"
)
IMAGES = "\n".join(
    f"quay.io/openshift/origin-{name}:v3.11"
    for name in ("pod", "haproxy-router", "docker-registry", "deployer", "node")
)
WRITES = {"asked": {"etcd_dir": "/var/lib/etcd"}}
ROUTER = "hosted_router_certificate"


def environment(no_proxy):
    return {"https_proxy": "http://proxy.example.com:3128", "NO_PROXY": no_proxy}


NOT_RELIED_ON = [
    ("time.skew", "hosts/*/survey//*chrony*", "Without an NTP server, the controller's clock stands in."),
    ("time.skew", "hosts/*/survey//etc/ntp*", "The same."),
    ("time.skew", "hosts/*/survey/chronyc", "The same."),
    ("time.skew", "hosts/*/rehearsal/ntp *", "The same."),
    ("time.skew", "hosts/*/rehearsal/echo *", "The clocks are then compared over SSH, and the error shown is wider."),
    ("address.mtu", "hosts/lb.example.com/survey/ip addr", "It looks up which addresses several hosts share."),
    ("registry.packages", "hosts/*/rehearsal/repository *", "Another repository offers every package."),
    ("dns.from_nodes", "openshift4/network/answers/*", "The claim then leaves the vantage host's answers out."),
]

# fmt: off
RULES = [
    Rule("system.os", "fail", "Debian", has("n1", {"/etc/os-release": os_release("debian", "12", "")}), has("n1", {"/etc/os-release": os_release("fedora", "28", "")}, "ansible_python_interpreter=/usr/bin/python3")),
    Rule("system.os", "warn", "Python 3", has("n1", {"/etc/os-release": os_release("fedora", "28", "")}), {}),
    Rule("system.os", "fail", "8.6", rhel("8.6"), rhel("7.9")),
    Rule("system.os", "warn", "7.4", rhel("7.3"), rhel("7.4")),
    Rule("system.os", "fail", "aarch64", has("n1", {}, identity={"architecture": "aarch64"}), has("n1", {}, identity={"architecture": "ppc64le"})),
    Rule("system.init", "fail", "systemd", has("n1", {"landmarks": {"paths": []}}), {}),
    Rule("system.init", "fail", "cgroup v2", has("n1", marks("/sys/fs/cgroup/cgroup.controllers")), has("lb", marks("/sys/fs/cgroup/cgroup.controllers"))),
    Rule("system.init", "fail", "cgroup_disable", has("n1", {"landmarks": {"paths": LANDMARKS[:1]}}), {}),
    Rule("system.kernel", "fail", "957.27.2", rhel("7.6", "3.10.0-957.el7.x86_64"), rhel("7.6", "3.10.0-957.27.2.el7.x86_64")),
    Rule("system.cpu", "warn", "2 CPUs", has("m1", {"/proc/cpuinfo": cpuinfo(2)}), has("n1", {"/proc/cpuinfo": cpuinfo(2)})),
    Rule("system.memory", "fail", "16 GiB", has("m1", {"/proc/meminfo": meminfo(14.9)}), has("m1", {"/proc/meminfo": meminfo(15.01)})),
    Rule("system.memory", "fail", "8 GiB", has("n1", {"/proc/meminfo": meminfo(3.7)}), has("n1", {"/proc/meminfo": meminfo(3.7)}, "openshift_check_min_host_memory_gb=4")),
    Rule("system.memory", "warn", "does not check", has("n1", {"/proc/meminfo": meminfo(3.7)}), {}, "3.4"),
    Rule("system.disk", "fail", "40 GB", has("m1", root(39)), has("m1", root(30, ("/dev/sdb", "xfs", 20, 11, "/var/lib/docker")))),
    Rule("system.disk", "fail", "/var", has("m1", root(30, ("tmpfs", "tmpfs", 20, 20, "/var/tmp"), ("/dev/sdb", "xfs", 20, 20, "/variable"))), has("n1", root(16))),
    Rule("system.disk", "fail", "15 GB", has("n1", root(11)), has("n1", root(11), "openshift_check_min_host_disk_gb=10")),
    Rule("system.disk", "fail", "50 GB", has("n1", root(45), "openshift_check_min_host_disk_gb={'/var': {'oo_nodes_to_config': 50}}"), has("m1", root(45), "openshift_check_min_host_disk_gb={'/var': {'oo_etcd_to_config': 41}}")),
    Rule("system.disk", "fail", "/tmp", has("n1", root(50, ("/dev/sdb", "xfs", 1, 0.5, "/tmp"))), has("n1", root(50, ("tmpfs", "tmpfs", 1, 0.5, "/tmp")))),
    Rule("system.selinux", "fail", "permissive", has("n1", {"getenforce": "Permissive"}, ENTERPRISE), has("n1", {"getenforce": "Permissive"})),
    Rule("system.selinux", "warn", "skip_sanity_checks", has("n1", {"getenforce": "Permissive"}, f"{ENTERPRISE}\nskip_sanity_checks=true"), {}),
    Rule("system.selinux", "fail", "mls", has("n1", {"/etc/selinux/config": "SELINUXTYPE=mls"}, ENTERPRISE), {"inventory": ENTERPRISE}),
    Rule("system.selinux", "warn", "disabled", has("n1", {"getenforce": "Disabled"}), has("lb", {"getenforce": "Disabled"})),
    Rule("system.selinux", "unknown", "printed nothing", has("n1", {"getenforce": ""}), {}),
    Rule("system.os", "unknown", "blank", has("n1", {"/etc/os-release": "\n"}), {}),
    Rule("system.selinux", "warn", "reboot", has("n1", {"/etc/selinux/config": "SELINUX=disabled"}), {}),
    Rule("system.leftovers", "fail", "cluster ID mismatch", has("m2", marks("/var/lib/etcd/member")), has("n1", marks("/var/lib/etcd/member"))),
    Rule("system.leftovers", "warn", "uninstall", has("m2", marks("/var/lib/etcd/member", "/etc/etcd/ca.crt")), has("m2", marks("/var/lib/etcd/member", "/etc/etcd/ca.crt"), "[new_nodes]\nn1.example.com")),
    Rule("system.leftovers", "warn", "ca-bundle.crt", has("m1", {"master CA": "BEGIN CERTIFICATE\n" * 2}), has("m1", {"master CA": "BEGIN CERTIFICATE"})),
    Rule("system.leftovers", "fail", "node.kubeconfig", has("n1", marks("/etc/origin/node/node.kubeconfig")), has("n1", marks("/etc/origin/node/node.kubeconfig")) | has("m1", marks("/etc/origin/master/ca.crt"))),
    Rule("system.container_storage", "fail", "btrfs", has("n1", {"docker info": docker("btrfs")}), has("lb", {"docker info": docker("btrfs")})),
    Rule("system.container_storage", "fail", "loopback", has("n1", thin_pool("1 GB", Data_loop_file="/var/lib/docker/data")), has("n1", thin_pool("1 GB"))),
    Rule("system.container_storage", "fail", "95%", has("n1", thin_pool("9.5 GB")), has("n1", thin_pool("9.5 GB"), results={"vgs": {"text": "  docker-vg 10737418240B"}})),
    Rule("system.container_storage", "fail", "extfs", has("n1", {"docker info": docker(Backing_Filesystem="extfs")}), {}),
    Rule("system.container_storage", "fail", "3.10.0-514", has("n1", {}, identity={"kernel": "3.10.0-327.el7.x86_64"}), has("n1", {}, identity={"kernel": "3.10.0-514.el7.x86_64"})),
    Rule("system.container_storage", "fail", "nearly full", has("n1", root(5)), has("n1", root(5), "max_overlay_usage_percent=97")),
    Rule("system.container_storage", "fail", "1.12", has("n1", {"docker info": docker(version="1.10.3", Backing_Filesystem="xfs"), **marks("/run/ostree-booted")}), has("n1", marks("/run/ostree-booted"))),
    Rule("system.container_storage", "warn", "ext4", has("n1", NO_DOCKER | root(50, kind="ext4")), has("n1", NO_DOCKER)),
    Rule("system.container_storage", "warn", "ftype=0", has("n1", NO_DOCKER, results={"xfs_info": {"text": "ascii-ci=0 ftype=0"}}), has("n1", NO_DOCKER)),
    Rule("system.container_storage", "unknown", "docker info", has("n1", {"docker info": {"text": "", "rc": 1, "stderr": "Error response from daemon"}}), has("n1", {"docker info": {"text": "", "rc": 1, "stderr": "Cannot connect to the Docker daemon. Is the docker daemon running?"}})),
    Rule("system.container_storage", "unknown", "first starts", has("n1", NO_DOCKER | {"/etc/sysconfig/docker-storage-setup": "DEVS=/dev/sdb"}), {}),
    Rule("etcd.slow_disk", "warn", "25", sees("m2", "write", {"milliseconds": [2] * 97 + [25] * 3}, **WRITES), sees("m2", "write", {"milliseconds": [2] * 99 + [900]}, **WRITES)),
    Rule("etcd.slow_disk", "fail", "SSD", sees("m2", "write", {"milliseconds": [200] * 20}, **WRITES), WRITES),
    Rule("etcd.slow_disk", "unknown", "memory", sees("m2", "write", {"folder": "/run"}, **WRITES), WRITES),
    Rule("time.skew", "fail", "m3", clock("m3", 600), {"everywhere": {"clock": (100, 103)}}),
    Rule("time.skew", "fail", "apart", clock("m2", -200) | clock("m3", 200), {}),
    Rule("time.skew", "warn", "2.00 s", clock("m3", 2), clock("n1", 2)),
    Rule("time.skew", "warn", "etcd", clock("m3", 1.5), clock("m3", 1.5, trip=1.2)),
    Rule("time.skew", "unknown", "not precise", {"n1": {"clock": (-1, 300), "results": {"echo": lambda _: {}}}}, {"n1": {"clock": (-1, 300)}}),
    Rule("time.skew", "warn", "10.0.0.1", sees("", "ntp", ntp_reply(lead=900)), {"everywhere": {"clock": (900, 901)}}),
    Rule("time.skew", "warn", "240", {"m3": clock("m3", 600)["m3"] | {"output": NO_DAEMON}}, {}),
    Rule("time.sync", "warn", "Neither", has("n1", NO_DAEMON), has("n1", NO_DAEMON | {"ntpq": PEERS.format("*")})),
    Rule("time.sync", "warn", "ntpd runs", has("n1", NO_DAEMON | {"ntpq": PEERS.format(" ")}), has("lb", NO_DAEMON)),
    Rule("time.sync", "warn", "Not synchronised", has("n1", {"chronyc": TRACKING.replace("Normal", "Not synchronised")}), has("n1", {"chronyc": TRACKING.replace("Normal", "Insert second")})),
    Rule("time.sync", "warn", "7F7F0101", has("n1", {"chronyc": TRACKING.replace("0A000001", "7F7F0101")}), {}),
    Rule("time.sync", "warn", "slowly", has("n1", {"chronyc": TRACKING.replace("0.000012345", "87.1")}), {}),
    Rule("time.ntp_servers", "warn", "dropped", sees("n1", "ntp", lambda _: {"outcome": "dropped"}), has("n1", {"/etc/chrony.conf": files(chrony="server 10.0.0.1\npool gone.example.com")}, results={"ntp gone": lambda _: {"outcome": "unresolved"}})),
    Rule("time.ntp_servers", "warn", "not in sync itself", sees("n1", "ntp", ntp_reply(first=0xE4, stratum=0)), {}),
    Rule("address.latency", "warn", "150 ms", sees("m2", "echo", {"trip": 0.15}), sees("n1", "echo", {"trip": 0.15})),
    Rule("address.latency", "unknown", "4789", sees("m2", "echo", lambda _: {"late": True}), {}),
    Rule("address.loss", "warn", "2 of 50", sees("m2", "echo", {"answered": 48}), sees("n1", "echo", {"answered": 48})),
    Rule("address.loss", "fail", "15 of 50", sees("m2", "echo", {"answered": 35}), {}),
    Rule("address.mtu", "fail", "1400", sees("n1", "echo", {"sizes": [128, 1400]}), sees("n1", "echo", {"sizes": [128, 1400]}, "openshift_node_sdn_mtu=1350")),
    Rule("address.mtu", "fail", "to n1.example.com: 1500 bytes were lost", sees("", "echo n1", {"sizes": [128, 1400]}), {}),
    Rule("address.mtu", "fail", "to m3.example.com: 1500 bytes were lost", sees("", "echo m3", {"sizes": [128, 1400]}), {}),
    Rule("address.mtu", "unknown", "both directions", sees("", "echo n1", lambda _: {}), {}),
    Rule("address.mtu", "fail", "1450", has("n1", {"ip link": ip_link(1450)}), has("n1", {"ip link": ip_link(9000)})),
    Rule("address.mtu", "fail", "1550", {"inventory": "openshift_node_sdn_mtu=1500"}, {"inventory": "openshift_node_sdn_mtu=1450"}),
    Rule("address.mtu", "fail", "1501", {"inventory": "openshift_node_sdn_mtu=1451"}, {"inventory": "openshift_node_sdn_mtu=1500\nopenshift_use_openshift_sdn=false"}),
    Rule("address.mtu", "unknown", "Too many", sees("n1", "echo", {"sizes": [128], "answered": 20}), {}),
    Rule("registry.unreachable", "fail", "openshift_https_proxy", sees("n1", "registry", stops("unresolved")), has("n1", {"docker images": IMAGES}, results={"registry": stops("unresolved")})),
    Rule("registry.unreachable", "fail", "404", sees("n1", "registry", {"status": 404}, MIRROR), sees("n1", "registry", {"status": 401}, MIRROR)),
    Rule("registry.unreachable", "fail", "cannot connect", sees("n1", "registry", stops("proxy", status=503), PROXY), {"inventory": PROXY}),
    Rule("registry.unreachable", "unknown", "rate limiting", sees("n1", "registry", {"status": 429}), {}),
    Rule("registry.unreachable", "warn", "five attempts", sees("n1", "registry", {"status": 429, "is_throttled": True}), {}),
    Rule("registry.unreachable", "unknown", "timed out", sees("n1", "registry", stops("", late=True)), {}),
    Rule("registry.certificate", "fail", "/etc/docker/certs.d/r.example.com:5000", sees("n1", "registry", stops("untrusted", der=shown(signed("r.example.com"))), MIRROR), {"inventory": MIRROR}),
    Rule("registry.certificate", "fail", "other.test", sees("n1", "registry", stops("untrusted", der=shown(signed("other.test"))), MIRROR), {}),
    Rule("registry.certificate", "fail", "valid certificate", sees("n1", "registry", stops("untrusted", der=shown(signed("r.example.com", days=-1))), MIRROR), {}),
    Rule("registry.certificate", "fail", "insecure_registries", sees("n1", "registry", stops("no_tls"), MIRROR), {}),
    Rule("registry.login", "fail", "oreg_auth_password", sees("m1", "registry", {"step": "login", "status": 401}, LOGIN), {"inventory": LOGIN}),
    Rule("registry.login", "fail", "none are given", sees("m1", "registry", manifests(401)), sees("m1", "registry", manifests(404))),
    Rule("registry.login", "unknown", "cannot be known", {"inventory": "oreg_auth_user=a\noreg_auth_password={{ lookup('pipe', 'x') }}"}, {}),
    Rule("registry.image", "fail", "origin-control-plane:v3.11.1", sees("m1", "registry", manifests(404), "openshift_image_tag=v3.11.1"), {}),
    Rule("registry.image", "fail", "origin-deployer", sees("m1", "registry", lacks("deployer")), {"everywhere": {"output": {"docker images": "quay.io/openshift/origin-deployer:v3.11"}, "results": {"registry": lacks("deployer")}}}),
    Rule("registry.image", "fail", "r.example.com:5000/coreos/etcd:v3.2.32", sees("m1", "registry", lacks("coreos"), MIRROR), sees("m1", "registry", lacks("coreos"), f"{MIRROR}\nosm_etcd_image=r.example.com:5000/okd/etcd:v3")),
    Rule("registry.image", "warn", "patch level", sees("m1", "registry", lacks("coreos")), {}, "3.11"),
    Rule("registry.image", "fail", "registry-console", sees("m1", "registry", lacks("console"), ENTERPRISE), sees("m1", "registry", lacks("console"), f"{ENTERPRISE}\nopenshift_hosted_manage_registry_console=false")),
    Rule("registry.epel", "fail", "openshift_epel_rpm_url", sees("", "repository EPEL", {"status": 404}), sees("", "repository EPEL", {"status": 206})),
    Rule("registry.repository", "warn", "no URL", has("n1", {REPOSITORIES: files(own="[own]\nname=own")}), has("n1", {REPOSITORIES: files(own="[own]\nenabled: 0")})),
    Rule("proxy.unreachable", "fail", "valid host", {"inventory": "openshift_https_proxy=http://proxy.example.com:port"}, {"inventory": "openshift_https_proxy=proxy.example.com:3128"}),
    Rule("registry.image", "unknown", "openshift_image_tag", {}, {"inventory": "openshift_image_tag=v3.9.0"}, "3.9"),
    Rule("registry.repository", "fail", "own", has("n1", repository(), results={"repository own": stops("open", status=404)}), has("n1", repository("enabled=0"), results={"repository own": stops("open", status=404)})),
    Rule("registry.repository", "warn", "skips it", has("n1", repository("skip_if_unavailable=True"), results={"repository own": stops("dropped")}), has("n1", repository())),
    Rule("registry.repository", "fail", "openshift_enable_origin_repo", sees("", "repository centos", stops("unresolved")), sees("", "repository centos", stops("unresolved"), "openshift_enable_origin_repo=false")),
    Rule("registry.repository", "fail", "/etc/yum.conf", sees("", "repository base", stops("dropped"), PROXY), {"inventory": PROXY}),
    Rule("registry.release", "fail", "3.10.0", sees("", "repository", offers("3.10.0")), sees("", "repository", offers("3.10.0", "3.11.0"))),
    Rule("registry.release", "fail", "3.11.154", sees("", "repository", offers("3.11.0"), "openshift_pkg_version=-3.11.154"), sees("", "repository", offers("3.11.154"), "openshift_pkg_version=-3.11.154")),
    Rule("registry.release", "fail", "later release", sees("", "repository", offers("3.10.0", "3.11.0")), sees("", "repository", offers("3.10.0")), "3.10.50"),
    Rule("registry.release", "fail", "several", sees("", "repository", offers("3.10.0", "3.11.0"), ENTERPRISE), sees("", "repository", offers("3.11.0", "3.11.5"), ENTERPRISE)),
    Rule("registry.release", "unknown", "completely", sees("", "repository", lambda r: offers()(r) | {"whole": False}), {"everywhere": {"results": {"repository": offers(), "rpm": {"text": "origin 3.11.0\norigin-node 3.11.0"}}}}),
    Rule("registry.release", "unknown", "base", sees("", "repository base", {"whole": False}), {}),
    Rule("registry.packages", "warn", "docker", sees("", "repository", offers("3.11.0", without="docker")), {"everywhere": {"results": {"repository": offers("3.11.0", without="docker"), "rpm": {"text": "docker 1.13.1"}}}}),
    Rule("proxy.unreachable", "fail", "proxy.example.com:3128", sees("n1", "proxy", {"outcome": "refused"}, PROXY), {"inventory": PROXY}),
    Rule("proxy.refuses", "fail", "credentials", sees("n1", "registry", stops("proxy", status=407), PROXY), {"inventory": PROXY}),
    Rule("proxy.refuses", "fail", "denies", sees("n1", "registry", stops("proxy", status=403), PROXY), sees("n1", "registry", {"status": 403}, PROXY)),
    Rule("proxy.environment", "warn", "installer host", {"asked": {"proxies": environment("localhost")}}, {"asked": {"proxies": environment(".example.com")}}),
    Rule("proxy.environment", "warn", "lb.example.com", has("m1", {}, identity={"proxies": environment("m1.example.com")}), has("m1", {}, identity={"proxies": environment("example.com, localhost")})),
    Rule("proxy.no_proxy", "fail", "m2.example.com", {"inventory": f"{PROXY}\nopenshift_generate_no_proxy_hosts=false"}, {"inventory": f"{PROXY}\nopenshift_generate_no_proxy_hosts=false\nopenshift_no_proxy=.example.com"}),
    Rule("proxy.no_proxy", "warn", "*.apps.example.com", {"inventory": f"{PROXY}\nopenshift_master_default_subdomain=apps.example.com"}, {"inventory": PROXY}),
    Rule("proxy.no_proxy", "warn", "lb.example.com", {"inventory": PROXY}, {"inventory": f"{PROXY}\nopenshift_no_proxy=lb.example.com"}, "3.9"),
    Rule("proxy.no_proxy", "warn", "asterisk", {"inventory": f"{PROXY}\nopenshift_no_proxy=*.example.com"}, {"inventory": f"{PROXY}\nopenshift_no_proxy=.example.com"}),
    Rule("proxy.no_proxy", "warn", "mirror", {"inventory": f"{PROXY}\n{MIRROR}"}, {"inventory": f"{PROXY}\n{MIRROR}\nopenshift_no_proxy=r.example.com"}),
    Rule("certs.file", "fail", "/nowhere/key", pair(keyfile="/nowhere/key"), pair(certfile=saved("\ufeffBag Attributes\r\n" + CONSOLE.pem.replace("\n", "\r\n")))),
    Rule("certs.file", "fail", "passphrase", pair(keyfile=saved(CONSOLE.key(b"hunter2"))), pair(keyfile=saved(CONSOLE.pem + CONSOLE.key()))),
    Rule("certs.file", "fail", "PEM form", pair(certfile=saved(CONSOLE.der)), pair()),
    Rule("certs.file", "fail", "truncated", pair(cafile=saved(CA.pem[:300])), pair()),
    Rule("certs.file", "fail", "comment inside a PEM block, on its line 3", pair(certfile=commented(CONSOLE.pem, 2)), pair(certfile=commented(CONSOLE.pem, 0))),
    Rule("certs.file", "fail", "comment inside", pair(keyfile=commented(CONSOLE.key(), 1)), pair(keyfile=commented(CONSOLE.key(), 0))),
    Rule("certs.file", "fail", "silently ignores", pair(cafile=saved(CA.pem.rstrip() + " # ours\n")), pair(cafile=saved(textwrap.indent(NAMESAKE.pem, "# ") + CA.pem))),
    Rule("certs.file", "fail", "header", pair(cafile=commented(CA.pem, 1, "# Issuer: us")), pair(cafile=commented(CA.pem, 0, "# Issuer: us"))),
    Rule("certs.file", "warn", "header", pair(certfile=commented(CONSOLE.pem, 1, "# Issuer: us")), pair()),
    Rule("certs.file", "unknown", "relative", pair(cafile="files/ca.crt"), pair()),
    Rule("certs.file", "fail", "content", pair(keyfile=CONSOLE.key()), pair()),
    Rule("certs.chain", "fail", "No CA", pair(issue("a", "a.test", signer=CONSOLE), above=CONSOLE.pem + INTERMEDIATE.pem), pair()),
    Rule("certs.names", "warn", "registry.example.com", routed(CONSOLE), routed(signed("registry.example.com"))),
    Rule("certs.key", "fail", "does not match the first", pair(keyfile=saved(CA.key())), pair()),
    Rule("certs.key", "fail", "first", pair(certfile=saved(INTERMEDIATE.pem + CONSOLE.pem)), pair(above=INTERMEDIATE.pem + CA.pem)),
    Rule("certs.chain", "fail", "Issuing CA", pair(above=""), pair(above="", cafile=saved(CA.pem + INTERMEDIATE.pem))),
    Rule("certs.chain", "fail", "Example CA", pair(cafile=saved(NAMESAKE.pem)), pair(cafile=saved(NAMESAKE.pem + CA.pem))),
    Rule("certs.chain", "fail", "CA:TRUE", pair(above="", variable="master_ca_certificate"), pair(CA, above="", variable="master_ca_certificate")),
    Rule("certs.names", "warn", "api.example.com", pair(names=["api.example.com"]), pair(signed("*.example.com"), names=["API.example.com"])),
    Rule("certs.names", "warn", "*.apps.example.com", pair(signed("*.example.com"), variable=ROUTER), pair(signed("*.apps.example.com"), variable=ROUTER)),
    Rule("certs.expired", "fail", "has expired", pair(signed("a.test", days=-1)), pair(above=INTERMEDIATE.pem + issue("Old CA", days=-1).pem)),
    Rule("certs.expired", "fail", "Example CA", pair(cafile=saved(FORERUNNER.pem)), pair(cafile=saved(FORERUNNER.pem + CA.pem))),
    Rule("certs.expired", "unknown", "could not be read", pair(cafile="/nowhere/ca"), pair(keyfile="/nowhere/key")),
    Rule("certs.expired", "warn", "9 days", pair(signed("a.test", days=10)), pair(signed("a.test", days=32))),
]
# fmt: on
