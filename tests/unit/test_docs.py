"""The manual's links lead somewhere, and the variables, check ids and files that it names exist."""

import re

import pytest
import yaml
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.variable_names import RESULTS
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.ranking import TOPICS

from tests.support.ansible_run import ROOT

MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = [*MANUAL, *sorted(ROOT.glob("roles/*/README.md")), ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.rst"]
# A host variable and the results, which the roles' argument specs do not list.
NOT_ARGUMENTS = {"shiftready_instance_name", *(f"shiftready_{name}" for name in RESULTS)}
DELIBERATE_TYPOS = {"shiftready_lb_conf"}
FILE_SUFFIXES = ("log", "yml", "yaml", "py", "md", "conf", "cfg", "json", "patch")


def pages(paths):
    return pytest.mark.parametrize("page", paths, ids=lambda path: str(path.relative_to(ROOT)))


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())


def anchors(page):
    """As GitHub derives them from the headings. A repeated heading gets a number."""
    found = []
    slugs = [
        re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in re.findall(r"(?m)^#+ (.+)", prose(page))
    ]
    for position, slug in enumerate(slugs):
        earlier = slugs[:position].count(slug)
        found.append(f"{slug}-{earlier}" if earlier else slug)
    return found


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.fixture(scope="module")
def variables():
    specs = [yaml.safe_load(path.read_text()) for path in ROOT.glob("roles/*/meta/argument_specs.yml")]
    return {name for spec in specs for name in spec["argument_specs"]["main"]["options"]}


@pytest.fixture(scope="module")
def check_ids():
    """From the catalogue, which test_catalogue.py compares with the checks."""
    text = (ROOT / "docs/checks.md").read_text()
    return set(re.findall(r"`([a-z_]+\.[a-z_0-9]+)`", text)) | {
        f"installer{name}" for name in re.findall(r"`(\.[a-z_]+)`", text)
    }


@pages(PAGES)
def test_relative_links_resolve(page):
    links = [link for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)) if "://" not in link]
    assert [link for link in links if not resolves(page, link)] == []


def test_broken_links_are_noticed():
    readme = ROOT / "README.md"
    assert resolves(readme, "docs/report.md#reportjson")
    assert not resolves(readme, "docs/report.md#absent")
    assert not resolves(readme, "docs/absent.md")


def test_readme_links_to_every_page():
    assert [page.name for page in MANUAL[1:] if f"(docs/{page.name})" not in MANUAL[0].read_text()] == []


@pages(PAGES)
def test_variables_exist(page, variables):
    named = set(re.findall(r"\bshiftready_[a-z_]+", page.read_text()))
    for rows in re.findall(r"(?m)^\| `shiftready_…` .*\n((?:\|.*\n)+)", page.read_text()):
        cells = " ".join(row.split("|")[1] for row in rows.splitlines())
        named |= {f"shiftready_{name}" for name in re.findall(r"`([a-z_]+)`", cells)}
    assert named - variables - NOT_ARGUMENTS - DELIBERATE_TYPOS == set()


@pages(PAGES)
def test_check_ids_exist(page, check_ids):
    an_id = rf"(?:{'|'.join(TOPICS)})\.[a-z_0-9]+"
    named = re.findall(rf"`({an_id})`", prose(page)) + re.findall(rf"(?m)^[A-Z]+ ({an_id})$", page.read_text())
    assert {name for name in named if name.partition(".")[2] not in FILE_SUFFIXES} - check_ids == set()


@pages(MANUAL)
def test_examples_exist(page):
    named = re.findall(r"\bexamples/[\w./-]*\w", page.read_text())
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_files_in_the_changelog_exist():
    named = re.findall(r"``((?:docs|schemas|examples)/[^`]+)``", (ROOT / "CHANGELOG.rst").read_text())
    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []
