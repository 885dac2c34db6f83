"""Reads a yum repository's index."""

import os
import re
import zlib

from .base import MAX_BYTES, Any, Data, Halt, operation
from .web import Web


def decompressor(name):
    # type: (str) -> Any
    if name.endswith(".gz"):
        return zlib.decompressobj(31).decompress
    if name.endswith(".bz2"):
        return __import__("bz2").BZ2Decompressor().decompress
    if name.endswith(".xz"):
        return __import__("lzma").LZMADecompressor().decompress
    return {".xml": bytes}[os.path.splitext(name)[1]]


@operation("repository")
def repository(request, result):
    # type: (Data, Data) -> None
    """Finds the first of `urls` that serves a yum repository, and the entries of its index that `match`."""
    web, location, base = Web(request, result), None, None

    def mirrors():
        # type: () -> Any
        for url in request["urls"]:
            yield web.full_url(url)
        if request.get("mirrorlist"):
            listed = web.open(web.full_url(request["mirrorlist"])).read(MAX_BYTES).decode("utf-8", "replace")
            for url in re.findall(r"(?m)(?:^|<url[^>]*>)(https?://[^\s<]+?)(?:repodata/repomd.xml)?(?=<|\s|$)", listed):
                yield url

    for url in mirrors():
        base, mark, query = url.partition("?")
        base, query = base.rstrip("/") + "/", mark + query
        try:
            summary = web.open(base + "repodata/repomd.xml" + query).read(MAX_BYTES).decode("utf-8", "replace")
        except Halt:
            continue
        location = re.search(r'(?s)<data type="primary">.*?<location[^>]* href="([^"]+)"', summary)
        if location:
            break
    result["serves"] = bool(location)
    if location and base and "match" in request:
        unpack, index = decompressor(location.group(1)), web.open(base + location.group(1) + query)
        text, pattern = b"", re.compile(request["match"].encode("ascii"))
        found = set()  # type: set[str]
        for piece in iter(lambda: index.read(16384), b""):
            text = text[-1024:] + unpack(piece)
            found.update(b" ".join(each).decode("utf-8", "replace") for each in pattern.findall(text))
            result["found"] = sorted(found)
        result["whole"] = True
