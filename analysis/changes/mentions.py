"""Finds the sentences that have the words of a practice or a subject, whatever they say about it."""

from collections.abc import Sequence

from policytopics.analysis.changes.subjects import bundled_subjects
from policytopics.analysis.changes.words import PACKAGE
from policytopics.analysis.statements import Practice, ages, companies, periods
from policytopics.corpus.language import Matcher, Sentences, Words, parse_pattern
from policytopics.corpus.wordlists import wordlist

_VALUE_FINDERS = {"retention": periods, "minimum-age": ages, "names-parties": companies}


def mentions_in(practices: Sequence[Practice], sentences: Sentences) -> list[dict[str, list[str]]]:
    """Return the practices and the subjects that each sentence mentions, each with what may be its values there."""
    words = Words.of(sentences.tokens, sentences.first, sentences.last)
    matcher, rows = Matcher(words), words.lemmas.rows
    patterns = {practice.id: practice.patterns or _bundled_patterns(practice.id) for practice in practices}
    patterns |= {name: own for subject in bundled_subjects() for name, own in subject.patterns_by_name().items()}
    matches = {
        own: rows[matcher.find(map(parse_pattern, own)).starts].tolist() for own in set(patterns.values()) if own
    }
    by_sentence: list[dict[str, list[str]]] = [{} for _ in range(len(sentences))]
    for name, own in patterns.items():
        for index in matches.get(own, ()):
            by_sentence[index][name] = []
    for name, finder in _VALUE_FINDERS.items():
        for found in finder(words, sentences.tokens):
            by_sentence[rows[found.start]].setdefault(name, []).extend(found.values)
    return by_sentence


def _bundled_patterns(practice: str) -> tuple[str, ...]:
    tables = wordlist(PACKAGE, "practice_words")
    return tuple(tables["practices"].get(practice) or tables["data"].get(practice.partition(":")[2], ()))
