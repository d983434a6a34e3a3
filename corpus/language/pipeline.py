"""Builds a language's spaCy pipeline. What this pipeline says is the definition of a sentence and of a lemma.

The steps are spaCy's tokenizer, its lookup lemmatizer, its sentencizer, and the two corrections in `components`.
"""

import re
import sys
import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, ClassVar

import spacy
from spacy.attrs import IS_PUNCT, IS_SPACE, LANG
from spacy.language import Language as SpacyPipeline
from spacy.tokens import Doc
from spacy.util import get_lang_class

from policytopics.corpus import limits
from policytopics.corpus.document import digest
from policytopics.corpus.errors import InputError
from policytopics.corpus.language import components
from policytopics.corpus.lemmas import END_OF_SENTENCE

_TOO_LONG = re.compile(rf"(?<!\S)\S{{{limits.TOKEN_CHARACTERS + 1},}}")
# A plain word, which then needs no search for affixes; an email address; a URL.
_ONE_TOKEN = re.compile(r"[^\W\d_]+|[\w.+-]+@[\w.-]+\w|(?:https?://|www\.)\S+[\w/]")
_FULL_STOP_AFTER_URL = r"(?<=/)\."
_ZONE_LOCK = threading.Lock()


def lookup_pipeline(code: str) -> SpacyPipeline:
    """The language's own pipeline, in which a word's lemma does not depend on its neighbours."""
    stock: Any = get_lang_class(code)

    class Defaults(stock.Defaults):  # type: ignore[misc]
        token_match = _ONE_TOKEN.fullmatch
        suffixes = (*stock.Defaults.suffixes, _FULL_STOP_AFTER_URL)
        # In a policy, "8)" is an item of a list and no smiley.
        tokenizer_exceptions: ClassVar = {k: v for k, v in stock.Defaults.tokenizer_exceptions.items() if k != "8)"}

    nlp = type(stock.__name__, (stock,), {"Defaults": Defaults})()
    # Computing a new word's other attributes would be most of the tokenizer's time.
    getters = nlp.vocab.lex_attr_getters
    nlp.vocab.lex_attr_getters = {attribute: getters[attribute] for attribute in (IS_PUNCT, IS_SPACE, LANG)}
    nlp.add_pipe(components.LEMMATIZER)
    return _completed(nlp)


@cache
def installed_pipeline(code: str, name: str) -> SpacyPipeline:
    """A user's pipeline, by its package's name or its folder, with the language's sentences and corrections."""
    try:
        nlp = spacy.load(name, exclude=["parser", "senter", "ner"])
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"the spaCy pipeline {name!r} cannot be loaded: {cause} Install it wherever the work runs, "
            "or change `pipeline` in policytopics.toml and run `policytopics update`"
        ) from None
    if nlp.lang != code:
        raise InputError(
            f"the spaCy pipeline {name!r} is for the language {nlp.lang!r}, and the topics are in {code!r}"
        )
    return _completed(nlp)


@cache
def checksum(code: str, name: str) -> str:
    """Tells one installed pipeline from another by its files. Saved pipelines often have one name and version."""
    folder = installed_pipeline(code, name).path
    paths = sorted(folder.rglob("*")) if folder else []
    return digest(*(digest(path.read_bytes()) for path in paths if path.is_file())).hex()[:12]


def _completed(nlp: SpacyPipeline) -> SpacyPipeline:
    nlp.tokenizer = partial(_tokenize, nlp.tokenizer)
    # spaCy's limit guards the parser's memory, and no parser runs.
    nlp.max_length = sys.maxsize
    sentencizer = {"punct_chars": sorted(components.FULL_STOPS), "overwrite": True}
    nlp.add_pipe("sentencizer", name="policytopics_sentencizer", config=sentencizer)
    nlp.add_pipe(components.SENTENCE_CORRECTOR)
    nlp.add_pipe(components.LEMMA_CORRECTOR)
    return nlp


def _tokenize(tokenizer: Callable[[str], Doc], text: str) -> Doc:
    # spaCy takes quadratic time on runs of punctuation, and no word is this long.
    text = _TOO_LONG.sub(_stand_in, text)
    return tokenizer(text.replace("’", "'"))


def _stand_in(too_long: re.Match[str]) -> str:
    return "https://long.invalid" if "://" in too_long[0] else "-"


def stored_lemmas(doc: Doc) -> list[str]:
    """A text's lemmas as they are stored, with a mark after each sentence."""
    lemmas = []
    for sentence in doc.sents if len(doc) else ():
        lemmas += [lemma for token in sentence for lemma in token.lemma_.split()]
        lemmas.append(END_OF_SENTENCE)
    return lemmas


def installed_lemmas(code: str, name: str, texts: Sequence[str]) -> list[list[str]]:
    """A tagger reads a word's neighbours, so whole texts go through an installed pipeline and nothing is cached."""
    nlp = installed_pipeline(code, name)
    # A memory zone frees the new words' strings when it ends, so only one thread may be in it.
    with _ZONE_LOCK, nlp.memory_zone():
        return [stored_lemmas(doc) for doc in nlp.pipe(texts)]
