"""Holds back a policy that has lost most of its text, or has another owner's, until it is seen again."""

from dataclasses import replace

from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.phrasing import counted
from policytopics.corpus.store import Observation, Store, crawls, documents, observations
from policytopics.crawler.attempts import Attempt

_LEAST_KEPT = 0.5
# A second sighting confirms the first if their lengths differ by no more than this share.
_SAME_LENGTH = 0.1


def held_back_if_doubtful(store: Store, attempt: Attempt) -> Attempt:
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
