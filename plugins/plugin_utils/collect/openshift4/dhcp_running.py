"""Whether the dhcpd that runs on the vantage host has the configuration that was given."""

from __future__ import annotations

from glob import escape

from ...evidence.network import RunningDhcpd
from ...readers.boot.dhcp import Dhcp
from ...readers.boot.dhcpd import read_dhcpd
from ...readers.source import Line
from ..processes import Process, changed_since, processes, started_at
from ..vantage import Vantage
from .file_reader import FileReader
from .process_files import ProcessFiles

_PROCESSES = "dhcpd processes"
_DEFAULT_FILE = "/etc/dhcp/dhcpd.conf"


def running_dhcpd(given: list[Dhcp], vantage: Vantage) -> list[RunningDhcpd]:
    """One result for each configuration, or none if no dhcpd process is visible."""
    servers = [each for each in processes(vantage, _PROCESSES, "dhcpd") if "-6" not in each.words] if given else []
    reader = FileReader(vantage, for_servers=True)
    loaded = [(each, _loaded_files(vantage, reader, each)) for each in servers]
    found = []
    for dhcp in given if servers else ():
        own = reader.matching([escape(vantage.path(dhcp.file))], [])[0].values()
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


def _loaded_files(vantage: Vantage, reader: FileReader, process: Process) -> dict[str, str]:
    files = ProcessFiles(vantage, process.pid, main := _main(process))
    # A daemon leaves the folder that a relative path starts from.
    top = files.read(escape(main)) or reader.matching([escape(main)], [])[0]
    for name, text in top.items():
        read_dhcpd(text, name, files.read)
    return top | files.texts
