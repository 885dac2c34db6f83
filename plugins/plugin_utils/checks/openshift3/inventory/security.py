"""Identity providers, secrets, certificates and registries in the inventory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from ....evidence.inventory import BLANK
from ....knowledge import identity_providers as providers
from ....knowledge.releases import STATIC_PODS, Span, since
from ....knowledge.spelling import did_you_mean
from ....knowledge.variables import CUSTOM_CA, IDENTITY_PROVIDERS, NAMED_CERTIFICATES
from ....model.host import Host
from ....model.openshift3.records import CLUSTER_NAME, PUBLIC_NAME, configured_name
from ....model.openshift3.settings import OREG_AUTH, is_enterprise
from ....model.openshift3.site import Site3
from ....wording import listing
from ...api import SITE3, Finding, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ...hosts import each_host
from ..sanity_checks import configured_hosts, if_sanity_skipped, sanity_failure, sanity_skipped
from .missing_variables import missing_variable

_MANAGES_HTPASSWD = "openshift_master_manage_htpasswd"
_AUTH_SECRETS = "openshift_master_session_auth_secrets"
_ENCRYPTION_SECRETS = "openshift_master_session_encryption_secrets"
_ALLOWED = "openshift_master_image_policy_allowed_registries_for_import"
_IMAGE_POLICY = "openshift_master_image_policy_config"
_REGISTRY_VARIABLES = (
    "openshift_metrics_image_prefix",
    "openshift_logging_image_prefix",
    "openshift_service_catalog_image_prefix",
    "openshift_docker_insecure_registries",
    "oreg_url",
)


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _mappings(value: object) -> list[dict[str, object]]:
    return [item for item in _items(value) if isinstance(item, dict)]


def _provider_problems(provider: dict[str, object]) -> Iterator[str]:
    name, kind = provider.get("name", "a provider"), provider.get("kind")
    required = (("name",), ("kind",), *providers.REQUIRED_KEYS.get(str(kind), ()))
    yield from (f"{name} lacks the key {keys[0]}" for keys in required if not provider.keys() & keys)
    if kind is not None and str(kind) not in providers.REQUIRED_KEYS:
        meant = did_you_mean(str(kind), providers.REQUIRED_KEYS)
        yield f"{name} has the unknown kind {kind}" + (f" (did you mean {meant}?)" if meant else "")
    method = provider.get("mappingMethod") or provider.get("mapping_method") or "claim"
    if method not in providers.MAPPING_METHODS:
        yield f"{name} has the unknown mapping method {method}"


@check("inventory.identity_providers", SITE3, each=each_host("master"))
def identity_providers(site: Site3, host: Host) -> Iterator[Finding]:
    """Each identity provider has a unique name, a known kind and the keys that its kind needs."""
    given = host.value(IDENTITY_PROVIDERS, [])
    found = _mappings(given)
    problems = [problem for provider in found for problem in _provider_problems(provider)]
    names = Counter(str(provider["name"]) for provider in found if "name" in provider)
    problems += [f"{name} is defined twice" for name, count in names.items() if count > 1]
    if found != given:
        problems.append("it is not a list of mappings, [{...}]")
    if problems:
        yield fail(
            f"{IDENTITY_PROVIDERS} is not usable: {'; '.join(problems)}. The installer fails when it writes the "
            "master's configuration, or the API refuses to start.",
            "Write [{'name': ..., 'kind': ..., 'login': 'true', 'challenge': 'true'}] with the keys of that kind.",
            host.location(IDENTITY_PROVIDERS),
        )
    elif found:
        evidence = [host.settings[IDENTITY_PROVIDERS].mention._replace(text=f"{p['name']}: {p['kind']}") for p in found]
        yield passed("Each identity provider has a unique name, a known kind and that kind's keys.", evidence)


@check("inventory.htpasswd_file", SITE3, each=each_host("master"), releases=STATIC_PODS)
def htpasswd_file(site: Site3, host: Host) -> Iterator[Finding]:
    """The htpasswd provider has no filename key."""
    for provider in _mappings(host.value(IDENTITY_PROVIDERS)):
        keys = [key for key in providers.HTPASSWD_FILE_KEYS if key in provider]
        if provider.get("kind") != providers.HTPASSWD:
            continue
        if not keys:
            yield passed("The htpasswd provider has no filename key.", host.location(IDENTITY_PROVIDERS))
        elif host.flag(_MANAGES_HTPASSWD):
            yield passed("The installer will write the htpasswd file itself.", host.location(_MANAGES_HTPASSWD))
        else:
            yield sanity_failure(
                site,
                f"The htpasswd provider in {IDENTITY_PROVIDERS} has the key '{keys[0]}'. The file is now always "
                "/etc/origin/master/htpasswd.",
                "The installer stops in its sanity checks.",
                "the users in another file cannot log in.",
                f"Delete '{keys[0]}' and its value. To import users, set openshift_master_htpasswd_file.",
                host.location(IDENTITY_PROVIDERS),
            )


@check("inventory.session_secrets", SITE3, each=each_host("master"))
def session_secrets(site: Site3, host: Host) -> Iterator[Finding]:
    """Session secrets come in pairs and have valid lengths."""
    auth, encryption = host.value(_AUTH_SECRETS), host.value(_ENCRYPTION_SECRETS)  # evidence keeps only the lengths
    installers = None
    if auth is None and encryption is None:
        return
    evidence = [host.settings[name].mention for name in (_AUTH_SECRETS, _ENCRYPTION_SECRETS) if host.has(name)]
    if not (isinstance(auth, list) and isinstance(encryption, list) and len(auth) == len(encryption)):
        problem = f"{_AUTH_SECRETS} and {_ENCRYPTION_SECRETS} are not lists of equal length"
        installers = STATIC_PODS if auth is None or encryption is None else None
    elif any(length < 32 for length in auth):
        problem = f"A secret in {_AUTH_SECRETS} is shorter than 32 characters"
    elif any(length not in (16, 24, 32) for length in encryption):
        problem = f"A secret in {_ENCRYPTION_SECRETS} is not 16, 24 or 32 characters long"
    else:
        yield passed("The session secrets come in pairs and have valid lengths.", evidence)
        return
    fix = "Generate each with `openssl rand -hex 16`, or delete both variables and let the installer generate them."
    if STATIC_PODS.overlaps(site.release):  # earlier installers test this while they gather facts
        effect = "the API may refuse the secrets, or logins fail."
        yield sanity_failure(site, f"{problem}.", "The installer stops.", effect, fix, evidence, installers=installers)
    else:
        yield fail(f"{problem}. The installer stops.", fix, evidence, installers=installers)


@check("inventory.named_certificates", SITE3, applies=lambda site: site.hosts)
def named_certificates(site: Site3) -> Iterator[Finding]:
    """Named certificates have a CA file and do not cover the internal cluster hostname."""
    master = site.first_master
    certificates = _mappings(master.value(NAMED_CERTIFICATES))
    if not certificates:
        return
    location = master.location(NAMED_CERTIFICATES)
    has_ca = any("cafile" in certificate for certificate in certificates)
    internal = configured_name(site, CLUSTER_NAME) or master.name.lower()
    names = [str(name).lower() for c in certificates for name in _items(c.get("names"))]
    if internal in names or f"*.{internal.partition('.')[2]}" in names:
        # With its CA in the bundle the certificate is trusted, but that set-up is not supported.
        yield fail_or_warn(
            f"A certificate in {NAMED_CERTIFICATES} covers {internal}, the name by which nodes and pods connect to the "
            "API. They expect the cluster's own certificate there and fail with \"x509: certificate signed by unknown "
            'authority".',
            f"Give {CLUSTER_NAME} an internal name that no named certificate covers, and keep {internal} as "
            f"{PUBLIC_NAME}.",
            master.location(NAMED_CERTIFICATES, CLUSTER_NAME),
            fatal=not has_ca,
        )
    elif names:
        yield passed("No named certificate lists the internal cluster hostname.", location)
    if not has_ca and not master.flag("openshift_named_certificate_omit_cafile"):
        yield fail(
            f'No entry of {NAMED_CERTIFICATES} has a cafile. The installer stops with "The cafile is not configured".',
            "Add 'cafile' with the issuing CA's certificate, or set openshift_named_certificate_omit_cafile=true.",
            location,
            installers=since("3.11.319"),
        )
    elif has_ca:
        yield passed("A named certificate has a CA file.", location)


@check("inventory.custom_ca", SITE3, applies=lambda site: site.hosts)
def custom_ca(site: Site3) -> Iterator[Finding]:
    """A custom CA is one certificate and its key."""
    master = site.first_master
    given, location = master.value(CUSTOM_CA), master.location(CUSTOM_CA)
    if given is None:
        return
    fix = "Give {'certfile': ..., 'keyfile': ...}, with only the signing certificate in certfile."
    if not (isinstance(given, dict) and given.keys() >= {"certfile", "keyfile"}):
        yield fail(f"{CUSTOM_CA} lacks certfile or keyfile, and the installer stops.", fix, location)
    elif (count := site.inventory.certificate_counts.get(str(given["certfile"]))) is None:
        raise MissingEvidence(f"The certfile of {CUSTOM_CA} cannot be read on this machine.", evidence=location)
    elif count != 1:
        yield sanity_failure(
            site,
            f"{given['certfile']}, the certfile of {CUSTOM_CA}, contains {count} certificates.",
            "The installer stops unless it contains exactly one.",
            "the file must contain only the signing certificate.",
            fix,
            location,
            installers=Span("3.10.69..3.10", "3.11.144..3.11"),
        )
    else:
        yield passed("The custom CA has a key, and a file with one certificate.", location)


@check("inventory.registry_login", SITE3, each=configured_hosts, releases=Span("3.11"))
def registry_login(site: Site3, host: Host) -> Iterator[Finding]:
    """Credentials are set for registry.redhat.io, if the images come from there."""
    names = tuple(name for name in OREG_AUTH if not host.has(name))
    blank = [name for name in OREG_AUTH if host.has(name) and host.settings[name].is_blank]
    if not names and not blank:
        yield passed("A user and a password are set for the registry.", host.location(*OREG_AUTH))
        return
    enterprise_default = not host.has("oreg_url") and is_enterprise(host)
    if not enterprise_default and "registry.redhat.io" not in host.text("oreg_url"):
        source = host.location("oreg_url") or host.location("openshift_deployment_type", "deployment_type")
        yield passed("The images do not come from registry.redhat.io, which needs credentials.", source)
        return
    problem = "The images come from registry.redhat.io, which needs credentials, but"
    if blank:
        message = f"{problem} the value of {listing(blank)} is {BLANK}. No image can be pulled."
        yield fail(message, "Set both from a registry service account.", host.location(*blank))
    if names:
        effect = 'The installer stops with "oreg_auth_user and oreg_auth_password must be provided", or cannot pull.'
        if skipped := sanity_skipped(site):
            effect = if_sanity_skipped("only hosts that are already logged in there can pull.")
        message = f"{problem} there is no {listing(names, 'or')}. {effect}"
        fix = "Set both under [OSEv3:vars], from a registry service account."
        finding = missing_variable(site, host, names, message, fix, fatal=not skipped)
        yield replace(finding, evidence=(*finding.evidence, *skipped))


def _allowed_registries(host: Host) -> list[str] | None:
    policy = host.value(_IMAGE_POLICY)
    entries = policy.get("allowedRegistriesForImport") if isinstance(policy, dict) else None
    in_policy = None if entries is None else [entry.get("domainName") for entry in _mappings(entries)]
    allowed = host.value(_ALLOWED, in_policy)
    return [str(pattern).rsplit(":", 1)[0] for pattern in allowed] if isinstance(allowed, list) else None


@check("inventory.registry_whitelist", SITE3, each=configured_hosts, releases=Span("3.11"))
def registry_whitelist(site: Site3, host: Host) -> Iterator[Finding]:
    """The registries in use are on the image import whitelist, if there is one."""
    allowed = _allowed_registries(host)
    for name in _REGISTRY_VARIABLES if allowed is not None else ():
        given = host.value(name) or []
        for reference in given if isinstance(given, list) else [given]:
            registry = str(reference).split("://")[-1].split("/")[0].split(":")[0].lower()
            if any(fnmatchcase(registry, pattern) for pattern in allowed or ()):
                yield passed("The registries in variables are on the import whitelist.", host.location(name))
                continue
            message = f"The registry {registry} in {name} is not on the whitelist for image imports."
            fix, evidence = f"Add {registry} to {_ALLOWED}.", host.location(name, _ALLOWED, _IMAGE_POLICY)
            if name == "oreg_url":  # a missing comma keeps it out of the installer's own check
                yield warn(f"{message} Image streams cannot import from it.", fix, evidence)
            else:
                stop = 'The installer stops with "not whitelisted by image policy".'
                yield sanity_failure(site, message, stop, "image streams cannot import from there.", fix, evidence)
