"""Limits on input. Each is well above the needs of a real site, and has a row in docs/limits.md."""

from __future__ import annotations

from typing import NamedTuple

_MIB = 2**20


class Limit(NamedTuple):
    maximum: int
    unit: str

    def __str__(self) -> str:
        if self.unit != "bytes":
            return f"{self.maximum:,} {self.unit}"
        return f"{self.maximum // _MIB:,} MiB" if self.maximum % _MIB == 0 else f"{self.maximum:,} bytes"

    def exceeded_by(self, subject: str) -> str:
        return f"{subject} is over the limit of {self}"


def first_exceeded(subject: str, *used: tuple[int, Limit]) -> str:
    """Empty if each amount is within its limit."""
    return next((limit.exceeded_by(subject) for amount, limit in used if amount > limit.maximum), "")


# The probe cannot import this module, so it repeats these two.
FILE_SIZE = Limit(8 * _MIB, "bytes")
FOLDER_FILES = Limit(2500, "files")

SEARCH_DEPTH = Limit(6, "levels")
SEARCH_ENTRIES = Limit(20_000, "files")
SEARCH_TEXT = Limit(64 * _MIB, "bytes")

KEY_FILE_SIZE = Limit(1 * _MIB, "bytes")
SAVED_JSON_SIZE = Limit(256 * _MIB, "bytes")
SERVER_LINE = Limit(16_384, "characters")
INVENTORY_LINE = Limit(131_072, "characters")
RANGE_HOSTS = Limit(50_000, "hosts")

YAML_VALUES = Limit(250_000, "values")
YAML_TEXT = Limit(16_000_000, "characters")
YAML_DEPTH = Limit(64, "levels")
NODES = Limit(2000, "nodes")
INSTALL_CONFIG_VALUES = Limit(20_000, "values")

BLOCK_DEPTH = Limit(40, "levels")
INCLUDE_DEPTH = Limit(5, "levels")
INCLUDED_FILES = Limit(10_000, "files")
INCLUDED_TEXT = Limit(8_000_000, "characters")
GENERATED_RECORDS = Limit(65_536, "records")
GENERATED_TEXT = Limit(8_000_000, "characters")
SERVED_FILES = Limit(100, "files")
SCRIPT_LOOP = Limit(500, "rounds")
SCRIPT_TEXT = Limit(4_000_000, "characters")
IGNITION_CONTENT = Limit(64 * _MIB, "bytes")

WAIVERS = Limit(1000, "waivers")
SITE_FINDINGS = Limit(50_000, "findings")
POLICY_TEXT = Limit(100_000, "characters")

ARCHIVE_SIZE = Limit(4096 * _MIB, "bytes")
ARCHIVE_MEMBERS = Limit(200_000, "members")
ARCHIVE_DEPTH = Limit(5, "levels")  # a zip of a bundle's tar.gz, with a journal.log.gz in it, has 4
MEMBER_HEADER = Limit(1 * _MIB, "bytes")
BUNDLE_DOCUMENT = Limit(8 * _MIB, "bytes")
PASTE_SIZE = Limit(32 * _MIB, "bytes")
LOG_LINE = Limit(2 * _MIB, "bytes")
