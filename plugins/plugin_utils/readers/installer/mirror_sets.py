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
from dataclasses import dataclass, replace
from typing import Annotated

from ...codec import Key
from ...decoding import without_bom
from ...libraries import yaml
from ..source import Line, Problem
from ..yaml_text import compose, line_of
from .images import mask_credentials

NEVER_CONTACT_SOURCE = "NeverContactSource"
_TAG_SET = "ImageTagMirrorSet"
_LISTS = {
    "ImageDigestMirrorSet": "imageDigestMirrors",
    _TAG_SET: "imageTagMirrors",
    "ImageContentSourcePolicy": "repositoryDigestMirrors",
}
_KIND = rf"""(?m)^[^#\n]*?\bkind["']?[ \t]*:[ \t"']*(?:{"|".join(_LISTS)})\b"""
_SECTION = r"(?m)^image(?:Content|Digest)Sources:.*(?:\n(?:[ #].*|- .*|\r?$))*"
_OF_OTHER_IMAGES = r"(?:i[dt]ms-)?(?:operator|generic)-\d+"  # as oc-mirror names its sets
_AS_WRITTEN = "Use the file as the mirroring tool wrote it."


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
    reader = _Reader(file)
    if isinstance(root := reader.compose(section[0], section.string.count("\n", 0, section.start())), yaml.MappingNode):
        key, entries = root.value[0]
        reader.entries(entries, key, key.value)
    return reader.rules, reader.problems


def read_mirror_sets(text: str, file: str) -> tuple[list[MirrorRule], list[Problem]]:
    """Of all documents, and of the lists among them. Other kinds of object are passed over."""
    reader, offset = _Reader(file), 0
    for document in re.split(r"(?m)^---(?=\s|$)", without_bom(text)):
        if has_mirror_set(document):
            for each in _objects(reader.compose(document, offset)):
                reader.mirror_set(each)
        offset += document.count("\n")
    return reader.rules, reader.problems


def _child(node: yaml.Node | None, name: str) -> yaml.Node | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next(
        (value for key, value in reversed(pairs) if key.value == name and not value.tag.endswith(":null")), None
    )


def _text(node: yaml.Node | None) -> str:
    return node.value if isinstance(node, yaml.ScalarNode) else ""


def _objects(node: yaml.Node | None) -> Iterator[yaml.Node]:
    items = _child(node, "items") or node
    if isinstance(items, yaml.SequenceNode):
        yield from items.value
    elif node:
        yield node


class _Reader:
    def __init__(self, file: str) -> None:
        self._file, self._offset = file, 0  # the lines above the document
        self.rules: list[MirrorRule] = []
        self.problems: list[Problem] = []

    def compose(self, document: str, offset: int) -> yaml.Node | None:
        self._offset = offset
        try:
            return compose(document, self._file)
        except ValueError as error:
            problem = error.args[0]
            self.problems.append(replace(problem, line=problem.line and problem.line + offset))
            return None

    def _problem(self, node: yaml.Node, reason: str) -> None:
        self.problems.append(Problem(self._file, line_of(node) + self._offset, reason, _AS_WRITTEN))

    def mirror_set(self, node: yaml.Node) -> None:
        if (kind := _text(_child(node, "kind"))) not in _LISTS:
            return
        spec, name = _child(node, "spec"), _text(_child(_child(node, "metadata"), "name"))
        if entries := _child(spec, _LISTS[kind]):
            details = {"by_digest": kind != _TAG_SET, "by_tag": kind == _TAG_SET}
            self.entries(
                entries, node, _LISTS[kind], is_for_other_images=bool(re.fullmatch(_OF_OTHER_IMAGES, name)), **details
            )
        elif spec and (other := next((key for key in _LISTS.values() if _child(spec, key)), "")):
            reason = f"an {kind} lists its mirrors under {_LISTS[kind]}, so {other} has no effect"
            line = line_of(spec) + self._offset
            self.problems.append(Problem(self._file, line, reason, "Rename the key.", fatal=False))

    def entries(self, node: yaml.Node, owner: yaml.Node, key: str, **details: bool) -> None:
        if not isinstance(node, yaml.SequenceNode):
            self._problem(owner, f"{key} is not a list")
            return
        for entry in node.value:
            source, mirrors = mask_credentials(_text(_child(entry, "source"))), _child(entry, "mirrors")
            items = mirrors.value if isinstance(mirrors, yaml.SequenceNode) else []
            if not source or (mirrors and not isinstance(mirrors, yaml.SequenceNode)) or not all(map(_text, items)):
                self._problem(entry, f"an entry of {key} needs a source and a list of mirrors")
                continue
            blocks = _text(_child(entry, "mirrorSourcePolicy")) == NEVER_CONTACT_SOURCE
            for item in items:
                mirror = mask_credentials(item.value)
                location = Line(f"{source} -> {mirror}", self._file, line_of(item) + self._offset)
                self.rules.append(MirrorRule(source, mirror, location, blocks_source=blocks, **details))
