"""Runs pure functions over chunks, on local processes or on a Dask cluster."""

import atexit
import gc
import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from typing import Any, Self, TypeVar

from policytopics.corpus.errors import InputError, PolicyTopicsError, missing_extra

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

SCHEDULER_SECONDS = 10
# Time enough for a worker that has died to be started again.
WORKERLESS_SECONDS = 30
_ONE_BLAS_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def batched(items: Iterable[Chunk], size: int) -> Iterator[list[Chunk]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the coordinator, and end this process when the coordinator is gone."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    gc.set_threshold(300_000)  # Text makes millions of small objects and few cycles.
    atexit.register(gc.freeze)  # So that none are sought on the way out.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """An executor that starts when first needed. Results come in order, so sums do not depend on timing."""

    def __init__(self, processes: int = 0, scheduler: str | None = None) -> None:
        self.count = processes or _cores()
        self.scheduler = scheduler
        self._exit = ExitStack()
        self._executor: Executor | None = None
        self._cluster: Any = None

    def __enter__(self) -> Self:
        if self.scheduler:
            self._executor = self._connect(self.scheduler)
        return self

    def __exit__(self, *exception: object) -> None:
        self.release()

    def release(self) -> None:
        self._exit.close()
        self._executor = None

    @property
    def executor(self) -> Executor:
        if self._executor is None:
            # Unlike the standard pool, loky neither forks nor imports the caller's script again.
            from loky import ProcessPoolExecutor

            # loky replaces a worker whose memory has grown, which is welcome and no news.
            warnings.filterwarnings("ignore", "A worker (was restarted|stopped)", module="loky")
            pool = ProcessPoolExecutor(
                self.count, initializer=follow_parent, initargs=(os.getpid(),), env=_ONE_BLAS_THREAD
            )
            self._exit.callback(pool.shutdown, kill_workers=True)
            self._executor = pool
        return self._executor

    def map(self, function: Callable[[Chunk], Result], chunks: Iterable[Chunk]) -> Iterator[Result]:
        """Apply `function` to each chunk, with little more than one chunk per worker in flight."""
        chunks = iter(chunks)
        first = deque(islice(chunks, 2))
        alone = not self.scheduler and (self.count == 1 or len(first) < 2)
        chunks = chain((first.popleft() for _ in range(len(first))), chunks)
        if alone:
            yield from map(function, chunks)
            return
        flying: deque[Future[Result]] = deque()
        try:
            for chunk in chunks:
                with self._naming_losses():
                    flying.append(self.executor.submit(function, chunk))
                if len(flying) > self.count + 1:
                    yield self._result(flying.popleft())
            while flying:
                yield self._result(flying.popleft())
        except BrokenExecutor as error:
            raise PolicyTopicsError(
                "a worker process died, most likely for lack of memory; what was stored is kept. "
                "Set fewer `workers` in policytopics.toml and run the command again"
            ) from error

    def _result(self, future: Future[Result]) -> Result:
        """Wait for a result. Dask itself would wait for ever once the last worker is gone."""
        with self._naming_losses():
            while self.scheduler and not future.done():
                with suppress(TimeoutError):
                    future.exception(timeout=1)
                    break
                try:
                    self._cluster.wait_for_workers(1, timeout=WORKERLESS_SECONDS)
                except TimeoutError:
                    raise self._lost("all of its workers, and none came back") from None
            return future.result()

    @contextmanager
    def _naming_losses(self) -> Iterator[None]:
        """Turn Dask's ways of saying that a worker or the scheduler is gone into one error."""
        if not self.scheduler:
            yield
            return
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker as error:
            raise self._lost("each worker that was given one chunk, most likely for lack of memory") from error
        except Exception as error:
            if isinstance(error, CancelledError) or self._cluster.status != "running":
                raise self._lost("a worker or its scheduler") from error
            raise

    def _lost(self, what: str) -> PolicyTopicsError:
        return PolicyTopicsError(
            f"the Dask cluster at {self.scheduler} lost {what}; what was stored is kept. "
            "Look at the workers' logs, and run the command again"
        )

    def _connect(self, address: str) -> Executor:
        try:
            import distributed
        except ImportError:
            raise missing_extra("cluster", "--scheduler") from None
        connect: Any = distributed.Client
        try:
            client = self._exit.enter_context(connect(address, timeout=SCHEDULER_SECONDS, set_as_default=False))
        except ValueError as error:
            raise InputError(f"{address!r} is not a scheduler address such as tcp://HOST:8786: {error}") from None
        except OSError:
            raise PolicyTopicsError(f"no Dask scheduler answered at {address} in {SCHEDULER_SECONDS} s") from None
        try:
            client.wait_for_workers(1, timeout=SCHEDULER_SECONDS)
        except TimeoutError:
            self.release()
            raise PolicyTopicsError(f"the scheduler at {address} has no workers; start `dask worker`") from None
        self._cluster = client
        self.count = sum(client.nthreads().values())
        executor: Executor = client.get_executor(pure=False)
        return executor
