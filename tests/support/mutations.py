"""Seeded damage to text and data. SHIFTREADY_FUZZ=N runs N times the rounds, with seeds of that N's own."""
# ruff: noqa: E501

import copy
import os
import random
import re
import signal
from contextlib import contextmanager

EFFORT = int(os.environ.get("SHIFTREADY_FUZZ", "1"))
HANG_SECONDS = 20  # of CPU, so that a busy machine does not count

# fmt: off
NUMBERS = ["0", "-1", "65536", "99999999", "9" * 30, "9" * 5000, "1e999", "0x1f", "1_0", "\u0663", "\xb2", "\uff11\uff12", "1.2.3"]
PIECES = [
    *(each.encode() for each in NUMBERS), *(bytes([each]) for each in b"\0\r\n\t\f \"'\\#;:=,./@%$*&!|-_()[]{}<>\xe9\xff"),
    *(each.encode() for each in "\ufeff\xa0\u2028\u0130\x85\U0001f600"), b"\x1b[31m", b"\x1b]", b"\\\n", b"${a}", b"{{ a }}",
    b"::", b"..", b"fe80::1%eth0", b"[1:3]", b"&a ", b"*a", b"<<: ", b"!!int ", b"!!bool ", b"!!timestamp ", b"? ", b"\\ud800", b"\\999",
]
VALUES = [None, True, 0, -1, 10**30, 1.5, "", "x", "\u0663", "a b\n", "::", [], [None], ["x"], [[]], [{}], {}, {"x": None}]
# fmt: on


def rounds(name, count):
    """A generator of its own for each round, so that one can be repeated alone."""
    return (random.Random(f"{name} {EFFORT} {number}") for number in range(count * EFFORT))


def _span(rng, data, pattern):
    return rng.choice([found.span() for found in re.finditer(pattern, data[:20000])] or [(0, 0)])


def _mutated_once(rng, data, samples):
    start, end = _span(rng, data, rng.choice([rb"\w+", rb"\S+", rb".*\n", rb"\W", rb"\d+"]))
    part, other = data[start:end], rng.choice(samples)
    new = rng.choice(
        [
            lambda: b"",
            lambda: rng.choice(PIECES),
            lambda: rng.choice(PIECES) + part,
            lambda: part + rng.choice(PIECES),
            lambda: rng.choice(NUMBERS).encode(),
            lambda: other[slice(*_span(rng, other, rng.choice([rb"\S+", rb".*\n"])))],
            lambda: part * 2,
            lambda: part[:200] * rng.choice([30, 300]),
            lambda: rng.choice(PIECES)[:8] * 1500,
            lambda: rng.choice([b"[", b"{", b"(", b"a {", b'{"a":', b"- "]) * rng.choice([50, 3000]),
            lambda: part.swapcase(),
            lambda: rng.randbytes(len(part)),
            lambda: None,
        ]
    )()
    return data[: rng.randint(start, end)] if new is None else data[:start] + new + data[end:]


def mutated(rng, samples):
    """One of the samples, cut, spliced or repeated in a few places. Now and then any bytes."""
    if rng.random() < 0.05:
        return rng.choice([rng.randbytes(rng.randrange(300)), b"".join(rng.choices(PIECES, k=rng.randrange(30)))])
    data = rng.choice(samples)
    for _ in range(rng.choice([1, 1, 2, 4])):
        data = _mutated_once(rng, data, samples)
    return data


def with_changed_bytes(rng, data):
    """For binary forms, whose lengths must stay for the damage to be reached."""
    changed = bytearray(data)
    for _ in range(rng.choice([1, 1, 3])):
        changed[rng.randrange(len(data))] = rng.choice([0, 1, 2, 0x7F, 0xFF, rng.randrange(256)])
    return bytes(changed)


def _slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _slots(value[key])


def reshaped(rng, document):
    """Still well formed, with a value missing or of another type."""
    document = copy.deepcopy(document)
    holder, key = rng.choice(list(_slots(document)))
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = copy.deepcopy(rng.choice(VALUES))
    return document


def retyped(document, values):
    """The document with each of the values in each of its places, one change at a time."""
    document = copy.deepcopy(document)
    for parent, key in list(_slots(document)):
        original = parent[key]
        for value in values:
            parent[key] = value
            yield document
        parent[key] = original


class Hang(BaseException):
    """No `except Exception` in the code under test may take it."""


@contextmanager
def watched(given):
    """Ends a hang, and shows the input beside any failure."""

    def stop(*_):
        raise Hang

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
    try:
        yield
    except (Exception, Hang) as error:
        shown = re.sub(r"(.{1,12}?)\1{20,}", r"\1...\1", repr(given))
        raise AssertionError(f"{type(error).__name__} on {shown[:3000]}") from error
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
