"""`PracticeFinder` reads segments, and gives their statements."""

from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np

from policytopics.analysis.statements.catalogue import Practice, bundled_catalogue, read_catalogue
from policytopics.analysis.statements.own_practices import check_examples, own_statements
from policytopics.analysis.statements.passages import ReaderPassages
from policytopics.analysis.statements.reader import bundled_reader
from policytopics.analysis.statements.statements import Statement, statements_in
from policytopics.corpus.document import digest
from policytopics.corpus.language import ENGLISH, Sentences

# Raise this when the code would find other statements. An edit to the files in `data` is noticed by itself.
_CODE_VERSION = 5


@dataclass(frozen=True)
class PracticeFinder:
    """Finds the statements of acts, of the bundled practices, and of a user's `own`."""

    own: tuple[Practice, ...] = ()

    @classmethod
    def of_file(cls, path: Path) -> Self:
        """Return a finder with the practices of a user's file, if it exists. Any fault in it is refused here."""
        own = read_catalogue(path)
        for practice in own:
            check_examples(practice, path)
        return cls(own)

    @property
    def practices(self) -> tuple[Practice, ...]:
        return bundled_catalogue() + self.own

    @property
    def version(self) -> str:
        return digest(_bundled_version(), repr(self.own).encode()).hex()[:12]

    def statements(self, sentences: Sentences) -> list[list[Statement]]:
        """Return the statements in each of the sentences' segments."""
        reader, passages = bundled_reader(), ReaderPassages.of(sentences)
        screened = passages.take(np.flatnonzero(reader.screened(passages)))
        found = statements_in(screened, *reader.read(screened))
        by_segment: list[list[Statement]] = [[] for _ in sentences.segments]
        for segment, statement in chain(found, own_statements(reader, self.own, passages) if self.own else ()):
            by_segment[segment].append(statement)
        return by_segment


@cache
def _bundled_version() -> bytes:
    files = sorted(path for path in bundled_reader().folder.iterdir() if path.suffix in (".toml", ".npz", ".onnx"))
    code = f"{_CODE_VERSION} {ENGLISH.version}.{ENGLISH.revision}"
    return digest(code.encode(), *(path.read_bytes() for path in files))
