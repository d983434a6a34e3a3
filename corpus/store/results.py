"""What each stage has computed: its version, how far it has come, and its results."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from policytopics.corpus.store.connection import Store, id_list
from policytopics.corpus.store.eligible import IN_LANGUAGE


def _id(store: Store, stage: str) -> int | None:
    found: int | None = store.value("select id from stages where name = ?", [stage])
    return found


def version(store: Store, stage: str) -> str | None:
    found: str | None = store.value("select version from stages where name = ?", [stage])
    return found


def position(store: Store, stage: str) -> int:
    """The stage has finished all that was admitted up to this position."""
    return int(store.value("select position from stages where name = ?", [stage]))


def restart(store: Store, stage: str, new_version: str, item_kind: str, tables: Iterable[str]) -> None:
    """Delete the stage's results, in the shared table and in its own."""
    with store.transaction():
        store.execute("delete from stage_results where stage_id = ?", [_id(store, stage)])
        for table in tables:
            store.execute(f"delete from {table}")
        store.execute(
            """insert into stages values (null, :stage, :version, 0, :kind)
            on conflict (name) do update set version = :version, position = 0, item_kind = :kind""",
            {"stage": stage, "version": new_version, "kind": item_kind},
        )


def advance(store: Store, stage: str, new_position: int) -> None:
    store.execute("update stages set position = ? where name = ?", [new_position, stage])


def add(store: Store, stage: str, items: Iterable[int], values: Iterable[Any]) -> None:
    stage_id = _id(store, stage)
    rows = ((stage_id, item, value) for item, value in zip(items, values, strict=True))
    store.insert_many("stage_results", rows)


def get(store: Store, stage: str, items: Iterable[int]) -> list[Any]:
    """The result for each item, or None where there is none."""
    return store.column(
        """select (select result from stage_results where stage_id = ? and item = j.value) from json_each(?) j""",
        [_id(store, stage), id_list(items)],
    )


def containing(store: Store, stage: str, text: str) -> Iterator[tuple[int, str]]:
    """Each item whose result has this text in it, with that result."""
    return store.execute(
        "select item, result from stage_results where stage_id = ? and instr(result, ?)", [_id(store, stage), text]
    )


def finished(store: Store, stage: str) -> set[int]:
    return set(store.column("select item from stage_results where stage_id = ?", [_id(store, stage)]))


def missing_segments(store: Store, stage: str, tables: Sequence[str]) -> Sequence[int]:
    """The segments without a result, of the documents that were admitted after the stage's position."""
    rows = store.execute(
        f"""select distinct p.segment_id from admissions a cross join documents d on d.id = a.document_id
        cross join document_segments p on p.document_id = d.id
        where a.position > :position and {IN_LANGUAGE} and not {_has_result("p", "segment_id", tables)} order by 1""",
        {"stage": _id(store, stage), "position": position(store, stage)},
    )
    return array("q", chain.from_iterable(rows))


def missing_documents(store: Store, stage: str, tables: Sequence[str]) -> Sequence[int]:
    """The documents without a result that were admitted after the stage's position, in that order."""
    return store.column(
        f"""select a.document_id from admissions a cross join documents d on d.id = a.document_id
        where a.position > :position and {IN_LANGUAGE} and not {_has_result("a", "document_id", tables)}
        order by a.position""",
        {"stage": _id(store, stage), "position": position(store, stage)},
    )


def _has_result(outer: str, column: str, tables: Sequence[str]) -> str:
    if tables:
        return f"exists (select 1 from {tables[0]} own where own.{column} = {outer}.{column})"
    return f"exists (select 1 from stage_results where stage_id = :stage and item = {outer}.{column})"
