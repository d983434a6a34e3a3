"""Makes the attempt that a page or a failure amounts to."""

from policytopics.corpus.outcomes import TRANSIENT, Outcome
from policytopics.corpus.store import DueSite, Observation, now
from policytopics.crawler.attempts import Attempt
from policytopics.crawler.discovery import Candidate
from policytopics.crawler.replies import FetchError


def failed(site: DueSite, error: FetchError) -> Attempt:
    return Attempt(site.id, now(), error.outcome, error.url, error.detail, is_transient=error.is_transient)


def observed(site: DueSite, page: Candidate, outcome: Outcome, detail: str = "") -> Attempt:
    """A page that is no policy is kept too, as rejected, so that the user can look at it."""
    # One page's validators say nothing about the others.
    time, headers = now(), page.replies[0].headers if len(page.replies) == 1 else {}
    observation = Observation(
        site=site.name,
        url=page.url,
        time=time,
        pages=tuple((reply.url, reply.page.pack()) for reply in page.replies),
        document=page.document,
        is_policy=page.verdict,
        rejected=outcome is not Outcome.FOUND,
        etag=headers.get("etag"),
        last_modified=headers.get("last-modified"),
    )
    return Attempt(site.id, time, outcome, page.url, detail, observation, is_transient=outcome in TRANSIENT)
