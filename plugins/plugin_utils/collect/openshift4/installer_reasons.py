"""Turns the output of the installer's validation into a verdict, and reasons with the user's files and lines."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache

from ...evidence.installer_program import InstallerProgram, Reason, ReasonKind
from ...knowledge import installer_program as known
from ...knowledge.agent_config import AGENT_CONFIG_FILE
from ...readers.installer.answers import Message, read_message, read_output, split_error
from ...readers.installer.field_paths import find, in_network_config, line_for, read_fields
from ...readers.installer.state import CONFIG_FILE
from ...readers.yaml_fields import Field

_MOST_REASONS = 100
_NMSTATE_FILE = "cluster-manifests/nmstateconfig.yaml"
_ERROR_KINDS: dict[str, ReasonKind] = {known.NEEDS_FIPS_HOST: "machine"}
_WARNING_KINDS: dict[str, ReasonKind] = {known.NOT_VALIDATED: "gap", known.NOTICE: "notice"}


def note_verdict(
    answer: InstallerProgram, status: int, text: str, texts: Mapping[str, str], shown: Mapping[str, str]
) -> bool:
    """False if the output is no verdict on the files. `texts` and `shown` go by the names in the copy."""

    @cache
    def fields(name: str) -> Field:
        return read_fields(texts.get(name, ""))

    def reason(message: Message, whole: str, kinds: Mapping[str, ReasonKind]) -> Reason:
        name = _file_of(whole, message, texts)
        if name == AGENT_CONFIG_FILE and message.field.startswith("Hosts") and not find(fields(name), "hosts"):
            name, message = CONFIG_FILE, message._replace(field=f"platform.baremetal.{message.field}")
        kind: ReasonKind = next((kind for pattern, kind in kinds.items() if re.search(pattern, message.text)), "")
        root = fields(name)
        message, line = (message, line_for(root, message)) if message.host is None else in_network_config(root, message)
        return Reason(message.text, message.field, shown.get(name, ""), line, kind)

    error, warnings = read_output(text)
    kept = [each for each in warnings if not re.search(known.ABOUT_OC, each)][:_MOST_REASONS]
    answer.warnings = [reason(read_message(each), each, _WARNING_KINDS) for each in kept]
    if not status:
        answer.verdict, answer.has_judged_config = "accepted", CONFIG_FILE in texts
        return True
    messages = [each for each in split_error(error) if each.kind != "Internal error"]
    if status < 0 or not messages or not _is_refusal(error, messages):
        return False
    answer.verdict, answer.errors = "refused", [reason(each, error, _ERROR_KINDS) for each in messages[:_MOST_REASONS]]
    is_read = re.search(known.ABOUT_INSTALL_CONFIG, error) or re.search(known.HAS_READ_AGENT_INSTALL_CONFIG, text)
    answer.has_judged_config = bool(is_read)
    return True


def _is_refusal(error: str, messages: list[Message]) -> bool:
    if re.search(known.FROM_NMSTATECTL, error):
        return bool(re.search(known.NMSTATE_REFUSAL, error))
    return any(each.field and each.kind for each in messages) or bool(re.search(known.REFUSAL, error))


def _file_of(whole: str, message: Message, texts: Mapping[str, str]) -> str:
    """Its name in the copy, or empty."""
    if message.host is not None:
        return _NMSTATE_FILE if _NMSTATE_FILE in texts else AGENT_CONFIG_FILE
    lead = whole.partition(f"{message.field}: ")[0] if message.field and message.kind else whole
    if re.search(known.ABOUT_INSTALL_CONFIG, lead):
        return CONFIG_FILE
    if named := [name for name in texts if name in lead]:
        return max(named, key=lead.rfind)
    if re.search(known.ABOUT_AGENT_CONFIG, lead) and (AGENT_CONFIG_FILE in texts or message.field.startswith("Hosts")):
        return AGENT_CONFIG_FILE
    if kind := re.search(r"invalid (\w+) configuration", lead):  # a ZTP manifest, by its kind
        pattern = rf"(?m)^kind: [\"']?(?:{kind[1]}|{kind[1].removeprefix('Pull')})\b"
        return next((name for name, text in texts.items() if re.search(pattern, text)), "")
    return CONFIG_FILE if CONFIG_FILE in texts and (message.field or AGENT_CONFIG_FILE not in texts) else ""
