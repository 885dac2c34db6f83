"""A real kube-apiserver and etcd on the lab's controller, with OpenShift's kinds as CRDs."""

import json
import sys
from pathlib import Path
from urllib.parse import quote

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.program import probe_program
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.vantage import LocalPaths

from tests.lab.needs import prefixed, why_missing
from tests.support.kubeconfigs import issue
from tests.support.objects import REQUESTS

READER_TOKEN, STRANGER_TOKEN = "token-of-a-reader", "token-of-a-stranger"
ROUTER_PAGE = "HTTP/1.0 503 Service Unavailable\r\n\r\n<h1>Application is not available</h1>\n"
# Group, plural, kind, and whether it lives in a namespace.
_KINDS = (
    ("config.openshift.io", "clusterversions", "ClusterVersion", False),
    ("config.openshift.io", "clusteroperators", "ClusterOperator", False),
    ("config.openshift.io", "infrastructures", "Infrastructure", False),
    ("operator.openshift.io", "ingresscontrollers", "IngressController", True),
    ("imageregistry.operator.openshift.io", "configs", "Config", False),
    ("route.openshift.io", "routes", "Route", True),
    ("apps.openshift.io", "deploymentconfigs", "DeploymentConfig", True),
)
_NAMESPACES = ("ingress", "ingress-operator", "image-registry", "console", "config-managed")
_RBAC = "/apis/rbac.authorization.k8s.io/v1"


def program(name):
    return prefixed(name) or pytest.skip(why_missing(name))


def _definition(group, plural, kind, is_namespaced):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "names": {"plural": plural, "kind": kind},
            "scope": "Namespaced" if is_namespaced else "Cluster",
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


class ApiServer:
    """On port 6443 of every address of the controller."""

    def __init__(self, lab, names):
        self._lab, self._stored = lab, {}
        self.folder = folder = lab.dir / "kubernetes"
        self.authority = issue("kube-apiserver-lb-signer")
        self.admin = issue("system:admin", issuer := issue("admin-kubeconfig-signer"), group="system:masters")
        self.issuer = issuer
        serving = issue("api", self.authority, hosts=["127.0.0.1", *names])
        files = {
            "ca.crt": self.authority.certificate,
            "clients.crt": issuer.certificate,
            "admin.pem": self.admin.certificate + self.admin.key,
            "serving.pem": serving.certificate + serving.key,
            "accounts.key": serving.key,
            "tokens.csv": f"{READER_TOKEN},reader,1\n{STRANGER_TOKEN},stranger,2\n",
        }
        folder.mkdir()
        for name, text in files.items():
            (folder / name).write_text(text)
        lab.controller.spawn([program("etcd"), "--data-dir", "/run/etcd"], port=2379)
        options = {
            "etcd-servers": "http://127.0.0.1:2379",
            "advertise-address": lab.controller.ip,
            "tls-cert-file": folder / "serving.pem",
            "tls-private-key-file": folder / "serving.pem",
            "client-ca-file": folder / "clients.crt",
            "token-auth-file": folder / "tokens.csv",
            "authorization-mode": "RBAC",
            "service-account-issuer": "https://kubernetes.default.svc",
            "service-account-key-file": folder / "accounts.key",
            "service-account-signing-key-file": folder / "accounts.key",
            "service-cluster-ip-range": "172.30.0.0/16",
            "disable-admission-plugins": "ServiceAccount,StorageObjectInUseProtection",
        }
        arguments = [f"--{key}={value}" for key, value in options.items()]
        lab.controller.spawn([program("kube-apiserver"), *arguments], port=6443)
        self._furnish()

    def _furnish(self):
        reader = {"metadata": {"name": "cluster-reader"}}
        rules = [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}]
        binding = {
            "roleRef": {"kind": "ClusterRole", **reader["metadata"]},
            "subjects": [{"kind": "User", "name": "reader"}],
        }
        self._send(
            [
                ("GET", "/readyz", None, ""),
                *(
                    ("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", _definition(*k), "")
                    for k in _KINDS
                ),
                *(("POST", "/api/v1/namespaces", {"metadata": {"name": f"openshift-{n}"}}, "") for n in _NAMESPACES),
                ("POST", f"{_RBAC}/clusterroles", {**reader, "rules": rules}, ""),
                ("POST", f"{_RBAC}/clusterrolebindings", {**reader, **binding}, ""),
                *(("GET", f"/apis/{group}/v1/{plural}", None, "") for group, plural, *_ in _KINDS),
            ]
        )

    def _send(self, requests):
        client = Path(__file__).with_name("kube_client.py")
        self._lab.run([sys.executable, "-I", client, self.folder], stdin=json.dumps(requests))

    def hold(self, objects):
        """Makes these the only ones."""
        gone = [path for path, stored in self._stored.items() if objects.get(path) != stored]
        requests = [("DELETE", quote(path), {"gracePeriodSeconds": 0}, "") for path in gone]
        for path, wanted in objects.items():
            if self._stored.get(path) != wanted:
                requests += _creation(path, wanted)
        if requests:
            self._send(requests)
        self._stored = dict(objects)


def _creation(path, wanted):
    collection, _, name = path.rpartition("/")
    body = {**wanted, "metadata": {**wanted.get("metadata", {}), "name": name}}
    custom = [(group, kind) for group, plural, kind, _ in _KINDS if collection.endswith(plural) and group in collection]
    body |= {"apiVersion": f"{custom[0][0]}/v1", "kind": custom[0][1]} if custom else {}
    requests = [("POST", collection, body, wanted.get("spec", {}).get("username", ""))]
    if "status" in wanted and not custom and not collection.endswith("nodes"):
        part = "approval" if collection == REQUESTS else "status"
        requests.append(("PATCH", f"{path}/{part}", {"status": wanted["status"]}, ""))
    return requests


def router_config(host, addresses, domain, days=(-1, 730)):
    """HAProxy, as the real router is. It has one route, the console's."""
    pair = issue(f"*.{domain}", issue("ingress-operator@1"), days=days)
    host.write("/etc/router.pem", pair.certificate + pair.key)
    host.write("/etc/router-503.http", ROUTER_PAGE)
    binds = "".join(f"  bind {address}:80\n  bind {address}:443 ssl crt /etc/router.pem\n" for address in addresses)
    console = f"{{ hdr(host) console-openshift-console.{domain} }} {{ path /health }}"
    return (
        f"frontend router\n  mode http\n{binds}  errorfile 503 /etc/router-503.http\n"
        f"""  http-request return content-type application/json string '{{"status":"ok"}}' if {console}\n"""
    )


class LabVantage(LocalPaths):
    """Runs the probe on a lab host without Ansible, which would take most of a test's time."""

    def __init__(self, host):
        self._host, self.name = host, host.name

    def run(self, requests, seconds):
        probe = probe_program(requests=requests, seconds=seconds)
        return json.loads(self._host.run("exec $(command -v python3 || echo python) -S -", stdin=probe).stdout)[
            "results_by_key"
        ]
