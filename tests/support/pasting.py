"""The ways in which people save and paste the output of a command."""

import pytest

WAYS = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "blank lines": lambda text: text.replace("\n", "\n \n"),
    "prompt": lambda text: f"[root@m1 ~]# command\n{text}[root@m1 ~]# ",
    "colours": lambda text: "".join(f"\x1b[1;32m{line}\x1b[0m\n" for line in text.splitlines()),
}
each_way = pytest.mark.parametrize("saved", WAYS.values(), ids=WAYS)
