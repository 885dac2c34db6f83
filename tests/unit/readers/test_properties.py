"""Whatever a reader is given, it returns a result or its own located error. It never crashes or hangs.

The result must also load again from saved evidence, whose loader is strict about types.
"""
# ruff: noqa: E501

import base64
import bz2
import gzip
import io
import json
import lzma
import pkgutil
import runpy
import ssl
from contextlib import suppress
from dataclasses import is_dataclass
from datetime import date
from importlib import import_module
from typing import Any, NamedTuple

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils import codec, readers
from ansible_collections.shiftready.openshift.plugins.plugin_utils.decoding import decode
from ansible_collections.shiftready.openshift.plugins.plugin_utils.errors import InputError

from tests.rules import agent_samples, mirror_rules, unknown_failures
from tests.support import boot_scripts, fake_machine, must_gathers, stand_in
from tests.support import reader_samples as samples
from tests.support.ansible_run import ROOT
from tests.support.callback_output import FORMS, STEPS, printed
from tests.support.installer_output import PULL_SECRET
from tests.support.mutations import mutated, reshaped, retyped, rounds, watched, with_changed_bytes
from tests.support.reader_samples import NETSTAT, SS, as_json, as_yaml, shipped
from tests.support.site4 import FILES

FILE = "the-file"
SAVED_CLASSES = set(runpy.run_path(str(ROOT / "scripts/evidence_schema.py"))["saved_classes"]())
# Types that readers fill in, and constants. They read nothing themselves.
NO_PARSERS = {"source", "inventory.outline", "logs.fact", "host.permissions"}


def module(name):
    return import_module(f"{readers.__name__}.{name}")


def call(name, *arguments):
    owner, _, function = name.rpartition(".")
    return round_tripped(getattr(module(owner), function)(*arguments))


def round_tripped(result):
    """Returns the result, after saving and loading each part of it that evidence can contain."""
    if type(result) in SAVED_CLASSES:
        saved = json.dumps(codec.to_data(result))
        assert json.dumps(codec.to_data(codec.from_data(type(result), json.loads(saved)))) == saved
    elif is_dataclass(result) or isinstance(result, (list, tuple)):
        for part in vars(result).values() if is_dataclass(result) else result:
            round_tripped(part)
    return result


class Row(NamedTuple):
    modules: str  # those that it drives
    read: Any  # returns the problems that it found, if it has any
    samples: list  # of bytes, or of documents that are also damaged in their structure
    damage: Any = mutated


def text_of(data):
    return decode(data)


def each(*names, allowed=()):
    """For functions of a text that report no problems."""

    def read(data):
        for name in names:
            with suppress(*allowed):
                call(name, text_of(data))

    return read


def raising(name):
    """For those that raise ValueError with a Problem."""

    def read(data):
        try:
            call(name, text_of(data), FILE)
        except ValueError as error:
            return error.args
        return []

    return read


def itself(data):
    """Every include leads back to the file."""
    return lambda _pattern: {FILE: text_of(data)}


def expand(pattern):
    module("inventory.host_ranges").RangeCount(FILE).add(pattern)
    return [pattern]


def inventory(name):
    def read(data):
        call("inventory.yaml_inventory.is_yaml_mapping", text_of(data))
        try:
            outline = call(name, text_of(data), FILE, expand)
        except InputError as error:
            refusal = str(error)
        else:
            return outline and [fault for fault in outline.faults if fault.kind in ("syntax", "ignored")]
        assert refusal.startswith(FILE)
        return []

    return read


def hidden_secrets(data):
    found, known = call("secret_values.SecretFinder"), call("known_secrets.KnownSecrets")
    found.search_file(text_of(data))
    known.add(found.values, found.names)
    known.hide(text_of(data))


def zone(data):
    read = call("dns.zone_file.read_zone_text", text_of(data), FILE, itself(data))
    origin = (
        call("dns.zone_origin.stated_origin", read)
        or (
            call("dns.zone_origin.guess_reverse_origin", read, [])
            if call("dns.zone_origin.is_reverse", read)
            else call("dns.zone_origin.guess_forward_origin", read, [read], "ocp.example.test")
        ).name
    )
    built = round_tripped(module("dns.zone_file").build_zone(read, origin, guessed=True))
    call("dns.records.lookup", [built], f"www.{origin}", "A")
    return built.problems


def dnsmasq(data):
    records, dhcp, _, _ = call("dns.dnsmasq.read_dnsmasq", {FILE: text_of(data)}, itself(data))
    call("dns.records.lookup", [records], "a.test", "A")
    return records.problems + dhcp.problems


def firewall(name):
    def read(data):
        for table in call(name, text_of(data)):
            table.blocks("input", module("host.packet_filter").Packet("tcp", 8443, "10.0.0.2", "10.0.0.3", "eth0"))

    return read


def install_config(data):
    config, _ = call("installer.install_config.read_with_secrets", text_of(data), FILE)
    config.location(*config.lines)
    return config.problems


def installer_answers(data):
    call("installer.answers.read_identity", text_of(data))
    error, warnings = call("installer.answers.read_output", text_of(data))
    for text in (error, *warnings):
        call("installer.answers.split_error", text)


def field_paths(data):
    reader = module("installer.field_paths")
    root = reader.read_fields(text_of(data))
    for field in ("Compute.Replicas", "networking.clusterNetwork[0].cidr", "platform.baremetal.Hosts[1].name", ""):
        for kind in ("Required value", "Invalid value", "unknown field"):
            assert reader.line_for(root, reader.Message("", field, kind, "worker")) >= 0


def ignition(data):
    return call("installer.ignition.read_ignition", text_of(data), FILE)[0].problems


def state(data):
    with suppress(ValueError):  # its way to say that the file is damaged
        _, saved = call("installer.state.read_state", text_of(data), FILE)
        install_config(saved.install.encode(errors="replace"))


def agent_config(data):
    return call("installer.agent_config.read_agent_config", text_of(data), FILE).problems


def agent_manifests(data):
    others = {"b": "kind: ClusterDeployment\n---\nkind: AgentClusterInstall\n"}
    manifests = call("installer.agent_manifests.read_agent_manifests", others | {FILE: text_of(data)})
    install_config(call("installer.agent_manifests.as_install_config", manifests, "").encode(errors="replace"))
    return manifests.problems


def kubeconfig(data):
    file = call("cluster.kubeconfig.KubeconfigFile", text_of(data), FILE, {"ca.crt": samples.CERTIFICATE}.get)
    try:
        config = call("cluster.kubeconfig.read_kubeconfig", [file])
    except ValueError as error:
        return round_tripped(error.args)
    assert codec.from_data(type(config), codec.to_data(config)) == config  # parts of it are copied into evidence
    return []


def certificate(data):
    call("certificates.read_der", base64.b64encode(data).decode(), FILE)
    pem = ssl.DER_cert_to_PEM_cert(data).encode()
    key_pair(pem + samples.CERTIFICATE.encode() + samples.KEY.encode())


def key_pair(data):
    kinds = ("certfile", "keyfile", "cafile")
    pair = module("inventory.key_pairs").KeyPair("a", dict.fromkeys(kinds, FILE))
    call(
        "inventory.key_pairs.read_key_pair", pair, dict.fromkeys(kinds, data) | {"cafile": samples.CERTIFICATE.encode()}
    )
    round_tripped(pair)


def of_object(read):
    def read_parsed(data):
        try:
            document = json.loads(data)
        except (ValueError, RecursionError):
            return
        if isinstance(document, dict):
            read(document)

    return read_parsed


def api_object(item):
    for name in dir(module("cluster.kubernetes")):
        if name.startswith("read_") and name != "read_certificates":  # which it imports
            call(f"cluster.kubernetes.{name}", item)


def manifest(data):
    call("cluster.must_gather.read_timestamp", text_of(data))
    call("cluster.must_gather.newest_time", text_of(data))
    with suppress(ValueError):  # its way to say that the file is damaged
        for item in call("cluster.manifests.objects_in", io.BytesIO(data)):
            call("cluster.must_gather.is_whole_pod", item)
            round_tripped(list(call("cluster.containers.broken_containers", item)))


def last_words(data):
    words = call("cluster.containers.last_words", data)
    round_tripped(list(call("logs.cluster_messages.facts_of_message", module("source").Line(words))))


def container_run(data):
    (runs := call("logs.container_runs.ContainerRuns")).read("containers/etcd-1f.inspect", io.BytesIO(data))
    round_tripped(list(runs.facts()))


def log(data):
    parts = map(
        module("logs.powershell").without_error_records, call("logs.chunks.chunks", io.BytesIO(data[100:]), data[:100])
    )
    parts = call("logs.journal.as_short_lines", call("logs.chunks.with_numbers", parts))
    for batches in (
        [list(enumerate(text_of(data).split("\n"), 1))],
        call("logs.sampler.sample_log", parts, call("logs.shapes.Shapes")),
    ):
        extractor = module("logs.extract").Extractor(FILE)
        for batch in batches:
            extractor.feed(batch)
        lines = [fact.location.line or fact.last_line for fact in round_tripped(extractor.facts())]
        assert all(1 <= line <= len(data.splitlines()) for line in lines)


def bundle_document(data):
    for path in ("services/a.json", "resources/nodes.json", "tls/a.crt"):
        round_tripped(list(call("logs.bundle.facts_of_document", path, data)))


def agent_document(data):
    for path in ("ipaddr", "container-status", "host-config-failures", "cluster_metadata.json"):
        round_tripped(call("logs.agent.gather.facts_of_document", path, text_of(data)) or [])


def archive(data):
    sources = import_module(f"{readers.__name__.rpartition('.')[0]}.collect.diagnosis.archives")
    with suppress(sources.LimitExceeded, *sources.READ_ERRORS):
        for source in sources.sources_in(FILE, io.BytesIO(data), len(data)):
            list(call("logs.bundle.facts_of_path", source.name, source.size))
            assert source.stream is None or len(source.stream.read(4096)) <= 4096


def in_place(rng, given):
    return with_changed_bytes(rng, rng.choice(given))


def as_document(dump):
    def damage(rng, documents):
        if rng.random() < 0.5:
            return dump(reshaped(rng, rng.choice(documents)))
        return mutated(rng, [dump(rng.choice(documents))])

    return damage


def texts(*given):
    return [text.encode() for text in given]


JSON = as_document(as_json)
YAML = as_document(as_yaml)
JSON_VALUES = [None, True, 7, 1.5, "x", [7], {"x": 7}]
YAML_VALUES = [*JSON_VALUES, date(2024, 1, 31), b"\xff", {True: 7, None: 7, 7: 7}]
TAR = samples.tar_of(samples.BUNDLE)
DNS_REPLY = bytes.fromhex("000181800001000100000000016104746573740000010001c00c000100010000003c0004c0000205")
DEVICES = "GENERAL.DEVICE:eth0\nGENERAL.STATE:100 (connected)\nIP4.DNS[1]:10.0.0.1\n"


def web_server(name, *more):
    def read(data):
        config = call(name, {FILE: text_of(data)}, itself(data), *more)
        target = config.target(call("boot.web_request.web_request", "http://a.test:8080/i/m.ign"))
        assert all(isinstance(each.path, str) for each in filter(None, (target, *config.roots())))
        assert config.account() is None or isinstance(config.account().user, str)

    return read


# fmt: off
ROWS = [
    Row("inventory.ini_inventory inventory.host_ranges", inventory("inventory.ini_inventory.read_ini_inventory"), samples.INI_INVENTORIES),
    Row("inventory.yaml_inventory", inventory("inventory.yaml_inventory.read_yaml_inventory"), [samples.YAML_INVENTORY]),
    Row("yaml_text", raising("yaml_text.compose"), [samples.YAML_INVENTORY, *shipped("install-config.yaml")]),
    Row("inventory.structured_text", each("inventory.structured_text.read_structure", allowed=[ValueError]), texts("[{'a': true, 'b': [1, 2.5]}]", PULL_SECRET)),
    Row("load_balancer.haproxy load_balancer.config look_alikes", lambda data: call("load_balancer.haproxy.read_haproxy", {FILE: text_of(data)}).problems, shipped("haproxy.cfg")),
    Row("load_balancer.haproxy_rules load_balancer.source_rules", lambda data: call("load_balancer.haproxy.read_haproxy", {FILE: text_of(data)}, itself(data)).problems, texts("listen a\n  acl ok src -m ip -f ok.lst 10.0.0.0/8 ::ffff:0:0/96\n  tcp-request content reject if ! ok { dst_port 1:2 } or !{ req.ssl_sni -m end .a }\n  use_backend a unless ok\n")),
    Row("boot.nginx_access boot.web_request", lambda data: call("boot.nginx_access.NginxAccess", {FILE: text_of(data)}, itself(data)).stages(call("boot.web_request.web_request", "http://a.test:8080/i/m.ign")) and None, texts("http { server { listen 8080; server_name ~^a; location ~* \\.ign$ { allow 10.0.0.0/8; deny all; } } }\n")),
    Row("boot.apache", lambda data: call("boot.apache.ApacheAccess", {FILE: text_of(data)}, itself(data), "/etc").stages(call("boot.web_request.web_request", "http://a.test:8080/i/m.ign")) and None, texts('Include *.conf\n<VirtualHost *:8080>\nAlias /i /w\n<Directory "/w">\nAllowOverride All\n<RequireAll>\nRequire not ip 10.1\n</RequireAll>\nOrder allow,deny\nAllow from ::1\n</Directory>\n</VirtualHost>\n')),
    Row("load_balancer.nginx includes", lambda data: call("load_balancer.nginx.read_nginx", {FILE: text_of(data)}, itself(data)).problems, [*shipped("nginx.conf"), *texts(f"include *.conf;\n{FILES['nginx.conf']}")]),
    Row("dns.zone_file dns.zone_origin dns.records", zone, [*shipped("*.zone", "*.db", "db.*"), FILES["forward.zone"].encode() + samples.ZONE_EXTRAS]),
    Row("dns.named_conf dns.access blocks", lambda data: call("dns.named_conf.read_named_conf", {FILE: text_of(data)}, itself(data)).problems, [samples.NAMED_CONF, *texts('acl a { !{ 10/8; b; }; }; include "x"; view v { match-clients { a; key k; }; };')]),
    Row("file_kinds", lambda data: call("file_kinds.why_unrelated_to_dns", FILE, text_of(data), [], "") and [], shipped("*.zone", "dnsmasq.conf")),
    Row("dns.dnsmasq boot.dnsmasq_dhcp", dnsmasq, [*shipped("dnsmasq.conf"), samples.DNSMASQ_EXTRAS]),
    Row("boot.dhcpd boot.dhcp", lambda data: call("boot.dhcpd.read_dhcpd", text_of(data), FILE).problems, shipped("dhcpd.conf")),
    Row("boot.nginx_files", web_server("boot.nginx_files.NginxFiles"), texts("user a b; http { root /a; server { listen 8080; location /i/ { alias /b/; location ~* ^/(?<n>i)/(.*) { alias /$n/$2; try_files $uri =404; } } } }\n")),
    Row("boot.apache_files", web_server("boot.apache_files.ApacheFiles", "/etc"), texts('Define A /w\nUser ${U}\nListen 8080\nInclude *.conf\nRedirect 301 /a /b\n<VirtualHost *:8080>\nDocumentRoot "${A}"\nAliasMatch ^/(i)/ /w/$1\n<Location /x>\nProxyPass !\n</Location>\n</VirtualHost>\n')),
    Row("boot.script boot.shell boot.shell_patterns boot.shell_syntax boot.shell_words", lambda data: call("boot.script.read_boot_script", text_of(data), FILE, itself(data))[1], texts(boot_scripts.VIRT_INSTALL, boot_scripts.COREOS_INSTALLER)),
    Row("boot.notes", lambda data: call("boot.notes.read_boot_notes", text_of(data), FILE)[1], texts(boot_scripts.README)),
    Row("boot.menu", lambda data: call("boot.menu.read_boot_menu", text_of(data), FILE)[1], shipped("pxelinux.cfg", "*.ipxe", "grub.cfg")),
    Row("boot.kernel_ip", each("boot.kernel_ip.read_kernel_ip", allowed=[ValueError]), texts("192.0.2.21::192.0.2.1:255.255.255.0:m0:eth0:none:192.0.2.5", "[2001:db8::2]::[2001:db8::1]:64:m0::none")),
    Row("installer.install_config", install_config, [samples.INSTALL_CONFIG], YAML),
    Row("installer.agent_config installer.nmstate yaml_fields", agent_config, [samples.AGENT_CONFIG], YAML),
    Row("installer.agent_manifests", agent_manifests, samples.AGENT_MANIFESTS, YAML),
    Row("installer.progress", each("installer.progress.read_progress"), texts("Install complete!\nConsuming Install Config\n")),
    Row("installer.mirror_sets", lambda data: call("installer.mirror_sets.read_mirror_output", text_of(data), FILE)[1], texts(mirror_rules.OPERATORS, mirror_rules.printed(mirror_rules.OWN))),
    Row("installer.registries_conf", lambda data: call("installer.registries_conf.read_registries_conf", text_of(data), FILE)[1], texts(mirror_rules.registries_conf(mirror_rules.OWN))),
    Row("installer.state", state, [samples.STATE], JSON),
    Row("installer.state", each("installer.state.config_in_manifest", "installer.state.masters_schedulable", "installer.state.release_image_in", allowed=[module("yaml_text").YamlTooLarge]), texts(samples.MANIFEST)),
    Row("installer.answers", installer_answers, texts(stand_in.IDENTITY, stand_in.refusal('a.b[0]: Invalid value: t.T{A:"x"}: bad', "c.d: Required value"), 'level=warning msg=A.b: c is ignored')),
    Row("installer.field_paths", field_paths, [samples.INSTALL_CONFIG], YAML),
    Row("installer.ignition", ignition, [samples.IGNITION], JSON),
    Row("installer.credentials", each("installer.credentials.read_auths"), [json.loads(PULL_SECRET)], JSON),
    Row("installer.credentials", each("installer.credentials.read_ssh_keys"), [samples.SSH_KEY]),
    Row("cluster.kubeconfig", kubeconfig, [samples.KUBECONFIG], YAML),
    Row("certificates", certificate, [samples.DER], in_place),
    Row("inventory.key_pairs", key_pair, texts(samples.CERTIFICATE + samples.KEY)),
    Row("cluster.kubernetes", of_object(api_object), [samples.API_OBJECT], JSON),
    Row("inventory.node_sizes", of_object(module("inventory.node_sizes").declared_sizes), [{"cpus": 4, "memory": "16 GiB", "disk_gb": 120.5}], JSON),
    Row("host.cloud_init", of_object(lambda fields: call("host.cloud_init.instance_name", fields, "gce") and None), [{"v1.local_hostname": "m1.test"}], JSON),
    Row("host.resolv_conf text", each("host.resolv_conf.read_resolv_conf", "text.without_login"), texts("search a.test b.test\nnameserver 10.0.0.1 # http://a:b@c/?d\noptions ndots:2\n")),
    Row("host.hosts_file", each("host.hosts_file.read_hosts_file"), texts("127.0.0.1 localhost # a\n2001:db8::1 m1.test m1\n")),
    Row("addresses", each("addresses.parse_address", "addresses.parse_network"), texts("10.0.0.1/24", "10.0.0.0/255.0.0.0", "fe80::1%eth0/64")),
    Row("installer.images", each("installer.images.parse_image", "installer.images.login_scope"), texts("mirror.test:5000/a/b:v1@sha256:1f", "https://index.docker.io/v1/")),
    Row("host.proxies", lambda data: call("host.proxies.is_excluded", call("host.proxies.exclusions", text_of(data)), "10.0.0.1", 4) and None, texts(".a.test, b.test:80,192.0.2.0/24,::1")),
    Row("host.listeners", each("host.listeners.read_listeners"), texts(SS, NETSTAT)),
    Row("host.iproute", each("host.iproute.read_addresses", "host.iproute.read_routes"), texts("2: eth0 inet 10.0.0.5/24 scope global\ndefault via 10.0.0.1 dev eth0\n10.0.0.0/24 dev eth0\n")),
    Row("host.iptables host.packet_filter", firewall("host.iptables.read_iptables"), [samples.IPTABLES]),
    Row("host.nftables", firewall("host.nftables.read_nftables"), [samples.NFTABLES]),
    Row("file_kinds", each("file_kinds.unsupported_kind", "file_kinds.unsupported_installer_file"), texts(FILES["dhcpd.conf"], "a.test:53 {\n  file db\n}\n")),
    Row("own_output", lambda data: call("own_output.is_our_output", data) and None, texts('{"schema": 1, "verdict": "pass"}', "# Preflight for OpenShift 4.16\n\n**READY.**\n")),
    Row("secret_values known_secrets", hidden_secrets, texts(FILES["install/install-config.yaml"])),
    Row("host.network_manager", each("host.network_manager.read_devices"), texts(DEVICES)),
    Row("host.machine", each(*(f"host.machine.{name}" for name in ("read_assignments", "read_mounts", "read_block_devices", "read_mtus", "version_numbers"))), texts(fake_machine.os_release(), fake_machine.df(("/dev/a", "xfs", 9, 5, "/")), fake_machine.lsblk(("sda", 9)), fake_machine.ip_link())),
    Row("host.time_sources", each("host.time_sources.read_ntp_servers", "host.time_sources.read_chrony_tracking", "host.time_sources.read_ntp_peers"), [*texts(fake_machine.TRACKING, "pool -4 a.test iburst\n"), samples.NTP_PEERS]),
    Row("host.time_sources", lambda data: call("host.time_sources.read_ntp_answer", data) and None, [b"\x24\x02" + bytes(22) + b"shiftrdy" + bytes(16)]),
    Row("dns.message", lambda data: call("dns.message.read_answer", data) and None, [DNS_REPLY], in_place),
    Row("dns.message", each("dns.message.make_query"), texts("api.ocp.example.test")),
    Row("host.yum", lambda data: call("host.yum.read_sections", call("host.yum.with_variables", text_of(data), {}), FILE) and None, [samples.REPOSITORY]),
    Row("logs.extract logs.records logs.sampler logs.shapes logs.literals logs.chunks logs.journal logs.powershell logs.signatures logs.targets logs.pastes logs.superseded logs.scrub logs.own_text logs.quotes logs.words", log, samples.LOGS),
    Row("logs.attempts logs.failures logs.installer_attempts logs.journal_header logs.operator_messages logs.reasons logs.statements logs.task_results logs.timeline logs.units", log, texts(*(text for _, text in unknown_failures.CAUSES.values()), *unknown_failures.POSSIBLE.values())),
    Row("logs.callbacks logs.tasks", log, texts(*(printed(callback, STEPS) for callback in (*FORMS, "json")))),
    Row("cluster.manifests cluster.must_gather", manifest, [must_gathers.pod("a", "b", **must_gathers.CRASHING)], YAML),
    Row("cluster.manifests cluster.must_gather", manifest, texts(must_gathers.TIMESTAMP, *must_gathers.operators(["dns"]).values())),
    Row("cluster.containers logs.cluster_messages", last_words, texts(must_gathers.OLD_ERROR)),
    Row("logs.container_runs", container_run, [{"status": {"state": "CONTAINER_EXITED", "createdAt": "2024-03-02T10:00:00Z", "exitCode": 1, "labels": {}}}], JSON),
    Row("logs.agent.install logs.agent.log logs.agent.messages logs.agent.validations logs.agent.verdicts", log, texts(agent_samples.WAIT_FOR)),
    Row("logs.agent.gather", agent_document, texts(*agent_samples.gather(agent_samples.known("m0")).values())),
    Row("logs.agent.status", agent_document, [json.loads(agent_samples.cluster_logs()["cluster_metadata.json"]), json.loads(agent_samples.events(agent_samples.WAIT_FOR))], JSON),
    Row("logs.bundle", bundle_document, [{"items": [samples.API_OBJECT]}, json.loads(list(samples.BUNDLE.values())[1])], JSON),
    Row("logs.bundle", archive, [TAR[:4096], gzip.compress(TAR, mtime=0), bz2.compress(TAR), lzma.compress(TAR, preset=0), samples.zip_of(samples.BUNDLE)], in_place),
]
# fmt: on
each_row = pytest.mark.parametrize("row", ROWS, ids=lambda row: row.modules.split()[0])


def assert_located(problems, data):
    last_line = len(text_of(data).splitlines()) + 2  # a parser may point behind the end
    for problem in problems or ():
        assert (problem.file, bool(problem.reason), bool(problem.fix)) == (FILE, True, True), problem
        assert 0 <= (problem.line or 0) <= last_line, problem


@pytest.mark.filterwarnings("ignore")  # cryptography's, about damaged certificates
@each_row
def test_damaged_input_gives_a_result_or_a_located_error(row):
    for rng in rounds(row.modules, 120):
        data = row.damage(rng, row.samples)
        with watched(data):
            assert_located(row.read(data), data)


@pytest.mark.parametrize(
    ("read", "document", "dump", "values"),
    [
        (install_config, samples.INSTALL_CONFIG, as_yaml, YAML_VALUES),
        (agent_config, samples.AGENT_CONFIG, as_yaml, YAML_VALUES),
        (kubeconfig, samples.KUBECONFIG, as_yaml, YAML_VALUES),
        (state, samples.STATE, as_json, JSON_VALUES),
        (ignition, samples.IGNITION, as_json, JSON_VALUES),
        (of_object(api_object), samples.API_OBJECT, as_json, JSON_VALUES),
    ],
    ids=["install-config", "agent-config", "kubeconfig", "state", "Ignition", "API object"],
)
def test_each_value_of_a_document_with_each_wrong_type(read, document, dump, values):
    for data in map(dump, retyped(document, values)):
        with watched(data):
            assert_located(read(data), data)


@pytest.mark.filterwarnings("ignore")
def test_certificate_with_any_one_byte_changed():
    for position in range(len(samples.DER)):
        for byte in (b"\x03", b"\x1c"):
            data = samples.DER[:position] + byte + samples.DER[position + 1 :]
            with watched(data):
                certificate(data)
                assert len(call("certificates.read_der", base64.b64encode(data).decode(), FILE)) <= 1


def test_every_reader_has_a_row():
    found = pkgutil.walk_packages(readers.__path__, f"{readers.__name__}.")
    names = {each.name.removeprefix(f"{readers.__name__}.") for each in found if not each.ispkg}
    assert names == NO_PARSERS.union(*(row.modules.split() for row in ROWS))
