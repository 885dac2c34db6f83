import pytest

from tests.rules.site_changes import DHCP, PXE
from tests.support.fake_site import live
from tests.support.site4 import both, edit


@pytest.mark.parametrize(
    ("change", "check_id"),
    [
        (edit(DHCP, "fixed-address 192.0.2.", "fixed-address 192.0.3."), "boot.dhcp"),
        (edit(DHCP, "fixed-address 192.0.2.2", "fixed-address 192.0.2.4"), "boot.address"),
        (both(edit(PXE, ":8080/", ":8080/old/"), live()), "boot.download"),
    ],
)
def test_one_mistake_on_many_lines_is_one_finding(check, change, check_id):
    assert len(check(change).only(check_id, "fail")["evidence"]) > 3
