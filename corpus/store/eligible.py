"""The documents that are eligible for the models: policies in their language."""

from dataclasses import dataclass

from policytopics.corpus.store.connection import Store


@dataclass(frozen=True)
class Policy:
    """A site's current policy."""

    site_id: int
    site: str
    document: int


def current_policies(store: Store) -> list[Policy]:
    """Each site's current version, where that is an English policy with prose that has been counted."""
    rows = store.execute(
        f"""select s.id, s.name, d.id from sites s join documents d on d.id = s.document_id
        where {ELIGIBLE} and {HAS_PROSE} order by s.id"""
    )
    return [Policy(*row) for row in rows]


# What the models may learn from, as a condition on `documents d`.
ELIGIBLE = "d.language = 'en' and coalesce(d.overruled, d.is_policy, 0)"
HAS_PROSE = "exists (select 1 from document_counts where document_id = d.id and length(lemma_ids))"


def kept_out(store: Store) -> tuple[int, int]:
    """How many documents are kept out of the models as not English, and how many as not policies."""
    other_language, not_policies = store.execute(
        f"""select total(language != 'en'), total(language = 'en' and not ({ELIGIBLE})) from documents d
        where exists (select 1 from versions where document_id = d.id)"""
    ).fetchone()
    return int(other_language), int(not_policies)


def document_ids(store: Store) -> set[int]:
    return set(store.column(f"select id from documents d where {ELIGIBLE}"))


def unlearnt(store: Store, position: int) -> bool:
    """Whether there is a policy that a generation at this position in the log has not seen."""
    return bool(
        store.value(
            f"""select 1 from versions v join documents d on d.id = v.document_id
            left join admissions a on a.document_id = d.id
            where {ELIGIBLE} and (a.position is null or (a.position > ? and {HAS_PROSE})) limit 1""",
            [position],
        )
    )
