"""Replacement names, with the same lengths, letter case, punctuation and role words."""

from __future__ import annotations

import random
import re
from string import ascii_lowercase

from ..knowledge.networks import CLUSTER_DOMAIN, NIP_DOMAINS
from ..knowledge.variables import is_installer_variable
from ..readers.dns.records import parents
from .vocabulary import KEPT_WORDS, PRODUCT_NAMES, TERM_STARTS

NAME = r"\w[\w-]*(?:\\?\.\w[\w-]*)*"  # a load balancer's rule may escape the dots
_LABEL = re.compile(r"\w[\w-]*")
_ROLE = r"arbiter|bootstrap|master|worker|controlplane|infra|localhost"
_WORD = re.compile(rf"{_ROLE}|(?:(?!{_ROLE})[^\W\d_])+", re.IGNORECASE)
_MEANINGFUL = re.compile(
    rf"{_ROLE}|control|plane|ctr?l|cp|mstr?|m|compute|wrk|wkr|apps?|w|api|int|etcd|localdomain|openshift|cluster"
    r"|arb|(?:ip)?v|bastion|helper|lb|haproxy|loadbalancer"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun"
)
_OURS = re.compile(r"shiftready-[0-9a-f]{8}|[0-9a-f]{16,}(?:-\w+-\d+)?")  # a run's tokens, and digests
_TOP_LEVEL = re.compile(
    r"(?!py|sh|go|gz|xz|js|md|so|db|rc|ip|id)[a-z]{2}|com|net|org|edu|gov|mil|int|info|biz|local|localdomain|lan|corp"
    r"|internal|intra|intranet|private|home|test|example|invalid|lab|dev|cloud|tech|site|online|systems|arpa"
)
_FILE_EXTENSION = re.compile(
    r"py|sh|go|gz|xz|js|md|so|db|rc|ya?ml|json|ini|cfg|conf|zone|txt|log|ign|img|iso|raw|tar|tgz|zip|crt|key|pem|csr"
    r"|ipxe|efi|repo|rpm|service|socket|target|mount|timer|slice|scope|bak|orig|retry|j2|html?|xml"
)
_SECOND_LEVEL = ("co", "com", "org", "net", "ac", "gov", "edu")
_PUBLIC_DOMAINS = frozenset(
    (
        *("redhat.com", "redhat.io", "quay.io", "openshift.com", "openshift.io", "openshift.org", "okd.io"),
        *("kubernetes.io", "k8s.io", "docker.io", "docker.com", "coreos.com", "github.com", "gcr.io", "ghcr.io"),
        *("centos.org", "fedoraproject.org", "ntp.org", "amazonaws.com", "googleapis.com", "azure.com"),
        *("default.svc", "ec2.internal", "compute.internal", "google.internal", "in-addr.arpa", "ip6.arpa"),
        CLUSTER_DOMAIN,
        *NIP_DOMAINS,
    )
)


def _labels(name: str) -> list[str]:
    return _LABEL.findall(name.lower())


def _is_variable(label: str) -> bool:
    return is_installer_variable(label) or label.startswith(("ansible_", "shiftready_"))


class NameMap:
    """Learns the site's labels first, and then replaces them wherever they appear.

    One of the KEPT_WORDS is replaced only inside full names, since a check may look for it elsewhere.
    """

    def __init__(self) -> None:
        self._labels: set[str] = set()
        self._words: set[str] = set()  # of those labels; distinctive enough to be replaced inside other words too
        self._originals: set[str] = set()  # short words too
        self._in_names: set[str] = set()  # the labels of full names
        self._bare: set[str] = set()
        self._endings: set[tuple[str, ...]] = set()  # the last two labels of each domain
        self._new: dict[str, str] = {}
        self._taken: set[str] = set()
        self._random = random.SystemRandom()

    def learn(self, token: str, *, is_host: bool) -> None:
        """`is_host`: the token's position shows that it is a name. Otherwise its form must."""
        labels = _labels(token)
        if len(labels) == 1:
            if is_host:
                self._bare.add(labels[0])
                self._learn_label(labels[0])
            return
        while len(labels) > 2 and _FILE_EXTENSION.fullmatch(labels[-1]):
            labels.pop()
        name = ".".join(labels)
        if public := next((domain for domain in parents(name) if domain in _PUBLIC_DOMAINS), ""):
            own = _labels(name.removesuffix(public))
        elif self._is_host_name(labels, is_host=is_host):
            has_top_level = bool(_TOP_LEVEL.fullmatch(labels[-1]))
            own = labels[:-1] if has_top_level else labels
            self._endings.add(tuple(labels[-2:]))
            self._in_names.update(own[:-1] if has_top_level and len(own) > 1 and own[-1] in _SECOND_LEVEL else own)
        else:
            return
        for label in own:
            self._learn_label(label)

    def _is_host_name(self, labels: list[str], *, is_host: bool) -> bool:
        last = labels[-1]
        if _FILE_EXTENSION.fullmatch(last) or not last[0].isalpha():
            return False
        is_private_ending = last.isalpha() and len(last) > 1 and last not in KEPT_WORDS and len(labels) > 2
        is_term = labels[0] in TERM_STARTS
        return bool(is_host or _TOP_LEVEL.fullmatch(last) or (is_private_ending and not is_term))

    def _learn_label(self, label: str) -> None:
        if label not in KEPT_WORDS and not _OURS.fullmatch(label):
            self._labels.add(label)
            self._originals.update(_WORD.findall(label))
            self.learn_words(label)

    def is_name(self, word: str) -> bool:
        return word.lower() in self._bare or word.lower() in self._labels

    def learn_words(self, text: str) -> None:
        self._words.update(word for word in _WORD.findall(text.lower()) if len(word) > 2 and word not in KEPT_WORDS)

    def replace(self, token: str) -> str:
        labels = _labels(token)
        is_name = any(pair in self._endings for pair in zip(labels, labels[1:]))
        # The name by which the checks test for a wildcard contains example.net.
        kept = 3 if labels[1:3] == ["example", "net"] and _OURS.fullmatch(labels[0]) else 0
        positions = iter(range(len(labels)))
        return _LABEL.sub(lambda found: found[0] if next(positions) < kept else self._label(found[0], is_name), token)

    def _label(self, label: str, is_in_name: bool) -> str:
        plain = label.lower()
        if plain in PRODUCT_NAMES or _OURS.fullmatch(plain):
            return label
        if plain in self._labels or (is_in_name and plain in self._in_names and plain not in self._bare):
            return _WORD.sub(lambda found: self._word(found[0]), label)
        if plain in KEPT_WORDS or _is_variable(plain):
            return label
        head, dash, tail = label.partition("-")
        if dash and (plain.rpartition("-")[0] not in self._labels):  # as in master-etcd-NAME
            return self._label(head, False) + dash + self._label(tail, False) if len(label) < 256 else self._own(label)
        head, dash, tail = label.rpartition("-")
        return self._label(head, False) + dash + self._own(tail) if dash else self._own(label)

    def _own(self, text: str) -> str:
        return _WORD.sub(lambda found: self._word(found[0]) if found[0].lower() in self._words else found[0], text)

    def _word(self, word: str) -> str:
        plain = word.lower()
        if _MEANINGFUL.fullmatch(plain) or plain in PRODUCT_NAMES:
            return word
        if plain not in self._new:
            self._new[plain] = self._invent(plain)
        return "".join(new.upper() if old.isupper() else new for old, new in zip(word, self._new[plain]))

    def _invent(self, word: str) -> str:
        """Pronounceable, where there are enough such words. What is not ASCII stays so, since DNS rejects it."""
        for attempt in range(1000):
            kinds = ("bdfghjklmnprstvz", "aeiou") if attempt < 20 and len(word) > 2 else (ascii_lowercase,) * 2
            new = "".join(
                self._random.choice(kinds[position % 2] if letter.isascii() else "äöüéèñçå")
                for position, letter in enumerate(word)
            )
            is_confusing = new in self._originals or (len(word) > 2 and new in KEPT_WORDS)
            is_used = new in self._taken or (is_confusing and attempt < 500)  # single letters can run out
            if not is_used and new != word and not _MEANINGFUL.fullmatch(new) and not re.search(_ROLE, new):
                break
        self._taken.add(new)
        return new
