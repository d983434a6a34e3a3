"""Decides which version of a policy is compared with which."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from policytopics.corpus.store import Store, Version, documents, observations

_FRAGMENT_SHARE = 0.2


@dataclass(frozen=True)
class Step:
    """The step from one dated version of a site to a later one.

    A `cosmetic_reason` says why that is no change of the policy.
    """

    old: Version
    new: Version
    cosmetic_reason: str | None


def version_steps(store: Store, site_id: int | None = None) -> Iterator[Step]:
    """The steps of each site, or of one, in order of time."""
    for history in observations.histories(store, site_id):
        if len(history) > 1:
            yield from _steps(store, history)


def _steps(store: Store, history: Sequence[Version]) -> Iterator[Step]:
    """Yield a site's steps. After an error page or a translation, the next version is compared to the one before."""
    facts = [documents.facts(store, version.document) for version in history]
    base = 0
    for index in range(1, len(history)):
        (old_language, old_words, was_policy), (language, words, is_policy) = facts[base], facts[index]
        cosmetic_reason = None
        is_notice = was_policy is not False and observations.stands_in(words, is_policy, old_words)
        if is_notice or history[index].is_dismissed:
            yield Step(history[base], history[index], "the page is not a policy")
            continue
        if words < _FRAGMENT_SHARE * min(
            old_words, max((later[1] for later in facts[index + 1 : index + 2]), default=0)
        ):
            yield Step(history[base], history[index], "the page lost most of its text, and the next has it again")
            continue
        if language != old_language:
            cosmetic_reason = "the page is in another language"
        elif history[base].is_dismissed or (was_policy is False and is_policy and old_words < words / 10):
            cosmetic_reason = "the page before was not a policy"
        yield Step(history[base], history[index], cosmetic_reason)
        if language == old_language or all(later[0] != old_language for later in facts[index + 1 : index + 4]):
            base = index
