"""The append-only log of text admitted to training, and the selections that the models learn from it."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from policytopics.corpus.store import eligible
from policytopics.corpus.store.connection import Store, id_list
from policytopics.corpus.store.eligible import ELIGIBLE, HAS_PROSE, IN_LANGUAGE


@dataclass(frozen=True)
class Selection:
    """Distinct documents, each with a site that shows it, and one segment of each template, up to `position`.

    `origins` has the site that brought each of the segments.
    """

    documents: Sequence[int]
    sites: Sequence[int]
    segments: Sequence[int]
    position: int
    origins: Sequence[int] = ()


def admit(store: Store) -> int:
    """Append each eligible document that is not yet in the log, the earliest first. Returns how many.

    Ties go by the site's name and then by the text, so that the order of a file's rows does not matter.
    """
    with store.transaction():
        return store.execute(
            f"""insert into admissions (document_id, site_id)
            select id, site_id from (
                select d.id, d.hash, v.site_id, min(coalesce(v.first_seen, '') || ' ' || s.name) as earliest
                from documents d join versions v on v.document_id = d.id join sites s on s.id = v.site_id
                where {ELIGIBLE} and not exists (select 1 from admissions where document_id = d.id) group by d.id
            ) order by earliest, hash"""
        ).rowcount


def admit_reread(store: Store, old: int, new: int) -> None:
    """Admit what a newer extractor made of an admitted document, as text that has been learnt.

    A translation is new text, and is left to `admit`.
    """
    store.execute(
        """insert into admissions (document_id, site_id, reread) select :new, site_id, 1 from admissions
        where document_id = :old and not exists (select 1 from admissions where document_id = :new)
        and (select count(distinct language) from documents where id in (:old, :new)) = 1""",
        {"new": new, "old": old},
    )


def by_site(store: Store, document_ids: Iterable[int]) -> list[int]:
    """The admitted documents in another order, in which each site's versions stand together."""
    return store.column(
        """select a.document_id from json_each(?) j cross join admissions a on a.document_id = j.value
        order by a.site_id, a.position""",
        [id_list(document_ids)],
    )


def end(store: Store) -> int:
    """The last position that was given out, whether or not its document has been removed since."""
    return int(store.value("select seq from sqlite_sequence where name = 'admissions'") or 0)


def since(store: Store, position: int) -> Selection:
    """Select what was admitted after `position`."""
    rows = store.execute(
        f"""select document_id, site_id from admissions a join documents d on d.id = a.document_id
        where position > ? and not reread and {ELIGIBLE} and {HAS_PROSE} order by position""",
        [position],
    ).fetchall()
    segments = store.execute(
        f"""select t.segment_id, a.site_id from templates t join admissions a using (position)
        join documents d on d.id = a.document_id
        where t.position > ? and not reread and {ELIGIBLE} order by t.position, t.template""",
        [position],
    )
    return _selection(store, dict(rows), segments)


def current(store: Store) -> Selection:
    """Select each site's current policy, in the order of their names, whatever else the store has held."""
    site_of: dict[int, int] = {}
    for policy in sorted(eligible.current_policies(store), key=lambda policy: policy.site):
        site_of.setdefault(policy.document, policy.site_id)
    firsts = store.execute(
        """select l.segment_id, j.value, min((j.key << 32) + p.position) from json_each(?) j
        cross join document_segments p on p.document_id = j.value
        cross join segment_tokens l on l.segment_id = p.segment_id
        where l.template is not null group by l.template order by 3""",
        [id_list(site_of)],
    )
    return _selection(store, site_of, ((segment, site_of[document]) for segment, document, _ in firsts))


def _selection(store: Store, site_of: Mapping[int, int], brought: Iterable[tuple[int, int]]) -> Selection:
    """Make a selection from each document's site, and pairs of a segment and its origin."""
    numbers = array("q", chain.from_iterable(brought))
    return Selection(list(site_of), list(site_of.values()), numbers[::2], end(store), numbers[1::2])


def sample(store: Store, size: int) -> list[int]:
    """Draw learnt segments at random. Templates are hashes, so the first are a sample that changes little."""
    return store.column("select segment_id from templates order by template limit ?", [size])


def origins(store: Store, segment_ids: Iterable[int]) -> list[int]:
    """For each of these prose segments, the site that first brought its template."""
    return store.column(
        """select a.site_id from json_each(?) j cross join segment_tokens l on l.segment_id = j.value
        cross join templates t on t.template = l.template cross join admissions a on a.position = t.position""",
        [id_list(segment_ids)],
    )


def new_shares(store: Store, document_ids: Iterable[int], position: int) -> list[float]:
    """For each document, the share of its prose segments whose templates first came after this position."""
    return store.column(
        """select (select coalesce(avg(t.position > ?), 0) from document_segments p
            cross join segment_tokens l on l.segment_id = p.segment_id cross join templates t on t.template = l.template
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


def site_numbers(store: Store, rebuilt_at: int) -> dict[int, int]:
    """Number the sites from 1: by name those that were admitted up to this position, and then the later ones.

    A site keeps its number from one update to the next, and the order of a file's rows does not change it.
    """
    return dict(
        store.execute(
            """select id, row_number() over (order by max(first, ?) nulls last, name) from sites
            left join (select site_id, min(position) as first from admissions group by 1) on site_id = id""",
            [rebuilt_at],
        )
    )


def site_count(store: Store) -> int:
    sql = f"select count(distinct site_id) from admissions join documents d on d.id = document_id where {IN_LANGUAGE}"
    return int(store.value(sql))
