"""Reading the configuration of HAProxy and nginx."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial
from posixpath import basename

from ...evidence.site_files import SiteFiles
from ...model.openshift4.load_balancer.pools import are_conflicting
from ...readers.includes import Include
from ...readers.load_balancer.config import LoadBalancer
from ...readers.load_balancer.haproxy import is_surely_haproxy, looks_like_haproxy, read_haproxy
from ...readers.load_balancer.nginx import read_nginx
from .texts import Texts

HAPROXY_FILE = "HAProxy configuration"
_STARTS_A_LB = re.compile(r"(?m)^[^\w\n]*(?:global[^\S\n]*$|events\s*\{)")
_LOOKS_LIKE_NGINX = re.compile(r"(?m)^[^\w\n]*(?:stream|http|events|server|upstream\s+\S+)\s*\{")
_HAS_DEFAULTS = re.compile(r"(?m)^[^\w\n#]*defaults\b")
_USUAL_NAMES, _USUAL_ENDS = ("haproxy.cfg", "nginx.conf"), (".cfg", ".conf")


def _read_alone(file: str, text: str) -> LoadBalancer:
    """Only for its listeners."""
    return (read_nginx if _LOOKS_LIKE_NGINX.search(text) else read_haproxy)({file: text}, lambda _pattern: {})


def _is_named_after(file: str, other: str) -> bool:
    """As haproxy.cfg_2024 and nginx.conf.default are."""
    rest = file.removeprefix(other)
    return other.endswith(_USUAL_ENDS) and rest != file and "/" not in rest and not file.endswith(_USUAL_ENDS)


def _is_whole(text: str, load_balancer: LoadBalancer, earlier: Iterable[LoadBalancer]) -> bool:
    """Rather than a further part of the earlier files' configuration."""
    stands_alone = _HAS_DEFAULTS.search(text) or re.search(r"(?m)^\s*stream\s*\{", text)
    return bool(_STARTS_A_LB.search(text) or (stands_alone and any(are_conflicting(load_balancer, e) for e in earlier)))


class LoadBalancerFiles:
    def __init__(self, texts: Texts, contents: SiteFiles) -> None:
        self._texts, self.files = texts, contents

    def read(self, files: dict[str, str]) -> None:
        groups: list[tuple[bool, dict[str, str]]] = []
        foreign: list[str] = []
        lists: set[str] = set()
        alone = {file: _read_alone(file, text) for file, text in files.items()}
        for file in sorted(self._without_copies(alone), key=lambda file: not _STARTS_A_LB.search(files[file])):
            text = files[file]
            is_nginx = bool(_LOOKS_LIKE_NGINX.search(text))
            # A file that the user named may be misspelt throughout. One in a folder must leave no doubt.
            is_haproxy = is_surely_haproxy(text) if file in self._texts.from_folders else looks_like_haproxy(text)
            if not is_nginx and not is_haproxy:
                foreign.append(file)
            elif (
                groups
                and groups[-1][0] == is_nginx
                and not _is_whole(text, alone[file], (alone[e] for e in groups[-1][1]))
            ):
                groups[-1][1][file] = text
            else:
                groups.append((is_nginx, {file: text}))
        for is_nginx, group in groups:
            self._texts.note_kind(group, "nginx configuration" if is_nginx else HAPROXY_FILE)
            main = next(iter(group))
            if is_nginx:
                load_balancer = read_nginx(group, self._texts.includer(main, group, self.files.lb_problems))
            else:  # lb.access speaks of a list that cannot be read, if it matters
                load_balancer = read_haproxy(
                    group, partial(self._address_list, self._texts.includer(main, files, []), lists)
                )
            self.files.load_balancers.append(load_balancer)
        for file in (file for file in foreign if file not in lists):
            self._texts.note_foreign(file, files[file], "a configuration of HAProxy or nginx", self.files.lb_problems)

    def _without_copies(self, alone: dict[str, LoadBalancer]) -> Iterator[str]:
        """A folder often holds older states of the file. Their servers must not stand in for the missing ones."""
        for file, load_balancer in alone.items():
            better = (other for other in alone if self._rank(other) < self._rank(file))
            rivals = (
                each for each in better if are_conflicting(load_balancer, alone[each]) or _is_named_after(file, each)
            )
            if file in self._texts.from_folders and (used := min(rivals, key=self._rank, default="")):
                self._texts.note_unused([file], f"it is another version of {basename(used)}, which is used")
            else:
                yield file

    def _rank(self, file: str) -> tuple[bool, ...]:
        """The lowest is the likeliest to be in use."""
        return file in self._texts.from_folders, basename(file) not in _USUAL_NAMES, not file.endswith(_USUAL_ENDS)

    def _address_list(self, include: Include, lists: set[str], pattern: str) -> dict[str, str]:
        found = include(pattern)
        lists.update(found)
        self._texts.note_kind(found, "HAProxy address list")
        return found
