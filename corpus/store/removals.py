"""Takes observations and sites out of the store, and then all that only they gave rise to.

The rows go in one transaction, which also notes the two steps that are left: wiping the file, and a rebuild.
"""

from collections.abc import Collection
from dataclasses import dataclass

from policytopics.corpus.store import confirmations, generations, imports, lemmas, observations, sites, wiping
from policytopics.corpus.store.connection import Store, id_list

_GIVEN = "(select value from json_each(?))"
# For each kind of item that a stage can have: whether it is gone.
_ITEM_IS_GONE = {
    "segment": "item in gone_segments",
    "document": "item in gone_documents",
    "pair": "(item >> 32 in gone_documents or item & 4294967295 in gone_documents)",
}


@dataclass(frozen=True)
class Detached:
    """The observations and sites that a removal takes away.

    :ivar sites: The sites that are gone altogether.
    :ivar shortened: The sites that keep other observations.
    :ivar crawled: Those of both kinds that were on a site list.
    :ivar observations, versions: How many went.
    :ivar first_seen, last_seen: The dates of the first and the last of those observations.
    :ivar documents: The number of texts that went with them.
    :ivar shared_documents: The number that stay, because another site or version has them.
    """

    sites: list[str]
    shortened: list[str]
    crawled: list[str]
    observations: int
    versions: int
    first_seen: str | None
    last_seen: str | None
    documents: int
    shared_documents: int


def detach(store: Store, observation_ids: Collection[int], site_ids: Collection[int]) -> Detached:
    """Delete these observations, these sites with all of theirs, and any imported site that is left with none."""
    of_sites = store.column(f"select id from observations where site_id in {_GIVEN}", [id_list(site_ids)])
    ids = {*observation_ids, *of_sites}
    going = [id_list(ids)]
    rows = store.execute(f"select site_id, document_id, time from observations where id in {_GIVEN}", going).fetchall()
    touched = {*site_ids, *(row[0] for row in rows)}
    times = sorted([*(row[2] for row in rows if row[2]), *confirmations.withdraw(store, ids)])
    documents, versions_before = {row[1] for row in rows}, _version_count(store, touched)

    for table in ("observation_pages", "repeated_observations"):
        store.execute(f"delete from {table} where observation_id in {_GIVEN}", going)
    store.execute(f"delete from observations where id in {_GIVEN}", going)
    observations.derive_versions(store, touched)
    named = store.execute(
        f"""select id, name, host is not null, exists (select 1 from observations where site_id = sites.id)
        from sites where id in {_GIVEN} order by name""",
        [id_list(touched)],
    ).fetchall()
    gone = {id_: name for id_, name, is_listed, has_more in named if id_ in site_ids or not (is_listed or has_more)}
    sites.keep_pauses(store, gone)
    for table in ("outcomes", "imported_columns", "families", "listed_sites"):
        store.execute(f"delete from {table} where site_id in {_GIVEN}", [id_list(gone)])
    store.execute(
        f"""delete from host_waits where host in (select host from sites where id in {_GIVEN})
        and not exists (select 1 from sites where host = host_waits.host and id not in {_GIVEN})""",
        [id_list(gone)] * 2,
    )
    store.execute(f"delete from sites where id in {_GIVEN}", [id_list(gone)])

    shared = store.value(
        f"select count(distinct document_id) from observations where document_id in {_GIVEN}", [id_list(documents)]
    )
    return Detached(
        sites=list(gone.values()),
        shortened=[name for id_, name, _, _ in named if id_ not in gone],
        crawled=[name for _, name, is_listed, _ in named if is_listed],
        observations=len(rows),
        versions=max(0, versions_before - _version_count(store, touched)),
        first_seen=times[0] if times else None,
        last_seen=times[-1] if times else None,
        documents=len(documents) - shared,
        shared_documents=shared,
    )


def _version_count(store: Store, site_ids: Collection[int]) -> int:
    return int(store.value(f"select count(*) from versions where site_id in {_GIVEN}", [id_list(site_ids)]))


def delete_unused(store: Store) -> None:
    """Delete the text that no observation shows, with all that was derived from it. Runs in `detach`'s transaction."""
    # That includes what an earlier extractor made of the pages.
    store.execute(
        "create temp table gone_documents as select id from documents except select document_id from observations"
    )
    generations.note_removal(
        store, store.value("select min(position) from admissions where document_id in gone_documents")
    )
    _delete_with_dependants(store, "documents")
    store.execute(
        "create temp table gone_segments as select id from segments except select segment_id from document_segments"
    )
    store.execute(
        """insert into segments_fts (segments_fts, rowid, heading, text)
        select 'delete', id, heading, text from segments where id in gone_segments"""
    )
    _delete_with_dependants(store, "segments")
    for stage, kind in store.execute("select id, item_kind from stages").fetchall():
        if kind in _ITEM_IS_GONE:
            store.execute(f"delete from stage_results where stage_id = ? and {_ITEM_IS_GONE[kind]}", [stage])
    store.execute("drop table gone_documents")
    store.execute("drop table gone_segments")
    store.execute("delete from pages where id not in (select page_id from observation_pages)")
    imports.delete_unused(store)
    _hand_on_admissions(store)
    lemmas.delete_unused(store)
    observations.count_removal(store)
    wiping.ask(store)


def _delete_with_dependants(store: Store, table: str) -> None:
    """Delete the rows in `gone_TABLE`, and those of every table that refers to them."""
    dependants = store.execute(
        """select t.name, k."from" from sqlite_master t, pragma_foreign_key_list(t.name) k
        where t.type = 'table' and k."table" = ?""",
        [table],
    )
    for name, column in [*dependants, (table, "id")]:
        store.execute(f'delete from "{name}" where "{column}" in gone_{table}')


def _hand_on_admissions(store: Store) -> None:
    """Give a document or a template that removed text brought first to the next that has it."""
    store.execute(
        """update admissions
        set site_id = (select min(site_id) from observations where document_id = admissions.document_id)
        where not exists (
            select 1 from observations where document_id = admissions.document_id and +site_id = admissions.site_id)"""
    )
    store.execute("delete from templates where position not in (select position from admissions)")
    counted = store.column(
        "select document_id from admissions join document_counts using (document_id) order by position"
    )
    lemmas.add_templates(store, counted)
