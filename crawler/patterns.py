"""The patterns of data/links.toml, and the form of text that they are matched against."""

import re
import unicodedata
from functools import cache

from policytopics.corpus.wordlists import wordlist


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(wordlist("crawler", "links")[name])


def fold(text: str) -> str:
    """Lower case without accents."""
    return (
        text.lower()
        if text.isascii()
        else unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    )
