"""Imports records into the store, a few chunks to a transaction."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import extract_pages, is_policy
from policytopics.corpus.phrasing import some_of
from policytopics.corpus.runtime import Progress, Workers, log
from policytopics.corpus.site_names import site_key
from policytopics.corpus.sources.identity import Origin, Placer
from policytopics.corpus.sources.problems import Problem, Problems, Skipped
from policytopics.corpus.sources.records import Item, Record
from policytopics.corpus.sources.web_archives import is_archived_policy
from policytopics.corpus.store import Observation, Store, columns, imports, observations, sites

_CHUNK_BYTES = 4_000_000
_CHUNK_RECORDS = 1000
# A chunk's hashes fall on most pages of a large store's index, and each commit writes all of those pages.
_CHUNKS_PER_TRANSACTION = 8


@dataclass
class ImportResult:
    """What became of the files, rows and archived pages of an import.

    :ivar added: The number that were stored.
    :ivar known: The number that the store had already.
    :ivar empty: The number of rows without text.
    :ivar failed: The number that could not be read.
    :ivar problems: What was wrong with the first 100 of those.
    :ivar not_policies: The number of a web archive's pages that were left out as no policies.
    :ivar skipped: Each file of a folder or a zip that was not read, with the reason.
    :ivar sites_with_new_columns: The number of earlier sites whose columns changed.
    :ivar import_id: The id by which `remove` undoes it, if it changed anything.
    """

    added: int = 0
    known: int = 0
    empty: int = 0
    failed: int = 0
    problems: list[str] = field(default_factory=list)
    not_policies: int = 0
    skipped: list[str] = field(default_factory=list)
    sites_with_new_columns: int = 0
    import_id: int | None = None


class _Read(NamedTuple):
    """What became of a record: nothing, if it is an archive's page and no policy."""

    outcome: Observation | Problem | None
    origin: Origin


def import_records(
    store: Store, workers: Workers, items: Iterable[Item], import_id: int, language: str
) -> ImportResult:
    """Store the records as the import that `imports.begin` gave this id."""
    with Progress("Importing") as progress:
        importer = _Importer(store, progress, import_id)
        chunks = workers.map(partial(_read, language), _chunks(importer.new_records(items)))
        for first in chunks:
            with store.transaction():
                importer.add(first)
                for chunk in islice(chunks, _CHUNKS_PER_TRANSACTION - 1):
                    importer.add(chunk)
    return importer.finish()


class _Importer:
    def __init__(self, store: Store, progress: Progress, import_id: int) -> None:
        self.store, self.progress, self.import_id = store, progress, import_id
        self.result, self.problems = ImportResult(), Problems()
        self.placer = Placer(store, import_id)
        self.undated = Counter[str]()
        self.further_sites: dict[str, None] = {}
        # The columns of the rows that have been read wait here until their sites are stored.
        self.waiting_columns: dict[Origin, dict[str, str]] = {}
        # The site of each origin with such columns whose row was stored already, and the keys of all such rows.
        self.known_sites: dict[Origin, str] = {}
        self.known_keys: list[bytes] = []
        self.last_old_site = max(sites.all_ids(store), default=0)
        self.old_sites_changed: set[int] = set()

    def new_records(self, items: Iterable[Item]) -> Iterator[Record]:
        """Yield those that have to be read. The others are counted."""
        for item in self.problems.sift(items):
            if isinstance(item, Record) and item.columns:
                self.waiting_columns.setdefault(item.origin, {}).update(item.columns)
            if isinstance(item, Skipped):
                self.result.skipped.append(str(item))
                log.warning("%s", item)
            elif item.is_archived and not item.page.body:
                self.result.not_policies += 1
            elif item.row and not item.is_archived and not item.page.body.strip():
                # Archives record the days on which a page was blank. That is no fault in the file, and no version.
                self.result.empty += 1
                log.warning("%s", Problem(item.source, item.row, "`text` is empty; skipped"))
            elif self._note_if_known(item):
                self.result.known += 1
                self.progress.advance()
            else:
                yield item

    def _note_if_known(self, record: Record) -> bool:
        for name in reversed(record.origin.names):
            key = observations.key(name, record.url, record.time, [record.page.hash])
            if observations.exists(self.store, key):
                self.known_keys.append(key)
                if record.columns:
                    self.known_sites[record.origin] = name
                return True
        return False

    def add(self, chunk: list[_Read]) -> None:
        self.result.not_policies += sum(read.outcome is None for read in chunk)
        batch: list[tuple[Observation, Origin]] = []
        batch_keys: set[str] = set()
        for outcome, origin in chunk:
            if isinstance(outcome, Problem):
                self.problems.add(outcome)
            if not isinstance(outcome, Observation):
                continue
            if self.placer.needs_store(origin) and not batch_keys.isdisjoint(map(site_key, origin.names)):
                self._store(batch)
                batch, batch_keys = [], set()
            seen = self.placer.placed(outcome, origin)
            batch.append((seen, origin))
            batch_keys.add(site_key(seen.site))
        self._store(batch)
        self._note_repeats()
        self.progress.advance(len(chunk))

    def _store(self, batch: Sequence[tuple[Observation, Origin]]) -> None:
        added = observations.add(self.store, [seen for seen, _ in batch], import_id=self.import_id)
        self.result.added += added
        self.result.known += len(batch) - added
        for seen, origin in batch:
            self._attach_columns(origin, seen.site)
            self.undated[seen.site] += seen.time is None
            if seen.site != origin.names[0]:
                self.further_sites[seen.site] = None

    def _note_repeats(self) -> None:
        imports.note_repeats(self.store, self.import_id, self.known_keys)
        self.known_keys.clear()

    def _attach_columns(self, origin: Origin, site: str) -> None:
        if (cells := self.waiting_columns.pop(origin, None)) and (site_id := sites.id_of(self.store, site)):
            imports.note_columns(self.store, self.import_id, site_id, cells)
            if columns.attach(self.store, site_id, cells) and site_id <= self.last_old_site:
                self.old_sites_changed.add(site_id)

    def finish(self) -> ImportResult:
        with self.store.transaction():
            self._note_repeats()
            for origin in list(self.waiting_columns):
                self._attach_columns(origin, self.known_sites.get(origin, origin.names[-1]))
        if self.further_sites:
            names = some_of(list(self.further_sites))
            log.info("These share a host or a file name with another policy, and are sites of their own: %s", names)
        if repeated := [site for site, count in self.undated.items() if count > 1]:
            log.warning(
                "sites with several texts and no dates: %s, such as %s. The last text of each is taken for its current "
                "one. If a column has the dates, name it with --column date=NAME",
                f"{len(repeated):,}",
                repeated[0],
            )
        return replace(
            self.result,
            failed=self.problems.count,
            problems=self.problems.first,
            sites_with_new_columns=len(self.old_sites_changed),
            import_id=self.import_id if imports.has_changed_anything(self.store, self.import_id) else None,
        )


def _chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    chunk, size = [], 0
    for record in records:
        chunk.append(record)
        size += len(record.page.body)
        if size >= _CHUNK_BYTES or len(chunk) >= _CHUNK_RECORDS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _read(language: str, records: list[Record]) -> list[_Read]:
    return [_Read(_outcome(record, language), record.origin) for record in records]


def _outcome(record: Record, language: str) -> Observation | Problem | None:
    try:
        document = extract_pages([record.page], language)
    except InputError as error:
        # An archive holds pages of every kind, so one that cannot be read is only one more that is no policy.
        return None if record.is_archived else Problem(record.source, record.row, str(error))
    verdict = is_policy(document)
    if record.is_archived and not is_archived_policy(str(record.url), document, verdict):
        return None
    if record.is_cut_short:
        return Problem(record.source, record.row, f"the archive holds only the beginning of {record.url}")
    if not document.segments:
        return Problem(record.source, record.row, "there is no text in it")
    # The document keeps its hashes, and so the coordinator need not compute them.
    _ = document.hash
    pages = ((record.url, record.page.pack()),)
    return Observation(record.origin.names[0], record.url, record.time, pages, document, verdict)
