"""What openshift-install said about itself, and about a copy of the configuration."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Literal

from ..codec import Key

Verdict = Literal["", "accepted", "refused", "failed", "not_asked"]


@dataclass
class Reason:
    """One error or warning, without secrets."""

    text: Annotated[str, Key("text")]
    field: Annotated[str, Key("field")] = ""  # as the installer writes it
    file: Annotated[str, Key("file")] = ""
    line: Annotated[int, Key("line")] = 0  # of the field, or else of the nearest parent that the file has


@dataclass
class InstallerProgram:
    path: Annotated[str, Key("path")] = ""  # empty if none was run
    version: Annotated[str, Key("version")] = ""
    release_image: Annotated[str, Key("release_image")] = ""
    architecture: Annotated[str, Key("architecture")] = ""
    is_named: Annotated[bool, Key("is_named")] = False  # by the user's command, and not only found on the PATH
    command: Annotated[str, Key("command")] = ""  # that validated the copy
    verdict: Annotated[Verdict, Key("verdict")] = ""  # empty if there was nothing to validate
    obstacle: Annotated[str, Key("obstacle")] = ""  # why there is no verdict on the files
    fix: Annotated[str, Key("fix")] = ""  # for the obstacle
    files: Annotated[list[str], Key("files")] = field(default_factory=list)  # that were copied
    errors: Annotated[list[Reason], Key("errors")] = field(default_factory=list)
    warnings: Annotated[list[Reason], Key("warnings")] = field(default_factory=list)
    has_judged_config: Annotated[bool, Key("has_judged_config")] = False  # its rules ran over all of install-config
