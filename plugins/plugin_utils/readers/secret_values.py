"""Finding the secrets among settings, by the names that they go by."""

from __future__ import annotations

import base64
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from .structured_text import read_structure
from .text import path_tokens
from .yaml_text import compose, plain_data

# These three match a name that is written with underscores between its words.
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
_LONGEST = 1 << 20
_SHORTEST_KEY_LINE = 16


def _in_words(name: str) -> str:
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", "_", name).strip("_0123456789").lower()


def _is_path(text: str) -> bool:
    return bool(_PATH.fullmatch(text)) or (text[:1] in "/~." and os.path.exists(text))


def is_secret_name(name: str) -> bool:
    words = _in_words(name)
    return bool(_SECRET_NAME.search(words)) and not _ABOUT_A_SECRET.search(words)


def is_site_name(name: str) -> bool:
    words = _in_words(name)
    return bool(_SITE_NAME.search(words)) and not re.search("user|secret|pass", words)


@dataclass
class Found:
    values: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)  # a secret that is spelt like one of these cannot be hidden

    def search(self, data: Any, name: str = "", *, is_secret: bool = False) -> None:
        """`is_secret`: all of it is, whatever its name."""
        is_secret = is_secret or is_secret_name(name)
        if isinstance(data, Mapping):
            self._search_mapping(data, name, is_secret)
        elif isinstance(data, (list, tuple)):
            for item in data:
                self.search(item, name, is_secret=is_secret)
        elif isinstance(data, (str, int, float)) and not isinstance(data, bool) and len(str(data)) <= _LONGEST:
            self._search_text(str(data).strip(), name, is_secret)

    def search_file(self, text: str) -> None:
        """YAML or JSON. A fault in one line must not lay open the secrets of the others."""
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
        """Under a name such as htpasswd_users each value is a secret. A whole login has parts that are none."""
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
        if "PRIVATE KEY-----" in text:
            self.values.update(re.findall(rf"[A-Za-z0-9+/=]{{{_SHORTEST_KEY_LINE},}}", text))
        elif is_secret and not _is_path(text):
            self.values.add(text)
            if _ENCODED_NAME.search(_in_words(name)):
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

    def _search_decoded(self, text: str) -> None:
        with suppress(ValueError):
            decoded = base64.b64decode(text, validate=True).decode().strip()
            if decoded.startswith(("{", "-----")):
                self.search(decoded)
            elif ":" in decoded:
                self.values.update((decoded, decoded.partition(":")[2]))
