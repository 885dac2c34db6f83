"""Where dnsmasq's DHCP names dnsmasq itself as the name server. Source: do_options in src/rfc2131.c."""

from __future__ import annotations

from ..addresses import is_address

_SERVERS = ("6", "option:dns-server")
_UNREAD_OPTIONS = ("dhcp-optsfile", "dhcp-optsdir")


class Offer:
    def __init__(self) -> None:
        self._leased: list[str] = []
        self._names_others = self._names_itself = False

    def read(self, option: str, parts: list[str]) -> None:
        if option == "dhcp-range" and "proxy" not in parts:
            self._leased += [part for part in parts if is_address(part) and ":" not in part][:1]
        elif option in _UNREAD_OPTIONS:
            self._names_others = True
        elif option in ("dhcp-option", "dhcp-option-force"):
            key, *values = [part for part in parts if not part.startswith(("tag:", "net:"))] or [""]
            if key.lower() in _SERVERS or (not key.isdecimal() and "".join(values[:1]) in _SERVERS and ":" not in key):
                self._names_itself |= "0.0.0.0" in values
                self._names_others = True

    def leased(self, *, is_default_sure: bool) -> list[str]:
        """An address from each range in which it does."""
        return self._leased if self._names_itself or (is_default_sure and not self._names_others) else []
