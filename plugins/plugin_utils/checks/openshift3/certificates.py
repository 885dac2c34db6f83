"""The certificates that the inventory names."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from ...knowledge.variables import CUSTOM_CA, KEY_PAIRS, NAMED_CERTIFICATES, REGISTRY_CERTIFICATE, ROUTER_CERTIFICATE
from ...model.inventory import value_of
from ...model.openshift3.records import APPS_DOMAIN, PUBLIC_NAME, configured_name
from ...model.openshift3.site import Site3
from ...readers.certificates import Certificate
from ...readers.inventory.key_pairs import KeyPair
from ...wording import duration, listing, moment
from ..api import SITE3, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, unknown, warn

PairRule = Callable[[Site3, KeyPair], Iterable[Finding]]
_ADVISED_DAYS_LEFT = 30


def _names_files(site: Site3) -> bool:
    unread = any(s.name in KEY_PAIRS and s.state == "deferred" for s in site.inventory.settings)
    return bool(site.inventory.key_pairs) or unread


def _over_pairs(site: Site3, rule: PairRule) -> Iterator[Finding]:
    for pair in site.inventory.key_pairs:
        try:
            yield from rule(site, pair)
        except MissingEvidence as gap:
            yield gap.finding
    for setting in site.inventory.settings:
        if setting.name in KEY_PAIRS and setting.state == "deferred":
            value_of(setting)  # raises the reason


def _lines(site: Site3, pair: KeyPair, text: str, kind: str = "certfile") -> list[Line]:
    settings = (setting for setting in site.inventory.settings if setting.name == pair.variable)
    return [Line(text, pair.files.get(kind)), next(settings).location]


def _leaf(pair: KeyPair, *kinds: str) -> Certificate:
    if not pair.certificates or any(kind in pair.unreadable or kind in pair.malformed for kind in kinds):
        raise MissingEvidence(f"A file of {pair.variable} could not be read.", "certs.file")
    return pair.certificates[0]


def _malformed(site: Site3, pair: KeyPair, kind: str, reason: str) -> Finding:
    effect, comment = "The server that loads it does not start.", pair.comments.get(kind)
    if comment:
        fix = "Delete the comment, or move it to a separate line above the BEGIN line."
        effect = (
            "OpenShift reads it as a PEM header, and does not trust a CA certificate with headers."
            if comment.is_header
            else "OpenShift silently ignores that PEM block."
        )
    elif kind == "keyfile":
        fix = "Save the key in PEM format without a passphrase: openssl pkey -in OLD -out NEW"
    else:
        fix = "Save it in PEM format; from DER: openssl x509 -inform der -in OLD -out NEW"
    return fail_or_warn(
        f"{pair.files[kind]}, the {kind} of {pair.variable}, {reason}. {effect}",
        fix,
        _lines(site, pair, reason, kind),
        fatal=not (comment and comment.is_header and kind != "cafile"),
    )


@check("certs.file", SITE3, over=_over_pairs, applies=_names_files)
def file(site: Site3, pair: KeyPair) -> Iterator[Finding]:
    """Each certfile, keyfile and cafile exists on this machine and has the right content, in PEM format."""
    for kind, reason in pair.unreadable.items():
        path = pair.files[kind]
        if not path.startswith(("/", "~")):
            yield unknown(f"{path} is a relative path, which the installer resolves in its own directories.")
            continue
        yield fail_or_warn(
            f"{path}, the {kind} of {pair.variable}, cannot be read here. The installer copies it from its own "
            "machine, and stops if that fails.",
            "Correct the path, or put the file there.",
            _lines(site, pair, reason, kind),
            fatal=not site.offline,  # an inventory may be checked on another machine
        )
    for kind, reason in pair.malformed.items():
        yield _malformed(site, pair, kind, reason)
    if not (pair.unreadable or pair.malformed):
        seen = _lines(site, pair, listing(each.subject for each in pair.certificates))
        seen += [Line(kind, path) for kind, path in pair.files.items() if kind != "certfile"]
        yield passed("Each certificate file is readable and in PEM format.", seen)


@check("certs.key", SITE3, over=_over_pairs, applies=_names_files)
def key(site: Site3, pair: KeyPair) -> Iterator[Finding]:
    """Each private key matches the first certificate in its certfile."""
    leaf = _leaf(pair, "keyfile")
    certfile, keyfile = pair.files["certfile"], pair.files.get("keyfile")
    if keyfile is None:
        message = f"The entry of {pair.variable} for {certfile} has no keyfile."
        yield fail(message, "Add 'keyfile'.", _lines(site, pair, leaf.subject))
    elif pair.key_position:
        yield fail(
            f'The key {keyfile} does not match the first certificate in {certfile}. The server stops with "private key '
            'does not match public key".',
            "Put the server certificate first." if pair.key_position > 0 else "Use the key of the signing request.",
            _lines(site, pair, f"first certificate: {leaf.subject}"),
        )
    else:
        yield passed(
            "Each key matches the first certificate in its certfile.", [Line(f"key of {leaf.subject}", keyfile)]
        )


@check("certs.chain", SITE3, over=_over_pairs, applies=_names_files)
def chain(site: Site3, pair: KeyPair) -> Iterator[Finding]:
    """Each certificate chains to a CA in its cafile, and a custom CA certificate has CA:TRUE."""
    leaf = _leaf(pair, "cafile")
    if pair.variable == CUSTOM_CA:
        if not leaf.is_ca:
            message = f"{pair.files['certfile']} is not a CA certificate, so nothing that it signs is trusted."
            fix = "Use a certificate with basicConstraints CA:TRUE."
            yield fail(message, fix, _lines(site, pair, leaf.subject))
        else:
            yield passed("The custom CA certificate has CA:TRUE.", _lines(site, pair, f"{leaf.subject}: CA:TRUE"))
    elif "cafile" not in pair.files:
        raise MissingEvidence(
            f"An entry of {pair.variable} has no cafile, so its chain was not verified.", status="skipped"
        )
    elif not pair.reaches_ca:
        top = pair.chain[-1]
        yield fail_or_warn(
            f'No CA in {pair.files["cafile"]} signed "{top.subject}" in {pair.files["certfile"]}. Clients that rely on '
            'the cafile fail with "x509: certificate signed by unknown authority".',
            f'Add the certificate of "{top.issuer}", and its issuers, to the cafile.',
            _lines(site, pair, f"{top.subject}, issued by {top.issuer}"),
            fatal=pair.variable == NAMED_CERTIFICATES,
        )
    else:
        seen = _lines(site, pair, ", signed by ".join(each.subject for each in pair.chain))
        yield passed("Each server certificate chains to a CA in its cafile.", seen)


@check("certs.names", SITE3, over=_over_pairs, applies=_names_files)
def names(site: Site3, pair: KeyPair) -> Iterator[Finding]:
    """Each certificate covers the names that it will serve."""
    leaf, wanted = _leaf(pair), pair.names
    if pair.variable == ROUTER_CERTIFICATE and (apps := configured_name(site, APPS_DOMAIN)):
        wanted = [f"*.{apps}"]
    elif pair.variable == REGISTRY_CERTIFICATE:
        wanted = list(filter(None, [site.first_master.text("openshift_hosted_registry_routehost").lower()]))
    elif pair.variable == NAMED_CERTIFICATES and not wanted and (public := configured_name(site, PUBLIC_NAME)):
        named = (each for each in site.inventory.key_pairs if each.variable == NAMED_CERTIFICATES)
        is_served = any(public in each.names or any(c.covers(public) for c in each.certificates[:1]) for each in named)
        wanted = [] if is_served and not leaf.covers(public) else [public]
    seen = _lines(site, pair, f"for {listing(leaf.names or [leaf.subject])}")
    if uncovered := [name for name in wanted if not leaf.covers(name)]:
        yield warn(
            f"{pair.files['certfile']} does not cover {listing(uncovered)}. Browsers and oc refuse that name.",
            f"Issue a certificate that lists {listing(uncovered)} as subject alternative names.",
            seen,
        )
    elif wanted:
        yield passed("Each certificate covers the names that the inventory sets for it.", seen)


@check("certs.expired", SITE3, over=_over_pairs, applies=_names_files)
def expired(site: Site3, pair: KeyPair) -> Iterator[Finding]:
    """Each certificate in a chain is valid now and for 30 more days."""
    _leaf(pair)
    for each in pair.chain:
        seen = [Line(f"{each.subject}: valid from {moment(each.not_before)} to {moment(each.not_after)}", each.path)]
        where, fix = f'The certificate "{each.subject}" in {each.path}', "Replace it with a valid one."
        if not each.not_before <= site.now <= each.not_after:
            state = "has expired" if each.not_after < site.now else "is not valid yet"
            yield fail(f"{where} {state}, so clients refuse it.", fix, seen)
        elif each.not_after < site.now + _ADVISED_DAYS_LEFT * 86400:
            yield warn(f"{where} expires in {duration(each.not_after - site.now)}.", fix, seen)
        else:
            yield passed(f"Each certificate in a chain is valid for {_ADVISED_DAYS_LEFT} more days.", seen)
    _leaf(pair, "cafile")  # without it the chain ends early
