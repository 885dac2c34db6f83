"""Libraries that are imported at their first use.

Together they take longer to import than a diagnosis takes to run, and most jobs need few of them. Use them inside
functions only: a name that is looked up while a module loads imports the library for every job.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["cattrs", "crypto_errors", "dns", "ec", "hashes", "netaddr", "padding", "rsa", "serialization", "ssl"]
__all__ += ["import_all", "x509", "yaml"]

_MODULES: list[str] = []


class _Library:
    """Stands for a module, and for the given modules inside it."""

    def __init__(self, name: str, *inner: str) -> None:
        self.__name, self.__inner = name, inner
        _MODULES.extend([name, *(f"{name}.{each}" for each in inner)])

    def __getattr__(self, name: str) -> Any:
        if name in self.__inner:
            import_module(f"{self.__name}.{name}")
        value = vars(self)[name] = getattr(import_module(self.__name), name)
        return value


def import_all() -> None:
    """For a process that will fork, so that no child repeats an import."""
    for name in _MODULES:
        import_module(name)


if TYPE_CHECKING:
    import ssl

    import cattrs.gen
    import dns.exception
    import dns.message
    import dns.name
    import dns.rcode
    import dns.rdata
    import dns.rdatatype
    import dns.reversename
    import dns.rrset
    import dns.tokenizer
    import netaddr
    import yaml
    from cryptography import exceptions as crypto_errors
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa
else:
    cattrs = _Library("cattrs", "gen")
    dns = _Library(
        "dns", "exception", "message", "name", "rcode", "rdata", "rdatatype", "reversename", "rrset", "tokenizer"
    )
    netaddr, ssl, yaml = map(_Library, ("netaddr", "ssl", "yaml"))
    crypto_errors, x509 = _Library("cryptography.exceptions"), _Library("cryptography.x509")
    hashes, serialization, ec, padding, rsa = (
        _Library(f"cryptography.hazmat.primitives.{name}")
        for name in ("hashes", "serialization", "asymmetric.ec", "asymmetric.padding", "asymmetric.rsa")
    )
