"""`status`: what the store holds, and what to do next."""

from dataclasses import dataclass
from pathlib import Path

from policytopics.corpus.store import Store, documents, eligible, generations, wiping
from policytopics.storage import ADD_POLICIES, Folder


@dataclass(frozen=True)
class Status:
    """What a workspace holds.

    :ivar sites, observations, versions: How many there are.
    :ivar documents, segments: How many distinct texts and passages there are.
    :ivar generation: The current generation, or None before the first.
    :ivar not_english: The number of documents that are kept out of the models for being in another language than
        `language`.
    :ivar not_policies: The number that are kept out as no policies.
    :ivar next_step: What to do next, in words.
    :ivar language: The language that the models learn.
    :ivar offers: The number of policies that visitors have offered, and that wait in the inbox.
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
    offers: int


def later_reasons(folder: Folder, store: Store) -> list[str]:
    """Return the reasons to rebuild that can arise after an update: a removal, and a change of the weighting."""
    reasons = ["the models have learnt text that is removed"] if generations.hold_removed_text(store) else []
    summary, is_wanted = generations.current_summary(store), folder.settings.damp_common_terms
    if summary and summary.get("is_damped") not in (None, is_wanted):
        reasons.append(f"the topics were fitted {'without' if is_wanted else 'with'} `damp_common_terms`")
    return reasons


def status(folder: Folder, store: Store) -> Status:
    totals, summary = documents.totals(store), generations.current_summary(store)
    step = None
    if wiping.is_pending(store):
        step = "run `policytopics update` to finish a removal"
    elif summary and not (folder.generation_path(generations.current_id(store) or 0) / "generation.json").exists():
        step = "run `policytopics update --rebuild`: the models' files are missing"
    elif not totals["documents"] and store.is_subset:
        step = "choose other sites, since those that --where selects have no policy"
    elif not totals["documents"]:
        step = "`policytopics sites` says why no policy was found" if totals["sites"] else ADD_POLICIES
    elif summary is None or eligible.unlearnt(store, generations.position(store)):
        step = "run `policytopics update` to learn the new text"
    elif reasons := [*summary["rebuild_due"], *later_reasons(folder, store)]:
        step = f"run `policytopics update --rebuild`: {'; '.join(reasons)}"
    not_english, not_policies = eligible.kept_out(store)
    return Status(
        **totals,
        generation=generations.current_id(store),
        not_english=not_english,
        not_policies=not_policies,
        next_step=step,
        language=eligible.language(store),
        offers=len(folder.offers()),
    )


def empty_status(path: Path) -> Status:
    """Return the status of a workspace that has not been created yet."""
    folder = Folder(path)
    with folder.reading() as store:
        return status(folder, store)
