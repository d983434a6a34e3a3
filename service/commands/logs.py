"""Shows the library's log on standard error: progress bars on a terminal, plain lines anywhere else."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from policytopics.commands.output import note
from policytopics.corpus.runtime import Progress, log

_SECONDS_BETWEEN_LINES = 30


class _Lines(logging.Handler):
    """Prints lines. A step is mentioned once it has taken a second, so that a quick command prints only its result."""

    started = last_line = 0.0
    current: Progress | None = None

    def emit(self, record: logging.LogRecord) -> None:
        if progress := getattr(record, "progress", None):
            self.show(progress)
        else:
            note(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())

    def show(self, progress: Progress) -> None:
        now = time.monotonic()
        if progress is not self.current:
            self.current, self.started, self.last_line = progress, now, now
        elapsed = now - self.started
        if now - self.last_line >= _SECONDS_BETWEEN_LINES or (progress.finished and elapsed >= 1):
            stamp = time.strftime("%Y-%m-%d %H:%M:%S")
            note(f"{stamp} {progress if progress.done else progress.label} ({elapsed:.0f} s)")
            self.last_line = now


class _Bars(_Lines):
    """Prints messages as lines, and draws a bar for each step."""

    bars: Any = None

    def show(self, progress: Progress) -> None:
        from rich import progress as rich
        from rich.console import Console

        if self.bars is None:
            columns = (*rich.Progress.get_default_columns()[:2], rich.MofNCompleteColumn(), rich.TimeElapsedColumn())
            self.bars = rich.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            self.bars.add_task(progress.label)
            self.bars.start()
        self.bars.update(0, description=progress.label, total=progress.total, completed=progress.done)
        if progress.finished:
            self.close()

    def close(self) -> None:
        if self.bars is not None:
            self.bars.stop()
            self.bars = None


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    handler = _Bars() if sys.stderr.isatty() else _Lines()
    log.addHandler(handler)
    log.setLevel(logging.DEBUG)
    log.propagate = False
    try:
        yield
    finally:
        log.removeHandler(handler)
        handler.close()
