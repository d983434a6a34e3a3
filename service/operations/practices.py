"""`practices`: the table of sites by practices, read from what `update` has stored."""

from collections import Counter, defaultdict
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
    DocumentPractices,
    Evidence,
    PracticeFinder,
    SegmentStatements,
    StatedPractice,
    Statement,
    unpacked_stance,
)
from policytopics.analysis.trends import Series, having_series
from policytopics.corpus.arrays import Ints
from policytopics.corpus.errors import InputError
from policytopics.corpus.store import Store, documents, eligible, practices, results, reusable, sites
from policytopics.operations.languages import require_english
from policytopics.storage import Folder


@dataclass(frozen=True)
class SitePractice:
    """What a site's current policy says of one practice.

    :ivar site: The site's name.
    :ivar practice, stance, values, evidence: As in a `StatedPractice`.
    """

    site: str
    practice: str
    stance: str
    values: list[str]
    evidence: list[Evidence]


def practice_ids(finder: PracticeFinder, names: Iterable[str] = ()) -> list[str]:
    """The practices that a user means by these names, or all. `shares:*` means all that begin with `shares:`."""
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
    """The workspace's finder, once `update` has stored all that it finds."""
    require_english(store, "practices")
    finder = folder.practice_finder()
    if not DocumentPractices(finder).has_run(store):
        if results.version(store, DocumentPractices.name) is None:
            folder.require_models(store)
        raise InputError("the policies have not been read for the present practices yet: run `policytopics update`")
    return finder


def read_versions(store: Store, site_id: int | None = None) -> list[practices.ReadVersion]:
    return practices.read_versions(store, results.position(store, DocumentPractices.name), site_id)


def current_versions(store: Store, site_id: int | None = None) -> list[practices.ReadVersion]:
    return [version for version in read_versions(store, site_id) if version.is_current]


def stored_practices(store: Store, document: int, ids: Sequence[str]) -> Iterator[StatedPractice]:
    """What one document says of each of these practices, the silent ones too."""
    rows = {row[0]: row for row in practices.of_document(store, document)}
    segment_at = cache(partial(documents.segment_at, store, document))
    for id_ in ids:
        yield unpacked_stance(rows[id_]).quoted(segment_at) if id_ in rows else StatedPractice(id_, SILENT, [], [])


def stated_in(store: Store, finder: PracticeFinder, document: int) -> list[StatedPractice]:
    """The practices on which a stored document is not silent."""
    return [stated for stated in stored_practices(store, document, practice_ids(finder)) if stated.stance != SILENT]


def site_practices(
    folder: Folder, store: Store, site: str | None, practice: str | None, stance: str | None
) -> list[SitePractice]:
    finder, stances = ready_finder(folder, store), [checked_stance(stance)] if stance else STANCES
    ids = practice_ids(finder, [practice] if practice else [])
    versions = current_versions(store, sites.require(store, site) if site else None)
    if site and not versions:
        is_behind = eligible.unlearnt(store, results.position(store, DocumentPractices.name))
        remedy = "run `policytopics update`, or see" if is_behind else "see"
        raise InputError(f"{site} has no current policy in English that has been read; {remedy} `policytopics sites`")
    return [
        SitePractice(version.site, **vars(stated))
        for version in versions
        for stated in stored_practices(store, version.document, ids)
        if stated.stance in stances
    ]


def best_statements(folder: Folder, store: Store, practice: str, stance: str | None) -> dict[int, Statement]:
    """The surest statement of a practice in each segment that has one, by the segment's id, the surest first."""
    finder, sides = ready_finder(folder, store), [checked_stance(stance)] if stance else [YES, NO]
    if sides[0] not in (YES, NO):
        raise InputError(f"a sentence says yes or no; for sites that are {stance}, use `policytopics practices`")
    stage = SegmentStatements(finder)
    found = (pair for id_ in practice_ids(finder, [practice]) for pair in stage.of_practice(store, id_))
    best: dict[int, Statement] = {}
    for segment, statement in sorted(found, key=lambda pair: -pair[1].margin):
        if statement.stance in sides:
            best.setdefault(segment, statement)
    return best


def stances_by_document(store: Store) -> defaultdict[int, dict[str, str]]:
    """Each document's stances by practice, without the silent ones."""
    found: defaultdict[int, dict[str, str]] = defaultdict(dict)
    # The same few strings come a million times.
    shared: dict[str, str] = {}
    for document, practice, stance in practices.stances(store):
        found[document][shared.setdefault(practice, practice)] = shared.setdefault(stance, stance)
    return found


@dataclass(frozen=True)
class StoredStances:
    """The policies that have been `read` for practices, and those that have `stated` each stance on each."""

    read: Ints
    stated: Mapping[tuple[str, str], Ints]

    def taking(self, practice: str, stances: Iterable[str]) -> Ints:
        """The documents that take any of these stances, of which silence may be one."""
        own = {stance: self.stated.get((practice, stance), self.read[:0]) for stance in (YES, NO, MIXED)}
        own[SILENT] = self.read[~np.isin(self.read, np.concatenate(list(own.values())))]
        return np.concatenate([own[stance] for stance in stances])


@reusable
def stored_stances(store: Store) -> StoredStances:
    position = results.position(store, DocumentPractices.name)
    read = [document for document, admitted in eligible.counted(store).items() if admitted <= position]
    stated = {(id_, stance): np.array(ids) for id_, stance, ids in practices.documents_by_stance(store)}
    return StoredStances(np.array(read, np.int64), stated)


def stance_counts(store: Store, finder: PracticeFinder) -> dict[str, dict[str, int]] | None:
    """How many sites take each stance on each practice, or None if that has not been stored."""
    if not _is_stored(store, finder):
        return None
    versions, stances = current_versions(store), stances_by_document(store)
    counts = Counter(pair for version in versions for pair in stances[version.document].items())
    stated = {id_: {stance: counts[id_, stance] for stance in (YES, NO, MIXED)} for id_ in practice_ids(finder)}
    return {id_: own | {SILENT: len(versions) - sum(own.values())} for id_, own in stated.items()}


def practice_series(folder: Folder, store: Store, names: Sequence[str]) -> list[Series]:
    """For trends: whether each document affirms each practice. Of those in `names`, each stance apart."""
    finder = ready_finder(folder, store) if names else folder.practice_finder()
    if not _is_stored(store, finder):
        return []
    stances = stored_stances(store)
    lines: list[tuple[str, str, tuple[str, ...]]]
    if not names:
        lines = [(id_, id_, (YES, MIXED)) for id_ in practice_ids(finder)]
    else:
        ids = practice_ids(finder, names)
        lines = [(f"{id_} ({stance})", id_, (stance,)) for id_ in ids for stance in STANCES]
    return [having_series("practice", name, stances.read, stances.taking(id_, counted)) for name, id_, counted in lines]


def _is_stored(store: Store, finder: PracticeFinder) -> bool:
    return eligible.is_english(store) and DocumentPractices(finder).has_run(store)
