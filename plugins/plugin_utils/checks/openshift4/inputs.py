"""Files that bear on the install, and that no check can read."""

from __future__ import annotations

from collections.abc import Iterator

from ...evidence.inputs import Input
from ...model.finding import Finding, MissingEvidence
from ...model.openshift4.site import Site4
from ...readers.source import Line
from ..api import check
from ..scopes import SITE4


def _unjudged(site: Site4) -> list[Input]:
    return [each for each in site.files.inputs if each.is_unjudged]


@check("installer.unsupported_file", SITE4, each=_unjudged)
def unsupported_file(site: Site4, given: Input) -> Iterator[Finding]:
    """No file is of a kind that these checks know of but cannot read, such as agent-config.yaml."""
    yield MissingEvidence(
        f"{given.file} is a {given.kind}, which these checks cannot read. A fault in it would go unseen.",
        evidence=[Line(given.kind, given.file)],
        fix="Check that file yourself.",
    ).finding
