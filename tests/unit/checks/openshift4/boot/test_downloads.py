from tests.support.fake_site import live


def test_download_claims_only_what_was_fetched(check):
    claim = check(live()).only("boot.download", "pass")["message"]
    assert claim == "The web server has each Ignition file and rootfs that the boot URLs name."
