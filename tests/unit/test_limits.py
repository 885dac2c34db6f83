"""Input up to a limit is read, and input past it is refused by name. Either takes little memory."""

import re
from typing import Any, NamedTuple

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils import limits
from ansible_collections.shiftready.openshift.plugins.plugin_utils.probe.base import MAX_BYTES
from ansible_collections.shiftready.openshift.plugins.plugin_utils.probe.host import MAX_FILES

from tests.support import limit_cases as cases
from tests.support.ansible_run import ROOT
from tests.support.capped import capped
from tests.support.limit_cases import FILE, MIB

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
LIMITS = {name: value for name, value in vars(limits).items() if isinstance(value, limits.Limit)}
HUGE = 10 * 2**30


class Row(NamedTuple):
    limit: str
    case: Any
    read: int  # the limit, or where that takes long, more than a site has
    refused: tuple[int, ...]
    lowered_to: int = 0  # if it would take long to reach


ROWS = [
    Row("FILE_SIZE", cases.site_file, 8 * MIB, (8 * MIB + 1, HUGE)),
    Row("FILE_SIZE", cases.inventory_file, MIB // 4, (8 * MIB + 1, HUGE)),
    Row("FOLDER_FILES", cases.folder, 2500, (2501,)),
    Row("SEARCH_DEPTH", cases.searched_depth, 6, (7,)),
    Row("SEARCH_ENTRIES", cases.searched_entries, 1000, (1001,), lowered_to=1000),
    Row("SEARCH_TEXT", cases.searched_text, 4, (5, 20), lowered_to=4 * MIB),
    Row("KEY_FILE_SIZE", cases.key_file, MIB, (MIB + 1, HUGE)),
    Row("SAVED_JSON_SIZE", cases.saved_json, 60 * MIB, (256 * MIB + 1, HUGE)),
    Row("SERVER_LINE", cases.server_line, 16_384, (16_385, 8 * MIB)),
    Row("SERVER_LINE", cases.doubled_variable, 13, (14, 100)),
    Row("INVENTORY_LINE", cases.inventory_line, 131_072, (131_073,)),
    Row("RANGE_HOSTS", cases.ini_range, 2000, (50_001, 10**12)),
    Row("RANGE_HOSTS", cases.ini_ranges_multiplied, 2, (5, 30)),
    Row("RANGE_HOSTS", cases.yaml_range, 2000, (50_001, 10**12)),
    Row("YAML_VALUES", cases.yaml_hosts_that_share_values, 2000, (6000,)),
    Row("YAML_VALUES", cases.yaml_aliases, 6, (7, 30)),
    Row("YAML_TEXT", cases.yaml_text_repeated, 16, (17, 100_000)),
    Row("YAML_DEPTH", cases.yaml_depth, 64, (65, 1_000_000)),
    Row("NODES", cases.agent_hosts, 2000, (2001,)),
    Row("INSTALL_CONFIG_VALUES", cases.config_values, 19_997, (19_998,)),
    Row("BLOCK_DEPTH", cases.braces, 40, (41, 1_000_000)),
    Row("INCLUDE_DEPTH", cases.include_chain, 5, (6, 10**9)),
    Row("INCLUDED_FILES", cases.included_files, 1000, (10_001,)),
    Row("INCLUDED_TEXT", cases.included_text, 8, (9, 10_000)),
    Row("GENERATED_RECORDS", cases.generated, 4096, (65_537, 999_999_999)),
    Row("GENERATED_TEXT", cases.generated_text, 256, (65_536,)),
    Row("SERVED_FILES", cases.served_files, 100, (101,)),
    Row("SCRIPT_LOOP", cases.script_loop, 500, ()),
    Row("SCRIPT_TEXT", cases.nested_loops, 2, (5, 30), lowered_to=400_000),
    Row("IGNITION_CONTENT", cases.embedded, 64, (65, 4000)),
    Row("WAIVERS", cases.waivers, 1000, (1001,)),
    Row("SITE_FINDINGS", cases.site_findings, 2000, (50_001,)),
    Row("POLICY_TEXT", cases.long_message, 100_000, (100_001,)),
    Row("ARCHIVE_SIZE", cases.archive_member, 100, (4097,)),
    Row("ARCHIVE_SIZE", cases.packed_log, 7, (8, 10_000), lowered_to=8 * MIB),
    Row("ARCHIVE_MEMBERS", cases.tar_members, 1000, (1001,), lowered_to=1000),
    Row("ARCHIVE_MEMBERS", cases.zip_members, 1000, (1001,), lowered_to=1000),
    Row("ARCHIVE_DEPTH", cases.nested_archives, 5, (6, 200)),
    Row("MEMBER_HEADER", cases.long_name, 4096, (2 * MIB, 2000 * MIB)),
    Row("BUNDLE_DOCUMENT", cases.bundle_document, 8 * MIB, (8 * MIB + 1,)),
    Row("PASTE_SIZE", cases.paste, 32 * MIB, (32 * MIB + 1, HUGE)),
    Row("LOG_LINE", cases.line_before_the_error, 420, ()),
]


@pytest.fixture
def outcome(tmp_path, monkeypatch):
    def run(row, size):
        monkeypatch.chdir(tmp_path)
        if row.lowered_to:
            monkeypatch.setattr(limits, row.limit, LIMITS[row.limit]._replace(maximum=row.lowered_to))
        return capped(row.case, size)

    return run


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.case.__name__)
def test_large_input_is_read(outcome, row):
    assert outcome(row, row.read) == row.read


@pytest.mark.parametrize(
    ("row", "size"),
    [pytest.param(row, size, id=f"{row.case.__name__}-{size}") for row in ROWS for size in row.refused],
)
def test_refusal_names_the_file_and_the_limit(outcome, row, size):
    refusal = str(outcome(row, size)).replace(",", "")
    assert refusal.startswith(FILE)
    assert str(getattr(limits, row.limit)).replace(",", "") in refusal


def test_cap_holds():
    with pytest.raises(AssertionError, match="MemoryError"):
        capped(bytearray, 2**30)


def test_every_limit_is_tried():
    assert {row.limit for row in ROWS} == set(LIMITS)


def test_page_states_every_limit():
    rows = re.findall(r"(?m)^\| `([A-Z_]+)` \| (.+?) \|", (ROOT / "docs/limits.md").read_text())
    assert rows == [(name, str(limit)) for name, limit in LIMITS.items()]


def test_probe_repeats_its_two():
    assert (limits.FILE_SIZE.maximum, limits.FOLDER_FILES.maximum) == (MAX_BYTES, MAX_FILES)
