"""Writes the names of third-party-web's companies, without those that are also ordinary words."""

import json
import re
from collections import Counter

from policytopics.corpus.language import pattern_words
from policytopics.corpus.language.inflections import lookup_table
from policytopics.corpus.wordlists import wordlist
from training import datasets

DATA = datasets.ROOT / "analysis" / "statements" / "data"
_HEADER = "# Written by `python -m training.reader`, from third-party-web (see NOTICE). Edit companies.toml instead.\n"
_COUNTED_POLICIES, _ORDINARY_USES, _LEAST_LETTERS = 3000, 3, 5


def write_companies() -> None:
    texts = [row["text"] for row in datasets.rows("crawl.jsonl.xz", _COUNTED_POLICIES)]
    all_text = "\n".join(texts)
    lower_case = Counter(word for text in texts for word in set(re.findall(r"(?<= )[a-z]+(?= )", text)))
    ordinary = {word for word, count in lower_case.items() if count >= _ORDINARY_USES}
    ordinary |= set(lookup_table("en").values())
    own = wordlist("analysis.statements", "companies")
    own_names = [pattern_words(name) for company, others in own.items() for name in (company, *others)]
    names = set()
    for row in datasets.rows("practices/companies.jsonl.xz"):
        name = re.sub(r" (?:CDN|Ads|RUM)$| \(.*", "", row["name"])
        lemmas = pattern_words(name)
        words = [word for word in lemmas if word.isalpha()]
        is_ordinary = ordinary.issuperset(words) and (len(words) < 2 or f" {name.lower()}" in all_text)
        is_covered = any(lemmas[: len(known)] == known for known in own_names)
        if len(name) >= _LEAST_LETTERS and not is_ordinary and not is_covered:
            names.add(name)
    (DATA / "web_companies.toml").write_text(
        _HEADER + "".join(f"{json.dumps(name)} = []\n" for name in sorted(names)), "utf-8"
    )
