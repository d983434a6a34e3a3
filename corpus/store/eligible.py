"""The documents that are eligible for the models: the policies in the workspace's language."""

from collections.abc import Mapping
from dataclasses import dataclass

from policytopics.corpus.store.connection import Store
from policytopics.corpus.store.memo import memoized

# Conditions on `documents d`. The classifier abstains on all but English, and then a document counts as a policy.
IN_LANGUAGE = "d.language = (select value from state where key = 'language')"
ELIGIBLE = f"{IN_LANGUAGE} and coalesce(d.overruled, d.is_policy, 1)"
HAS_PROSE = "exists (select 1 from document_counts where document_id = d.id and length(lemma_ids))"


@dataclass(frozen=True)
class Policy:
    """A site's current policy."""

    site_id: int
    site: str
    document: int


def language(store: Store) -> str:
    """The code of the language that the models learn."""
    return str(store.state("language"))


def is_english(store: Store) -> bool:
    return language(store) == "en"


def language_counts(store: Store) -> dict[str, int]:
    """How many documents there are in each language, the commonest first."""
    return dict(store.execute("select language, count(*) from documents group by 1 order by 2 desc, 1"))


def change_language(store: Store, code: str) -> None:
    """Set the language. No generation is current afterwards, since none has learnt it."""
    with store.transaction():
        store.set_state("language", code)
        store.execute("delete from state where key = 'generation'")


@memoized
def counted(store: Store) -> Mapping[int, int]:
    """The position in the admissions of each eligible document whose prose has been counted."""
    rows = store.execute(
        f"""select d.id, a.position from admissions a join documents d on d.id = a.document_id
        where {ELIGIBLE} and {HAS_PROSE}"""
    )
    return dict(rows)


def current_policies(store: Store) -> list[Policy]:
    """Each site's current version, where that is eligible and has prose that has been counted."""
    rows = store.execute(
        f"""select s.id, s.name, d.id from sites s join documents d on d.id = s.document_id
        where {ELIGIBLE} and {HAS_PROSE} order by s.id"""
    )
    return [Policy(*row) for row in rows]


def sites_by_document(store: Store) -> dict[int, list[str]]:
    """For each of the `current_policies`, the sites that show it."""
    shown: dict[int, list[str]] = {}
    for policy in current_policies(store):
        shown.setdefault(policy.document, []).append(policy.site)
    return shown


def kept_out(store: Store) -> tuple[int, int]:
    """How many documents are kept out of the models for their language, and how many as not policies."""
    other_language, not_policies = store.execute(
        f"""select total(not {IN_LANGUAGE}), total({IN_LANGUAGE} and not ({ELIGIBLE})) from documents d
        where exists (select 1 from versions where document_id = d.id)"""
    ).fetchone()
    return int(other_language), int(not_policies)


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
