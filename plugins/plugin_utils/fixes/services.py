"""Flows from the machines to servers that the site's files name by URL."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from urllib.parse import urlsplit

from ..model.derived import grouped
from ..model.names import url_host
from ..wording import listing
from .network import Flow, Machine

_SCHEMES = {"http": (80, "tcp"), "https": (443, "tcp"), "tftp": (69, "udp")}


def registry_url(name: str) -> str:
    """Of a registry, or of a repository in it."""
    return f"https://{name.partition('/')[0]}"


def flows_to(
    sources: str, urls: Iterable[tuple[str, str]], addresses_of: Callable[[str], list[str]] = lambda name: []
) -> Iterator[Flow]:
    """Each URL comes with what it is for. One flow for each server and port, and never a URL's login."""
    named = ((url_host(url), url, use) for url, use in urls)
    parsed = ((host, urlsplit(url), use) for host, url, use in named if host and not set("${*").intersection(host))
    ends = (
        ((host, f"{url.port or _SCHEMES[url.scheme][0]}/{_SCHEMES[url.scheme][1]}"), use)
        for host, url, use in parsed
        if url.scheme in _SCHEMES
    )
    for (host, port), uses in grouped(ends).items():
        yield Flow(sources, str(Machine(host, ", ".join(addresses_of(host)))), port, listing(uses))
