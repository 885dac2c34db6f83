import ssl

from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.inventory.key_pairs import (
    KeyPair,
    read_key_pair,
)
from cryptography.hazmat.primitives.serialization import Encoding

from tests.support.kubeconfigs import issue, point_of, signing_request

AUTHORITY = issue("signer")


SERVER = issue("api.example.test", AUTHORITY)


def key_pair(**contents):
    pair = KeyPair("a", dict.fromkeys(contents, "a"))
    read_key_pair(pair, {kind: text.encode() for kind, text in contents.items()})
    return pair


def with_damaged_key(pair):
    point = point_of(pair)
    return ssl.DER_cert_to_PEM_cert(pair.signed.public_bytes(Encoding.DER).replace(point, point[:-8] + bytes(8)))


def test_damaged_key_in_a_signer_ends_the_chain_and_does_not_blame_the_keyfile():
    pair = key_pair(certfile=SERVER.certificate + with_damaged_key(AUTHORITY), keyfile=SERVER.key)
    assert (len(pair.chain), pair.key_position, pair.malformed) == (1, 0, {})


def test_signing_request_is_no_damaged_certificate():
    request = signing_request("api.example.test")
    assert key_pair(certfile=request + SERVER.certificate).malformed == {}
    assert "no certificate" in key_pair(certfile=request).malformed["certfile"]
