"""Valid input for the property tests to damage. It is the same on every run, keys and dates included."""

import base64
import gzip
import io
import json
import tarfile
import zipfile
from datetime import datetime

import yaml
from ansible_collections.shiftready.openshift.plugins.plugin_utils.knowledge.agent_config import MANIFEST_KINDS
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519

from tests.support.agent_site import agent, agent_config, manifests
from tests.support.ansible_run import ROOT
from tests.support.bundles import LOOKUP_ERROR, PULL_ERROR, service
from tests.support.installer_output import PULL_SECRET, encoded
from tests.support.inventories import HEALTHY
from tests.support.site4 import CONFIG, FILES, planned


def shipped(*patterns):
    folders = (ROOT / name for name in ("examples", "tests/cases", "tests/sites"))
    paths = (path for folder in folders for pattern in patterns for path in sorted(folder.rglob(pattern)))
    return [path.read_bytes() for path in paths if path.is_file() and "shiftready-report" not in path.parts]


_KEY = ed25519.Ed25519PrivateKey.from_private_bytes(bytes(32))
_NAME = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "root-ca")])
_SIGNED = (
    x509.CertificateBuilder(_NAME, _NAME, _KEY.public_key(), 1, datetime(2024, 1, 1), datetime(2034, 1, 1))
    .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
    .add_extension(x509.SubjectAlternativeName([x509.DNSName("api.example.test")]), critical=False)
    .sign(_KEY, None)
)
_PEM = serialization.Encoding.PEM
DER = _SIGNED.public_bytes(serialization.Encoding.DER)
CERTIFICATE = _SIGNED.public_bytes(_PEM).decode()
KEY = _KEY.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()).decode()
SSH_KEY = _KEY.public_key().public_bytes(serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH)

INSTALL_CONFIG = yaml.safe_load(FILES[CONFIG]) | {
    "additionalTrustBundle": CERTIFICATE,
    "proxy": {"httpProxy": "http://a:b@proxy.example.test:3128", "noProxy": ".example.test,192.0.2.0/24"},
    "imageDigestSources": [{"source": "quay.io/a/b", "mirrors": ["mirror.example.test:5000/a/b"]}],
}
AGENT_CONFIG = yaml.safe_load(agent_config(1))
AGENT_MANIFESTS = [
    {"kind": MANIFEST_KINDS[name.rpartition("/")[2]]} | next(yaml.safe_load_all(text))
    for name, text in planned(agent(manifests)).files.items()
    if "-manifests/" in name
]
MANIFEST = yaml.safe_dump({"data": {"install-config": FILES[CONFIG]}, "spec": {"mastersSchedulable": True}})
STATE = {
    "*installconfig.InstallConfig": {"config": INSTALL_CONFIG},
    "*releaseimage.Image": {"PullSpec": "quay.io/openshift-release-dev/ocp-release:4.16.8-x86_64"},
    "*tls.RootCA": {"CertRaw": encoded(CERTIFICATE)},
}


def data_url(content):
    return f"data:;base64,{base64.b64encode(content).decode()}"


IGNITION = {
    "ignition": {
        "version": "3.2.0",
        "config": {"merge": [{"source": "https://api-int.ocp.example.test:22623/config/master"}]},
        "security": {"tls": {"certificateAuthorities": [{"source": data_url(CERTIFICATE.encode())}]}},
    },
    "storage": {
        "files": [
            {"path": "/root/.docker/config.json", "mode": 384, "append": [{"source": f"data:,{PULL_SECRET}"}]},
            {
                "path": "/opt/openshift/manifests/cluster-config.yaml",
                "contents": {"source": data_url(gzip.compress(MANIFEST.encode(), mtime=0)), "compression": "gzip"},
            },
        ]
    },
    "systemd": {"units": [{"name": "bootkube.service"}]},
}
KUBECONFIG = {
    "clusters": [{"name": "a", "cluster": {"server": "https://api.test:6443", "certificate-authority": "ca.crt"}}],
    "users": [
        {"name": "a", "user": {"client-certificate-data": encoded(CERTIFICATE), "client-key-data": encoded(KEY)}}
    ],
    "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
    "current-context": "a",
}
API_OBJECT = {
    "kind": "Node",
    "name": "m1",
    "clientURLs": ["https://192.0.2.21:2379"],
    "metadata": {"name": "m1", "labels": {"node-role.kubernetes.io/master": ""}},
    "spec": {"request": "AAAA", "usages": ["server auth"], "storage": {"pvc": {"claim": ""}}, "replicas": 2},
    "status": {
        "conditions": [{"type": "Ready", "status": "False", "reason": "Down", "message": "no route"}],
        "addresses": [{"type": "InternalIP", "address": "192.0.2.21"}],
        "containerStatuses": [{"state": {"waiting": {"reason": "ErrImagePull"}}}],
        "history": [{"state": "Completed", "version": "4.16.8"}],
        "platformStatus": {"type": "BareMetal", "baremetal": {"ingressIPs": ["192.0.2.6"]}},
    },
}
INI_INVENTORIES = [HEALTHY.encode(), *shipped("hosts", "inventory.ini")]
YAML_INVENTORY = b"""\
OSEv3:
  vars: &shared
    openshift_deployment_type: origin
    openshift_master_api_port: 8443
    openshift_portal_net: 172.30.0.0/16
    openshift_master_identity_providers: [{name: a, kind: AllowAllPasswordIdentityProvider, login: true}]
  children:
    masters: &masters
      hosts:
        m[1:3].example.com:
    etcd: *masters
    nodes:
      hosts:
        m[1:3].example.com:
          <<: *shared
          openshift_node_group_name: node-config-all-in-one
"""
ZONE_EXTRAS = b"""\
$INCLUDE more.zone sub
$GENERATE 1-4/2 w${0,2,d} 1h30m A 192.0.2.$
_etcd._tcp 60 IN SRV ( 0 10 2380 master0 ) ; old
www CNAME api
note TXT "a ; b"
"""
NAMED_CONF = (
    b'options { directory "/a"; }; /* b */\nzone "ocp.example.test" IN { type master; file "forward.zone"; };\n'
)
DNSMASQ_EXTRAS = b"""\
conf-file=more.conf
addn-hosts=hosts
cname=a.test,b.test,60
srv-host=_etcd._tcp,master0,2380
host-record=v6.test,2001:db8::7
dhcp-host=52:54:00:00:00:21,master0,192.0.2.21,12h
dhcp-option=6,192.0.2.5
"""
IPTABLES = b"""\
*filter
:INPUT DROP [0:0]
:ALLOW - [0:0]
-A INPUT -m state --state RELATED,ESTABLISHED -j ACCEPT
-A INPUT -i eth+ -m comment --comment "a b" -j ALLOW
-A ALLOW ! -s 10.0.0.0/24 -p tcp -m multiport --dports 22,8000:9000 -j ACCEPT
-A ALLOW -m iprange --src-range 10.0.0.1-10.0.0.9 -g INPUT
COMMIT
"""
NFTABLES = b"""\
table inet own {
  set friends {
    elements = { 10.0.0.1, 10.0.0.2-10.0.0.9 }
  }
  chain input {
    type filter hook input priority 0; policy drop;
    ip saddr @friends tcp dport { 22, 8000-9000 } counter packets 1 bytes 60 accept
    iifname vmap { "lo" : accept, "eth0" : jump input }
    udp dport != 4789 log prefix "a" reject
  }
}
"""
SS = """\
Netid State  Recv-Q Send-Q Local Address:Port Peer Address:Port
udp   UNCONN 0      0      *:4789             *:*
tcp   LISTEN 0      128    10.0.2.15:2379     0.0.0.0:*   users:(("etcd",pid=812,fd=5))
tcp   LISTEN 0      128    :::8444            :::*        users:(("openshift",9,3))
tcp   ESTAB  0      0      10.0.2.15:22       10.0.2.2:50 users:(("sshd",pid=4,fd=3))
"""
NETSTAT = """\
Active Internet connections (only servers)
Proto Recv-Q Send-Q Local Address         Foreign Address State       PID/Program name
udp        0      0 0.0.0.0:4789          0.0.0.0:*                   -
tcp        0      0 10.0.2.15:etcd-client 0.0.0.0:*       LISTEN      812/etcd
tcp6       0      0 [::]:8444             [::]:*          LISTEN      9/openshift
tcp        0      0 10.0.2.15:22          10.0.2.2:50     ESTABLISHED 4/sshd: root
"""
NTP_PEERS = b"remote refid st t when poll reach delay offset jitter\n*10.0.0.1 .GPS. 1 u 5 64 377 0.3 -1.250 0.1\n"
REPOSITORY = b"[base]\nname=Base\nbaseurl=http://a.test/$releasever/\n  http://b.test/${basearch}\nenabled: 1\n"
LOGS = [log[:3000] for log in shipped("*.txt", "*.log")]
BUNDLE = {
    "log-bundle-20240302110000/bootstrap/journals/bootkube.log": LOOKUP_ERROR.encode(),
    "log-bundle-20240302110000/bootstrap/services/release-image.json": service("failure", message=PULL_ERROR).encode(),
    f"control-plane/192.0.2.21/{'long-' * 30}/journal.log.gz": gzip.compress(LOOKUP_ERROR.encode(), mtime=0),
}


def tar_of(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def zip_of(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def as_json(document):
    return json.dumps(document, indent=1).encode()


def as_yaml(document):
    return yaml.dump(document, Dumper=getattr(yaml, "CDumper", yaml.Dumper)).encode()
