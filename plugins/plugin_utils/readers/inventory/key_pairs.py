"""Reads a certificate with its key and its CA, reduced to what checks need. Nothing of the key is kept.

Sample input::

    -----BEGIN CERTIFICATE-----
    MIHHMHugAwIBAgIBATAFBgMrZXAwDjEMMAoGA1UEAwwDYXBpMB4XDTI0MDEwMTAwMDAwMFoXDTM0MDEwMTAwMDAwMFowDjEMMAoG
    A1UEAwwDYXBpMCowBQYDK2VwAyEAd890xoSWhfaUdXdtcmiK1Vbv6qsseC05UJ0LtGSbyHswBQYDK2VwA0EAFdqZ9SfxkPZNsvXW
    pGRG6I37O6+WdyWWXYI581VqQ8XWauwR9fMBYYTK8psyo97ltK0Kve/d35SAzN2p88T/Cw==
    -----END CERTIFICATE-----
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated

from ...codec import Key
from ...libraries import crypto_errors, ec, padding, rsa, serialization, x509
from ..certificates import Certificate, CommentedPem, PemComment, load_certificates, read_certificates, without_comments


@dataclass
class KeyPair:
    variable: Annotated[str, Key("variable")]
    files: Annotated[dict[str, str], Key("files")]  # by certfile, keyfile and cafile
    # Those that the inventory wants it used for.
    names: Annotated[list[str], Key("names")] = field(default_factory=list)
    # The reason, by the same keys.
    unreadable: Annotated[dict[str, str], Key("unreadable")] = field(default_factory=dict)
    malformed: Annotated[dict[str, str], Key("malformed")] = field(default_factory=dict)
    certificates: Annotated[list[Certificate], Key("certificates")] = field(default_factory=list)  # those in certfile
    # From the first of them up, as far as signers were found.
    chain: Annotated[list[Certificate], Key("chain")] = field(default_factory=list)
    key_position: Annotated[int, Key("key_position")] = -1  # of the certificate in certfile that the key belongs to
    reaches_ca: Annotated[bool, Key("reaches_ca")] = False
    # Where that is what is malformed.
    comments: Annotated[dict[str, PemComment], Key("comments")] = field(default_factory=dict)


def read_key_pair(pair: KeyPair, contents: dict[str, bytes]) -> None:
    """`contents` has the files that could be read."""
    own, authorities = (_certificates(pair, kind, contents) for kind in ("certfile", "cafile"))
    described = {
        loaded: certificate
        for kind, found in (("cafile", authorities), ("certfile", own))
        if found
        for loaded, certificate in zip(found, read_certificates(contents[kind], pair.files[kind]))
    }
    pair.certificates = [described[each] for each in own]
    # Old roots lack CA:TRUE. Of a renewed root and its predecessor, clients use the one that is valid.
    signers = [each for each, known in described.items() if known.is_ca or each.subject == each.issuer]
    signers.sort(key=lambda each: -described[each].not_after)
    chain = own[:1]
    while chain and chain[-1] not in authorities:
        if not (signer := next((each for each in signers if each not in chain and _signed(each, chain[-1])), None)):
            break
        chain.append(signer)
    pair.chain = [described[each] for each in chain]
    pair.reaches_ca = any(each in authorities for each in chain)
    if "keyfile" in contents:
        try:
            pair.key_position = position_of_key(contents["keyfile"], own)
        except ValueError as error:
            _note(pair, "keyfile", error, str(error))


def _note(pair: KeyPair, kind: str, error: ValueError, otherwise: str) -> None:
    pair.malformed[kind] = otherwise
    if isinstance(error, CommentedPem):
        pair.malformed[kind], pair.comments[kind] = str(error), error.comment


def _certificates(pair: KeyPair, kind: str, contents: dict[str, bytes]) -> list[x509.Certificate]:
    if kind not in contents:
        return []
    try:
        read_certificates(contents[kind], "")
    except ValueError as error:
        _note(pair, kind, error, "contains a damaged or truncated certificate")
        return []
    if not (found := load_certificates(contents[kind])):
        pair.malformed[kind] = "contains no certificate in PEM format"
    return found


def position_of_key(pem: bytes, certificates: list[x509.Certificate]) -> int:
    """Of the certificate that the private key belongs to; -1 if none. Raises ValueError with the key's fault."""
    pem = without_comments(pem)
    form = serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    try:
        public = serialization.load_pem_private_key(pem, None).public_key().public_bytes(*form)
    except TypeError:
        raise ValueError("is encrypted with a passphrase") from None
    except (ValueError, crypto_errors.UnsupportedAlgorithm):
        raise ValueError("contains no private key in PEM format") from None
    for position, certificate in enumerate(certificates):
        with suppress(ValueError, crypto_errors.UnsupportedAlgorithm):  # its own key may be damaged
            if certificate.public_key().public_bytes(*form) == public:
                return position
    return -1


def _signed(signer: x509.Certificate, certificate: x509.Certificate) -> bool:
    """cryptography does this by itself only from release 40 on. For rare algorithms only the names are compared."""
    if signer.subject != certificate.issuer:
        return False
    try:
        key, digest = signer.public_key(), certificate.signature_hash_algorithm
        signed = certificate.signature, certificate.tbs_certificate_bytes
        is_pss = certificate.signature_algorithm_oid == x509.SignatureAlgorithmOID.RSASSA_PSS
        if digest and isinstance(key, rsa.RSAPublicKey) and not is_pss:
            key.verify(*signed, padding.PKCS1v15(), digest)
        elif digest and isinstance(key, ec.EllipticCurvePublicKey):
            key.verify(*signed, ec.ECDSA(digest))
    except (crypto_errors.InvalidSignature, ValueError):  # or the signer's key is damaged
        return False
    except crypto_errors.UnsupportedAlgorithm:
        pass
    return True
