"""Certificates and kubeconfigs."""

import ipaddress
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

import yaml
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.installer_output import encoded

_PEM = serialization.Encoding.PEM


def _name(common_name, group=""):
    parts = {x509.NameOID.ORGANIZATION_NAME: group, x509.NameOID.COMMON_NAME: common_name}
    return x509.Name([x509.NameAttribute(oid, value) for oid, value in parts.items() if value])


@dataclass
class Pair:
    signed: x509.Certificate
    private: ec.EllipticCurvePrivateKey

    @property
    def certificate(self):
        return self.signed.public_bytes(_PEM).decode()

    @property
    def key(self):
        form = serialization.PrivateFormat.TraditionalOpenSSL
        return self.private.private_bytes(_PEM, form, serialization.NoEncryption()).decode()


def issue(name, authority=None, *, group="", hosts=(), days=(-1, 730)):
    """Without an authority it is one. `days` are its start and end, from now."""
    key, subject = ec.generate_private_key(ec.SECP256R1()), _name(name, group)
    start, end = (datetime.now(timezone.utc) + timedelta(days=each) for each in days)
    issuer = authority.signed.subject if authority else subject
    builder = x509.CertificateBuilder(issuer, subject, key.public_key(), x509.random_serial_number(), start, end)
    builder = builder.add_extension(x509.BasicConstraints(ca=not authority, path_length=None), critical=True)
    if hosts:
        names = [x509.IPAddress(ipaddress.ip_address(h)) if h[0].isdigit() else x509.DNSName(h) for h in hosts]
        builder = builder.add_extension(x509.SubjectAlternativeName(names), critical=False)
    return Pair(builder.sign(authority.private if authority else key, hashes.SHA256()), key)


def signing_request(name, group="system:nodes"):
    builder = x509.CertificateSigningRequestBuilder(_name(name, group))
    return builder.sign(ec.generate_private_key(ec.SECP256R1()), hashes.SHA256()).public_bytes(_PEM).decode()


def kubeconfig(server, authority, user, **cluster):
    """`user` is a Pair, a token, or the entry itself."""
    if isinstance(user, Pair):
        user = {"client-certificate-data": encoded(user.certificate), "client-key-data": encoded(user.key)}
    trust = {"certificate-authority-data": encoded(authority.certificate)} if authority else {}
    document = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "ocp", "cluster": {"server": server, **trust, **cluster}}],
        "users": [{"name": "admin", "user": {"token": user} if isinstance(user, str) else user}],
        "contexts": [{"name": "admin", "context": {"cluster": "ocp", "user": "admin"}}],
        "current-context": "admin",
    }
    return yaml.safe_dump(document)


def point_of(pair):
    return pair.private.public_key().public_bytes(
        serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
    )
