"""Stores what a crawl brings back."""

from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.store import Store, confirmations, crawls, observations
from policytopics.crawler.attempts import Attempt
from policytopics.crawler.doubts import held_back_if_doubtful


def record_attempts(store: Store, attempts: list[Attempt]) -> list[Outcome]:
    """Store the attempts' pages and outcomes, together or not at all, and return the outcomes."""
    with store.transaction():
        attempts = [held_back_if_doubtful(store, attempt) for attempt in attempts]
        confirmed = [_confirm(store, attempt) for attempt in attempts]
        others = [attempt for attempt, id_ in zip(attempts, confirmed, strict=True) if id_ is None]
        observations.add(store, [attempt.observation for attempt in others if attempt.observation], share_pages=True)
        for attempt in others:
            if attempt.unchanged:
                observations.repeat(store, attempt.unchanged, attempt.time)
        return [_record_outcome(store, attempt, id_) for attempt, id_ in zip(attempts, confirmed, strict=True)]


def _record_outcome(store: Store, attempt: Attempt, confirmed: int | None) -> Outcome:
    """Store the outcome, and what the next crawl must know of how the servers answered."""
    crawls.add_host_waits(store, attempt.host_waits)
    if attempt.unchanged:
        crawls.note_not_modified(store, attempt.site_id)
    elif attempt.outcome is Outcome.FOUND:
        crawls.note_full_fetch(store, attempt.site_id, attempt.time)
    return crawls.record_outcome(
        store,
        attempt.site_id,
        attempt.time,
        attempt.outcome,
        attempt.url,
        attempt.detail,
        attempt.is_transient,
        confirmed,
    )


def _confirm(store: Store, attempt: Attempt) -> int | None:
    """Note that the attempt only saw the site's latest observation again, if so, and return that one's id."""
    latest, seen = confirmations.confirmable(store, attempt.site_id, attempt.time), attempt.observation
    if latest is None:
        return None
    if seen and (seen.url, seen.document.hash, seen.rejected) == (latest.url, latest.document_hash, latest.rejected):
        confirmations.renew_validators(store, latest.id, seen.etag, seen.last_modified)
    elif attempt.unchanged != latest.id:
        return None
    confirmations.confirm(store, latest.id, attempt.time)
    return latest.id
