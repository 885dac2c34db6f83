"""Evidence as JSON data and as a file."""

from __future__ import annotations

from pathlib import Path
from typing import Any, TypeVar, cast

from .. import codec
from ..errors import InputError
from ..files import read_json
from ..libraries import cattrs
from ..readers.known_secrets import KNOWN_SECRETS
from .document import KINDS, Evidence
from .migrations import MIGRATIONS

SCHEMA = 2
REQUIRED_KEYS = ("schema", "collected_at", "token", "offline", "hosts")
AnyEvidence = TypeVar("AnyEvidence", bound=Evidence)


def evidence_to_data(evidence: Evidence) -> Any:
    return {"schema": SCHEMA, "kind": evidence.KIND, **codec.to_data(evidence)}


def evidence_to_json(evidence: Evidence) -> str:
    """The JSON text of `evidence_to_data`, which is quicker without the data."""
    return codec.to_json({"schema": SCHEMA, "kind": evidence.KIND, **codec.by_key(evidence)})


def evidence_from_data(data: Any, source: object = "the file") -> Evidence:
    """Of this schema or of an earlier one."""
    if not isinstance(data, dict) or not all(key in data for key in REQUIRED_KEYS):
        raise InputError(f"{source} is not evidence that this collection wrote")
    if data["schema"] not in (*MIGRATIONS, SCHEMA):
        raise InputError(f"{source} has evidence schema {data['schema']}; this release reads 1 to {SCHEMA}")
    try:
        for schema in range(data["schema"], SCHEMA):
            data = MIGRATIONS[schema](data)
        kind = KINDS[data["kind"]]
        evidence = codec.from_data(kind, data)
    except cattrs.BaseValidationError as error:
        raise InputError(f"{source} is damaged: {cattrs.transform_error(error)[0]}") from error
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{source} is damaged, or is from a newer release than this one") from error
    if kind is not Evidence and kind.KIND not in data:
        raise InputError(f"{source} is damaged: it lacks the section {kind.KIND}")
    return evidence


def load_evidence(path: Path) -> Evidence:
    return evidence_from_data(read_json(path), path)


def with_secrets_hidden(evidence: AnyEvidence) -> AnyEvidence:
    """The same object if it has none."""
    if not (KNOWN_SECRETS.values and KNOWN_SECRETS.may_be_in(evidence_to_json(evidence))):
        return evidence
    return cast(AnyEvidence, evidence_from_data(KNOWN_SECRETS.hide_in(evidence_to_data(evidence))))
