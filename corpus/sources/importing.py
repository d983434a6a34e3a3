"""Imports records into the store, a few chunks to a transaction."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from policytopics.corpus.document import Document
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import extract_pages, is_policy
from policytopics.corpus.runtime import Progress, Workers, log
from policytopics.corpus.sources.problems import Problem, Problems, Skipped
from policytopics.corpus.sources.records import Item, Record
from policytopics.corpus.sources.web_archives import is_archived_policy, under_own_name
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
    is_archived: bool


def import_records(store: Store, workers: Workers, items: Iterable[Item], sources: Sequence[str]) -> ImportResult:
    """`sources` describe the import in the list of those that can be undone."""
    with Progress("Importing") as progress:
        importer = _Importer(store, progress, imports.begin(store, sources))
        chunks = workers.map(_read, _chunks(importer.new_records(items)))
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
        self.undated = Counter[str]()
        # The columns of the rows that have been read wait here until their sites are stored.
        self.waiting_columns: dict[str, dict[str, str]] = {}
        self.last_old_site = max(sites.all_ids(store), default=0)
        self.old_sites_changed: set[int] = set()

    def new_records(self, items: Iterable[Item]) -> Iterator[Record]:
        """Those that have to be read. The others are counted."""
        for item in self.problems.sift(items):
            if isinstance(item, Record) and item.columns:
                self.waiting_columns.setdefault(item.site, {}).update(item.columns)
            if isinstance(item, Skipped):
                self.result.skipped.append(str(item))
                log.warning("%s", item)
            elif item.is_archived and not item.page.body:
                self.result.not_policies += 1
            elif item.row and not item.is_archived and not item.page.body.strip():
                # Archives record the days on which a page was blank. That is no fault in the file, and no version.
                self.result.empty += 1
                log.warning("%s", Problem(item.source, item.row, "`text` is empty; skipped"))
            elif observations.exists(self.store, observations.key(item.site, item.url, item.time, [item.page.hash])):
                self.result.known += 1
                self.progress.advance()
            else:
                yield item

    def add(self, chunk: list[_Read]) -> None:
        self.result.not_policies += sum(read.outcome is None for read in chunk)
        archived, others = (
            list(self.problems.sift(read.outcome for read in chunk if read.outcome and read.is_archived == side))
            for side in (True, False)
        )
        added = self._store(others)
        # One at a time, since a page's name depends on those before it.
        added += sum(self._store([under_own_name(self.store, seen)]) for seen in archived)
        self._attach_columns(seen.site for seen in others)
        self.undated.update(seen.site for seen in others if seen.time is None)
        self.result.added += added
        self.result.known += len(archived) + len(others) - added
        self.progress.advance(len(chunk))

    def _store(self, seen: Sequence[Observation]) -> int:
        return observations.add(self.store, seen, import_id=self.import_id)

    def _attach_columns(self, names: Iterable[str]) -> None:
        for name in names:
            if (cells := self.waiting_columns.pop(name, None)) and (site_id := sites.id_of(self.store, name)):
                changes = columns.attach(self.store, site_id, cells)
                imports.note_columns(self.store, self.import_id, changes)
                if changes and site_id <= self.last_old_site:
                    self.old_sites_changed.add(site_id)

    def finish(self) -> ImportResult:
        with self.store.transaction():
            self._attach_columns(list(self.waiting_columns))
            was_empty = imports.forget_if_empty(self.store, self.import_id)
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
            import_id=None if was_empty else self.import_id,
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


def _read(records: list[Record]) -> list[_Read]:
    return [
        _Read(_archived(record) if record.is_archived else _given(record), record.is_archived) for record in records
    ]


def _given(record: Record) -> Observation | Problem:
    try:
        document = extract_pages([record.page])
    except InputError as error:
        return Problem(record.source, record.row, str(error))
    if not document.segments:
        return Problem(record.source, record.row, "there is no text in it")
    return _observation(record, document, is_policy(document))


def _archived(record: Record) -> Observation | Problem | None:
    """An archive holds pages of every kind, so one that cannot be read is only one more that is no policy."""
    try:
        document = extract_pages([record.page])
    except InputError:
        return None
    verdict = is_policy(document)
    if not is_archived_policy(str(record.url), document, verdict):
        return None
    if record.is_cut_short:
        return Problem(record.source, record.row, f"the archive holds only the beginning of {record.url}")
    return _observation(record, document, verdict)


def _observation(record: Record, document: Document, verdict: bool | None) -> Observation:
    # The document keeps its hashes, and so the coordinator need not compute them.
    _ = document.hash
    pages = ((record.url, record.page.pack()),)
    return Observation(record.site, record.url, record.time, pages, document, verdict)
