"""Validating a task's options against its module's documentation, so that they are written once."""

from __future__ import annotations

import os
import shlex
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible.module_utils.common.yaml import yaml_load
from ansible.utils.display import Display

from ..checks.runner import matching_ids, unmatched_skips
from ..errors import InputError
from ..evidence.run_options import RunOptions
from ..knowledge.releases import Release
from ..knowledge.releases4 import parse_release4
from ..knowledge.sizes import ETCD_DIRECTORY
from ..readers.host.proxies import proxy_variables
from ..readers.installer.images import parse_image
from .lists import as_list
from .settled import Settled

_PLUGINS = __name__.rsplit(".", 3)[0]
_SPEC_KEYS = ("type", "elements", "choices", "default", "required", "aliases")


@cache
def argument_spec(module: str) -> dict[str, dict[str, Any]]:
    page = yaml_load(import_module(f"{_PLUGINS}.modules.{module}").DOCUMENTATION)
    options = page.get("options", {})
    for reference in page.get("extends_documentation_fragment", []):
        file, *part = reference.split(".")[2:]
        fragment = import_module(f"{_PLUGINS}.doc_fragments.{file}").ModuleDocFragment
        options = yaml_load(getattr(fragment, part[0].upper() if part else "DOCUMENTATION"))["options"] | options
    return {name: {key: option[key] for key in _SPEC_KEYS if key in option} for name, option in options.items()}


def validated(module: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """An empty value counts as not given."""
    spec = argument_spec(module)
    given = {name: value for name, value in arguments.items() if value is not None and value != ""}
    for name, value in given.items():
        if spec.get(name, {}).get("type") == "list":
            given[name] = as_list(value)
    result = ArgumentSpecValidator(spec).validate(given)
    if result.error_messages:
        raise InputError("; ".join(result.error_messages))
    return dict(result.validated_parameters)


def user_path(text: str) -> Path:
    """A relative path starts where the user ran the command."""
    return Path(os.path.abspath(os.path.expanduser(text)))


def version_option(given: object, generation: int = 3) -> str | None:
    if given is None:
        return None
    if given in (3.1, 4.1, 4.2):
        raise InputError(f"the version is the number {given}, which may have been typed as {given}0; put it in quotes")
    if generation == 3:
        Release.parse(str(given))
    else:
        parse_release4(str(given), "")
    return str(given)


def run_options_of(options: Mapping[str, Any]) -> RunOptions:
    """For evidence."""
    folder, image = options.get("etcd_dir") or ETCD_DIRECTORY, options.get("release_image") or ""
    if not folder.startswith("/"):
        raise InputError(f'the directory for the etcd disk test, "{folder}", must be an absolute path')
    if image and not ((parsed := parse_image(image)) and parsed.reference):
        raise InputError("the release image must look like REGISTRY/REPOSITORY:TAG or REGISTRY/REPOSITORY@DIGEST")
    settled = options.get("settled") or Settled()
    return RunOptions(
        options["skip"],
        matching_ids(options["skip"]),
        folder if options.get("etcd_disk_test") else "",
        image,
        proxy_variables(os.environ),
        settled.host_skips,
        dict(settled.unused),
    )


def warn_of_unmatched(skip: list[str]) -> None:
    for pattern in unmatched_skips(skip):
        Display().warning(f"shiftready_skip: no check matches {pattern!r}")


def check_wait(seconds: int) -> None:
    if seconds < 0:
        raise InputError("the time to wait must be a number of seconds, 0 or more")


def command_option(given: object) -> list[str]:
    words = [str(word) for word in given] if isinstance(given, list) else [str(given)] if given else []
    if len(words) != 1 or os.path.exists(words[0]):
        return words
    try:
        return shlex.split(words[0])
    except ValueError as error:
        raise InputError(f"the installer command cannot be split into words: {error}") from error
