"""Recognises the challenges with which sites keep robots out, so that none is attempted."""

from w3lib.html import remove_tags

from policytopics.corpus.document import HTML
from policytopics.corpus.extraction import Notice, notice_in
from policytopics.crawler.patterns import pattern
from policytopics.crawler.replies import Reply

_HEADERS = ("x-amzn-waf-action", "cf-mitigated", "sg-captcha", "x-vercel-mitigated")
_MOST_BYTES = 50_000
_ACCEPTED, _UNAVAILABLE = 202, 503


def is_challenge(reply: Reply) -> bool:
    """Whether its headers, status or script show a challenge. One that looks like a page is left to `Candidate`."""
    if any(name in reply.headers for name in _HEADERS):
        return True
    if len(reply.page.body) > _MOST_BYTES or HTML not in reply.page.content_type.lower():
        return False
    markup = reply.text().lower()
    if pattern("challenge_script").search(markup) or (reply.status == _ACCEPTED and "<script" in markup):
        return True
    return reply.status == _UNAVAILABLE and notice_in(remove_tags(markup)[:1000]) is Notice.CHALLENGE
