"""Read the text of resolv.conf."""

from __future__ import annotations

from ..readers.host.resolv_conf import read_resolv_conf
from ..results import text_in


def parse_resolv_conf(text: object) -> dict[str, object]:
    conf = read_resolv_conf(text_in(text))
    return {
        "nameservers": list(conf.nameservers),
        "search": conf.search,
        "options": conf.options,
        "misread": [{"line": line, "reason": reason} for line, reason in conf.misread.items()],
    }
