"""The patterns of data/links.toml."""

import re
from functools import cache

from policytopics.corpus.wordlists import wordlist


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(wordlist("crawler", "links")[name])
