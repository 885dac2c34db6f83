"""Finds the secrets in variables and configuration files, by the names of their keys.

Sample input::

    oreg_auth_password: s3cret-pw
    openshift_http_proxy: http://joe:pr0xy-pw@proxy.example.com
"""

from __future__ import annotations

import base64
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import Any
from urllib.parse import unquote

from ..decoding import decode
from .inventory.structured_text import read_structure
from .text import path_tokens
from .yaml_text import compose, plain_data

# These match a name in snake case.
_SECRET_NAME = re.compile(
    r"(?:pass(?:word|wd|phrase|code)|secret|token|credential|(?:access|account|activation|api|private|secret)key)s?"
    r"(?![a-z])|(?:^|_)(?:pass|pwd?|psk|creds?|auth|rhsub_ak|key_data)$|._key$"
)
_ABOUT_A_SECRET = re.compile(
    r"_(?:file|path|dir|name|namespace|ref|url|uri|user|username|email|type|kind|method|mode|seconds|age|length|ttl"
    r"|enabled|host|server|registry|endpoint|version|prompt|mechanism)$|(?:^|_)(?:label|selector|taint|toleration"
    r"|topology|sort|public|pub|ssh|gpg|host)_key$"
)
_SITE_NAME = re.compile(r"(?:^|_)(?:hosts?|hostname|(?:sub)?domain|name|nodes|address|dir|files?|config|logs)$")
_ENCODED_NAME = re.compile(r"(?:^|_)(?:auth|key_data|pull_?secret)$")
_REPOSITORY_NAME = re.compile(r"baseurl|mirrorlist|metalink|gpgkey|repo|rpm_url")
_URL_LOGIN = re.compile(r"(?:://|^|,)([^\s/:,]{0,200}):(?!//)([^\s]{1,500})@(?!sha256:)|://([^\s/:@]{1,500})@")
_SETTING = re.compile(r"""(?<![\w.-])([\w.-]{1,80})=(?:"([^"]*)"|'([^']*)'|(?=([^\s"']+)))""")
_PATH = re.compile(r"[~.]{0,2}/(?:[a-z_.-]+/)+[\w.-]+")
_QUOTED = re.compile(r"""(?:"((?:[^"\\]|\\.){0,2000})"|'((?:[^'\\]|\\.){0,2000})')""")
_KEY = re.compile(r"""(?<![\w.@-])([\w.@-]{1,80})(?:["']?\s{0,8}:\s{0,40}|["'](?:\s{0,8}=\s{0,8}|\s{1,8}(?=["'])))""")
_UP_TO_A_COMMA = re.compile(r"(?![{\[]|(?:[Tt]rue|[Ff]alse|null|None)\b)[^,}\]\n]{1,500}")
_LIST = re.compile(rf"""\[(?:[^\]\[{{:"']{{0,80}}{_QUOTED.pattern})*""")
_STRUCTURE = re.compile(r"""^[{\[]|["'] ?: ?["']""")
_LONGEST = 1 << 20
_KEY_LINE = re.compile(r"[A-Za-z0-9+/=]{16,}")


def _snake_case(name: str) -> str:
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", "_", name).strip("_0123456789").lower()


def _is_path(text: str) -> bool:
    return bool(_PATH.fullmatch(text)) or (text[:1] in "/~." and os.path.exists(text))


def is_secret_name(name: str) -> bool:
    words = _snake_case(name)
    return bool(_SECRET_NAME.search(words)) and not _ABOUT_A_SECRET.search(words)


def is_site_name(name: str) -> bool:
    words = _snake_case(name)
    return bool(_SITE_NAME.search(words)) and not re.search("user|secret|pass", words)


def _strings(matches: Iterable[re.Match[str]]) -> Iterator[str]:
    for quoted in matches:
        yield quoted[0][1:-1]
        with suppress(ValueError):
            yield read_structure(quoted[0])[0]


def _candidates(text: str, start: int) -> list[str]:
    """The possible values at `start`, whose quoting may be broken."""
    if items := _LIST.match(text, start):
        return list(_strings(_QUOTED.finditer(items[0])))
    start += text.startswith(("u'", 'u"'), start)
    quoted, loose = _QUOTED.match(text, start), _UP_TO_A_COMMA.match(text, start)
    if quoted and re.match(r"\s*(?:[,}\]]|$)", text[quoted.end() : quoted.end() + 40]):
        loose = None
    return [*_strings([quoted] if quoted else []), *([loose[0].strip("\"' ")] if loose else [])]


@dataclass
class SecretFinder:
    values: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)  # a secret that equals one of these cannot be hidden

    def search(self, data: Any, name: str = "", *, is_secret: bool = False) -> None:
        """`is_secret`: treat all of it as secret."""
        is_secret = is_secret or is_secret_name(name)
        if isinstance(data, Mapping):
            self._search_mapping(data, name, is_secret)
        elif isinstance(data, (list, tuple)):
            for item in data:
                self.search(item, name, is_secret=is_secret)
        elif isinstance(data, (str, int, float)) and not isinstance(data, bool) and len(str(data)) <= _LONGEST:
            self._search_text(str(data).strip(), name, is_secret)

    def search_file(self, text: str) -> None:
        """YAML or JSON. A syntax error in one line must not expose the secrets in the others."""
        try:
            self.search(plain_data(compose(text, "")))
        except (ValueError, RecursionError):
            for name, value in re.findall(r"""(?m)^[ \t-]*["']?([\w-]+)["']?:[ \t]*(\S.*)""", text):
                self.search(value.partition(" #")[0].strip("\"', \r"), name)
            for login in re.findall(r'"auth": ?"([^"]+)', text):
                self.search(login, "auth")

    def search_command(self, words: Iterable[str]) -> None:
        option = ""
        for word in words:
            self.search(word, "" if word.startswith("-") else option)
            self.search(re.sub(r"^(?:--[\w-]+=|-\w)", "", word))
            option = word if re.fullmatch(r"--[\w-]+", word) else ""

    def _search_mapping(self, data: Mapping[Any, Any], name: str, is_secret: bool) -> None:
        """Under a name such as htpasswd_users each value is a secret. In a credentials entry only some are."""
        keys = list(map(str, data))
        has_parts = any(is_secret_name(key) or key == "name" for key in keys) or not name.endswith("s")
        for key, item in zip(keys, data.values()):
            is_part = (has_parts and key not in ("value", "data", "content")) or _ABOUT_A_SECRET.search(f"_{key}")
            self.search(item, key, is_secret=is_secret and not is_part and not isinstance(item, Mapping))
        if isinstance(data.get("name"), str) and "value" in data:  # a container's environment
            self.search(data["value"], data["name"])
        users = [item for key, item in zip(keys, data.values()) if key.lower() in ("user", "username")]
        if users and isinstance(password := data.get("password"), str) and password:
            self.values.add(f"{users[0]}:{password}")

    def _search_text(self, text: str, name: str, is_secret: bool) -> None:
        if text.startswith(("{", "[")):
            with suppress(ValueError):
                self.search(read_structure(text)[0], name, is_secret=is_secret)
                return
        if _STRUCTURE.search(text):
            self._search_malformed(text, name, is_secret)
        if "PRIVATE KEY-----" in text:
            self.values.update(_KEY_LINE.findall(text))
        elif is_secret and not _is_path(text):
            self.values.update((text, text.partition(" #")[0]))  # an INI value keeps what was meant as a comment
            if _ENCODED_NAME.search(_snake_case(name)):
                self._search_decoded(text)
        elif is_site_name(name) and re.fullmatch(r"[\w.*/~-]+", text):
            self.names.add(text)
        for user, password, token in _URL_LOGIN.findall(text) if "@" in text else ():
            login = (token,) if token else (password, f"{user}:{password}")
            self.values.update(login, map(unquote, login))
        if "=" in text and "\n" not in text:
            for setting, *values in _SETTING.findall(text[:4096]):
                if is_secret_name(setting) or setting.lower().endswith(("sig", "signature")):
                    value = unquote("".join(values).partition("&")[0]) if "://" in text else "".join(values)
                    self.values.update([] if _is_path(value) else [value])
        if _REPOSITORY_NAME.search(name):
            self.values.update(path_tokens(text))

    def _search_malformed(self, text: str, name: str, is_secret: bool) -> None:
        """A list or mapping that does not parse is likely to be quoted in an error message."""
        if is_secret and text.startswith("[") and "{" not in text:
            self.values.update(value for value in _strings(_QUOTED.finditer(text)) if not _is_path(value))
        named = ""
        for found in _KEY.finditer(text):
            key = named if found[1] == "value" and named else found[1]
            is_entry = is_secret and name.endswith("s") and not _ABOUT_A_SECRET.search(f"_{key}")
            if found[1] == "name":
                named = "".join(_candidates(text, found.end())[:1])
            elif is_entry or is_secret_name(key):
                for value in filterfalse(_is_path, _candidates(text, found.end())):
                    self.values.add(value)
                    if _ENCODED_NAME.search(_snake_case(key)):
                        self._search_decoded(value)

    def _search_decoded(self, text: str) -> None:
        with suppress(ValueError):
            decoded = decode(base64.b64decode(text, validate=True), "strict").strip()
            if decoded.startswith(("{", "-----")):
                self.search(decoded)
            elif ":" in decoded:
                self.values.update((decoded, decoded.partition(":")[2]))
