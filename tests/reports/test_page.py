"""report.html in Chromium."""

from pathlib import Path

import pytest

from tests.reports.browser import chromium, obstacle
from tests.rules.sites import of_hosts, of_logs, of_site
from tests.support.ansible_run import ROOT
from tests.support.fake_cluster import RECORDS
from tests.support.fake_site import live
from tests.support.hostile import ONE_LINE, SITES
from tests.support.reporting import write
from tests.support.site4 import HELPER, without


@pytest.fixture(scope="module")
def browser():
    if reason := obstacle():
        pytest.skip(reason)
    with chromium() as running:
        yield running


@pytest.fixture
def show(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def open_page(evidence, **options):
        write(Path("out"), evidence)
        browser.open(Path("out/report.html"), **options)
        requests = [event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")]
        assert [url for url in requests if not url.startswith("data:")] == [Path("out/report.html").resolve().as_uri()]
        assert browser.seen("Log.entryAdded") == []  # where a refused request or script would show
        return browser

    return open_page


def broken_cluster(**more):
    return of_hosts(
        **more,
        blocked=[("10.0.0.13", 2379)],
        zones={"10.0.0.2": {**RECORDS, "m2.example.com": "10.0.0.77"}},
        i1={"resolv_conf": "nameserver 10.0.0.1\nnameserver 10.0.0.2\n"},
        n1={"hostname": "N1.example.com"},
    )


def test_preflight(show):
    page = show(broken_cluster())
    assert page.texts("h1, .verdict h2") == ["lb.example.com OpenShift 3.11.570", "NOT READY"]
    assert page.texts("#site dt") == ["Release", "Nodes", "Networks", "DNS servers", "Load balancer", "Inputs"]
    assert page.value("document.querySelector('article').getBoundingClientRect().bottom < innerHeight")
    assert page.texts(".matrix td:has(.fail) div") == ["✕ 2379/tcp dropped"] * 2
    assert page.texts(".answers tbody tr")[0] == "m2.example.com A 10.0.0.12 10.0.0.77 answers differ"
    assert any(row.startswith("n1.example.com") and "!" in row for row in page.texts(".grid tbody tr"))


def test_healthy_hosts_are_folded_away(show):
    page = show(of_site(without("haproxy.cfg", "master2"), live(ports={(HELPER, 22623): "dropped"})))
    assert "master0" not in page.texts("#hosts")[0]
    page.value("document.querySelector('#quiet summary').click()")
    assert "master0" in page.texts("#hosts")[0]
    assert page.texts(".matrix .fail:not(.sign)") == ["✕ 22623/tcp dropped"]


def test_each_status_has_a_sign_of_its_own(show):
    page = show(broken_cluster())
    pairs = page.value(
        "[...document.querySelectorAll('.sign')].map(s => [s.getAttribute('aria-label'), s.textContent])"
    )
    signs = dict(pairs)
    assert signs.keys() == {"fail", "warn", "unknown", "skipped", "pass"}
    assert len(set(signs.values())) == len(set(map(tuple, pairs))) == 5


def test_diagnosis_shows_where_it_stopped(show):
    page = show(of_logs({path.name: path.read_text() for path in (ROOT / "examples/failed-install").iterdir()}))
    assert page.texts(".verdict h2") == ["CAUSE: dns.missing_record"]
    assert len(page.texts(".stages li")) == 10
    assert page.texts(".stopped") == ["4 Masters fetch their configuration from port 22623 stopped here"]


def test_diagnosis_of_3x_shows_the_phase(show):
    log = "INSTALLER STATUS ***\nInitialization : Complete (0:00:20)\nMaster Install : In Progress (0:17:40)\n"
    assert show(of_logs(log)).texts(".stopped") == ["1 Master Install stopped here"]


@pytest.mark.parametrize("view", [{"width": 680, "media": "print"}, {"width": 400}], ids=["paper", "phone"])
def test_nothing_is_cut_off(show, view):
    page = show(broken_cluster(down=["lb"]), **view)
    assert page.value("document.documentElement.scrollWidth") <= view["width"]
    assert page.pdf().startswith(b"%PDF")


def test_paper_has_the_lines_that_the_screen_folds_away(show):
    site = of_site(without("haproxy.cfg", "master2"))
    for media, is_folded in (("screen", True), ("print", False)):
        finding = show(site, media=media).texts("#faults article")[0]
        assert ("3 more" in finding, "192.0.2.22:22623" not in finding) == (is_folded, is_folded)


@pytest.mark.parametrize("site", SITES)
def test_hostile_text_stays_text(show, site):
    page = show(SITES[site]())
    assert page.value("document.querySelectorAll('script, img').length") == 0
    assert ONE_LINE in page.value("document.body.textContent")
