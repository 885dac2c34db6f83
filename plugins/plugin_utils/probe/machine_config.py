"""The machine config server. What it sends holds the pull secret and a kubeconfig."""

import re

from .base import MAX_BYTES, Data, operation
from .web import Web, urlsplit  # type: ignore[attr-defined]

CHUNK_BYTES = 256
SPEC_VERSION = b'"version"\\s*:\\s*"([0-9]\\.[0-9]{1,2}\\.[0-9](?:-experimental)?)"'


@operation("machine_config")
def machine_config(request, result):
    # type: (Data, Data) -> None
    """Reads only as far as the spec version, which the server sends before any file. No redirect is followed."""
    url = request["url"]
    web = Web(request, result, {urlsplit(url).hostname: [request["address"]]})
    response = web.send("GET", url, {"Accept": request["accept"]})
    tail = b""
    for _ in range(MAX_BYTES // CHUNK_BYTES if response.status == 200 else 0):
        chunk = response.read(CHUNK_BYTES)
        found = re.search(SPEC_VERSION, tail + chunk)
        if found or not chunk:
            result["version"] = found.group(1).decode("ascii") if found else ""
            break
        tail = chunk
    response.close()
