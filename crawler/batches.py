"""Runs crawl batches in processes of their own, and streams their attempts back."""

import pickle
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from enum import Enum, auto
from itertools import islice

from policytopics.corpus.errors import PolicyTopicsError
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.store import now, temporary_scratch
from policytopics.crawler.attempts import Attempt, CrawlBatch

SPIDER = "policytopics.crawler.spider"
_WAITING_ATTEMPTS = 200
# A batch's last sites are those that keep it waiting, so the next batch begins when this share is left.
_LAST_SHARE = 0.05


class _Signal(Enum):
    """What a batch says of its progress. Each sends both, in this order."""

    CORE_FREE = auto()
    FINISHED = auto()


def crawl_batch(batch: CrawlBatch) -> list[Attempt]:
    """Crawl a whole batch at once, as a cluster's worker does. On another machine it takes turns only with itself."""
    with nullcontext(batch.scratch) if batch.scratch.exists() else temporary_scratch() as scratch:
        return list(_attempts(replace(batch, scratch=scratch), set()))


def crawl_batches(batches: Iterable[CrawlBatch], processes: int) -> Iterator[list[Attempt]]:
    """Yield attempts in groups as they arrive, from several batches at a time."""
    arrivals: queue.Queue[Attempt | Exception | _Signal] = queue.Queue(_WAITING_ATTEMPTS)
    children: set[subprocess.Popen[bytes]] = set()
    stopped = threading.Event()

    def put(item: Attempt | Exception | _Signal) -> None:
        while not stopped.is_set():
            with suppress(queue.Full):
                return arrivals.put(item, timeout=0.2)
        raise SystemExit

    def put_all(attempts: Iterable[Attempt]) -> None:
        try:
            for attempt in attempts:
                put(attempt)
        except Exception as error:
            put(error)

    def supervise(batch: CrawlBatch) -> None:
        attempts = _attempts(batch, children, stopped)
        put_all(islice(attempts, len(batch.sites) - int(_LAST_SHARE * len(batch.sites))))
        put(_Signal.CORE_FREE)
        put_all(attempts)
        put(_Signal.FINISHED)

    batches, running, free_cores = iter(batches), 0, processes
    try:
        while True:
            for batch in islice(batches, free_cores):
                threading.Thread(target=supervise, args=(batch,), daemon=True).start()
                running += 1
            if not running:
                return
            items = [arrivals.get(), *(arrivals.get() for _ in range(arrivals.qsize()))]
            free_cores = items.count(_Signal.CORE_FREE)
            running -= items.count(_Signal.FINISHED)
            yield [item for item in items if isinstance(item, Attempt)]
            for item in items:
                if isinstance(item, Exception):
                    raise item
    finally:
        stopped.set()
        for child in list(children):
            child.kill()


def _attempts(
    batch: CrawlBatch, children: set[subprocess.Popen[bytes]], stopped: threading.Event | None = None
) -> Iterator[Attempt]:
    left = {site.id: site for site in batch.sites}
    command = [sys.executable, "-P", "-m", SPIDER]
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors) as child,
    ):
        assert child.stdin is not None and child.stdout is not None
        children.add(child)
        try:
            with child.stdin:
                pickle.dump(batch, child.stdin)
            while (attempt := pickle.load(child.stdout)) is not None:
                del left[attempt.site_id]
                yield attempt
            return
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            if child.wait() >= 0:
                errors.seek(0)
                last_line = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise PolicyTopicsError(f"the crawler's process failed: {last_line}") from None
        finally:
            child.kill()
            children.discard(child)
    if stopped and stopped.is_set():
        return
    # The process was killed, perhaps by one site's page. Halving what is left finds that site and spares the others.
    sites = list(left.values())
    if len(batch.sites) == 1 and sites:
        yield Attempt(sites[0].id, now(), Outcome.UNREADABLE, sites[0].home_url, "its pages crash the crawler")
        return
    for half in filter(None, (sites[: len(sites) // 2], sites[len(sites) // 2 :])):
        yield from _attempts(replace(batch, sites=half), children, stopped)
