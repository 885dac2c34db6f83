"""Certificates made by OpenSSL, judged by preflight and by a real TLS server and client."""

import pytest

from tests.lab.clocks import shifted
from tests.lab.cluster import SMALL, Cluster, full

NAME = full("console")
CHECKS = {f"certs.{name}" for name in ("file", "key", "chain", "names", "expired")}
MAKE = f"""
set -e
new() {{
  name=$1; shift
  openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=$name -keyout $name.key -out $name.crt "$@"
}}
leaf() {{
  new $1 -CA issuer.crt -CAkey issuer.key -days 90 -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:$2
  cat $1.crt issuer.crt >$1.chain
}}
new root -days 900
new stranger -days 900
new issuer -CA root.crt -CAkey root.key -days 900
leaf good '{full("*")}'
leaf other '*.{NAME}'
export {shifted("-100d")}
leaf old {NAME}
"""
SERVER = """
pid /run/tls.pid; events {{}}
http {{ access_log off; server {{ listen 8443 ssl; ssl_certificate {certfile}; ssl_certificate_key {keyfile}; }} }}
"""
SOUND = {"certfile": "good.chain", "keyfile": "good.key", "cafile": "root.crt"}
SLIPS = [
    ({}, "", "Verification: OK"),
    ({"certfile": "good.key"}, "certs.file", "cannot load certificate"),
    ({"keyfile": "other.key"}, "certs.key", "key values mismatch"),
    ({"certfile": "good.crt"}, "certs.chain", "unable to get local issuer"),
    ({"cafile": "stranger.crt"}, "certs.chain", "unable to get local issuer"),
    ({"certfile": "other.chain", "keyfile": "other.key"}, "certs.names", "hostname mismatch"),
    ({"certfile": "old.chain", "keyfile": "old.key"}, "certs.expired", "has expired"),
]


def handshake(lab, files):
    """What nginx says if it refuses the files, or else what its client says."""
    lab.controller.write("/run/tls.conf", SERVER.format(**files))
    server = "nginx -c /run/tls.conf -e stderr"
    if (loaded := lab.run(f"{server} -t", check=False)).returncode:
        return loaded.stderr
    lab.controller.spawn(f"exec {server} -g 'daemon off;'", port=8443)
    client = f"openssl s_client -brief -connect 127.0.0.1:8443 -verify_hostname {NAME} -CAfile {files['cafile']}"
    return lab.run(client, check=False).stderr


@pytest.mark.parametrize(("slip", "check_id", "complaint"), SLIPS, ids=[each[2] for each in SLIPS])
def test_preflight_agrees_with_the_handshake(lab, slip, check_id, complaint):
    cluster = Cluster(lab, SMALL)
    lab.run(MAKE, cwd=lab.dir)
    files = {kind: str(lab.dir / name) for kind, name in (SOUND | slip).items()}
    assert complaint in handshake(lab, files)

    cluster.variables = f"openshift_master_named_certificates={[{**files, 'names': [NAME]}]}"
    run = cluster.preflight(offline=True)
    assert run.ids("fail", "warn") & CHECKS == {check_id} - {""}, run.output
    assert check_id or run.ids("pass") >= CHECKS
