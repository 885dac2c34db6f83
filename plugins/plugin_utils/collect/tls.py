"""TLS for the client and the listener of a load balancer test."""

from __future__ import annotations

from contextlib import suppress
from datetime import datetime

from ..decoding import decode
from ..libraries import hashes, rsa, serialization, ssl, x509


def client_hello(name: str) -> bytes:
    """A load balancer that routes by SNI passes it on, and one that terminates TLS answers it."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    outgoing = ssl.MemoryBIO()
    with suppress(ssl.SSLWantReadError, ValueError):
        context.wrap_bio(ssl.MemoryBIO(), outgoing, server_hostname=name).do_handshake()
    return outgoing.read()


def self_signed_identity() -> dict[str, str]:
    """With it a test listener can answer a health check over HTTPS. Nothing trusts it."""
    key, pem = rsa.generate_private_key(65537, 2048), serialization.Encoding.PEM
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "shiftready")])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, datetime(2000, 1, 1), datetime(2049, 1, 1))
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return {"certificate": decode(builder.sign(key, hashes.SHA256()).public_bytes(pem)), "key": decode(private)}
