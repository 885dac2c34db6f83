import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.boot.menu import read_boot_menu


@pytest.mark.parametrize("line", ["# append the URL", "# menuentry as in GRUB", ":label"])
def test_comment_or_label_does_not_choose_the_boot_loader(line):
    (entry,), _ = read_boot_menu(f"#!ipxe\n{line}\nkernel rhcos ip=dhcp\n", "a")
    assert (entry.loader, entry.arguments) == ("iPXE", ["ip=dhcp"])
