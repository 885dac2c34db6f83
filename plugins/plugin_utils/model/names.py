"""Names of machines."""

from __future__ import annotations

import re
from urllib.parse import urlsplit

from ..readers.addresses import is_address

_DNS_NAME = re.compile(r"(?!-)[a-z0-9-]{1,63}(?<!-)(?:\.(?!-)[a-z0-9-]{1,63}(?<!-))*")


def is_dns_name(text: str) -> bool:
    return len(text) <= 253 and bool(_DNS_NAME.fullmatch(text))


def short(name: str) -> str:
    """Without the domain. An address stays whole."""
    return name.lower() if is_address(name) else name.lower().partition(".")[0]


def url_host(url: str) -> str:
    """Empty if the text is not a URL."""
    try:
        parts = urlsplit(url)
        return (parts.hostname or "").rstrip(".") if parts.scheme and parts.port != 0 else ""
    except ValueError:
        return ""
