"""Reading the configuration of HAProxy and nginx."""

from __future__ import annotations

import re
from functools import partial

from ...model.openshift4.contents import Contents
from ...readers.haproxy import is_surely_haproxy, looks_like_haproxy, read_haproxy
from ...readers.includes import Include
from ...readers.nginx import read_nginx
from .texts import Texts

_STARTS_A_BALANCER = re.compile(r"(?m)^[^\w\n]*(?:global[^\S\n]*$|events\s*\{)")
_LOOKS_LIKE_NGINX = re.compile(r"(?m)^[^\w\n]*(?:stream|http|events|server|upstream\s+\S+)\s*\{")


class BalancerFiles:
    def __init__(self, texts: Texts, contents: Contents) -> None:
        self._texts, self.contents = texts, contents

    def read(self, files: dict[str, str]) -> None:
        groups: list[tuple[bool, dict[str, str]]] = []
        foreign: list[str] = []
        lists: set[str] = set()
        for file in sorted(files, key=lambda file: not _STARTS_A_BALANCER.search(files[file])):
            text = files[file]
            is_nginx = bool(_LOOKS_LIKE_NGINX.search(text))
            # A file that the user named may be misspelt throughout. One in a folder must leave no doubt.
            is_haproxy = is_surely_haproxy(text) if file in self._texts.from_folders else looks_like_haproxy(text)
            if not is_nginx and not is_haproxy:
                foreign.append(file)
            elif groups and groups[-1][0] == is_nginx and not _STARTS_A_BALANCER.search(text):
                groups[-1][1][file] = text
            else:
                groups.append((is_nginx, {file: text}))
        for is_nginx, group in groups:
            self._texts.note_kind(group, "nginx configuration" if is_nginx else "HAProxy configuration")
            main = next(iter(group))
            if is_nginx:
                balancer = read_nginx(group, self._texts.includer(main, group, self.contents.balancer_problems))
            else:  # lb.access speaks of a list that cannot be read, if it matters
                balancer = read_haproxy(
                    group, partial(self._address_list, self._texts.includer(main, files, []), lists)
                )
            self.contents.balancers.append(balancer)
        for file in (file for file in foreign if file not in lists):
            self._texts.note_foreign(
                file, files[file], "a configuration of HAProxy or nginx", self.contents.balancer_problems
            )

    def _address_list(self, include: Include, lists: set[str], pattern: str) -> dict[str, str]:
        found = include(pattern)
        lists.update(found)
        self._texts.note_kind(found, "HAProxy address list")
        return found
