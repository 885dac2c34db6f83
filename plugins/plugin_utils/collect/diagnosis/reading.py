"""Reading logs into evidence."""

from __future__ import annotations

import io
from collections.abc import Iterator
from dataclasses import asdict
from glob import glob
from pathlib import Path
from typing import IO, Any

from ... import limits
from ...model.diagnosis import Logs
from ...readers.installer_state import LOG_FILE
from ...readers.logs import bundle
from ...readers.logs.extract import Extractor
from ...readers.logs.fact import Fact
from ...readers.logs.sieve import Sieve, chunks, line_end_of
from ...readers.source import Problem
from ..openshift4.texts import Texts
from ..vantage import LocalPaths, Vantage
from .sources import DAMAGE, Source, TooMuch, files_under, opened

SMALL_FILE = 256 << 10  # read line by line, while the allowance lasts
_ALLOWANCE = 2 << 20
_MOST_OF_A_KIND = 2000


class LogReader:
    def __init__(self) -> None:
        self.logs = Logs()
        self._allowance = _ALLOWANCE
        self._counts: dict[str, int] = {}
        self._seen: set[Path] = set()

    def as_data(self) -> dict[str, Any]:
        return asdict(self.logs)

    def read_path(self, typed: str) -> None:
        paths = LocalPaths()
        whole = paths.path(typed)
        for match in sorted(glob(whole)) if "*" in whole and glob(whole) else [whole]:
            for path in files_under(Path(match)):
                if path.resolve() not in self._seen:
                    self._seen.add(path.resolve())
                    self._read_file(path, paths.shown(str(path)), is_named=str(path) == match)

    def read_install_dir(self, typed: str) -> None:
        """Its log, and the newest gather bundle. Their names hold the time."""
        folder = Path(LocalPaths().path(typed))
        bundles = sorted(folder.glob("log-bundle-*"), key=lambda path: (path.name.partition(".")[0], path.is_dir()))
        for path in (folder / LOG_FILE, *bundles[-1:]):
            if path.exists():
                self.read_path(str(path))

    def read_text(self, name: str, text: str, host: str = "") -> None:
        data = text.encode(errors="replace")
        self._read_log(name, io.BytesIO(data), "", host)

    def read_remote(self, vantage: Vantage, paths: list[str]) -> None:
        for name, text in Texts(vantage).given(paths, self.logs.problems).items():
            self.read_text(name, text)

    def note_problem(self, name: str, reason: str, fix: str) -> None:
        self.logs.problems.append(Problem(name, 0, reason, fix))

    def _read_file(self, path: Path, name: str, *, is_named: bool) -> None:
        if path.is_dir():
            self._keep(list(bundle.facts_of_path(name, 0)))
            return
        if not path.is_file():
            if is_named:
                self.note_problem(
                    name, "it is not a regular file" if path.exists() else "there is no such file", "Correct the path."
                )
            return
        try:
            with path.open("rb") as stream:
                for source in opened(name, stream, path.stat().st_size):
                    self._read_source(source, is_named=is_named and source.name == name)
        except TooMuch as error:
            self.note_problem(name, f"{error}, and the rest was not read", "Unpack it, and give the files that matter.")
        except PermissionError:
            self.note_problem(name, "permission to read it is denied", "Make it readable.")
        except DAMAGE:
            self.note_problem(
                name, "it is truncated or damaged, and was read as far as it goes", "Copy or gather it again."
            )

    def _read_source(self, source: Source, *, is_named: bool) -> None:
        self._keep(list(bundle.facts_of_path(source.name, source.size)))
        if source.stream is None:
            return
        if bundle.is_document(source.name):
            self._read_document(source.name, source.stream)
        elif is_named or bundle.is_log(source.name):
            self._read_log(source.name, source.stream, *bundle.speaker(source.name), is_named=is_named)

    def _read_document(self, name: str, stream: IO[bytes]) -> None:
        data = stream.read(limits.BUNDLE_DOCUMENT.most + 1)
        if len(data) > limits.BUNDLE_DOCUMENT.most:
            self.note_problem(name, limits.BUNDLE_DOCUMENT.passed_by("it"), "Give the output of oc get instead.")
        else:
            self.logs.files += 1
            self._keep(list(bundle.facts_of_document(name, data)))

    def _read_log(self, name: str, stream: IO[bytes], program: str, host: str, *, is_named: bool = True) -> None:
        head = stream.read(SMALL_FILE)
        if head[:4096].count(b"\0") > len(head[:4096]) // 4:
            if is_named:
                self.note_problem(
                    name, "it is not plain text; it may be UTF-16 or a binary journal", "Save it as UTF-8 text."
                )
            return
        extractor, passed = Extractor(name, program=program, host=host), list[TooMuch]()

        def up_to_a_limit() -> Iterator[bytes]:
            """The sieve hands on some lines only at the end, and they count even if that is a limit."""
            try:
                yield from chunks(stream, head)
            except TooMuch as error:
                passed.append(error)

        if len(head) < min(SMALL_FILE, self._allowance) and not program:
            self._allowance -= len(head)
            text = head.decode(errors="replace")
            extractor.feed(list(enumerate(text.split(line_end_of(head).decode()), 1)))
        else:
            for batch in Sieve().sift(up_to_a_limit()):
                extractor.feed(batch)
        self.logs.files += 1
        self.logs.balancers += extractor.balancers[:4]
        self._keep(extractor.facts())
        if passed:
            raise passed[0]

    def _keep(self, facts: list[Fact]) -> None:
        for fact in facts:
            self._counts[fact.kind] = self._counts.get(fact.kind, 0) + 1
            if self._counts[fact.kind] <= _MOST_OF_A_KIND:
                self.logs.facts.append(fact)
