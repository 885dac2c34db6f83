"""TLS contexts, and a server's certificate."""

import base64
import glob
import os
import re
import socket
import sys

from .base import Any, Data, operation
from .connections import ATTEMPT_SECONDS
from .metadata import is_metadata

PARTIAL_CHAIN = 0x80000  # any certificate can be a trust anchor, as it can for programs written in Go


def tls_context(identity=None, server=False):
    # type: (Any, bool) -> Any
    """It verifies nothing until it is given CAs. A key goes in through a pipe, and never touches the disk."""
    import ssl  # a Python built without it can still run the other requests

    context = ssl.SSLContext(getattr(ssl, "PROTOCOL_TLS_SERVER" if server else "PROTOCOL_TLS_CLIENT", 2))
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    if identity and "files" in identity:
        context.load_cert_chain(*identity["files"], password="")  # type: ignore[misc]
    elif identity:
        pipes = [os.pipe(), os.pipe()]
        for (_, inlet), part in zip(pipes, ("certificate", "key")):
            os.write(inlet, identity[part].encode("ascii", "ignore")[:60000])
            os.close(inlet)
        try:
            context.load_cert_chain(*["/dev/fd/%d" % outlet for outlet, _ in pipes], password="")  # type: ignore[misc]
        finally:
            for outlet, _ in pipes:
                os.close(outlet)
    return context


def load_trust(context, source):
    # type: (Any, Any) -> bool
    """Whether `source` held a certificate. It is PEM text, a list of patterns of files, or True for the system's."""
    import ssl

    context.verify_mode = ssl.CERT_REQUIRED
    context.verify_flags |= PARTIAL_CHAIN
    context.check_hostname = sys.version_info >= (3, 7)
    if source is True:
        context.set_default_verify_paths()
        return True
    if isinstance(source, list):
        locations = [{"cafile": path} for pattern in source for path in glob.glob(pattern)]
    else:
        locations = [{"cadata": pem} for pem in re.findall(r"-----BEGIN[^-]+-----[^-]+-----END[^-]+-----", source)]
    for location in locations:
        try:
            context.load_verify_locations(**location)
        except EnvironmentError:
            pass
    return bool(context.cert_store_stats()["x509"])


def der_of(link):
    # type: (Any) -> str
    return base64.b64encode(link.getpeercert(True)).decode("ascii")


@operation("certificate")
def certificate(request, result):
    # type: (Data, Data) -> None
    if not is_metadata(request["address"]):
        link = socket.create_connection((request["address"], request["port"]), ATTEMPT_SECONDS)
        link = tls_context().wrap_socket(link, server_hostname=request["name"])
        result["der"] = der_of(link)
        link.close()
