import base64

from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.installer.credentials import read_ssh_keys
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.kubeconfigs import issue, point_of

AUTHORITY = issue("signer")


SERVER = issue("api.example.test", AUTHORITY)


def test_ssh_key_with_a_damaged_point():
    kind, data = SERVER.private.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).split()
    damaged = base64.b64decode(data).replace(point_of(SERVER), b"\x02" + point_of(SERVER)[1:])
    assert read_ssh_keys(f"{kind.decode()} {base64.b64encode(damaged).decode()}").faults
