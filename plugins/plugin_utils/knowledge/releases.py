"""Installer versions as ranges, since the patch level often decides and is often not known."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from ..errors import InputError

Outcome = TypeVar("Outcome", bound=Hashable)

LAST_PATCH = 99999
NEWEST_3X_MINOR = 11
LAST_MINOR_NUMBERED_1X = 5  # Origin 1.0 to 1.5 are 3.0 to 3.5


class Version(NamedTuple):
    major: int
    minor: int
    patch: int

    @property
    def following(self) -> Version:
        return (
            Version(self.major, self.minor + 1, 0) if self.patch == LAST_PATCH else self._replace(patch=self.patch + 1)
        )

    @property
    def preceding(self) -> Version:
        return self._replace(patch=self.patch - 1) if self.patch else Version(self.major, self.minor - 1, LAST_PATCH)

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}" + ("" if self.patch in (0, LAST_PATCH) else f".{self.patch}")


@dataclass(frozen=True)
class Release:
    """An unbroken range of installer versions: one version, a whole minor release, or several."""

    oldest: Version
    newest: Version

    @classmethod
    def parse(cls, text: str) -> Release:
        """Read `3.11`, `v3.10.50`, `1.2` or a package name such as `openshift-ansible-3.11.98-1.git.0`."""
        found = re.fullmatch(
            r"(?:openshift-ansible)?-?v?(\d{1,2})\.(\d{1,3})(?:\.(\d{1,4}))?(?:[-.*+].*)?", text.strip(), re.IGNORECASE
        )
        if not found:
            raise InputError(f'"{text}" is not a version; write one like "3.11" or "3.10.50"')
        major, minor, patch = int(found[1]), int(found[2]), int(found[3] or 0)
        if major == 1 and minor <= LAST_MINOR_NUMBERED_1X:
            major, patch = 3, 0  # Origin's patch numbers are not the installer's
        if major != 3 or minor > NEWEST_3X_MINOR:
            raise InputError(f"version {text} is not covered: the checks know 1.0 to 1.5 and 3.0 to 3.11")
        # Origin calls every build x.y.0, so a zero says nothing about the installer.
        return cls(Version(major, minor, patch), Version(major, minor, patch or LAST_PATCH))

    @classmethod
    def between(cls, oldest: str, newest: str) -> Release:
        return cls(cls.parse(oldest).oldest, cls.parse(newest).newest)

    @property
    def series(self) -> Release:
        """The same range with its patch levels left open."""
        return Release(self.oldest._replace(patch=0), self.newest._replace(patch=LAST_PATCH))

    def __str__(self) -> str:
        if self.oldest == self.newest or (self == self.series and self.oldest[:2] == self.newest[:2]):
            return str(self.oldest)
        if self.oldest[:2] == self.newest[:2]:
            if self.newest.patch == LAST_PATCH:
                return f"{self.newest} from {self.oldest}"
            if self.oldest.patch == 0:
                return f"{self.oldest} up to {self.newest}"
        return f"{self.oldest} to {self.newest}"


class Span:
    """The installer versions for which a fact holds: `Span("3.9")`, `Span("3.10.56..3.10", "3.11.30..3.11")`."""

    def __init__(self, *ranges: str | Release) -> None:
        self.ranges: list[Release] = []
        for given in ranges:
            part = Release.between(given.split("..")[0], given.split("..")[-1]) if isinstance(given, str) else given
            if self.ranges and self.ranges[-1].newest.following == part.oldest:
                part = Release(self.ranges.pop().oldest, part.newest)
            self.ranges.append(part)

    def covers(self, release: Release) -> bool:
        return any(part.oldest <= release.oldest and release.newest <= part.newest for part in self.ranges)

    def within(self, release: Release) -> list[Release]:
        """The parts of the release for which the fact holds."""
        parts = (Release(max(p.oldest, release.oldest), min(p.newest, release.newest)) for p in self.ranges)
        return [part for part in parts if part.oldest <= part.newest]

    def overlaps(self, release: Release) -> bool:
        return bool(self.within(release))

    def covers_newest(self, release: Release) -> bool:
        """Where one answer is needed, as for a default, the newest version of the range decides."""
        return self.covers(Release(release.newest, release.newest))

    def __str__(self) -> str:
        return ", ".join(map(str, self.ranges))


def by_version(release: Release, decide: Callable[[Release], Outcome], *boundaries: Span) -> dict[Outcome, Span]:
    """Splits the release at the edges of the spans, decides once for each part, and gives the versions by outcome."""
    edges = {edge for span in boundaries for part in span.ranges for edge in (part.oldest, part.newest.following)}
    starts = sorted(edge for edge in edges | {release.oldest} if release.oldest <= edge <= release.newest)
    stretches: dict[Outcome, list[Release]] = {}
    for start, end in zip(starts, [*(start.preceding for start in starts[1:]), release.newest]):
        stretches.setdefault(decide(Release(start, end)), []).append(Release(start, end))
    return {outcome: Span(*parts) for outcome, parts in stretches.items()}


def since(version: str) -> Span:
    return Span(f"{version}..3.{NEWEST_3X_MINOR}")


def until(version: str) -> Span:
    return Span(f"3.0..{version}")


ANY_3X = since("3.0")
# The kubelet runs the control plane as static pods, and nodes take their settings from node groups.
STATIC_PODS = since("3.10")
