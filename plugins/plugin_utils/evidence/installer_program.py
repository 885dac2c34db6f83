"""What openshift-install said about itself, and about a copy of the configuration."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Literal

from ..codec import Key

Verdict = Literal["", "accepted", "refused", "failed", "not_asked"]
ReasonKind = Literal["", "machine", "gap", "notice"]  # not about the files; something left unchecked; harmless


@dataclass
class InstallerCall:
    """The part of the user's command that says which installer to ask. Empty for the one on the PATH."""

    program: Annotated[str, Key("program")] = ""
    wrapper: Annotated[str, Key("wrapper")] = ""  # through which it cannot be asked
    environment: Annotated[dict[str, str], Key("environment")] = field(default_factory=dict)


@dataclass
class Reason:
    """One error or warning, without secrets."""

    text: Annotated[str, Key("text")]
    field: Annotated[str, Key("field")] = ""  # as the installer writes it
    file: Annotated[str, Key("file")] = ""
    line: Annotated[int, Key("line")] = 0  # of the field, or else of the nearest parent that the file has
    kind: Annotated[ReasonKind, Key("kind")] = ""


@dataclass
class InstallerProgram:
    path: Annotated[str, Key("path")] = ""  # empty if none was run
    version: Annotated[str, Key("version")] = ""
    release_image: Annotated[str, Key("release_image")] = ""
    architecture: Annotated[str, Key("architecture")] = ""
    is_named: Annotated[bool, Key("is_named")] = False  # by the user's command, and not only found on the PATH
    command: Annotated[str, Key("command")] = ""  # that validated the copy
    verdict: Annotated[Verdict, Key("outcome")] = ""  # empty if there was nothing to validate
    obstacle: Annotated[str, Key("obstacle")] = ""  # why there is no verdict on the files
    fix: Annotated[str, Key("fix")] = ""  # for the obstacle
    files: Annotated[list[str], Key("files")] = field(default_factory=list)  # that were copied
    missing_tools: Annotated[list[str], Key("missing_tools")] = field(default_factory=list)
    errors: Annotated[list[Reason], Key("errors")] = field(default_factory=list)
    warnings: Annotated[list[Reason], Key("warnings")] = field(default_factory=list)
    has_judged_config: Annotated[bool, Key("has_judged_config")] = False  # its rules ran over all of install-config
