"""Finds the innermost reason in an error message, and tells a reason from a symptom.

Sample input::

    failed to fetch Cluster: failed to generate asset "Cluster":
    folder "/dc/vm/ocp" not found
"""

from __future__ import annotations

from typing import Literal

from ...knowledge.logs.failure_words import BARE, OF_THE_CLUSTER, SYMPTOMS
from .signatures import case_sensitive, compiled

Sense = Literal["reason", "symptom", "bare"]
_ENOUGH = 70  # an end such as "permission denied" needs the links before it
_MOST = 320
_LEAD = (
    r"(?:(?:error|fatal|panic|critical)(?: error)? ?[:!] ?|\[(?:ALERT|emerg)\] [\d/]* ?(?:\(\d+\) )?(?:: )?|[\[*] ?)+"
)
# The installer names each asset on the way to the one that failed.
ASSETS = r".*failed to (?:fetch(?: dependency of)?|(?:generate|load|write) asset) [^:]{1,80}: (?=.)"
_LINK = r'(?:"[^"]{0,400}"|\([^()]{0,200}\)|[^:]|:(?! ))+'
FIELD_ERROR = (
    r"(?<![^\s\[])[A-Za-z][\w.\[\]]{2,200}: "
    r"(?:(?:Invalid|Required|Unsupported|Duplicate) value|(?:Forbidden|Not found|Internal error|Too many|Too long): )"
)
_EXCEPTION = r"(?:\w+\.)*[A-Z]\w*(?:Error|Exception)\b(?:: .*|$)"
_AFTER_THE_REASON = (
    r" (?:goroutine \d+ \[|Usage: |on \S+ line \d+|with [\w.\[\]\"-]+, on |The error appears to "
    r"|note: run with|Stack backtrace:|See ['\"]\S+)"
)
_LIST = r"\d error\S{0,3} occurred: "
_ITEM = r"(?<=occurred:) (?:\* )?| \* "
_REQUEST_OR_CODE = r'(?:Get|Post|Put|Head|Patch) "?http|(?:[A-Z][a-z]+){2,}$'
_ASIDE = r"\([^():]{1,100}\)"
_FILE = (
    r"(?<![\w/.:-])(?!install-config)[\w/.-]{1,200}\.(?:ya?ml|json|conf|cfg|ign|toml)\b"
    r"|(?<![\w/.:-])/(?:dev|etc|usr|opt)/[\w/.-]{0,200}\w"
)
_WRAPPER = r"line \d+$|\S*/\S+$|(?:failed|unable) to |error |.* (?:failed|failure)$"
# What was waited for in vain is outside the cluster, and is therefore the reason.
_TARGET = r"\.device\b|for device|dial (?:tcp|udp)|https?://|connect(?:ing)? to .{0,30}?\w[.:]\w"


def with_its_file(text: str) -> str:
    """The innermost reason, after the file that an outer link names."""
    reason, files = innermost(text), case_sensitive(_FILE).findall(case_sensitive(_AFTER_THE_REASON).split(text)[0])
    return f"{files[-1]}: {reason}" if files and not case_sensitive(_FILE).search(reason) else reason


def innermost(text: str) -> str:
    text = case_sensitive(_AFTER_THE_REASON).split(text)[0]
    if "Traceback (most recent" in text:
        last = case_sensitive(_EXCEPTION).search(text, text.rfind('File "') + 1)
        return last[0] if last else "Traceback (most recent call last)"
    if compiled(_LIST).search(text):  # Terraform's and Go's lists of errors, nested. The first counts
        items = compiled(_ITEM).split(text)
        text = next((item for item in items if item and not item.endswith(":")), text)
    text = compiled(r" ?Caused by:(?: 0:)?").sub(":", text)
    text = compiled(r" \d: (?=\w)").sub(": ", text)  # Rust numbers its causes
    text = compiled(r"rpc error: code = \w+ desc = ").sub("", text)
    for wrapper in (_LEAD, ASSETS, _LEAD):
        found = compiled(wrapper).match(text)
        text = text[found.end() :] if found else text
    if field := case_sensitive(FIELD_ERROR).search(text):
        return text[field.start() :].removesuffix("]" * text[: field.start()].endswith("["))
    links = [link.strip() for link in compiled(_LINK).findall(text) if link.strip()]
    kept = links[-1:]
    while len(kept) < len(links) and _needs(kept, links[-len(kept) - 1]):
        longer = links[-len(kept) - 1 :]
        if len(": ".join(longer)) > _MOST and len(kept[0]) > 20 and " " in longer[0]:
            break
        kept = longer
    return ": ".join(kept)


def _needs(kept: list[str], link: str) -> bool:
    """Whether the end of a chain says too little without the link before it."""
    is_request = case_sensitive(_REQUEST_OR_CODE).match(link)
    return (
        len(compiled(r"https?://\S+").sub("URL", ": ".join(kept))) < _ENOUGH
        or " " not in "".join(kept)
        or bool(is_request)
    )


def sense_of(text: str) -> Sense:
    """Of a whole message."""
    reason = innermost(text)
    if case_sensitive(FIELD_ERROR).match(reason):
        return "reason"
    if compiled(SYMPTOMS).search(compiled(_ASIDE).sub("", reason.rpartition(" because ")[2])):
        is_outside = compiled(_TARGET).search(reason) and not compiled(OF_THE_CLUSTER).search(text)
        return "reason" if is_outside else "symptom"
    *wrappers, last = reason.rstrip(".:").split(": ")
    is_cut = text.endswith(":")  # what it introduces is missing
    if len(wrappers) == 1 and " " not in last:  # a status, or the file that has the errors
        wrappers, last = [], f"{wrappers[0]}: {last}"
    if len(reason.split()) < 2 or (is_cut and ": " not in reason):
        return "bare"
    is_bare = compiled(BARE).fullmatch(last) and (is_cut or all(map(compiled(_WRAPPER).match, wrappers)))
    return "bare" if is_bare else "reason"
