"""`status`: what the store holds, and what to do next."""

from dataclasses import dataclass

from policytopics.corpus.store import Store, documents, eligible, generations
from policytopics.storage import ADD_POLICIES


@dataclass(frozen=True)
class Status:
    """`not_english` and `not_policies` count the documents kept out of the models. `next_step` is advice in words.

    `not_english` counts those in any language but the workspace's `language`, whichever that is.
    """

    sites: int
    observations: int
    versions: int
    documents: int
    segments: int
    generation: int | None
    not_english: int
    not_policies: int
    next_step: str | None
    language: str


def status(store: Store) -> Status:
    totals, summary = documents.totals(store), generations.current_summary(store)
    step = None
    if not totals["documents"]:
        step = "`policytopics sites` says why no policy was found" if totals["sites"] else ADD_POLICIES
    elif summary is None or eligible.unlearnt(store, generations.position(store)):
        step = "run `policytopics update` to learn the new text"
    elif summary["rebuild_due"]:
        step = f"run `policytopics update --rebuild`: {'; '.join(summary['rebuild_due'])}"
    not_english, not_policies = eligible.kept_out(store)
    return Status(
        **totals,
        generation=generations.current_id(store),
        not_english=not_english,
        not_policies=not_policies,
        next_step=step,
        language=eligible.language(store),
    )
