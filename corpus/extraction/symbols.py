"""Reads the characters of symbol fonts, in which word processors keep ticks, crosses and bullets."""

from policytopics.corpus.wordlists import wordlist

_FONTS = wordlist("corpus.extraction", "marks")["symbols"]
# Word moves the codes of these fonts into Unicode's private area.
_PRIVATE_OFFSET = 0xF000


def symbol(font: str, code: int) -> str:
    """The tick, cross or bullet that a font shows for a code, or an empty string."""
    return str(_FONTS.get(font.lower(), {}).get(f"{code % _PRIVATE_OFFSET:X}", ""))
