"""Resolves references to secrets that stayed on the host (see texts.py)."""

import base64
import re
import sys

from .base import MAX_BYTES, Any

if sys.version_info[0] == 2:
    from urllib import quote
else:
    from urllib.parse import quote


def revealed(text, variables=None):
    # type: (str, Any) -> str
    """A hidden text may hold yum's `variables`, whose values may be hidden too."""

    def value(found):
        # type: (Any) -> str
        return revealed((variables or {}).get(found.group(1), found.group(0)))

    def part(found):
        # type: (Any) -> str
        with open(base64.b16decode(found.group(1)), "rb") as source:
            secret = source.read(MAX_BYTES).decode("utf-8", "replace")[int(found.group(2)) : int(found.group(3))]
        secret = re.sub(r"\$\{?(\w+)\}?", value, secret)
        return quote(secret.encode("utf-8"), "") if found.group(4) else secret

    return re.sub(r"<hidden:([0-9A-F]+):([0-9]+):([0-9]+)(:quoted)?>", part, text)
