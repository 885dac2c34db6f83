"""Taking secrets out of a log's text. Users post reports in public."""

from __future__ import annotations

import re

_LOGIN_GROUP, _QUERY_GROUP = 1, 2
HIDDEN = "[hidden]"
_SECRET_NAME = (
    r"[\w.-]{0,60}(?:passw(?:or)?d|_pass|secret|token|(?:_|secret|access|account|activation|api-?)key"
    r"|keydata|key-data|credentials?|\bauth)s?"
)
# Ansible prints a command's output as JSON, so the quotes in it are escaped.
_VALUE = r"""(?:\\{0,3}"[^"]{0,2000}"|'[^']{0,2000}'|\S+)"""
_IS_SET_TO = r"""\\{0,3}["']? {0,8}[:=] {0,40}"""
_THEN_ARGUMENT = r"""(?:["'], u?| - |[ =])"""  # in a command line, or in a list of JSON, Python or YAML
# Each keeps its first group.
_SECRETS = re.compile(
    "|".join(
        (
            r"""(//|^|[\s"'=])(?:[^/\s:"'=]{1,100}:(?!//)[^\s"']{0,200}|(?<=//)[^/\s"']{1,200})(?=@(?!sha256))""",
            r"""(https?://[^\s?"']{1,500})\?[^\s"']*[^\s"':]""",
            r"""(pullSecret: Invalid value: ).*""",
            rf"""((?<![\w.-]){_SECRET_NAME}{_IS_SET_TO}u?)(?![{{\[]|invalid |unauthorized:){_VALUE}""",
            rf"""((?<![\w.-]){_SECRET_NAME}{_IS_SET_TO})\[ ?u?\\{{0,3}}["'][^\]]{{0,2000}}\]""",
            r"""(\bhtpasswd["', u]{1,6}(?:-\w+["', u]{1,6}){0,3}-[a-z]{0,4}b[a-z]{0,4}\b["']?,? )"""
            r"""(?!\[hidden)[^\]]{1,500}""",
            r"()\$(?:apr1|2[aby]|[156])\$[\w./$]{8,200}",
            rf"(--(?:password|token|(?:src-|dest-)?creds|activationkey|api-key|client-secret){_THEN_ARGUMENT}){_VALUE}",
            rf"""((?<![\w-])(?:-u|--user|--proxy-user){_THEN_ARGUMENT})(?=[^\s:]{{1,100}}:\S){_VALUE}""",
            rf"(\b(?:Bearer|Basic|stats auth|insecure-password) ){_VALUE}",
            r"""(\bsecret )\\{0,3}"?[\w+/]{8,200}={0,2}\\{0,3}"?(?=;)""",  # a TSIG key, and no Secret's name
            rf"""(\b\w{{1,60}}_(?:password|pass|secret|token) )(?!must |is |and |or |to ){_VALUE}""",
            r"""(htpasswd_users["']? ?[:=] ?)\{[^}]*\}""",
            r"(PRIVATE KEY-----).*",
            r"()(?<![\w/+.-])(?=[\w+/]*(?-i:[a-z][A-Z]+\d|\d[A-Z]+[a-z]))[a-z0-9][\w+/]{39,}=*",
            r"()sha256~[\w-]+",
        )
    ),
    re.IGNORECASE,
)
# Options that mean a password only to one program. Each has a pass of its own, since what it keeps may hold another.
_SHORT_OPTIONS = [
    re.compile(rf"""(\b{program}\b.{{0,200}}?[ "']{option}{_THEN_ARGUMENT}){_VALUE}""", re.IGNORECASE)
    for program, option in (("login", "-p"), ("sshpass", "-p"), ("ipmitool", "(?-i:-P)"), ("curl", "-u"))
]


def scrubbed(text: str) -> str:
    if "-p" in (lowered := text.lower()) or "-u" in lowered:
        for option in _SHORT_OPTIONS:
            text = option.sub(rf"\1{HIDDEN}", text)
    return _SECRETS.sub(_hide, text)


def _hide(found: re.Match[str]) -> str:
    kept = found[found.lastindex or 0]
    if found.lastindex == _QUERY_GROUP:  # a query goes without trace, and may have held a login
        return scrubbed(kept)
    return f"{kept}hidden" if found.lastindex == _LOGIN_GROUP else f"{kept}{HIDDEN}"
