"""The words that the reader knows. Every name is one word to it, so no company's name can change an answer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from policytopics.analysis.statements.passages import PARTS, ReaderPassages
from policytopics.corpus.arrays import Ints
from policytopics.corpus.lemmas import NUMBER, URL

UNKNOWN, NAME = "<unknown>", "<name>"
# A word's tag is its part of the passage, and whether it has a capital.
TAGS = 2 * len(PARTS)
_CACHED_FORMS = 50_000
_PLAIN_SIGNS = str.maketrans("’‘´`“”„–—‑✔☑✅✘✕✖❌×", "''''\"\"\"---✓✓✓✗✗✗✗✗", "\ufe0f")


def spelling(text: str) -> str:
    """Return a token's text as the vocabulary has it."""
    return text.strip().lower().translate(_PLAIN_SIGNS)


@dataclass(frozen=True)
class ReaderVocabulary:
    words: tuple[str, ...]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def encode(self, passages: ReaderPassages) -> tuple[Ints, Ints]:
        """Return the number and the tag of each word of the passages."""
        tokens = passages.tokens
        numbers = np.fromiter(map(self._cached_number, tokens.texts, tokens.lemmas), np.int32, len(tokens.texts))
        has_capital = tokens.has_capital.take(passages.places)
        return numbers.take(passages.forms), 2 * passages.parts + has_capital.astype(np.int32)

    @cached_property
    def _cached_number(self) -> Callable[[str, str], int]:
        return lru_cache(maxsize=_CACHED_FORMS)(self._number)

    def _number(self, text: str, lemma: str) -> int:
        if (number := self.numbers.get(spelling(text))) is not None:
            return number
        has_capital = text != text.lower()
        # "Example.com" is a name.
        if lemma in self.numbers and not (has_capital and lemma == URL):
            return self.numbers[lemma]
        return self.numbers[NAME if has_capital else NUMBER if lemma[:1].isdigit() else UNKNOWN]
