"""Reading the configuration of HAProxy and nginx."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from posixpath import basename

from ...evidence.site_files import SiteFiles
from ...model.openshift4.load_balancer.pools import are_conflicting
from ...readers.file_kinds import is_one_of_a_pair
from ...readers.includes import Include
from ...readers.load_balancer.config import LoadBalancer
from ...readers.load_balancer.haproxy import is_surely_haproxy, looks_like_haproxy, read_haproxy
from ...readers.load_balancer.nginx import read_nginx
from .file_reader import FileReader

HAPROXY_FILE = "HAProxy configuration"
_STARTS_A_LB = re.compile(r"(?m)^[^\w\n]*(?:global[^\S\n]*$|events\s*\{)")
_LOOKS_LIKE_NGINX = re.compile(
    r"(?m)^[^\w\n]*(?:stream|http|events|server|upstream\s+\S+|load_module\s[^#\n]*;[ \t]*(?:events|stream))\s*\{"
)
_HAS_DEFAULTS = re.compile(r"(?m)^[^\w\n#]*defaults\b")
_USUAL_NAMES, _USUAL_ENDS = ("haproxy.cfg", "nginx.conf"), (".cfg", ".conf")


def looks_like_nginx(text: str) -> bool:
    return bool(_LOOKS_LIKE_NGINX.search(text))


def _read_binds(file: str, text: str) -> LoadBalancer:
    return (read_nginx if looks_like_nginx(text) else read_haproxy)({file: text}, lambda _pattern: {})


def _is_named_after(file: str, other: str) -> bool:
    """For example haproxy.cfg_2024 or nginx.conf.default."""
    rest = file.removeprefix(other)
    return other.endswith(_USUAL_ENDS) and rest != file and "/" not in rest and not file.endswith(_USUAL_ENDS)


def _is_whole(text: str, load_balancer: LoadBalancer, earlier: Iterable[LoadBalancer]) -> bool:
    """Whether the file is a configuration by itself, and not another part of the earlier files."""
    stands_alone = _HAS_DEFAULTS.search(text) or re.search(r"(?m)^\s*stream\s*\{", text)
    return bool(_STARTS_A_LB.search(text) or (stands_alone and any(are_conflicting(load_balancer, e) for e in earlier)))


def read_load_balancers(reader: FileReader, texts: dict[str, str], files: SiteFiles) -> None:
    groups: list[tuple[bool, dict[str, str]]] = []  # whether it is nginx, and its files
    others: list[str] = []
    binds = {file: _read_binds(file, text) for file, text in texts.items()}
    current = reader.related(texts, lambda file, _: _why_outdated(file, binds, reader.from_folders))
    for file, text in sorted(current.items(), key=lambda item: not _STARTS_A_LB.search(item[1])):
        is_nginx = looks_like_nginx(text)
        # A file that the user named may be full of typos. A file in a folder must clearly be HAProxy's.
        is_haproxy = is_surely_haproxy(text) if file in reader.from_folders else looks_like_haproxy(text)
        last = groups[-1][1] if groups and groups[-1][0] == is_nginx else {}
        if not is_nginx and not is_haproxy:
            others.append(file)
        elif last and not _is_whole(text, binds[file], (binds[each] for each in last)):
            last[file] = text
        else:
            groups.append((is_nginx, {file: text}))
    address_lists: set[str] = set()

    def read_address_list(include: Include, pattern: str) -> dict[str, str]:
        address_lists.update(found := include(pattern))
        reader.inputs.used("HAProxy address list", *found)
        return found

    for is_nginx, group in groups:
        reader.inputs.used("nginx configuration" if is_nginx else HAPROXY_FILE, *group)
        main = next(iter(group))
        if is_nginx:
            files.load_balancers.append(read_nginx(group, reader.includer(main, group, files.lb_problems)))
        else:  # lb.access reports an unreadable address list if it matters
            include = partial(read_address_list, reader.includer(main, texts, []))
            files.load_balancers.append(read_haproxy(group, include))
    for file in (file for file in others if file not in address_lists):
        reader.wrong_kind(file, texts[file], "a configuration of HAProxy or nginx", files.lb_problems)


def _why_outdated(file: str, binds: dict[str, LoadBalancer], from_folders: set[str]) -> str:
    """A folder often has older versions of the file. Their servers must not hide missing ones."""

    def rank(name: str) -> tuple[bool, ...]:
        return name in from_folders, basename(name) not in _USUAL_NAMES, not name.endswith(_USUAL_ENDS)

    if is_one_of_a_pair(file) and file.endswith(_USUAL_ENDS):
        return ""
    likelier = (other for other in binds if rank(other) < rank(file))
    versions = (each for each in likelier if are_conflicting(binds[file], binds[each]) or _is_named_after(file, each))
    used = min(versions, key=rank, default="")
    return used and f"it is another version of {basename(used)}, which is used"
