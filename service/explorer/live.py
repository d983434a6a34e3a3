"""What a running server keeps in memory, and loads again when the workspace has changed."""

import gc
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass, field

from policytopics.analysis.hermes import Hermes, Lexicon
from policytopics.corpus.document import Document, Segment
from policytopics.corpus.runtime import Workers
from policytopics.corpus.store import Store, generations, observations, revision
from policytopics.explorer.snapshot import Snapshot, Source
from policytopics.explorer.views.catalogue import prepare
from policytopics.operations.analyze import hermes_for, lexicon_for
from policytopics.storage import Folder

# A request waits for a new snapshot if the last took less than this, and otherwise gets the old one meanwhile.
_QUICK_SECONDS = 3


def _own_files(folder: Folder) -> list[int]:
    return [path.stat().st_mtime_ns if path.exists() else 0 for path in (folder.own_categories, folder.own_practices)]


def _models_key(folder: Folder, store: Store) -> object:
    names = generations.topic_names(store, "nmf")
    return generations.current_id(store), observations.removal_count(store), names, _own_files(folder)


@dataclass
class Models:
    """The current models."""

    folder: Folder
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _loaded: tuple[object, Hermes] | None = None
    _lexicon: Lexicon | None = None

    def hermes(self) -> Hermes:
        with self.folder.reading() as store:
            return self.hermes_at(store)

    def hermes_at(self, store: Store) -> Hermes:
        with self._lock:
            key = _models_key(self.folder, store)
            if self._loaded is None or self._loaded[0] != key:
                hermes = hermes_for(self.folder, store)
                # This reads every array that requests need, while the generation cannot have been pruned.
                hermes.analyze(Document((Segment("", "A few words. " * 10),), hermes.language.code))
                self._loaded, self._lexicon = (key, hermes), None
            return self._loaded[1]

    def lexicon(self) -> Lexicon:
        hermes = self.hermes()
        with self._lock, self.folder.reading() as store:
            self._lexicon = self._lexicon or lexicon_for(store, hermes)
            return self._lexicon


@dataclass(frozen=True)
class _Taken:
    """A snapshot, the workspace's `state` and count of `removals` at its moment, and how long it took."""

    snapshot: Snapshot
    state: object
    removals: int
    seconds: float


class Snapshots:
    """The latest snapshot. The next is taken in the background, so that a large corpus's pages stay quick."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._lock = threading.Lock()
        self._latest: _Taken | None = None
        self._next: Future[_Taken] | None = None

    @property
    def is_renewing(self) -> bool:
        return self._next is not None and not self._next.done()

    def current(self, *, wait: bool = False) -> Snapshot:
        """Return the snapshot. Without `wait` it may be behind the workspace, but it never has a removed site."""
        while True:
            with self._models.folder.reading() as store:
                state, removals = self._state(store), observations.removal_count(store)
            latest = self._latest
            if latest and latest.state == state:
                return latest.snapshot
            coming = self.renew()
            if not wait and latest and latest.removals == removals and latest.seconds > _QUICK_SECONDS:
                return latest.snapshot
            if coming.result().removals >= removals:
                return coming.result().snapshot

    def renew(self) -> "Future[_Taken]":
        """Begin the next, unless that has been done."""
        with self._lock:
            if self._next is None or self._next.done():
                self._next = Future()
                threading.Thread(target=self._take, args=(self._next,), daemon=True).start()
            return self._next

    def _state(self, store: Store) -> object:
        return _models_key(self._models.folder, store), revision.of(store)

    def _take(self, future: "Future[_Taken]") -> None:
        folder, started = self._models.folder, time.monotonic()
        try:
            with folder.reading() as store:
                snapshot = Snapshot(folder, store, self._models.hermes_at(store), Workers(1))
                prepare(Source(snapshot, store, live=True))
                self._models.lexicon()
                state, removals = self._state(store), observations.removal_count(store)
            self._latest = _Taken(snapshot, state, removals, time.monotonic() - started)
            if self._latest.seconds > _QUICK_SECONDS:
                _exempt_from_collection()
            future.set_result(self._latest)
        except Exception as error:
            future.set_exception(error)


def _exempt_from_collection() -> None:
    """Hide a large snapshot from the garbage collector, which would hold up a page while it walks it."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
