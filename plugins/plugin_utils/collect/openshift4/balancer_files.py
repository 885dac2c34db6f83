"""Reading the configuration of HAProxy and nginx."""

from __future__ import annotations

import re

from ...model.openshift4.contents import Contents
from ...readers.haproxy import looks_like_haproxy, read_haproxy
from ...readers.nginx import read_nginx
from .texts import Texts

_STARTS_A_BALANCER = re.compile(r"(?m)^[^\w\n]*(?:global[^\S\n]*$|events\s*\{)")
_LOOKS_LIKE_NGINX = re.compile(r"(?m)^[^\w\n]*(?:stream|http|events|server|upstream\s+\S+)\s*\{")


class BalancerFiles:
    def __init__(self, texts: Texts, contents: Contents) -> None:
        self._texts, self.contents = texts, contents

    def read(self, files: dict[str, str]) -> None:
        groups: list[tuple[bool, dict[str, str]]] = []
        for file in sorted(files, key=lambda file: not _STARTS_A_BALANCER.search(files[file])):
            text = files[file]
            is_nginx = bool(_LOOKS_LIKE_NGINX.search(text))
            if not is_nginx and not looks_like_haproxy(text):
                self._texts.note_foreign(
                    file, text, "a configuration of HAProxy or nginx", self.contents.balancer_problems
                )
            elif groups and groups[-1][0] == is_nginx and not _STARTS_A_BALANCER.search(text):
                groups[-1][1][file] = text
            else:
                groups.append((is_nginx, {file: text}))
        for is_nginx, group in groups:
            self._texts.note_kind(group, "nginx configuration" if is_nginx else "HAProxy configuration")
            include = self._texts.includer(next(iter(group)), group, self.contents.balancer_problems)
            self.contents.balancers.append(read_nginx(group, include) if is_nginx else read_haproxy(group))
