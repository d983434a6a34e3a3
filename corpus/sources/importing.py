"""Imports records into the store, a chunk to a transaction."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import extract_pages, is_policy
from policytopics.corpus.runtime import Progress, Workers, log
from policytopics.corpus.sources.problems import Problem, Problems
from policytopics.corpus.sources.records import Record
from policytopics.corpus.store import Observation, Store, observations

_CHUNK_BYTES = 4_000_000
_CHUNK_RECORDS = 1000


@dataclass
class ImportResult:
    """Each record is `added`, `known` from before, `empty` or `failed`. `problems` describes the first failures."""

    added: int = 0
    known: int = 0
    empty: int = 0
    failed: int = 0
    problems: list[str] = field(default_factory=list)


def import_records(store: Store, workers: Workers, records: Iterable[Record | Problem]) -> ImportResult:
    result, problems = ImportResult(), Problems()

    def chunks() -> Iterator[list[Record]]:
        chunk, size = [], 0
        for record in problems.sift(records):
            if record.row and not record.page.body.strip():
                # Archives record the days on which a page was blank. That is no fault in the file, and no version.
                result.empty += 1
                log.warning("%s", Problem(record.source, record.row, "`text` is empty; skipped"))
                continue
            if observations.exists(store, observations.key(record.site, record.url, record.time, [record.page.hash])):
                result.known += 1
                progress.advance()
                continue
            chunk.append(record)
            size += len(record.page.body)
            if size >= _CHUNK_BYTES or len(chunk) >= _CHUNK_RECORDS:
                yield chunk
                chunk, size = [], 0
        if chunk:
            yield chunk

    with Progress("Importing") as progress:
        for read in workers.map(_observe, chunks()):
            good = list(problems.sift(read))
            added = observations.add(store, good)
            result.added += added
            result.known += len(good) - added
            progress.advance(len(read))
    result.failed, result.problems = problems.count, problems.first
    return result


def _observe(records: list[Record]) -> list[Observation | Problem]:
    return [_observation(record) for record in records]


def _observation(record: Record) -> Observation | Problem:
    try:
        document = extract_pages([record.page])
    except InputError as error:
        return Problem(record.source, record.row, str(error))
    if not document.segments:
        return Problem(record.source, record.row, "there is no text in it")
    pages = ((record.url, record.page.pack()),)
    return Observation(
        record.site, record.url, record.time, pages, document, is_policy(document), columns=record.columns
    )
