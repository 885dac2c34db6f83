"""A site with no way out: a registry with TLS and a password, a yum repository, and a proxy."""

import base64
import hashlib
import io
import json
import shlex
import tarfile

from ansible_collections.shiftready.openshift.plugins.plugin_utils.knowledge.content import ALL_PACKAGES

from tests.lab.cluster import SMALL, Cluster
from tests.support.pki import CA, issue

SERVER, PROXY_HOST = "192.0.2.40", "192.0.2.41"
NAME = "mirror.example.test"
REGISTRY = f"{NAME}:5000"
RECORDS = {NAME: SERVER, "alias.example.test": SERVER, "proxy.example.test": PROXY_HOST}
PASSWORD, PROXY_PASSWORD, YUM_PASSWORD = "s3cret/pull%word", "s3cret-proxy_word", "s3cret/yum#word"
PROXY = f"http://gate:{PROXY_PASSWORD}@proxy.example.test:3128"
MANIFEST = json.dumps(
    {
        "schemaVersion": 2,
        "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
        "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 2,
            "digest": "sha256:" + "0" * 64,
        },
        "layers": [],
    }
)
DIGEST = f"sha256:{hashlib.sha256(MANIFEST.encode()).hexdigest()}"
COMPONENTS = ("pod", "haproxy-router", "docker-registry", "deployer", "node", "control-plane")
INVENTORY = f"""
openshift_release="3.11"
openshift_enable_origin_repo=false
openshift_epel_rpm_url=http://{NAME}/open/epel.rpm
oreg_url={REGISTRY}/openshift/origin-${{component}}:${{version}}
oreg_auth_user=reader
oreg_auth_password={PASSWORD}
"""
REPOSITORY = f"[okd]\nbaseurl=http://{NAME}/$releasever/$basearch\nusername=yum\npassword={YUM_PASSWORD}\n"
_HTPASSWD = "htpasswd: {realm: lab, path: /srv/registry.users}"
_WEB = """
pid /run/web.pid; events {}
http {
  log_format who '$server_port $uri $http_authorization'; access_log /run/access.log who;
  server { listen 80; root /srv/www; auth_basic lab; auth_basic_user_file /srv/yum.users;
           location /open/ { auth_basic off; } }
  server {
    listen 443 ssl; listen 8080; ssl_certificate /srv/server.crt; ssl_certificate_key /srv/server.key;
    location = /token { root /srv/www; auth_basic lab; auth_basic_user_file /srv/registry.users; }
    location = /moved { return 307 https://alias.example.test/elsewhere; }
    location = /elsewhere { return 401; }
  }
}
"""


def add_content_server(lab):
    host = lab.add_host("mirror", SERVER)
    host.run("mount -t tmpfs none /srv")
    leaf = issue(NAME, NAME, "alias.example.test", signer=CA)
    for name, text in {"server.crt": leaf.pem, "server.key": leaf.key(), "web.conf": _WEB}.items():
        host.write(f"/srv/{name}", text)
    host.write("/srv/www/token", '{"token": "granted"}')
    host.run(["htpasswd", "-Bbc", "/srv/registry.users", "reader", PASSWORD])
    host.run(["htpasswd", "-bc", "/srv/yum.users", "yum", YUM_PASSWORD])
    host.spawn("exec nginx -c /srv/web.conf -e stderr -g 'daemon off;'", port=80)
    for component in COMPONENTS:
        push(host, f"openshift/origin-{component}", "v3.11")
    push(host, "coreos/etcd", "v3.2.32")
    host.write("/srv/www/open/epel.rpm", "package")
    start_registry(host, 5000, _HTPASSWD)
    return host


def start_registry(host, port, auth="", *, certificate="server"):
    tls = f", tls: {{certificate: /srv/{certificate}.crt, key: /srv/{certificate}.key}}" if certificate else ""
    config = f"version: 0.1\nstorage: {{filesystem: {{rootdirectory: /srv/images}}}}\nhttp: {{addr: ':{port}'{tls}}}\n"
    host.write(f"/srv/{port}.yml", config + (f"auth: {{{auth}}}\n" if auth else ""))
    host.spawn(["docker-registry", "serve", f"/srv/{port}.yml"], port=port)


def digest_of(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def store(host, repository, blobs, links):
    """Straight into the registry's storage."""
    root, archive = "/srv/images/docker/registry/v2", io.BytesIO()
    files = {f"blobs/sha256/{digest_of(data)[7:9]}/{digest_of(data)[7:]}/data": data for data in blobs}
    files |= {f"repositories/{repository}/{path}/link": digest.encode() for path, digest in links.items()}
    files[f"repositories/{repository}/_layers/empty"] = b""  # the catalog goes by this folder, which any push makes
    pack(archive, files)
    host.run(f"mkdir -p {root}; base64 -d | tar -xzC {root}", stdin=base64.b64encode(archive.getvalue()).decode())


def pack(target, files):
    with tarfile.open(fileobj=target, mode="w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))


def revisions(manifests):
    return {f"_manifests/revisions/sha256/{digest_of(each)[7:]}": digest_of(each) for each in manifests}


def push(host, repository, tag):
    manifest = MANIFEST.encode()
    store(host, repository, [manifest], revisions([manifest]) | {f"_manifests/tags/{tag}/current": DIGEST})


def publish_packages(host, folder, version, without="atomic"):
    """Empty packages under every name that the installer asks for."""
    names = [name for name in ALL_PACKAGES if not name.startswith(("atomic", without))]
    parts = "".join(f"%package -n {name}\nSummary: s\n%description -n {name}\n%files -n {name}\n" for name in names)
    head = f"Name: all\nVersion: {version}\nRelease: 1\nSummary: s\nLicense: none\nBuildArch: noarch\n%description\n"
    host.write("/srv/all.spec", head + parts)
    target = shlex.quote(f"/srv/www/{folder}")
    host.run(f"rpmbuild --quiet -bb -D '_rpmdir '{target} /srv/all.spec")
    host.run(f"createrepo_c --quiet {target}; chmod -R a+rX /srv/www")


def add_proxy(lab):
    host = lab.add_host("proxy", PROXY_HOST)
    host.write(
        "/run/tinyproxy.conf", f"Port 3128\nBasicAuth gate {PROXY_PASSWORD}\nConnectPort 443\nConnectPort 5000\n"
    )
    host.spawn(["tinyproxy", "-d", "-c", "/run/tinyproxy.conf"], port=3128)
    return host


def only_through_proxy(lab):
    lab.filter_between_hosts(f"ip daddr {SERVER} ip saddr != {PROXY_HOST} drop")


def as_centos(host):
    host.write("/etc/os-release", 'NAME="CentOS Linux"\nID="centos"\nID_LIKE="rhel fedora"\nVERSION_ID="7"\n')
    host.run("mkdir -p /run/systemd/system; mount -t tmpfs none /sys/fs/cgroup; mkdir /sys/fs/cgroup/memory")


def trust_registry(host, registry=REGISTRY):
    host.write(f"/etc/docker/certs.d/{registry}/ca.crt", CA.pem)


def offline_site(lab, hosts=SMALL, **options):
    cluster = Cluster(lab, hosts, records=RECORDS, **options)
    cluster.server, cluster.variables = add_content_server(lab), INVENTORY
    architecture = cluster.server.run("uname -m").stdout.strip()
    publish_packages(cluster.server, f"7/{architecture}", "3.11.0")
    for name in hosts:
        as_centos(cluster[name])
        trust_registry(cluster[name])
        cluster[name].write("/etc/yum.repos.d/okd.repo", REPOSITORY)
    return cluster
