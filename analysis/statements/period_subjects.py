"""Finds the words that name the data which a retention period applies to."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from policytopics.analysis.statements.reading import Reading
from policytopics.corpus.language import Spans, block_at, parse_pattern
from policytopics.corpus.store.search_query import words_of
from policytopics.corpus.wordlists import wordlist

_RULES = wordlist("analysis.statements", "period_subjects")
_NO_NAME = {kind: frozenset(words.split()) for kind, words in _RULES["no_name"].items()}
_LABEL = re.compile(r"([^.:|]{3,80}?)(?::| [-–—]) ")
_LONGEST_NAME = 160
_CONTEXT_WORDS = 80


class PeriodSubjects:
    """Where the patterns of data/period_subjects.toml match in some sentences."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        roles = _RULES.keys() - {"no_name"}
        self._spans = {role: reading.matcher.find(map(parse_pattern, _RULES[role])) for role in roles}

    def subject(self, period: int) -> str | None:
        """Return the data that is named last before the period at this word, or else a label, row's name or heading."""
        sentences, places = self._reading.sentences, self._reading.words.places
        [sentence] = self._reading.sentences_at(np.array([period]))
        segment = sentences.segments[sentences.owners[sentence]]
        start, end = (int(offsets[sentence]) for offsets in sentences.spans)
        # Later words are those of headings, whose places begin again.
        in_units = places[: self._reading.words.lemmas.offsets[len(self._reading.units)]]
        first, last = np.searchsorted(in_units, [sentences.first[sentence], sentences.last[sentence]]).tolist()
        first, last = max(first, period - _CONTEXT_WORDS), min(last, period + _CONTEXT_WORDS)
        runs = [*self._subjects(first, last), *self._objects(first, last)]
        candidates = []
        if runs:
            # Those before the period come first, the nearest first.
            first, last = min(runs, key=lambda run: (run[0] > period, abs(period - run[0])))
            [begins], [ends] = sentences.tokens.character_spans(places[[first]], places[[last - 1]] + 1)
            candidates.append(segment.text[begins:ends])
        block = block_at(segment, start)
        if label := _LABEL.match(segment.text, block.start if block else segment.text.rfind("\n", 0, start) + 1, end):
            candidates.append(label[1])
        if block and block.cell:
            candidates.append(block.cell.row_name)
        candidates.append(segment.heading.rpartition("\n")[2])
        return next(filter(_is_name, (candidate.replace("**", "").strip(" *,|(") for candidate in candidates)), None)

    def _subjects(self, first: int, last: int) -> Iterator[tuple[int, int]]:
        """Yield the run of words before each verb such as "will be kept"."""
        for verb in self._within("being_kept", first, last).starts.tolist():
            start = max([first, *self._within("stop", first, verb).ends])
            end = self._without_trailing(start, verb)
            if self._has("being_kept", start, end) or self._has("next_clause", start, end, after="other_clause"):
                start = max(self._within("next_clause", start, end).ends, default=end)
            elif self._has("opening", start, start + 1) and "," in (words := self._reading.words.between(start, end)):
                start += words.index(",") + 1
            if start < end and not self._has("other_clause", start, end):
                yield start, end

    def _objects(self, first: int, last: int) -> Iterator[tuple[int, int]]:
        """Yield the run of words between each verb such as "keep" and the words that say for how long."""
        for start in self._within("keeping", first, last).ends.tolist():
            words = self._reading.words.between(start, last)
            ends = [*self._within("how_long", start, last).starts]
            ends += [place for place, word in enumerate(words, start) if word.isdecimal()]
            end = self._without_trailing(start, min(ends, default=start))
            # In "keep and use DATA", it follows the second verb.
            start += 2 * (words[:1] == ["and"])
            is_broken = self._has("stop", start, end) or self._has("other_clause", start, end)
            if start < end and words[0] != "or" and not is_broken:
                yield start, end

    def _within(self, role: str, first: int, last: int) -> Spans:
        starts, ends = self._spans[role]
        matches = slice(np.searchsorted(starts, first), np.searchsorted(ends, last, side="right"))
        return Spans(starts[matches], ends[matches])

    def _has(self, role: str, first: int, last: int, after: str | None = None) -> bool:
        """Return whether one of a role's patterns matches among these words, or after the first of another role."""
        if after:
            first = min(self._within(after, first, last).starts - 1, default=last)
        return len(self._within(role, first, last).starts) > 0

    def _without_trailing(self, first: int, last: int) -> int:
        while first < last and self._has("trailing", last - 1, last):
            last -= 1
        return last


def _is_name(text: str) -> bool:
    """Return whether a text can name data. A pronoun, a period, a table's cells and a whole sentence cannot."""
    words = words_of(text)
    if not words or len(text) > _LONGEST_NAME or "|" in text or text.endswith("."):
        return False
    has_period = any(number.isdecimal() and unit in _NO_NAME["units"] for number, unit in pairwise(words))
    is_vague = words[0] in _NO_NAME["vague"] and (_NO_NAME["vague"] | _NO_NAME["general"]).issuperset(words)
    return not (has_period or is_vague or words[0] in _NO_NAME["pronouns"])
