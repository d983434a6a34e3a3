"""Bad rows: each is reported and counted, and none stops the good ones."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from policytopics.corpus.runtime import log

Good = TypeVar("Good")
_REPORTED = 100


@dataclass(frozen=True)
class Problem:
    """Why a file, or one row of it, was not read."""

    source: str
    row: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.source}{f', row {self.row}' if self.row else ''}: {self.cause}"


@dataclass(frozen=True)
class Skipped:
    """Something in a folder or a zip that is not read. That is no fault, but the user is told."""

    source: str
    cause: str

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}; skipped"


@dataclass
class Problems:
    """The problems so far. `has_stopped` says that some file was not read to its end."""

    count: int = 0
    first: list[str] = field(default_factory=list)
    has_stopped: bool = False

    def add(self, problem: Problem) -> None:
        self.count += 1
        self.has_stopped |= problem.row is None
        if self.count <= _REPORTED:
            self.first.append(str(problem))
            log.warning("%s", problem)
        elif self.count == _REPORTED + 1:
            log.warning("further problems are counted, not listed")

    def sift(self, items: Iterable[Good | Problem]) -> Iterator[Good]:
        for item in items:
            if isinstance(item, Problem):
                self.add(item)
            else:
                yield item
