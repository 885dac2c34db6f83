"""Each reader's docstring ends with a sample of its input, and the reader understands that sample."""

import io
import json
import pkgutil
import textwrap
from importlib import import_module

import pytest
import yaml
from ansible_collections.shiftready.openshift.plugins.plugin_utils import readers
from ansible_collections.shiftready.openshift.plugins.plugin_utils.errors import InputError
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.boot.web_request import WebRequest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.dns.dnsmasq import read_dnsmasq
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.packet_filter import Packet
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.load_balancer.haproxy import read_haproxy
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.logs.chunks import with_numbers
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.logs.extract import Extractor
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.logs.shapes import Shapes
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.yaml_fields import Document

# Shared types and helpers, which have no input format of their own.
NOT_READERS = {
    *("addresses", "blocks", "file_kinds", "includes", "known_secrets", "look_alikes", "own_output", "source"),
    *("text", "yaml_text", "boot.dhcp", "boot.web_request", "dns.access", "dns.records", "dns.zone_origin"),
    *("host.packet_filter", "load_balancer.config", "load_balancer.source_rules", "inventory.outline"),
    *("logs.agent.validations", "logs.agent.verdicts"),
    *("logs.fact", "logs.quotes", "logs.scrub", "logs.signatures", "logs.superseded", "logs.words"),
}
CHECKS = {}
REQUEST = WebRequest("helper.example.com", 80, "/master.ign", "192.0.2.5")


def sample_of(name):
    def register(check):
        CHECKS[name] = check
        return check

    return register


def no_includes(_pattern):
    return {}


def numbered(text):
    return list(enumerate(text.splitlines(), 1))


def test_every_module_has_a_check_or_is_not_a_reader():
    found = pkgutil.walk_packages(readers.__path__, f"{readers.__name__}.")
    names = [each.name.removeprefix(f"{readers.__name__}.") for each in found if not each.ispkg]
    assert sorted(names) == sorted([*CHECKS, *NOT_READERS])


@sample_of("certificates")
def certificates(reader, text):
    (certificate,) = reader.read_certificates(text.encode(), "a")
    assert (certificate.subject, certificate.not_before) == ("root-ca", 1704067200)


@sample_of("secret_values")
def secret_values(reader, text):
    (found := reader.SecretFinder()).search_file(text)
    assert found.values == {"s3cret-pw", "pr0xy-pw", "joe:pr0xy-pw"}


@sample_of("boot.apache")
def apache(reader, text):
    ((allow, deny),) = reader.ApacheAccess({"a": text}, no_includes, "/etc/httpd").stages(REQUEST)
    assert (allow.action, allow.location.text, deny.action) == ("admit", "Require ip 192.0.2.0/24", "refuse")


@sample_of("boot.nginx_access")
def nginx_access(reader, text):
    (rules,) = reader.NginxAccess({"a": text}, no_includes).stages(REQUEST)
    assert [rule.location.text for rule in rules] == ["allow 192.0.2.0/24", "deny all"]


@sample_of("boot.apache_files")
def apache_files(reader, text):
    config = reader.ApacheFiles({"a": text}, no_includes, "/etc/httpd")
    assert (config.target(REQUEST).path, config.account().user) == ("/var/www/html/master.ign", "apache")
    assert config.target(REQUEST._replace(path="/ignition/master.ign")).path == "/srv/ocp/master.ign"


@sample_of("boot.nginx_files")
def nginx_files(reader, text):
    config = reader.NginxFiles({"a": text}, no_includes)
    assert (config.target(REQUEST).path, config.account().user) == ("/var/www/html/master.ign", "nginx")
    assert config.target(REQUEST._replace(path="/ignition/master.ign")).path == "/srv/ocp/master.ign"


@sample_of("host.permissions")
def permissions(reader, text):
    assert reader.denials(json.loads(text)) == [("/srv/bootstrap.ign", 0o640)]
    assert reader.denials(json.loads(text.replace("false", "true"))) == []
    assert reader.denials(json.loads(text.replace("[48]", "[48, 0]"))) == []


@sample_of("boot.script")
def script(reader, text):
    entries, problems = reader.read_boot_script(text, "a")
    assert ([each.label for each in entries], problems) == (["master0", "master1", "master2"], [])
    assert entries[0].value("coreos.inst.ignition_url") == "http://192.0.2.5:8080/master.ign"


@sample_of("boot.notes")
def notes(reader, text):
    (command, typed), problems = reader.read_boot_notes(text, "a")
    assert (command.value("coreos.inst.ignition_url"), command.location.line) == ("https://192.0.2.5/master.ign", 2)
    assert (typed.value("coreos.inst.ignition_url"), problems) == ("http://${unknown}/worker.ign", [])


@sample_of("boot.shell")
def shell(reader, text):
    commands, is_whole = reader.find_commands(text, ("coreos-installer",), no_includes)
    assert ([each.host for each in commands], is_whole) == (["master0", "master1", "master2"], True)
    assert commands[0].words[-1] == "https://192.0.2.5/master.ign"


@sample_of("boot.shell_patterns")
def shell_patterns(reader, text):
    assert [reader.edited(*line.split(), "", lambda _: None) for line in text.splitlines()] == ["master"] * 2


@sample_of("boot.shell_syntax")
def shell_syntax(reader, text):
    (loop,) = reader.parse_shell(text).parts
    assert (loop.kind, loop.parts[0].parts[0].words[:3]) == ("for", ["virt-install", "--name", '"master$number"'])


@sample_of("boot.shell_words")
def shell_words(reader, text):
    expander = reader.Expander(lambda _: None)
    expander.variables = {"number": {"0": "1"}, "names": {"0": "master0", "1": "master1"}}
    quoted, braces = map(expander.fields, text.splitlines())
    assert quoted == ["ip=192.0.2.21::${unknown_GATEWAY}:255.255.255.0:master1::none"]
    assert braces == ["master0.ign", "master1.ign", "master2.ign"]


@sample_of("boot.dhcpd")
def dhcpd(reader, text):
    dhcp = reader.read_dhcpd(text, "a")
    assert (dhcp.subnets, dhcp.problems) == (["192.0.2.0/24"], [])
    assert [(each.mac, each.address) for each in dhcp.reservations] == [("52:54:00:00:00:21", "192.0.2.21")]


@sample_of("boot.dnsmasq_dhcp")
def dnsmasq_dhcp(_reader, text):
    dhcp = read_dnsmasq({"a": text}, no_includes).dhcp
    assert (dhcp.ranges, dhcp.problems) == ([["192.0.2.100", "192.0.2.150"]], [])
    assert [(each.hostname, each.address) for each in dhcp.reservations] == [("master0", "192.0.2.21")]


@sample_of("boot.kernel_ip")
def kernel_ip(reader, text):
    static, automatic = map(reader.read_kernel_ip, text.split())
    assert (static, automatic.address) == (("192.0.2.21", "192.0.2.1", "192.0.2.0/24", "master0", ()), "")


@sample_of("boot.menu")
def menu(reader, text):
    (entry,), problems = reader.read_boot_menu(text, "a")
    assert (entry.loader, entry.kernel, entry.initrds) == ("PXELINUX", "rhcos-kernel", ["rhcos-initramfs.img"])
    assert (entry.value("coreos.inst.install_dev"), problems) == ("/dev/sda", [])


@sample_of("cluster.kubeconfig")
def kubeconfig(reader, text):
    config = reader.read_kubeconfig([reader.KubeconfigFile(text, "a", {}.get)])
    assert (config.server, config.token) == ("https://api.ocp4.example.com:6443", "sha256~abc")


@sample_of("cluster.kubernetes")
def kubernetes(reader, text):
    node = reader.read_node(json.loads(text))
    assert (node.name, node.role, node.is_ready) == ("master0", "master", True)


@sample_of("cluster.manifests")
def manifests(reader, text):
    assert [each["metadata"]["name"] for each in reader.objects_in(io.BytesIO(text.encode()))] == ["master0"]


@sample_of("cluster.containers")
def containers(reader, text):
    assert reader.last_words(text.encode()).startswith("F0302 10:00:01")


@sample_of("cluster.must_gather")
def must_gather(reader, text):
    assert reader.read_timestamp(text) == 1709373733


@sample_of("logs.container_runs")
def container_runs(reader, text):
    (runs := reader.ContainerRuns()).read("containers/etcd-1f.inspect", io.BytesIO(text.encode()))
    assert [fact.fields for fact in runs.facts()] == [{"name": "etcd", "code": "1", "log": "containers/etcd-1f.log"}]


@sample_of("dns.dnsmasq")
def dnsmasq(reader, text):
    records, _, access, _ = reader.read_dnsmasq({"a": text}, no_includes)
    assert [each.value for each in records.records_at("console.apps.ocp4.example.com")] == ["192.0.2.6"]
    assert (access.options.value("listen-address"), records.problems) == ("192.0.2.5", [])


@sample_of("dns.message")
def message(reader, text):
    assert reader.read_answer(bytes.fromhex(text)) == reader.DnsAnswer("NOERROR", ("192.0.2.5",))


@sample_of("dns.named_conf")
def named_conf(reader, text):
    conf = reader.read_named_conf({"a": text}, no_includes)
    assert [(zone.title, file) for zone, file in conf.zone_files] == [("ocp4.example.com", "ocp4.zone")]
    assert (conf.access.options.value("allow-query"), conf.problems) == ("192.0.2.0/24", [])


@sample_of("dns.zone_file")
def zone_file(reader, text):
    zone = reader.build_zone(reader.read_zone_text(text, "a", no_includes), "ocp4.example.com", guessed=False)
    assert [each.value for each in zone.records_at("console.apps.ocp4.example.com")] == ["api.ocp4.example.com"]
    assert zone.problems == []


@sample_of("host.cloud_init")
def cloud_init(reader, text):
    assert reader.instance_name(json.loads(text), "aws") == "ip-192-0-2-21.ec2.internal"


@sample_of("host.hosts_file")
def hosts_file(reader, text):
    assert reader.read_hosts_file(text)[1] == (2, "192.0.2.21", ("master0.example.com", "master0"))


@sample_of("host.iproute")
def iproute(reader, text):
    assert list(map(str, reader.read_addresses(text))) == ["192.0.2.21/24 on eth0"]
    assert [(route.destination, route.gateway) for route in reader.read_routes(text)] == [("default", "192.0.2.1")]


def open_ports(table):
    return [port for port in (22, 6443) if not table.blocks("input", Packet("tcp", port))]


@sample_of("host.iptables")
def iptables(reader, text):
    assert open_ports(*reader.read_iptables(text)) == [22]


@sample_of("host.nftables")
def nftables(reader, text):
    assert open_ports(*reader.read_nftables(text)) == [22]


@sample_of("host.listeners")
def listeners(reader, text):
    assert reader.read_listeners(text) == [reader.Listener("tcp", "192.0.2.21", 2379, "etcd", 812)]


@sample_of("host.machine")
def machine(reader, text):
    assert reader.read_mounts(text) == [("/dev/sda2", "xfs", 40 * 2**30, 36 * 2**30, "/")]


@sample_of("host.network_manager")
def network_manager(reader, text):
    assert reader.read_devices(text) == {"eth0": reader.Device(managed=True, nameservers=["192.0.2.53"])}


@sample_of("host.proxies")
def proxies(reader, text):
    variables = reader.proxy_variables(dict(line.split("=") for line in text.split()))
    assert variables["https_proxy"] == "http://proxy.example.com:3128"
    excluded = reader.exclusions(variables["no_proxy"])
    assert [reader.is_excluded(excluded, host, 4) for host in ("192.0.2.21", "quay.io")] == [True, False]


@sample_of("host.resolv_conf")
def resolv_conf(reader, text):
    conf = reader.read_resolv_conf(text)
    assert (conf.nameservers, conf.search) == ({"192.0.2.53": 2}, ["ocp4.example.com", "example.com"])
    assert (conf.options, conf.misread) == ({"timeout": 2, "rotate": True}, {})


@sample_of("host.time_sources")
def time_sources(reader, text):
    assert reader.read_chrony_tracking(text)[:3] == ("chronyd", True, 0.00025)


@sample_of("host.yum")
def yum(reader, text):
    (section,) = reader.read_sections(reader.with_variables(text, {"releasever": "7"}), "a")
    assert (section.name, section.options) == ("base", {"baseurl": "http://mirror.example.com/7/os"})


@sample_of("installer.credentials")
def credentials(reader, text):
    assert reader.read_pull_secret(text) == reader.PullSecret(registries=["quay.io", "mirror.example.com:5000"])


@sample_of("installer.ignition")
def ignition(reader, text):
    found, _ = reader.read_ignition(text, "a")
    assert (found.version, found.problems) == ("3.2.0", [])
    assert found.sources == ["https://api-int.ocp4.example.com:22623/config/master"]


@sample_of("installer.images")
def images(reader, text):
    assert list(map(reader.parse_image, text.split())) == [
        ("quay.io", "openshift-release-dev/ocp-release", "4.16.8-x86_64"),
        ("mirror.example.com:5000", "openshift3/ose-pod", ""),
    ]


@sample_of("installer.install_config")
def install_config(reader, text):
    config, _ = reader.read_with_secrets(text, "a")
    assert (config.get("metadata.name"), config.get("compute.0.replicas"), config.problems) == ("ocp4", 2, [])


@sample_of("installer.answers")
def answers(reader, text):
    assert reader.read_identity(text) == ("4.18.3", "", "amd64")
    reasons = reader.split_error(reader.read_output(text).error)
    assert [each.text for each in reasons] == ['publish: Unsupported value: "All"', "proxy: Required value"]


@sample_of("installer.field_paths")
def field_paths(reader, text):
    assert reader.line_for(reader.read_fields(text), reader.Message("", "Hosts[0].Interfaces[0].macAddress")) == 2


@sample_of("installer.progress")
def progress(reader, text):
    assert (reader.read_progress(text), reader.read_progress(text.splitlines()[0])) == ("complete", "bootstrapped")


@sample_of("installer.mirror_sets")
def mirror_sets(reader, text):
    (rule,), problems = reader.read_mirror_output(text, "a")
    assert (rule.mirror, rule.location.line, problems) == ("mirror.example.com:8443/openshift/release-images", 6, [])


@sample_of("installer.registries_conf")
def registries_conf(reader, text):
    (rule,), problems = reader.read_registries_conf(text, "a")
    assert (rule.source.rpartition("/")[2], rule.by_tag, rule.location.line, problems) == ("ocp-release", False, 2, [])


@sample_of("installer.state")
def state(reader, text):
    found, saved = reader.read_state(text, "a")
    assert (found.release, json.loads(saved.install)) == ("4.16.8-x86_64", {"baseDomain": "example.com"})


@sample_of("yaml_fields")
def yaml_fields(reader, text):
    (host,) = reader.Field(reader.Document("a"), yaml.compose(text))["Hosts"].items()
    assert host["role"].location() == ("Hosts.0.role: master", "a", 2, None)


@sample_of("installer.agent_config")
def agent_config(reader, text):
    config = reader.read_agent_config(text, "a")
    assert (str(config.rendezvous), config.hosts[0].nics[0].mac) == ("192.0.2.21", "52:54:00:00:00:01")
    assert config.problems == []


@sample_of("installer.nmstate")
def nmstate(reader, text):
    state = reader.read_nmstate(reader.Field(Document("a"), yaml.compose(text)))
    assert (state.links[0].addresses[0].cidr, str(state.routes[0].gateway)) == ("192.0.2.21/24", "192.0.2.1")


@sample_of("installer.agent_manifests")
def agent_manifests(reader, text):
    assert reader.read_agent_manifests({"a": text}).get("AgentClusterInstall", "spec.apiVIPs") == ["192.0.2.10"]


def assert_forwards_the_api(load_balancer):
    (frontend,) = load_balancer.frontends
    assert ([bind.first_port for bind in frontend.binds], load_balancer.problems) == ([6443], [])
    assert [(each.host, each.port) for each in frontend.pools[0].servers] == [("192.0.2.21", 6443)]


@sample_of("load_balancer.haproxy")
def haproxy(reader, text):
    assert_forwards_the_api(reader.read_haproxy({"a": text}))


@sample_of("load_balancer.nginx")
def nginx(reader, text):
    assert_forwards_the_api(reader.read_nginx({"a": text}, no_includes))


@sample_of("load_balancer.haproxy_rules")
def haproxy_rules(_reader, text):
    ((rule,),) = read_haproxy({"a": f"frontend api\n{text}"}).frontends[0].stages
    ((term,),) = rule.condition.alternatives
    assert (rule.action, term.is_negated, term.criteria[0].values) == ("refuse", True, ["192.0.2.0/24"])


@sample_of("inventory.host_ranges")
def host_ranges(reader, text):
    count = reader.RangeCount("a")
    for pattern in text.split():
        count.add(pattern)
    count.add(f"n[1:{reader.limits.RANGE_HOSTS.maximum - 20 - 3 * 5}]")
    with pytest.raises(InputError):
        count.add("n[1:1]")


def assert_has_masters(outline):
    assert {each.name: each.text for each in outline.assignments}["openshift_release"] == "v3.11"
    assert ([each.name for each in outline.hosts], outline.faults) == (["master[1:3].example.com"], [])


@sample_of("inventory.ini_inventory")
def ini_inventory(reader, text):
    assert_has_masters(reader.read_ini_inventory(text, "a", lambda pattern: [pattern]))


@sample_of("inventory.yaml_inventory")
def yaml_inventory(reader, text):
    assert_has_masters(reader.read_yaml_inventory(text, "a", lambda pattern: [pattern]))


@sample_of("inventory.key_pairs")
def key_pairs(reader, text):
    reader.read_key_pair(pair := reader.KeyPair("a", {"certfile": "a"}), {"certfile": text.encode()})
    assert ([each.subject for each in pair.certificates], pair.malformed) == (["api"], {})


@sample_of("inventory.node_sizes")
def node_sizes(reader, text):
    sizes = reader.declared_sizes(yaml.safe_load(text))
    assert (len(sizes), sizes["cpus"], sizes["memory"]) == (3, 4, 16 * 2**30)


@sample_of("inventory.structured_text")
def structured_text(reader, text):
    (provider,), _ = reader.read_structure(text)
    assert (provider["name"], provider["login"]) == ("htpasswd_auth", True)


def facts_in(text):
    (extractor := Extractor("a")).feed(numbered(text))
    return extractor.facts()


@sample_of("logs.agent.messages")
def agent_messages(reader, text):
    (message,) = reader.messages_in(reader.Record(" ".join(text.split()), numbered(text)))
    assert (message.form, message.host, message.level) == ("validation", "m0", "warn")


@sample_of("logs.agent.install")
@sample_of("logs.agent.log")
def agent_log(_reader, text):
    (extractor := Extractor("a")).feed(numbered(text))
    assert [fact["check"] for fact in extractor.facts() if fact["check"]] == ["has-memory-for-role"]


@sample_of("logs.agent.status")
def agent_status(reader, text):
    assert [fact["status"] for fact in reader.facts_of_table("hosts-status", text)] == ["known"]


@sample_of("logs.agent.gather")
def agent_gather(reader, text):
    assert [fact["addresses"] for fact in reader.facts_of_document("ipaddr", text)] == ["192.0.2.20"]


@sample_of("logs.bundle")
def bundle(reader, text):
    facts = reader.facts_of_document("bootstrap/services/bootkube.json", text.encode())
    assert any(fact.fields.get("stage") == "pull-release-image" for fact in facts)


@sample_of("logs.extract")
def extract(_reader, text):
    assert ("api.ocp4.example.com", 2) in [(fact.fields.get("name"), fact.location.line) for fact in facts_in(text)]


@sample_of("logs.chunks")
def chunks(reader, text):
    parts = reader.with_numbers(reader.chunks(io.BytesIO(text[4:].encode()), text[:4].encode()))
    assert list(parts) == [(b"one line\nand the next", range(1, 3))]


@sample_of("logs.journal")
def journal(reader, text):
    ((line, numbers),) = reader.as_short_lines(with_numbers([text.encode()]))
    assert (line[:50], numbers) == (b"2025-07-17T10:05:56+0000 master0 kubelet: dial tcp", [5])


@sample_of("logs.powershell")
def powershell(reader, text):
    assert reader.without_error_records(text.encode()) == b"Unable to connect to the server: EOF" + b"\n" * 6


@sample_of("logs.own_text")
def own_text(reader, text):
    assert reader.OwnText().removed(text.encode()) == b"\n\nTASK [Start the node] ***\n"


@sample_of("logs.pastes")
def pastes(_reader, text):
    assert any("192.0.2.53" in fact.fields.values() for fact in facts_in(text))


@sample_of("logs.records")
def records(reader, text):
    (record,) = reader.Records().read(numbered(text))
    assert (record.host, record.program, record.line_of("refused")) == ("master0", "kubelet", 2)


@sample_of("logs.sampler")
def sampler(reader, text):
    kept = [line for batch in reader.sample_log(with_numbers([text.encode() * 500]), Shapes()) for line in batch]
    assert kept[0] == numbered(text)[0]
    assert len(kept) < 100


@sample_of("logs.shapes")
def shapes(reader, text):
    first, second, _ = reader.Shapes().kinds(text.encode(), text.encode().split(b"\n"), in_container=False)
    assert (first is second, first.program, first.role) == (True, "crio", reader.Role.ERROR)


@sample_of("logs.literals")
def literals(reader, text):
    assert [reader.may_match(line, "dial tcp a:1: no route to host") for line in text.splitlines()] == [True, False]


@sample_of("logs.journal_header")
def journal_header(reader, text):
    assert [reader.read_header(line).program for line in text.splitlines()] == ["ignition", "ignition", "bootkube.sh"]


@sample_of("logs.units")
def units(reader, text):
    assert [reader.unit_event(line).change for line in text.splitlines()] == ["failed", "failed"]


def reasons_in(text):
    return [fact["said"] for fact in facts_in(text) if fact.kind == "fatal"]


def sample_with_reasons(name, *reasons):
    @sample_of(f"logs.{name}")
    def check(_reader, text):
        assert reasons_in(text) == list(reasons)


sample_with_reasons("statements", "failed to run Kubelet: no cgroup", "checking /dev/vda: found busy partitions")
sample_with_reasons("attempts", "open /assets/a.yaml: no such file or directory")
sample_with_reasons("installer_attempts", "the folder ocp is locked")
sample_with_reasons("timeline", "cannot open /dev/sdq")
sample_with_reasons("reasons", 'folder "/dc/vm/ocp" not found')
sample_with_reasons("task_results", "no such signer")
sample_with_reasons("tasks", "the keystore was tampered with")
sample_with_reasons("callbacks", "the keystore was tampered with")
sample_with_reasons("operator_messages", 'folder "/dc/vm/a" not found')
sample_with_reasons("failures", "mounting /boot: wrong file system type")


@sample_of("logs.cluster_messages")
def cluster_messages(reader, text):
    assert [fact["name"] for fact in reader.facts_of_message(reader.Line(text))] == ["console.apps.ocp4.example.com"]


@sample_of("logs.targets")
def targets(_reader, text):
    assert [(fact.target, fact["port"]) for fact in facts_in(text) if fact.kind != "fatal"] == [
        ("quay.io", "443"),
        ("192.0.2.5", "8080"),
    ]


@pytest.mark.parametrize("name", CHECKS)
def test_sample(name):
    reader = import_module(f"{readers.__name__}.{name}")
    text = textwrap.dedent(reader.__doc__.partition("\n\nSample input::\n\n")[2])
    assert 2 <= len(text.splitlines()) <= 6
    CHECKS[name](reader, text)
