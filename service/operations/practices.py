"""`practices`: the table of sites by practices, read from what `update` has stored."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, partial

import numpy as np

from policytopics.analysis.statements import (
    MIXED,
    NO,
    SILENT,
    STANCES,
    YES,
    ClosestPassage,
    DocumentPractices,
    Evidence,
    PracticeFinder,
    PracticeStatement,
    SegmentStatements,
    StatedPractice,
    closest_spans,
    unpacked_stance,
)
from policytopics.analysis.trends import Series
from policytopics.corpus.arrays import Ints
from policytopics.corpus.document import Document
from policytopics.corpus.errors import InputError
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.stages import stored_sentences
from policytopics.corpus.store import Store, documents, eligible, memoized, practices, results, sites
from policytopics.operations.readiness import is_ready, require_ready
from policytopics.storage import Folder

# From affirming to silence, as lists are sorted.
STANCE_ORDER = (YES, MIXED, NO, SILENT)


@dataclass(frozen=True)
class SitePractice:
    """What a site's current policy says of one practice.

    :ivar site: The site's name.
    :ivar practice, stance, values, evidence: As in a `StatedPractice`.
    :ivar closest: For a silent stance, the closest passage. It is looked for if one site or only silence is asked for.
    """

    site: str
    practice: str
    stance: str
    values: list[str]
    evidence: list[Evidence]
    closest: ClosestPassage | None = None


@dataclass(frozen=True)
class StanceTable:
    """Every policy's stance on every practice, from which all counts, lists and trends are read.

    For each practice, `by_document` has at a document's id the stance's place in `STANCE_ORDER`. It has -1 for a
    document that has not been read, and as its last entry, which stands for all greater ids.
    """

    by_document: Mapping[str, Ints]

    def codes(self, practice: str, document_ids: Sequence[int] | Ints) -> Ints:
        return self.by_document[practice].take(np.asarray(document_ids, np.int64), mode="clip")

    def stances(self, practice: str, document_ids: Sequence[int] | Ints) -> list[str]:
        """Return the stance of each of these documents, which must have been read."""
        return [STANCE_ORDER[code] for code in self.codes(practice, document_ids).tolist()]

    def counts(self, practice: str, document_ids: Sequence[int] | Ints) -> dict[str, int]:
        codes = self.codes(practice, document_ids)
        return {stance: int((codes == STANCE_ORDER.index(stance)).sum()) for stance in STANCES}

    def series(self, name: str, practice: str, stances: Iterable[str]) -> Series:
        """Return, for trends, whether each document takes any of these stances."""
        codes = self.by_document[practice]
        read = np.flatnonzero(codes >= 0)
        return Series.from_values("practice", name, read, np.isin(codes[read], list(map(STANCE_ORDER.index, stances))))


@memoized
def stance_table(store: Store, finder: PracticeFinder) -> StanceTable:
    """Read the stored stances. The table has no practice at all if they are not this finder's."""
    if not is_ready(store, DocumentPractices(finder)):
        return StanceTable({})
    position = results.position(store, DocumentPractices.name)
    read = [document for document, admitted in eligible.counted(store).items() if admitted <= position]
    silent = np.full(max(read, default=0) + 2, -1, np.int8)
    silent[read] = STANCE_ORDER.index(SILENT)
    by_document = {practice.id: silent.copy() for practice in finder.practices}
    for practice, stance, document_ids in practices.documents_by_stance(store):
        ids = np.array(document_ids)
        by_document[practice][ids[silent.take(ids, mode="clip") >= 0]] = STANCE_ORDER.index(stance)
    return StanceTable(by_document)


def practice_ids(finder: PracticeFinder, names: Iterable[str] = ()) -> list[str]:
    """Return the ids that a user means by these names, or all. `shares:*` means all that begin with `shares:`."""
    known = [practice.id for practice in finder.practices]
    meant = []
    for name in names:
        wanted = name.strip().lower().replace("_", "-").replace("honors", "honours")
        found = [id_ for id_ in known if id_ in (wanted, name) or (wanted[-1:] == "*" and id_.startswith(wanted[:-1]))]
        if not found:
            close = get_close_matches(wanted, known, 1)
            hint = f"did you mean `{close[0]}`? " if close else ""
            raise InputError(f"there is no practice {name!r}; {hint}`policytopics practices list` lists them")
        meant += found
    return list(dict.fromkeys(meant)) or known


def checked_stance(stance: str) -> str:
    if stance.lower() not in STANCES:
        raise InputError(f"the stance is yes, no, mixed or silent, not {stance!r}")
    return stance.lower()


def ready_finder(folder: Folder, store: Store) -> PracticeFinder:
    """Return the workspace's finder, once `update` has stored all that it finds."""
    finder = folder.practice_finder()
    require_ready(folder, store, DocumentPractices(finder), "practices")
    return finder


def read_versions(store: Store, site_id: int | None = None) -> list[practices.ReadVersion]:
    return practices.read_versions(store, results.position(store, DocumentPractices.name), site_id)


def current_versions(store: Store, site_id: int | None = None) -> list[practices.ReadVersion]:
    return [version for version in read_versions(store, site_id) if version.is_current]


def stored_practices(store: Store, document: int, ids: Sequence[str]) -> Iterator[StatedPractice]:
    """Yield what one document says of each of these practices, the silent ones too."""
    rows = {row[0]: row for row in practices.of_document(store, document)}
    segment_at = cache(partial(documents.segment_at, store, document))
    for id_ in ids:
        yield unpacked_stance(rows[id_]).quoted(segment_at) if id_ in rows else StatedPractice(id_, SILENT, [], [])


def stated_in(store: Store, finder: PracticeFinder, id_: int, document: Document) -> list[StatedPractice]:
    """Return the practices on which the stored document with this id is not silent."""
    rows = {row[0]: row for row in practices.of_document(store, id_)}
    stances = (unpacked_stance(rows[practice.id]) for practice in finder.practices if practice.id in rows)
    return [stance.quoted(document.segments.__getitem__) for stance in stances]


def site_practices(
    folder: Folder, store: Store, site: str | None, practice: str | None, stance: str | None
) -> list[SitePractice]:
    finder, stances = ready_finder(folder, store), [checked_stance(stance)] if stance else STANCES
    ids = practice_ids(finder, [practice] if practice else [])
    found: list[SitePractice] = []
    for version in asked_versions(store, site):
        rows = [stated for stated in stored_practices(store, version.document, ids) if stated.stance in stances]
        silent = [stated.practice for stated in rows if stated.stance == SILENT and (site or stance)]
        closest = _closest(store, finder, version.document, silent) if silent else {}
        found += (SitePractice(version.site, **vars(stated), closest=closest.get(stated.practice)) for stated in rows)
    return found


def asked_versions(store: Store, site: str | None) -> list[practices.ReadVersion]:
    """Return the current version of the site that a user has named, or of every site."""
    versions = current_versions(store, sites.require(store, site) if site else None)
    if site and not versions:
        is_behind = eligible.unlearnt(store, results.position(store, DocumentPractices.name))
        remedy = "run `policytopics update`, or see" if is_behind else "see"
        raise InputError(f"{site} has no current policy in English that has been read; {remedy} `policytopics sites`")
    return versions


def _closest(store: Store, finder: PracticeFinder, document: int, ids: Sequence[str]) -> dict[str, ClosestPassage]:
    sentences = stored_sentences(store, ENGLISH, documents.segment_ids(store, document))
    [spans] = closest_spans(finder.own, sentences, np.array([0, len(sentences.segments)]))
    return {id_: ClosestPassage.at(sentences.segments, spans[id_]) for id_ in ids if id_ in spans}


def best_statements(folder: Folder, store: Store, practice: str, stance: str | None) -> dict[int, PracticeStatement]:
    """Return by each segment's id its surest statement of a practice, if it has any, the surest first."""
    finder, sides = ready_finder(folder, store), [checked_stance(stance)] if stance else [YES, NO]
    if sides[0] not in (YES, NO):
        raise InputError(f"a sentence says yes or no; for sites that are {stance}, use `policytopics practices`")
    stage = SegmentStatements(finder)
    found = (pair for id_ in practice_ids(finder, [practice]) for pair in stage.of_practice(store, id_))
    best: dict[int, PracticeStatement] = {}
    for segment, statement in sorted(found, key=lambda pair: -pair[1].margin):
        if statement.stance in sides:
            best.setdefault(segment, statement)
    return best


def practice_series(folder: Folder, store: Store, names: Sequence[str]) -> list[Series]:
    """Return a series for each stance on the practices with these names or, without any, for affirming each."""
    if not names:
        table = stance_table(store, folder.practice_finder())
        return [table.series(id_, id_, (YES, MIXED)) for id_ in table.by_document]
    finder = ready_finder(folder, store)
    table, ids = stance_table(store, finder), practice_ids(finder, names)
    return [table.series(f"{id_} ({stance})", id_, [stance]) for id_ in ids for stance in STANCES]
