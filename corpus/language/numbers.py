"""English numbers that are written in words."""

from collections.abc import Sequence

_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL.split(), 1)}
NUMBER_WORDS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}


def spelt_number(words: Sequence[str]) -> int:
    """The value of words such as "one hundred and eighty". Words that are no number count for nothing."""
    thousands = rest = 0
    for word in words:
        if word == "thousand":
            thousands, rest = max(rest, 1), 0
        elif word == "hundred":
            rest = max(rest, 1) * 100
        else:
            rest += NUMBER_WORDS.get(word, 0)
    return 1000 * thousands + rest
