"""Finds the kinds of data, purposes, recipients, themes and sections that only one version has."""

import re
from collections import defaultdict
from collections.abc import Iterator

from policytopics.analysis.changes.claims import WEIGHTS, Claim, Direction
from policytopics.analysis.changes.differences import is_negated, word_list
from policytopics.analysis.changes.sentences import ComparedSentence
from policytopics.analysis.changes.similarity import stems
from policytopics.analysis.changes.subjects import (
    DATA,
    PURPOSE,
    RECIPIENT,
    THEME,
    Subject,
    bundled_subjects,
    cues,
)
from policytopics.analysis.statements import NO
from policytopics.corpus.extraction import ends_clause

_NEW = {
    DATA: "The policy names a new kind of data: {}.",
    PURPOSE: "The policy names a new purpose: {}.",
    RECIPIENT: "The policy names a new kind of party that gives or gets data: {}.",
    THEME: "The policy has a new theme: {}.",
}
_TITLE_WORDS = 8
_SECTION_SENTENCES = 2
_NEW_SHARE_OF_SECTION = 0.7
# A sentence that is less like any earlier one than this is new.
_NEW_COSINE = 0.35
# Where more of the sentences than this are edited, every heading is new and says little.
_REWRITTEN_SHARE = 0.5
_HEADING_NUMBER = re.compile(r"^(?:[\dIVX][\dIVX.]*[.)]|\d[\d.]*|\(?\w[.)]) ")


def subject_claims(new: Direction, old: Direction) -> Iterator[Claim]:
    for subject in bundled_subjects():
        if came := _only_here(subject, new):
            summary = _NEW[subject.kind].format(subject.name)
            yield Claim(subject.kind, summary, None, subject.weight, came, subject=subject.name)
        if went := _only_here(subject, old):
            summary, weight = f"The policy no longer mentions {subject.name}.", WEIGHTS["affirmation_dropped"]
            yield Claim("dropped", summary, None, weight * subject.weight, went, subject=subject.name)
    if sum(edit.new is not None for edit in new.edits) <= _REWRITTEN_SHARE * len(new.own.text.sentences):
        yield from _sections(new)


def _only_here(subject: Subject, side: Direction) -> list[int]:
    if subject.name in side.other.mentioning:
        return []
    edited = side.edited(side.own.mentioning.get(subject.sure_name, []))
    return [index for index, sentence in edited if _affirms(subject.kind, sentence, side)]


def _affirms(kind: str, sentence: ComparedSentence, side: Direction) -> bool:
    """Return whether a sentence affirms its subject.

    A denial, as in "we do not collect faces", names no new kind of data. A link's title is no theme.
    """
    if kind == THEME:
        return ends_clause(sentence.text) or len(sentence.words) > _TITLE_WORDS
    words = sentence.words + sentence.list_name
    heading = tuple(word for title in side.own.text.headings[sentence.position] for word in title.words)
    # A table's row may deny in a later cell, which is another sentence.
    is_denied = is_negated(words) or {statement.stance for statement in side.own.statements_of(sentence)} == {NO}
    return not is_denied and not cues(kind).isdisjoint(words + heading)


def _sections(new: Direction) -> Iterator[Claim]:
    """Yield the sections whose sentences are new, under a heading with a word that the earlier version lacks.

    A heading that shares a word with one that went is taken to be that one, renamed.
    """
    kept = {sentence.words for sentence in new.own.text.sentences if sentence.is_heading}
    gone = (
        sentence.words for sentence in new.other.text.sentences if sentence.is_heading and sentence.words not in kept
    )
    common = stems(tuple(word_list("common_in_headings")))
    renamed = {stem for words in gone for stem in stems(words)}.difference(common)
    sections = defaultdict(list)
    for sentence in new.own.text.sentences:
        if sentence.counts and (titles := new.own.text.headings[sentence.position]):
            sections[titles[-1]].append(sentence)
    for heading, sentences in sections.items():
        fresh = [index for index, _ in new.edited(sentences) if new.edits[index].cosine < _NEW_COSINE]
        if len(fresh) < max(_SECTION_SENTENCES, _NEW_SHARE_OF_SECTION * len(sentences)):
            continue
        title = _HEADING_NUMBER.sub("", heading.text).rstrip(":.")
        title_stems = stems(heading.words)
        if renamed.isdisjoint(title_stems) and not new.other.stems.issuperset(title_stems):
            summary = f"The policy has a new section, “{title}”."
            yield Claim(THEME, summary, None, WEIGHTS["section"], fresh, subject=title)
