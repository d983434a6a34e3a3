"""The register of generations, and the names that users give to topics."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from policytopics.corpus.store.connection import Store, now


@dataclass(frozen=True)
class GenerationRecord:
    id: int
    created: str
    position: int
    summary: dict[str, Any]
    pruned: bool


class Ancestor(NamedTuple):
    """A generation, and how far along the log it had learnt."""

    id: int
    position: int


def current_id(store: Store) -> int | None:
    found: int | None = store.state("generation")
    return found


def entries(store: Store) -> list[GenerationRecord]:
    rows = store.execute("select id, created, position, summary, pruned from generations order by id")
    return [GenerationRecord(row[0], row[1], row[2], json.loads(row[3]), bool(row[4])) for row in rows]


def lineage(store: Store, generation: int | None) -> list[Ancestor]:
    """The generation, its parent, and so on. It is empty if there is no such generation."""
    rows = store.execute(
        """with recursive line as (
            select id, position, summary from generations where id = ? union all
            select g.id, g.position, g.summary from line
            join generations g on g.id = json_extract(line.summary, '$.parent'))
        select id, position from line""",
        [generation],
    )
    return [Ancestor(*row) for row in rows]


def since_rebuild(store: Store) -> list[int]:
    """The current generation, its parent and so on, as far as the last that learnt from scratch."""
    return store.column(
        """with recursive line as (
            select id, summary from generations where id = ? union all
            select g.id, g.summary from line join generations g on g.id = json_extract(line.summary, '$.parent')
            where json_extract(line.summary, '$.kind') = 'update')
        select id from line""",
        [current_id(store)],
    )


def kept_ids(store: Store) -> list[int]:
    return store.column("select id from generations where not pruned order by id")


def pruned_ids(store: Store) -> list[int]:
    return store.column("select id from generations where pruned")


def summary(store: Store, generation: int) -> dict[str, Any]:
    return dict(json.loads(store.value("select summary from generations where id = ?", [generation])))


def current_summary(store: Store) -> dict[str, Any] | None:
    current = current_id(store)
    return None if current is None else summary(store, current)


def position(store: Store, generation: int | None = None) -> int:
    """How far along the log a generation has learnt, by default the current one."""
    return int(store.value("select position from generations where id = ?", [generation or current_id(store)]) or 0)


def last_id(store: Store) -> int:
    return int(store.value("select coalesce(max(id), 0) from generations"))


def begin(store: Store, generation: int) -> None:
    """Note that a generation's folder is being written, so that it is known for ours if it is never finished."""
    store.set_state("unfinished generation", generation)


def unfinished_id(store: Store) -> int | None:
    begun: int | None = store.state("unfinished generation")
    return begun if begun and begun > last_id(store) else None


def register(store: Store, generation: int, log_position: int, summary: dict[str, Any]) -> None:
    with store.transaction():
        store.execute(
            "insert into generations values (?, ?, ?, ?, 0)", [generation, now(), log_position, json.dumps(summary)]
        )
        make_current(store, generation)


def make_current(store: Store, generation: int) -> None:
    store.set_state("generation", generation)


def mark_pruned(store: Store, generation: int) -> None:
    store.execute("update generations set pruned = 1 where id = ?", [generation])


def note_removal(store: Store, log_position: int | None) -> None:
    """Note whether the models hold removed text. `log_position` is the first removed admission, if any."""
    if store.value("select 1 from generations where position >= ?", [log_position]):
        store.set_state("models hold removed text", 1)


def hold_removed_text(store: Store) -> bool:
    return bool(store.state("models hold removed text"))


def forget_all_but(store: Store, kept: int | None) -> None:
    """Prune the other generations, and take the words out of their summaries. Their topics' ids stay in use."""
    with store.transaction():
        for record in (record for record in entries(store) if record.id != kept):
            for topic in (topic for topics in record.summary["topics"].values() for topic in topics):
                topic.update(name="", words=[], phrases=[], opposite_words=[], opposite_phrases=[])
            emptied = json.dumps(record.summary | {"announced": []})
            store.execute("update generations set pruned = 1, summary = ? where id = ?", [emptied, record.id])
        store.execute("delete from state where key = 'generation' and value is not ?", [kept])
        store.execute("delete from state where key = 'models hold removed text'")


def topic_names(store: Store, model: str) -> dict[int, str]:
    return dict(store.execute("select topic, name from topic_names where model = ?", [model]))


def name_topic(store: Store, model: str, topic: int, name: str) -> None:
    store.execute("insert or replace into topic_names values (?, ?, ?)", [model, topic, name])
