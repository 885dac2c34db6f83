"""Lines of text as people save and paste them, and secrets in URLs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..decoding import without_bom

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-9;?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([0AB])")
SHELL_PROMPT = re.compile(r"\[[\w.-]+@[^\]\n]*\] ?[#$]|[\w.-]+@[\w.-]+:[~/]\S*[#$] |\$ \w")
FENCE = re.compile(r"(?:`{3,}|~{3,})[ \t]*[\w+.-]*(?:[ \t]+[\w-]+=.*)?")
FENCE_REASON = "this is the fence of a Markdown code block, pasted with the file"
FENCE_FIX = "Delete the fence lines (``` or ~~~) and any text outside them."
_LINE_END = re.compile(r"\r{0,2}\n|\r")
# The user name may be a mail address or a token. The @ before an image digest does not count.
_LOGIN = re.compile(r"(^|//|,)(?:[^/\s,:]*:(?!//)\S*|(?<=//)[^/\s]*)@(?!sha256:)")
_QUERY = re.compile(r"(://[^\s?]*)\?\S*")

# A token in a URL's path: a UUID, a JWT, a long random string, or alternating letters and digits.
# The probe uses it too, so it must work on Python 2.7 and have no group.
_WORD = r"(?:[A-Z]?[a-z]{1,15}|(?:openshift|origin|okd|ocp|rhel|centos)\d+)(?![A-Za-z0-9])"
PATH_TOKEN = (
    r"(?:eyJ[\w.-]{20,}|(?=[\w=+~-]{8})(?=[\w=+~-]{0,200}?(?:"
    rf"(?<![A-Za-z0-9])(?!{_WORD})[A-Za-z0-9]{{10}}|[A-Za-z]\d{{1,9}}[A-Za-z]{{1,9}}\d|\d[A-Za-z]{{1,9}}\d{{1,9}}[A-Za-z]"
    r"))[\w=+~-]+)(?![^/\s?\"',:])"
)
_URL_PATH = re.compile(r"""(https?://[^/\s]{1,300})(/[^\s?"']*)""")
_IN_PATH = re.compile(rf"(?<=/){PATH_TOKEN}")
_API_PATHS = ("/api/", "/apis/", "/v2/")  # they name pods and images


def without_colours(text: str) -> str:
    return _ESCAPE_SEQUENCE.sub("", text)


def split_lines(text: str) -> list[str]:
    """str.splitlines would also end a line at a form feed or a Unicode separator in a comment."""
    return _LINE_END.split(without_bom(without_colours(text)))


def overlong_line(text: str, maximum: int) -> int:
    """The number of the first line that is too long, or 0."""
    return next((number for number, line in enumerate(_LINE_END.split(text), 1) if len(line) > maximum), 0)


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each non-empty line, stripped, with its number."""
    for number, line in enumerate(split_lines(text), 1):
        if stripped := line.strip():
            yield number, stripped


def without_secrets(text: str) -> str:
    """The text without the credentials and the query of any URL in it."""
    return _QUERY.sub(r"\1", _LOGIN.sub(r"\1", text))


def path_tokens(text: str) -> list[str]:
    return [token for _, path in _URL_PATH.findall(text) for token in _IN_PATH.findall(path)]


def without_path_tokens(text: str, placeholder: str) -> str:
    """A paid or private repository often has a token in its path."""

    def rewritten(url: re.Match[str]) -> str:
        is_api = url[2].startswith(_API_PATHS) and "/repodata/" not in url[2]
        return url[0] if is_api else url[1] + _IN_PATH.sub(placeholder, url[2])

    return _URL_PATH.sub(rewritten, text)


def without_login(url: str) -> str:
    """For a value that is one URL. Everything before the last @ is removed."""
    return without_secrets(re.sub(r"(?s)^(\s*[\w+]+://|).*@", r"\1", url))
