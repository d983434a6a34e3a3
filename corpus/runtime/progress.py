"""Reports progress as log records, which the commands draw as bars or print as lines."""

import logging
from dataclasses import dataclass
from typing import Self

log = logging.getLogger("policytopics")


@dataclass
class Progress:
    label: str
    total: int | None = None
    done: int = 0
    finished: bool = False

    def advance(self, amount: int = 1) -> None:
        self.done += amount
        log.debug("%s", self, extra={"progress": self})

    def __enter__(self) -> Self:
        self.advance(0)
        return self

    def __exit__(self, *exception: object) -> None:
        self.finished = True
        self.advance(0)

    def __str__(self) -> str:
        return f"{self.label}: {self.done:,}" + (f" of {self.total:,}" if self.total else "")
