"""Stores what a crawl brings back, and holds back a doubtful policy until it is seen again."""

from dataclasses import replace

from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.phrasing import counted
from policytopics.corpus.store import Observation, Store, confirmations, crawls, documents, observations
from policytopics.crawler.attempts import Attempt

_LEAST_KEPT = 0.5
# A second sighting confirms the first if their lengths differ by no more than this share.
_SAME_LENGTH = 0.1


def record_attempts(store: Store, attempts: list[Attempt]) -> list[Outcome]:
    """Store the attempts' pages and outcomes, together or not at all, and return the outcomes."""
    with store.transaction():
        attempts = [_held_back_if_doubtful(store, attempt) for attempt in attempts]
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


def _held_back_if_doubtful(store: Store, attempt: Attempt) -> Attempt:
    """Return the attempt as it is or, if its page is doubtful and is seen for the first time, as unconfirmed."""
    seen = attempt.observation
    if seen is None or seen.rejected or not (doubt := _doubt(store, attempt.site_id, seen)):
        return attempt
    held_back = crawls.words_held_back(store, attempt.site_id)
    if held_back and abs(held_back - seen.document.words) <= _SAME_LENGTH * held_back:
        return attempt
    rejected = replace(seen, rejected=True)
    return replace(attempt, outcome=Outcome.UNCONFIRMED, detail=doubt, observation=rejected, is_transient=True)


def _doubt(store: Store, site_id: int, seen: Observation) -> str | None:
    """Return why the page may be a fragment, a notice of an unknown kind, or the policy of a domain's next owner."""
    # tldextract is slow to import, and only a crawl needs it.
    from policytopics.crawler.urls import same_owner

    current = observations.current_version(store, site_id)
    if current is None or documents.verdict(store, current.document) is False:
        return None
    words = documents.facts(store, current.document)[1]
    if seen.document.words < _LEAST_KEPT * words:
        return f"{counted(seen.document.words, 'word')}, where the policy had {words:,}"
    is_elsewhere = current.url and seen.url and not same_owner(current.url, seen.url)
    if is_elsewhere and not seen.document.keeps_most_of(documents.load(store, current.document)):
        return "another text, on another domain"
    return None
