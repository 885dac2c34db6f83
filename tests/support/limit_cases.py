"""Input of any size for each limit. A function gives the refusal as text, or else the size that it found read."""

import gzip
import json
import os
import tarfile
from pathlib import Path

from ansible.parsing.dataloader import DataLoader
from ansible_collections.shiftready.openshift.plugins.plugin_utils.ansible_adapter.inventory_files import InventoryFiles
from ansible_collections.shiftready.openshift.plugins.plugin_utils.cli.call import read_paste
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.diagnosis.reading import LogReader
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift3.key_pairs import read_key_pairs
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift4.discovery.requests import (
    search_request,
    why_incomplete,
    why_skipped,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift4.file_reader import FileReader
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.vantage import Controller
from ansible_collections.shiftready.openshift.plugins.plugin_utils.errors import InputError
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.inventory import Setting
from ansible_collections.shiftready.openshift.plugins.plugin_utils.files import read_json
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.policy import parse_findings, parse_waivers
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers import blocks, yaml_text
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.boot import menu as boot_menu
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.boot import script as boot_script
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.dns import zone_file
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.installer import (
    agent_config,
    ignition,
    install_config,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.load_balancer import nginx

from tests.support.bundles import LOOKUP_ERROR
from tests.support.fake_site import evidence_of
from tests.support.reader_samples import CERTIFICATE, data_url, tar_of, zip_of
from tests.support.saved import opened
from tests.support.site4 import CONFIG, FILES, Plan

FILE = "the-file"
MIB = 2**20


def _refusal(problems):
    return "; ".join(f"{problem.file}: {problem.reason}" for problem in problems)


def _padded(start, size, filler=b"\n"):
    """A large one is a hole, which takes no room on the disk."""
    with open(FILE, "wb") as file:
        file.write(start.ljust(size if size < 64 * MIB else 0, filler))
        file.truncate(size)


def _zeros(mebibytes, byte=b"\0"):
    """A gzip file may be many, one after the other."""
    return gzip.compress(byte * MIB) * mebibytes


def _texts(**options):
    problems = []
    texts = FileReader(Controller(), **options).given([FILE], problems)
    return _refusal(problems), list(texts.values())


def site_file(size):
    _padded(b"global", size)
    refusal, texts = _texts()
    return refusal or len(texts[0])


def folder(count):
    Path(FILE).mkdir()
    for number in range(count):
        Path(FILE, str(number)).touch()
    refusal, texts = _texts()
    return refusal or len(texts)


def _searched():
    result = Controller().run({FILE: search_request(os.path.abspath(FILE))}, 60)[FILE]
    reason = why_incomplete(result) or "".join(map(why_skipped, result["skipped"]))
    return reason and f"{FILE}: {reason}", result["files"]


def searched_depth(depth):
    (deepest := Path(FILE, *"d" * depth)).mkdir(parents=True)
    (deepest / "haproxy.cfg").write_text("global\n")
    refusal, files = _searched()
    return refusal or next(iter(files)).partition(FILE)[2].count("/d")


def searched_entries(count):
    Path(FILE).mkdir()
    for number in range(count):
        Path(FILE, f"{number}.ign").touch()
    refusal, files = _searched()
    return refusal or len(files)


def searched_text(mebibytes):
    Path(FILE).mkdir()
    for number in range(mebibytes):
        Path(FILE, f"{number}.zone").write_bytes(b"\n" * MIB)
    refusal, files = _searched()
    return refusal or len(files)


def server_line(length):
    _padded(b"#", length, b"#")
    refusal, texts = _texts(for_servers=True)
    return refusal or len(texts[0])


def served_files(count):
    source = "https://api-int.ocp.example.test:22623/config/worker"
    pointer = {"version": "3.2.0", "config": {"merge": [{"source": source}]}}
    files = {f"{FILE}/{number}.ign": json.dumps({"ignition": pointer}) for number in range(count)}
    files |= {CONFIG: FILES[CONFIG], "nginx.conf": f"server {{ root /srv/{FILE}; }}"}
    (plan := Plan(files, {"install_dir": ".", "offline": True})).write(Path.cwd())
    inputs = [each for each in opened(evidence_of(plan)).openshift4.files.inputs if each.file.startswith(FILE)]
    return next((f"{each.file}: {each.unused}" for each in inputs if each.unused), len(inputs))


def script_loop(rounds):
    script = f"for n in $(seq {rounds}); do coreos-installer install /dev/sda -i $n.ign; done"
    return len(boot_script.read_boot_script(script, FILE)[0])


def nested_loops(depth):
    loops = "for n in 0 1 2 3 4 5 6 7 8 9; do " * depth
    last = boot_script.read_boot_script(f"{loops}coreos-installer install /dev/sda{'; done' * depth}", FILE)[0][-1]
    return f"{last.location.file}: {last.location.text}" if last.is_conditional else depth


def doubled_variable(times):
    script = "#!ipxe\nset a x\n" + "set a ${a}${a}\n" * times + "kernel ${a}\n"
    entries, problems = boot_menu.read_boot_menu(script, FILE)
    return _refusal(problems) or len(entries[0].kernel).bit_length() - 1


def key_file(size):
    _padded(CERTIFICATE.encode(), size)
    (pair,) = read_key_pairs([Setting("openshift_master_named_certificates", "set", value=[{"certfile": FILE}])])
    return f"{FILE} {pair.malformed}" if pair.malformed or pair.unreadable else size


def paste(size):
    with open(FILE, "w+b") as file:
        file.write(b"text\n" * 1000)
        file.truncate(size)
        file.seek(0)
        try:
            return len(read_paste(file, FILE))
        except InputError as error:
            return str(error)


def saved_json(size):
    _padded(str(size).encode(), size)
    try:
        return read_json(Path(FILE))
    except InputError as error:
        return str(error)


def waivers(count):
    try:
        return len(parse_waivers([{"id": "dns", "reason": "Known."}] * count, {}, FILE))
    except InputError as error:
        return str(error)


def _findings(measure, messages):
    try:
        return measure(parse_findings([{"id": "a.b", "status": "pass", "message": each} for each in messages], FILE))
    except InputError as error:
        return str(error)


def site_findings(count):
    return _findings(len, map(str, range(count)))


def long_message(size):
    return _findings(lambda found: len(found[0].message), ["x" * size])


def _inventory(measure, text=None):
    if text is not None:
        Path(FILE).write_text(text)
    try:
        return measure(InventoryFiles(DataLoader(), [Path(FILE).absolute()]).manager)
    except InputError as error:
        return str(error)


def inventory_file(size):
    _padded(f"[all:vars]\nsize={size}\n".encode(), size)
    return _inventory(lambda manager: manager.groups["all"].vars["size"])


def inventory_line(length):
    return _inventory(
        lambda manager: len(manager.groups["all"].vars["a"]) + 2, "[all:vars]\n" + "a=".ljust(length, "x")
    )


def ini_range(count):
    return _inventory(lambda manager: len(manager.hosts), f"[nodes]\nn[1:{count}].test\n")


def ini_ranges_multiplied(count):
    return _inventory(lambda manager: len(min(manager.hosts)) - 1, "[nodes]\nn" + "[0:9]" * count + "\n")


def yaml_range(count):
    return _inventory(lambda manager: len(manager.hosts), f"all:\n  hosts:\n    n[1:{count}].test:\n")


def yaml_hosts_that_share_values(count):
    shared = ", ".join(f"v{number}: a" for number in range(20))
    hosts = "".join(f"    n{number}.test: *shared\n" for number in range(count))
    return _inventory(lambda manager: len(manager.hosts), f"all:\n  vars: &shared {{{shared}}}\n  hosts:\n{hosts}")


def _yaml(text, measure):
    try:
        return measure(yaml_text.plain_data(yaml_text.compose(text, FILE)))
    except ValueError as error:
        return _refusal(error.args)


def yaml_aliases(levels):
    lines = (f"- &a{level} [{f'*a{level - 1}, ' * 9}]\n" for level in range(1, levels))
    return _yaml("- &a0 x\n" + "".join(lines), len)


def yaml_text_repeated(times):
    return _yaml(f"- &a {'x' * 1_000_000}\n" + "- *a\n" * (times - 1), len)


def yaml_depth(levels):
    return _yaml("- " * levels + "x", lambda value: str(value).count("["))


def config_values(count):
    config, _ = install_config.read_with_secrets(f"networking:\n  serviceNetwork: [{'a, ' * count}]\n", FILE)
    return _refusal(config.problems) or len(config.values["networking"]["serviceNetwork"])


def agent_hosts(count):
    config = agent_config.read_agent_config(f"hosts: [{'{}, ' * count}]\n", FILE)
    return len(config.hosts) or _refusal(config.problems)


def braces(levels):
    statements, problems = blocks.read_blocks("a {" * levels + "}" * levels, FILE, "nginx")
    return _refusal(problems) or len(list(blocks.walk(statements)))


def _zone(text, include=dict):
    zone = zone_file.read_zone_text(text, FILE, include)
    return _refusal(zone.problems) or len(zone.entries)


def include_chain(levels):
    def include(name):
        return {FILE: "a A 192.0.2.1\n" + f"$INCLUDE {int(name) + 1}\n" * (int(name) < levels)}

    return _zone("$INCLUDE 1\n", include)


def included_files(count):
    def include(name):
        return {f"{FILE}-{number}": f"server {{ listen {number + 1}; return a; }}" for number in range(count)}

    load_balancer = nginx.read_nginx({FILE: "stream { include *; }"}, include)
    return _refusal(load_balancer.problems) or len(load_balancer.frontends)


def included_text(millions):
    def include(port):
        return {FILE: f"server {{ listen {port}; return a; }} #".ljust(1_000_000)}

    load_balancer = nginx.read_nginx({FILE: "".join(f"include {port + 1};" for port in range(millions))}, include)
    return _refusal(load_balancer.problems) or len(load_balancer.frontends)


def generated(count):
    return _zone(f"$GENERATE 1-{count} n$ CNAME a\n")


def generated_text(count):
    return _zone(f"$GENERATE 1-{count} n$ TXT {'x' * 250} {'x' * 250}\n")


def embedded(mebibytes):
    contents = {"source": data_url(_zeros(mebibytes)), "compression": "gzip"}
    document = {"ignition": {"version": "3.2.0"}, "storage": {"files": [{"path": "/a", "contents": contents}]}}
    read, files = ignition.read_ignition(json.dumps(document), FILE)
    return _refusal(read.problems) or len(files["/a"]) // MIB


def _logs(data, size):
    """The data holds LOOKUP_ERROR ahead of what is refused, and that is never lost."""
    Path(FILE).write_bytes(data)
    (reader := LogReader()).read_path(FILE)
    assert any("lookup api-int" in fact.location.text for fact in reader.logs.facts)
    return _refusal(reader.logs.problems) or size


_LOG = {"bootstrap/journals/bootkube.log": LOOKUP_ERROR.encode()}


def _after_a_log(member):
    start = tar_of(_LOG).rstrip(b"\0")
    return gzip.compress(start + bytes(-len(start) % 512) + member.tobuf(tarfile.GNU_FORMAT))


def archive_member(mebibytes):
    (member := tarfile.TarInfo("core")).size = mebibytes * MIB
    return _logs(_after_a_log(member) + _zeros(min(mebibytes, 500) + 1), mebibytes)


def packed_log(mebibytes):
    return _logs(gzip.compress(f"{LOOKUP_ERROR}\n".encode()) + _zeros(mebibytes, b"x"), mebibytes)


def tar_members(count):
    return _logs(tar_of(_LOG | dict.fromkeys(map(str, range(count - 1)), b"")), count)


def zip_members(count):
    return _logs(zip_of(_LOG | dict.fromkeys(map(str, range(count - 1)), b"")), count)


def nested_archives(levels):
    data = b"text"
    for _ in range(levels - 1):
        data = gzip.compress(data)
    return _logs(tar_of(_LOG | {"inner": data}), levels)


def long_name(length):
    if length < MIB:
        return _logs(tar_of(_LOG | {"x" * length: b""}), length)
    header = tarfile.TarInfo("././@LongLink")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, length
    return _logs(_after_a_log(header) + _zeros(length // MIB + 1, b"x"), length)


def bundle_document(size):
    return _logs(tar_of({"resources/nodes.json": b"{}".ljust(size)} | _LOG), size)


def line_before_the_error(mebibytes):
    return _logs(_zeros(mebibytes, b"x") + gzip.compress(f"\n{LOOKUP_ERROR}\n".encode()), mebibytes)
