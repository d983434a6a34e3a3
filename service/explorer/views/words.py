"""The served pages of plain names: the lexicon, one word's relations, and the sites of the bundled reference."""

import math
from collections.abc import Mapping, Sequence

from policytopics.analysis.hermes import Lexicon, reference
from policytopics.explorer.listing import SEARCH, page_number
from policytopics.explorer.rendering import View

_PER_PAGE = 300
_RELATIONS = 20


def lexicon_page(lexicon: Lexicon, query: Mapping[str, str]) -> View:
    text = query.get(SEARCH, "").strip()
    return _names("lexicon.html", lexicon.find(text) if text else lexicon.models.terms.words.names, query)


def related_page(lexicon: Lexicon, word: str) -> View:
    return View("related.html", {"word": word, "relations": lexicon.related(word, _RELATIONS)})


def reference_sites_page(query: Mapping[str, str]) -> View:
    text = query.get(SEARCH, "").strip().lower()
    names = (name for own in reference().sites.values() for name in own if text in name.lower())
    return _names("reference_sites.html", sorted(names, key=str.lower), query)


def _names(template: str, names: Sequence[str], query: Mapping[str, str]) -> View:
    pages = max(1, math.ceil(len(names) / _PER_PAGE))
    page = page_number(query.get("page", ""), pages)
    shown = names[(page - 1) * _PER_PAGE : page * _PER_PAGE]
    context = {"names": shown, "count": len(names), "text": query.get(SEARCH, "").strip(), "page": page, "pages": pages}
    return View(template, context)
