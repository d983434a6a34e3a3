"""The append-only log of text admitted to training, and the selections that the models learn from it."""

import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from policytopics.corpus.store import eligible
from policytopics.corpus.store.connection import Store, id_list
from policytopics.corpus.store.eligible import ELIGIBLE, HAS_PROSE, IN_LANGUAGE


@dataclass(frozen=True)
class Selection:
    """Distinct documents, each with a site that shows it, and one segment of each template, up to `position`."""

    documents: Sequence[int]
    sites: Sequence[int]
    segments: Sequence[int]
    position: int


def admit(store: Store) -> int:
    """Append each eligible document that is not yet in the log, the earliest first. Returns how many."""
    with store.transaction():
        return store.execute(
            f"""insert into admissions (document_id, site_id)
            select d.id, min(v.site_id) from documents d join versions v on v.document_id = d.id
            where {ELIGIBLE} and not exists (select 1 from admissions where document_id = d.id)
            group by d.id order by min(v.first_seen), d.id"""
        ).rowcount


def admit_reread(store: Store, old: int, new: int) -> None:
    """Admit what a newer extractor made of an admitted document, as text that has been learnt."""
    store.execute(
        """insert or ignore into admissions (document_id, site_id, reread)
        select ?, site_id, 1 from admissions where document_id = ?""",
        [new, old],
    )


def by_site(store: Store, document_ids: Iterable[int]) -> list[int]:
    """The admitted documents in another order, in which each site's versions stand together."""
    return store.column(
        """select a.document_id from json_each(?) j cross join admissions a on a.document_id = j.value
        order by a.site_id, a.position""",
        [id_list(document_ids)],
    )


def end(store: Store) -> int:
    return int(store.value("select coalesce(max(position), 0) from admissions"))


def since(store: Store, position: int) -> Selection:
    """What was admitted after `position`."""
    rows = store.execute(
        f"""select document_id, site_id from admissions a join documents d on d.id = a.document_id
        where position > ? and not reread and {ELIGIBLE} and {HAS_PROSE} order by position""",
        [position],
    ).fetchall()
    segments = store.execute(
        f"""select t.segment_id from templates t join admissions a using (position)
        join documents d on d.id = a.document_id
        where t.position > ? and not reread and {ELIGIBLE} order by 1""",
        [position],
    )
    return Selection(
        [row[0] for row in rows], [row[1] for row in rows], array("q", (row[0] for row in segments)), end(store)
    )


def current(store: Store) -> Selection:
    """Each site's current policy."""
    site_of = {policy.document: policy.site_id for policy in reversed(eligible.current_policies(store))}
    documents = sorted(site_of)
    segments = store.execute(
        """select min(l.segment_id) from json_each(?) j cross join document_segments p on p.document_id = j.value
        cross join segment_lemmas l on l.segment_id = p.segment_id
        where l.template is not null group by l.template order by 1""",
        [json.dumps(documents)],
    )
    return Selection(documents, [site_of[d] for d in documents], array("q", (row[0] for row in segments)), end(store))


def sample(store: Store, size: int) -> list[int]:
    """Learnt segments at random. Templates are hashes, so the first are a sample that changes little with time."""
    return sorted(store.column("select segment_id from templates order by template limit ?", [size]))


def origins(store: Store, segment_ids: Iterable[int]) -> Iterator[tuple[int, int]]:
    """For each of these prose segments, the site that first brought its template, and the template."""
    return store.execute(
        """select a.site_id, t.template from json_each(?) j cross join segment_lemmas l on l.segment_id = j.value
        cross join templates t on t.template = l.template cross join admissions a on a.position = t.position""",
        [id_list(segment_ids)],
    )


def new_shares(store: Store, document_ids: Iterable[int], position: int) -> list[float]:
    """For each document, the share of its prose segments whose templates first came after this position."""
    return store.column(
        """select (select coalesce(avg(t.position > ?), 0) from document_segments p
            cross join segment_lemmas l on l.segment_id = p.segment_id cross join templates t on t.template = l.template
            where p.document_id = j.value)
        from json_each(?) j order by j.key""",
        [position, id_list(document_ids)],
    )


def template_counts(store: Store, position: int) -> dict[int, int]:
    """How many templates each site has brought, up to this position."""
    rows = store.execute(
        """select a.site_id, count(*) from templates t cross join admissions a using (position)
        where t.position <= ? group by 1""",
        [position],
    )
    return dict(rows)


def site_count(store: Store) -> int:
    sql = f"select count(distinct site_id) from admissions join documents d on d.id = document_id where {IN_LANGUAGE}"
    return int(store.value(sql))
