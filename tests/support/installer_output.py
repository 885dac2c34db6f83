"""Files in the form that openshift-install writes, with real certificates."""

import base64
import json
from datetime import datetime, timedelta, timezone
from functools import cache

import yaml
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

DOMAIN = "ocp.example.test"
AUTH = "bm9ib2R5Om5vdC1hLXJlYWwtcGFzc3dvcmQ="
PULL_SECRET = json.dumps({"auths": {"quay.io": {"auth": AUTH}}})
RELEASE_IMAGE = "quay.io/openshift-release-dev/ocp-release@sha256:" + "ab" * 32
_KEY = ec.generate_private_key(ec.SECP256R1())
PRIVATE_KEY = _KEY.private_bytes(
    serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
).decode()


def encoded(text):
    return base64.b64encode(text.encode()).decode()


SECRETS = (AUTH, encoded(PULL_SECRET), PRIVATE_KEY.splitlines()[1], encoded(PRIVATE_KEY)[40:100], "hunter2")


@cache
def certificate(name, hours_old=1, hours_valid=24, run=1):
    """Self-signed, in PEM. The same arguments give the same certificate."""
    start = datetime.now(timezone.utc) - timedelta(hours=hours_old)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    builder = x509.CertificateBuilder(subject, subject, _KEY.public_key(), run)
    signed = builder.not_valid_before(start).not_valid_after(start + timedelta(hours=hours_valid))
    return signed.sign(_KEY, hashes.SHA256()).public_bytes(serialization.Encoding.PEM).decode()


def _root_ca(hours_old, run):
    return certificate("root-ca", hours_old, 87600, run)


def _source(text):
    return {"source": f"data:text/plain;charset=utf-8;base64,{encoded(text)}"}


def filled_in(config):
    """The installer's own copy of an install-config."""
    values = yaml.safe_load(config)
    values["metadata"]["creationTimestamp"] = None
    values["networking"].setdefault("machineNetwork", [{"cidr": "10.0.0.0/16"}])
    return {"publish": "External", "additionalTrustBundlePolicy": "Proxyonly", **values}


def cluster_config(config):
    blanked = yaml.safe_dump({**filled_in(config), "pullSecret": ""})
    return yaml.safe_dump({"apiVersion": "v1", "kind": "ConfigMap", "data": {"install-config": blanked}})


def state_file(config, hours_old=1, run=1):
    return json.dumps(
        {
            "*installconfig.InstallConfig": {"config": filled_in(config)},
            "*tls.RootCA": {"CertRaw": encoded(_root_ca(hours_old, run)), "KeyRaw": encoded(PRIVATE_KEY)},
            "*tls.KubeletCSRSignerCertKey": {"CertRaw": encoded(certificate("kubelet-signer", hours_old))},
        }
    )


def ignition_files(config, hours_old=1, run=1, spec="3.2.0", domain=DOMAIN):
    root, is_old = _root_ca(hours_old, run), spec.startswith("2")
    embedded = {
        "/opt/openshift/tls/root-ca.crt": root,
        # The short-lived one is not the first of its bundle.
        "/opt/openshift/tls/client-ca-bundle.crt": root + certificate("kubelet-signer", hours_old),
        "/opt/openshift/tls/kubelet-signer.key": PRIVATE_KEY,
        "/opt/openshift/manifests/cluster-config.yaml": cluster_config(config),
        "/usr/local/bin/release-image.sh": f"# https://example.test/a:b\nRELEASE_IMAGE={RELEASE_IMAGE}\n",
        "/root/.docker/config.json": PULL_SECRET,
    }
    files = [
        {"path": path, "mode": 384, "contents": _source(text), **({"filesystem": "root"} if is_old else {})}
        for path, text in embedded.items()
    ]
    units = [{"name": "bootkube.service", "contents": "[Service]\nExecStart=/bin/true\n"}]
    documents = {
        "bootstrap.ign": {"ignition": {"version": spec}, "storage": {"files": files}, "systemd": {"units": units}}
    }
    for role in ("master", "worker"):
        head = {
            "config": {"append" if is_old else "merge": [{"source": f"https://api-int.{domain}:22623/config/{role}"}]},
            "security": {"tls": {"certificateAuthorities": [_source(root)]}},
            "version": spec,
        }
        documents[f"{role}.ign"] = {"ignition": head}
    return {name: json.dumps(document) for name, document in documents.items()}
