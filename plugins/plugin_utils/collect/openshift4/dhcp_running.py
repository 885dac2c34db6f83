"""Whether the dhcpd that runs on the vantage host has the configuration that was given."""

from __future__ import annotations

from glob import escape

from ...evidence.network import RunningDhcpd
from ...readers.boot.dhcp import Dhcp
from ...readers.boot.dhcpd import read_dhcpd
from ...readers.source import Line
from ..processes import Process, changed_since, processes, started_at
from ..vantage import Vantage
from .texts import Texts

PROCESSES = "dhcpd processes"
_DEFAULT_FILE = "/etc/dhcp/dhcpd.conf"


def running_dhcpd(given: list[Dhcp], vantage: Vantage) -> list[RunningDhcpd]:
    """For each configuration, unless no process is to be seen."""
    servers = [each for each in processes(vantage, PROCESSES, "dhcpd") if "-6" not in each.words] if given else []
    texts = Texts(vantage, for_servers=True)
    loaded = [(each, _files(texts, each)) for each in servers]
    found = []
    for dhcp in given if servers else ():
        own = texts.matching([escape(vantage.path(dhcp.file))], [])[0].values()
        for process, files in loaded:
            if _main(process) == vantage.path(dhcp.file) or not set(own).isdisjoint(files.values()):
                changed = changed_since(vantage, started_at(vantage, process), files)
                found.append(RunningDhcpd(dhcp.file, changed=changed))
                break
        else:
            found.append(RunningDhcpd(dhcp.file, [Line("read by the running dhcpd", _main(each)) for each in servers]))
    return found


def _main(process: Process) -> str:
    return [_DEFAULT_FILE, *process.values("-cf")][-1]


def _files(texts: Texts, process: Process) -> dict[str, str]:
    """In a chroot or a container the process sees other files than this host."""
    main = _main(process)
    inside = f"/proc/{process.pid}/root{main}" if main.startswith("/") else f"/proc/{process.pid}/cwd/{main}"
    its, ours = texts.matching([escape(inside), escape(main)], [])
    is_apart = bool(its) and [*its.values()] != [*ours.values()]
    files, root = (dict(its), f"/proc/{process.pid}/root") if is_apart else (dict(ours), "")

    def include(pattern: str) -> dict[str, str]:
        files.update(found := texts.matching([root + pattern], [])[0])
        return found

    for name, text in list(files.items()):
        read_dhcpd(text, name, include)
    return files
