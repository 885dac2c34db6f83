"""Where the files that set mirrors are found, and which of them count."""

import base64
import json

import pytest
import yaml

from tests.rules.mirror_rules import (
    BY_DIGEST,
    EXTRA,
    EXTRACTED,
    ICSP,
    NEVER,
    OPERATORS,
    OTHER,
    OWN,
    SETTINGS,
    V2,
    WRONG_PATH,
    installer_names,
    mirror_set,
    output,
    registries_conf,
)
from tests.rules.node_rules import MIRROR, PAYLOAD, RELEASE, login, mirrored, registry, sources, stops
from tests.rules.readiness_rules import manifests as statuses
from tests.support.agent_site import AGENT, STATE, agent, consumed, manifests
from tests.support.installer_output import AUTH
from tests.support.judging import assert_fires, assert_quiet, judged
from tests.support.pki import CA, issue
from tests.support.saved import opened
from tests.support.site4 import CONFIG, append, both, edit, given, put, remove

CONF, BUNDLE = "install/mirror/registries.conf", "install/mirror/ca-bundle.crt"
ZTP = both(login(MIRROR), manifests, remove(CONFIG), remove(AGENT))


def inputs(evidence):
    return {each.file: each.unused or each.kind for each in opened(evidence).openshift4.files.inputs}


def test_each_file_of_a_workspace_is_accounted_for(collect):
    catalog, archive = V2.replace("idms", "cs"), "ws/mirror_000001.tar"
    evidence = collect(output(mirror_set(OWN)), put(catalog, "kind: CatalogSource\n"), put(archive, "\0"))
    own = {file: use for file, use in inputs(evidence).items() if file.startswith("ws")}
    assert own == {V2: "output of a mirroring tool", catalog: "it sets no mirror", archive: "no check reads it"}


@pytest.mark.parametrize("option", [{"mirror_files": ["."]}, {"install_dir": "."}], ids=["given", "found"])
def test_the_last_run_of_v1_with_the_release_counts(collect, option):
    name = "oc-mirror-workspace/results-{}/imageContentSourcePolicy.yaml".format
    runs = {9: (OWN, "release-0"), 10: (OTHER, "release-0"), 11: (OWN, "operator-0")}
    files = (put(name(number), mirror_set(mirror, kind=ICSP, name=own)) for number, (mirror, own) in runs.items())
    evidence = collect(SETTINGS, *files, given(**option))
    assert_fires(judged(evidence), "registry.mirror_files", "fail" if "mirror_files" in option else "warn", name(10))
    assert "a later run" in inputs(evidence)[name(9)]


def test_output_for_another_registry_is_listed_and_not_used(collect):
    evidence = collect(SETTINGS, put(V2, mirror_set("lab.example.test/ocp")), given(install_dir="."))
    assert "names no registry" in inputs(evidence)[V2]


def test_output_with_only_operators_proves_nothing(check):
    assert "registry.mirror_files" in check(output(OPERATORS)).ids("skipped")


@pytest.mark.parametrize("dump", [yaml.safe_dump, json.dumps])
def test_a_list_of_mirror_sets(check, dump):
    items = [{"kind": "ConfigMap"}, yaml.safe_load(mirror_set(OTHER))]
    run = check(SETTINGS, put("install/manifests/sets.yml", dump({"kind": "List", "items": items})))
    assert_fires(run, "registry.mirror_sets", "warn", OTHER)


@pytest.mark.parametrize(
    ("old", "new", "status", "word"),
    [
        ("imageDigestMirrors", "repositoryDigestMirrors", "warn", "no effect"),
        ("source", "sauce", "fail", "has no source"),
        ("name: ", "name: [", "fail", "not valid YAML"),
    ],
)
def test_a_damaged_mirror_set(check, old, new, status, word):
    assert_fires(check(SETTINGS, put(EXTRA, mirror_set(OWN).replace(old, new))), "registry.mirror_sets", status, word)


def test_a_password_in_a_mirror_is_not_kept(collect):
    named = f"joe:hunter22@{OWN}"
    files = put(EXTRA, mirror_set(named)), put(CONF, registries_conf(named))
    saved = json.dumps(collect(agent(*files)))
    assert "hunter22" not in saved
    assert f"LOGIN@{OWN}" in saved


def in_state(*extra_manifests, **texts):
    def file(text):
        return {"Data": base64.b64encode(text.encode()).decode()}

    assets = {f"*mirror.{name}": {"File": file(text)} for name, text in texts.items()}
    assets["*manifests.ExtraManifests"] = {"FileList": list(map(file, extra_manifests)) or None}
    return lambda plan: plan.files.update({STATE: json.dumps(json.loads(plan.files[STATE]) | assets)})


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(lambda conf, ca: both(ZTP, put(CONF, conf), put(BUNDLE, ca)), id="ZTP"),
        pytest.param(
            lambda conf, ca: both(login(MIRROR), consumed, in_state(RegistriesConf=conf, CaBundle=ca)), id="consumed"
        ),
    ],
)
def test_the_mirror_folder_takes_the_place_of_install_config(check, files):
    run = check(agent(files(registries_conf(OWN, setting=""), CA.pem)))
    for check_id in (
        "registry.payload_source",
        "registry.release_source",
        "install_config.pull_secret",
        "install_config.trust_bundle",
    ):
        assert_quiet(run, check_id)
    run = check(agent(files(registries_conf(OWN, RELEASE), issue("old", days=-1).pem)))
    assert_fires(run, "registry.payload_source", "fail", PAYLOAD)
    assert_fires(run, "install_config.trust_bundle", "fail", "expired")


def test_install_config_replaces_the_mirror_folder(check):
    run = check(agent(SETTINGS, put(CONF, registries_conf(OTHER)), put(BUNDLE, CA.pem)))
    assert_fires(run, "registry.mirror_sets", "warn", OTHER)
    assert_fires(run, "install_config.trust_bundle", "warn", "unknown authority")


@pytest.mark.parametrize(
    ("name", "text", "word"),
    [
        (CONF, "[[registry]]\nlocation = quay.io\n", "line 2"),
        (CONF, "registry = 1\n", "location"),
        (CONF, f"```toml\n{registries_conf(OWN)}```\n", "fence"),
        (CONF, registries_conf(OWN).replace("location ", "location\xa0"), "U+00A0"),
        (CONF, registries_conf(""), "has no location"),
        (CONF, registries_conf(f"https://{OWN}"), "starts with"),
        (CONF, registries_conf(OWN, setting='pull-from-mirror = "all"'), "instead of its mirrors"),
        (CONF, registries_conf(OWN) + 'pull-from-mirror = "all"', "has both"),
        (CONF, registries_conf(OWN, setting="") + 'pull-from-mirror = "digest"', "is not all"),
        (BUNDLE, CA.pem[:200], "PEM"),
    ],
    ids=["syntax", "type", "fence", "space", "empty", "scheme", "misplaced", "both", "value", "certificate"],
)
def test_a_damaged_file_in_the_mirror_folder(check, name, text, word):
    assert_fires(check(agent(ZTP, put(name, text))), "registry.mirror_sets", "fail", word)


def test_a_registries_conf_that_is_replaced_need_only_be_toml(check):
    conf = registries_conf(OWN) + 'pull-from-mirror = "all"'
    assert_quiet(check(agent(SETTINGS, put(CONF, conf))), "registry.mirror_sets")


def test_only_the_first_table_for_a_source_counts(check):
    conf = f'[[registry]]\nlocation = "{PAYLOAD}"\n{registries_conf(OWN)}'
    assert_fires(check(agent(ZTP, put(CONF, conf))), "registry.payload_source", "fail", "has no mirror")


def test_a_blocked_source_without_a_mirror(check):
    conf = registries_conf(OWN, "quay.io", setting="") + f'[[registry]]\nlocation = "{PAYLOAD}"\nblocked = true\n'
    run = check(agent(ZTP, put(CONF, conf), edit("install/cluster-manifests/pull-secret.yaml", "a.test", "quay.io")))
    assert_fires(run, "registry.payload_source", "fail", "blocked")


def test_a_long_list_is_short_in_the_message_and_whole_in_the_evidence(check):
    absent = {f"image-{number:03}": 404 for number in range(150)}
    change = {"components": absent | {"etcd": 200}, "listed": {PAYLOAD: 151}}
    run = check(registry(lambda result: result | {k: v for k, v in change.items() if k in result}, mirrored()))
    found = run.only("registry.image", "fail")
    assert "150 of the 151 images that the release lists: image-000, " in found["message"]
    assert "145 more" in found["message"]
    assert all(name in json.dumps(found["evidence"]) for name in absent)


@pytest.mark.parametrize(("version", "status"), [("4.18.3", "fail"), ("4.18", "warn")])
def test_forgotten_mirrors_are_found_by_the_pull_secret(check, version, status):
    run = check(login(MIRROR), put(V2, mirror_set(OWN)), given(install_dir=".", version=version))
    assert_fires(run, "registry.mirror_files", status, "no mirror for it")
    assert_fires(run, "install_config.pull_secret", status, "no mirror is set")


@pytest.mark.parametrize(
    ("key", "meant"), [("imageDigestMirrors", "imageDigestSources"), ("repositoryDigestMirrors", "imageContentSources")]
)
def test_list_of_a_mirror_set_in_install_config(check, key, meant):
    assert f"Rename it to {meant}" in check(append(CONFIG, f"{key}: []")).only("install_config.file", "warn")["fix"]


def test_invalid_mirror_is_not_looked_for_in_the_pull_secret(check):
    run = check(sources((RELEASE, f"https://{OWN}"), (PAYLOAD, OWN)), login(MIRROR))
    assert run.ids("fail", "warn") & {"install_config.mirrors", "install_config.pull_secret"} == {
        "install_config.mirrors"
    }


def test_newline_counts_in_the_password_but_not_in_its_base64(check):
    echoed = base64.b64encode(b"joe:hunter22\n").decode()
    assert_fires(check(SETTINGS, edit(CONFIG, AUTH, echoed)), "install_config.pull_secret", "fail", "newline")
    assert_quiet(check(SETTINGS, edit(CONFIG, AUTH, f"{AUTH}\\n")), "install_config.pull_secret")


BLOCKING = [{"source": each, "mirrors": [OWN], "sourcePolicy": "NeverContactSource"} for each in (RELEASE, PAYLOAD)]
WITH_POLICY = both(
    append(CONFIG, yaml.safe_dump({"imageDigestSources": BLOCKING})), login(MIRROR), given(version="4.21")
)
RELOCATED = f'[[registry]]\nprefix = "{RELEASE}"\nlocation = "{OWN}"\n' + registries_conf(OWN, PAYLOAD)


@pytest.mark.parametrize(
    ("steps", "clashes"),
    [
        pytest.param((WITH_POLICY, put(EXTRA, NEVER)), True, id="policy in both"),
        pytest.param((WITH_POLICY, put(EXTRA, mirror_set(OWN))), False, id="policy in install-config"),
        pytest.param((SETTINGS, put("install/openshift/image-digest-mirror-set.yaml", NEVER)), True, id="same name"),
        pytest.param((ZTP, put(CONF, registries_conf(OWN)), put(EXTRA, NEVER)), True, id="ZTP"),
        pytest.param(
            (ZTP, put(CONF, RELOCATED), put(EXTRA, mirror_set(OWN, RELEASE, mirrorSourcePolicy="NeverContactSource"))),
            False,
            id="relocated",
        ),
        pytest.param((SETTINGS, consumed, in_state("kind: ConfigMap", NEVER)), True, id="consumed"),
        pytest.param((SETTINGS, consumed, in_state(NEVER), put(EXTRA, mirror_set(OWN))), False, id="written again"),
        pytest.param(
            (SETTINGS, put(EXTRA, mirror_set(OWN)), put("install/manifests/a.yaml", NEVER)), False, id="unread"
        ),
    ],
)
def test_source_policies_in_an_agent_based_install(check, steps, clashes):
    run = check(agent(*steps))
    if clashes:
        assert_fires(run, "registry.mirror_sets", "fail", "NeverContactSource")
    else:
        assert_quiet(run, "registry.mirror_sets")


@pytest.mark.parametrize(
    ("steps", "status"),
    [
        pytest.param((), "warn", id="not known"),
        pytest.param((installer_names(BY_DIGEST),), "fail", id="downloaded"),
        pytest.param((installer_names(EXTRACTED),), "pass", id="extracted"),
        pytest.param((installer_names(EXTRACTED), given(release_image=BY_DIGEST)), "pass", id="stated source"),
        pytest.param((installer_names(BY_DIGEST), given(release_image=EXTRACTED)), "fail", id="stated mirror"),
    ],
)
def test_wrong_mirror_of_only_the_release_image(check, steps, status):
    def absent(result):
        return statuses(404)(result) | {"is_unlisted": not steps, "listed": {}}

    run = check(registry(absent, WRONG_PATH, *steps, start=f"registry {OTHER}"))
    assert next(each for each in ("fail", "warn", "pass") if "registry.image" in run.ids(each)) == status


@pytest.mark.parametrize(("steps", "status"), [((), "warn"), ((installer_names(BY_DIGEST),), "fail")])
def test_wrong_mirror_of_only_the_release_image_in_other_checks(check, steps, status):
    assert_fires(
        check(WRONG_PATH, put(V2, mirror_set(OWN)), given(mirror_files=["ws"]), *steps),
        "registry.mirror_files",
        status,
        OTHER,
    )
    mirrors = both(sources((RELEASE, "192.0.2.8/ocp"), (PAYLOAD, OWN)), login(MIRROR), given(version="4.16.3"))
    run = check(registry(stops("refused"), mirrors, *steps, start="registry 192.0.2.8"))
    assert_fires(run, "registry.unreachable", status, "192.0.2.8")


def test_a_mirror_on_localhost_does_not_stand_in_for_the_nodes_mirror(check):
    run = check(registry(stops("refused"), mirrored("localhost:5000", MIRROR), start=f"registry {MIRROR}"))
    assert_fires(run, "registry.unreachable", "fail", MIRROR)
    run = check(mirrored(), installer_names(BY_DIGEST.replace(RELEASE, "localhost:5000/ocp")))
    assert "registry.image" not in run.ids("pass", "fail")
    assert_fires(run, "registry.release_source", "fail", "on itself")


@pytest.mark.parametrize(("version", "is_old"), [("4.16.3", True), ("4.18.5", False)])
def test_agent_based_installers_that_take_only_the_first_mirror(check, version, is_old):
    mirrors = both(mirrored("192.0.2.8", MIRROR), given(version=version))
    run = check(agent(registry(stops("refused"), mirrors, start="registry 192.0.2.8")))
    assert ("only the first mirror" in run.only("registry.unreachable", "warn")["message"]) == is_old
    conf = f'{registries_conf(OWN)}[[registry]]\nlocation = "{MIRROR}"\ninsecure = true\n'
    run = check(agent(SETTINGS, put(CONF, conf), given(version=version)))
    assert "registry.mirror_sets" in run.ids("warn" if is_old else "pass")


@pytest.mark.parametrize(
    ("text", "word"),
    [("spec:\n\ta: 1\n", "tab"), ("kind: A\n---\n- a\n", "line 3"), ("---\n# none\n---\nkind: A\n---\n", "")],
)
def test_an_agents_extra_manifest_must_decode(check, text, word):
    run = check(agent(put("install/openshift/99-own.yaml", text)))
    if word:
        assert_fires(run, "agent.file", "fail", word)
    else:
        assert_quiet(run, "agent.file")


def test_an_entry_without_auth_is_told_how_to_make_one(check):
    run = check(edit(CONFIG, f'"auth":"{AUTH}"', '"username":"joe","password":"hunter22"'))
    assert "base64" in run.only("install_config.pull_secret", "fail")["fix"]
