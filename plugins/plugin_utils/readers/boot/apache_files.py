"""Reads which file Apache httpd serves for a request.

Sample input::

    Listen 80
    User apache
    DocumentRoot "/var/www/html"
    Alias /ignition /srv/ocp
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from glob import escape
from pathlib import PurePosixPath
from posixpath import join

from ... import limits
from ..blocks import Statement, walk
from ..includes import Include, Includes
from ..load_balancer.config import ANY_ADDRESS, split_endpoint
from ..source import Line, Problem
from ..text import split_lines
from .web_request import Account, Target, WebRequest, regex_groups, regex_matches

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_LONGEST_VALUE = 256
_EXPORT = re.compile(r"""(?m)^export (\w+)=["']?([\w.-]+)["']?\s*$""")
_DEFAULT_ROOT = "/var/www/html"  # of the packages
_ROOTS = {"documentroot": "DocumentRoot", "alias": "Alias", "aliasmatch": "AliasMatch"}
_DIVERTING = re.compile(r"(?:redirect|proxypass|scriptalias|wsgiscriptalias)(?:match|permanent|temp)?|rewriterule")
CONDITIONAL = ("<if", "<elseif", "<else", "<ifdefine", "<ifversion", "<iffile", "<limit", "<limitexcept")


def directives(statements: Iterable[Statement], *names: str) -> list[Statement]:
    return [each for each in statements if each.name in names and (each.is_block or each.words[1:])]


def applies(section: Statement, subject: str) -> bool:
    pattern = section.words[-1]
    if section.name.endswith("match") or section.words[1:2] == ["~"]:
        return bool(regex_matches(pattern, subject))
    if section.name == "<files":
        return fnmatchcase(subject, pattern)
    wanted, parts = PurePosixPath(pattern).parts, PurePosixPath(subject).parts
    return len(wanted) <= len(parts) and all(map(fnmatchcase, parts, wanted))


def _rest(prefix: str, path: str) -> str | None:
    """What follows a prefix of whole segments."""
    is_under = path.startswith(prefix) and (prefix.endswith("/") or path[len(prefix) :][:1] in ("", "/"))
    return path[len(prefix) :] if is_under else None


def _may_take(directive: Statement, path: str) -> bool:
    """Whether a directive's prefix or pattern may match. A redirect can have a status before it."""
    if directive.name.endswith(("match", "rule")):
        patterns = directive.words[1 : 3 if directive.name == "redirectmatch" else 2]
        return any(each.startswith("!") or regex_matches(each, path, any_case=True) is not False for each in patterns)
    prefix = next((word for word in directive.words[1:3] if word.startswith("/")), "/")
    return _rest(prefix, path) is not None and directive.words[-1] != "!"


def _endpoint(listen: str) -> tuple[str, str]:
    return (ANY_ADDRESS, listen) if listen.isdecimal() else split_endpoint(listen)


class ApacheFiles:
    program = "Apache"

    def __init__(self, files: dict[str, str], include: Include, root: str) -> None:
        self.problems: list[Problem] = []
        self._include, self._includes, self._root = include, Includes(include, self.problems), root
        self._main = next(iter(files))
        self._variables: dict[str, str] = {}
        self._top = [each for file, text in files.items() for each in self._load(file, text, 0, 0)]

    def _load(self, file: str, text: str, depth: int, nesting: int) -> list[Statement]:
        opened, start = [Statement([], file, 0)], ""
        for number, part in enumerate(split_lines(text), 1):
            line, start = f"{start}{part}".strip(), ""
            if line.endswith("\\"):
                start = f"{line[:-1]} "
            elif line.startswith("</"):
                if len(opened) > 1:
                    _close(opened.pop(), opened[-1])
            elif line and not line.startswith("#"):
                is_block, line = line.startswith("<"), self._with_variables(line)
                name, *values = ["".join(each) for each in _WORD.findall(line.removesuffix(">") if is_block else line)]
                statement = Statement([name.lower(), *values], file, number, is_block=is_block)
                if not is_block:
                    opened[-1].body += self._expanded(statement, depth, nesting + len(opened))
                elif nesting + len(opened) <= limits.BLOCK_DEPTH.maximum:
                    opened.append(statement)
                else:
                    break
        if opened[1:]:
            self.problems.append(Problem(file, opened[-1].line, "the section is never closed", "Close it."))
        return opened[0].body

    def _with_variables(self, line: str) -> str:
        """A value that is longer than a path stays a variable, so that doubling it again and again ends."""

        def value(found: re.Match[str]) -> str:
            text = self._variables.get(found[1], "")
            return text if 0 < len(text) < _LONGEST_VALUE else found[0]

        return _VARIABLE.sub(value, line)

    def _expanded(self, statement: Statement, depth: int, nesting: int) -> list[Statement]:
        if statement.name == "define" and len(statement.words) == 3:
            self._variables[statement.words[1]] = statement.words[2]
        if directives([statement], "serverroot"):
            self._root = statement.words[1]
        if not directives([statement], "include", "includeoptional"):
            return [statement]
        pattern = join(escape(self._root), statement.words[1])
        if "${" in pattern:
            self.problems.append(statement.problem("the path has a variable", "Write the literal path."))
        found = self._includes.follow(pattern, statement.location(), depth) or {}
        return [e for file, text in found.items() for e in self._load(file, text, depth + 1, nesting)]

    def account(self) -> Account | None:
        """Of the child processes. Debian names it in the file envvars."""
        names = [["", *(each.words[1] for each in directives(self._top, name))][-1] for name in ("user", "group")]
        if "${" in "".join(names):
            exported = dict(_EXPORT.findall("\n".join(self._include(join(escape(self._root), "envvars")).values())))
            names = [_VARIABLE.sub(lambda found: exported.get(found[1], "$"), each) for each in names]
        return Account(*names) if names[0] and "$" not in "".join(names) else None

    def roots(self) -> list[Target]:
        """What it serves files from."""
        found = directives(walk(self._top), "documentroot", "alias")
        return [self._at(each, each.words[-1]) for each in found if "$" not in each.words[-1]]

    def _at(self, directive: Statement, path: str) -> Target:
        return Target.at(directive, join(self._root, path), _ROOTS[directive.name])

    def target(self, request: WebRequest) -> Target | None:
        """None if it does not listen there, or may answer with something other than that file."""
        host = self._virtual_host(request)
        listens = [_endpoint(each.words[1]) for each in directives(self._top, "listen")]
        here = {(address, str(request.port)) for address in (request.address, ANY_ADDRESS, "::")}
        if here.isdisjoint(listens) if listens else not host:  # a part, as in conf.d, may have only a virtual host
            return None
        target, context = self._file(request.path, host), [*self._top, *host]
        return None if "$" in target.path or self._is_diverted(context, request.path, target.path) else target

    def _is_diverted(self, context: list[Statement], path: str, file: str) -> bool:
        conditional = list(walk(directives(context, *CONDITIONAL)))
        sections = [each for each in directives(context, "<location", "<locationmatch") if applies(each, path)]
        sections += [each for each in directives(context, "<directory", "<directorymatch") if applies(each, file)]
        inner = list(walk(sections))
        diverting = [each for each in (*context, *conditional) if _DIVERTING.fullmatch(each.name)]
        aliases = [
            *directives(conditional, "alias", "aliasmatch"),
            *(each for each in directives(context, "aliasmatch") if regex_groups(each.words[1], path) is None),
        ]
        return bool(
            any(_may_take(each, path) for each in (*diverting, *aliases))
            or any(_DIVERTING.fullmatch(each.name) or each.name in ("alias", "sethandler") for each in inner)
            or directives(conditional, "documentroot")
            or directives(context, "virtualdocumentroot", "virtualdocumentrootip")
            or path.startswith("/~")
        )

    def _virtual_host(self, request: WebRequest) -> list[Statement]:
        """By address and port, then by name, else the first."""
        ports = ("", "*", str(request.port))
        for addresses in ((request.address,), (ANY_ADDRESS, "_default_")):
            hosts = [
                each.body
                for each in directives(self._top, "<virtualhost")
                if any(host in addresses and port in ports for host, port in map(split_endpoint, each.words[1:]))
            ]
            for body in hosts:
                names = (name for each in directives(body, "servername", "serveralias") for name in each.words[1:])
                if any(fnmatchcase(request.host, split_endpoint(name.rpartition("/")[2])[0]) for name in names):
                    return body
            if hosts:
                return hosts[0]
        return []

    def _file(self, path: str, host: list[Statement]) -> Target:
        """The first alias that matches wins, and those of the virtual host come first."""
        for alias in (each for each in directives([*host, *self._top], "alias", "aliasmatch") if len(each.words) == 3):
            name, source, destination = alias.words
            if name == "alias" and (rest := _rest(source, path)) is not None:
                return self._at(alias, destination + rest)
            if name == "aliasmatch" and (groups := regex_groups(source, path)):
                return self._at(alias, _with_groups(destination, groups))
        for root in directives([*self._top, *host], "documentroot")[-1:]:
            return self._at(root, root.words[1].rstrip("/") + path)
        return Target(_DEFAULT_ROOT + path, _DEFAULT_ROOT, Line("no DocumentRoot", self._main))


def _with_groups(text: str, groups: dict[str, str]) -> str:
    return re.sub(r"\$(\d)", lambda found: groups.get(found[1], ""), text)


def _close(section: Statement, parent: Statement) -> None:
    """A module that the file asks about is assumed to be loaded."""
    if section.name != "<ifmodule":
        parent.body.append(section)
    elif not section.words[-1].startswith("!"):
        parent.body += section.body
    elif "authz_core" not in section.words[-1]:  # every 2.4 has that one
        section.words[0] = "<ifdefine"
        parent.body.append(section)
