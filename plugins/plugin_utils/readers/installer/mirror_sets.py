"""Reads mirror sets (IDMS, ITMS and ICSP), and the section for install-config that `oc adm release mirror` prints.

Sample input::

    kind: ImageDigestMirrorSet
    metadata: {name: idms-release-0}
    spec:
      imageDigestMirrors:
      - source: quay.io/openshift-release-dev/ocp-release
        mirrors: [mirror.example.com:8443/openshift/release-images]
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from ...codec import Key
from ...decoding import without_bom
from ..source import Line, Problem
from ..yaml_fields import Document, Field
from ..yaml_text import documents
from .images import mask_credentials

NEVER_CONTACT_SOURCE = "NeverContactSource"
_TAG_SET, _OLD_SET = "ImageTagMirrorSet", "ImageContentSourcePolicy"
_LISTS = {
    "ImageDigestMirrorSet": "imageDigestMirrors",
    _TAG_SET: "imageTagMirrors",
    _OLD_SET: "repositoryDigestMirrors",
}
_KIND = rf"""(?m)^[^#\n]*?\bkind["']?[ \t]*:[ \t"']*(?:{"|".join(_LISTS)})\b"""
_SECTION = r"(?m)^image(?:Content|Digest)Sources:.*(?:\n(?:[ #].*|- .*|\r?$))*"
_OF_OTHER_IMAGES = r"(?:i[dt]ms-)?(?:operator|generic)-\d+"  # as oc-mirror names its sets


@dataclass(frozen=True)
class MirrorRule:
    """One mirror of one source."""

    source: Annotated[str, Key("source")]
    mirror: Annotated[str, Key("mirror")]  # empty if the source has none
    location: Annotated[Line, Key("place")]
    by_digest: Annotated[bool, Key("by_digest")] = True  # which pulls it serves
    by_tag: Annotated[bool, Key("by_tag")] = False
    blocks_source: Annotated[bool, Key("blocks_source")] = False
    # An operator may use images of the payload's repository, so such a rule can match it without holding the release.
    is_for_other_images: Annotated[bool, Key("for_other_images")] = False
    is_relocated: Annotated[bool, Key("is_relocated")] = False  # in registries.conf, its location is not its prefix


def has_mirror_set(text: str) -> bool:
    return any(kind in text for kind in _LISTS) and bool(re.search(_KIND, text))


def _printed_section(text: str) -> re.Match[str] | None:
    return None if re.search(r"(?m)^baseDomain:", text) else re.search(_SECTION, without_bom(text))


def is_mirror_output(text: str) -> bool:
    return has_mirror_set(text) or bool(_printed_section(text))


def read_mirror_output(text: str, file: str) -> tuple[list[MirrorRule], list[Problem]]:
    """What `oc` prints is not YAML as a whole. The mirror set in it repeats the section."""
    if not (section := _printed_section(text)):
        return read_mirror_sets(text, file)
    document, blank_lines = Document(file), "\n" * section.string.count("\n", 0, section.start())
    lists = (each for root in _roots(blank_lines + section[0], document) for _, each in root.entries())
    return [rule for each in lists for rule in _rules(each)], document.problems


def read_mirror_sets(text: str, file: str) -> tuple[list[MirrorRule], list[Problem]]:
    """Of all documents, and of the lists among them. Other kinds of object are passed over."""
    document = Document(file, ignores_case=False)
    objects = (each for root in _roots(text, document) for each in root["items"].items() or [root])
    return [rule for each in objects for rule in _rules_of_set(each)], document.problems


def _roots(text: str, document: Document) -> list[Field]:
    try:
        return [Field(document, node) for node in documents(text, document.file)]
    except ValueError as error:
        document.problems.append(error.args[0])
        return []


def _rules_of_set(mirror_set: Field) -> Iterator[MirrorRule]:
    if (kind := mirror_set["kind"].text) not in _LISTS:
        return
    spec, key = mirror_set["spec"], _LISTS[kind]
    for other in (spec[name] for name in _LISTS.values() if name != key and spec[name]):
        other.problem(
            f"an {kind} has no {other.path}, so these mirrors have no effect", f"Rename it to {key}.", fatal=False
        )
    is_for_others = bool(re.fullmatch(_OF_OTHER_IMAGES, mirror_set["metadata"]["name"].text))
    yield from _rules(spec[key], by_digest=kind != _TAG_SET, by_tag=kind == _TAG_SET, is_for_other_images=is_for_others)


def _rules(entries: Field, **details: bool) -> Iterator[MirrorRule]:
    for entry in entries.items():
        if not (source := mask_credentials(entry["source"].text)):
            entry.problem(f"{entry.path} has no source", "Name the repository that is mirrored.", partial=True)
            continue
        has_policy = not entries.path.endswith(_LISTS[_OLD_SET])
        blocks = has_policy and entry["mirrorSourcePolicy"].text == NEVER_CONTACT_SOURCE
        for item in entry["mirrors"].items():
            if mirror := mask_credentials(item.text):
                location = Line(f"{source} -> {mirror}", entry.document.file, item.line)
                yield MirrorRule(source, mirror, location, blocks_source=blocks, **details)
