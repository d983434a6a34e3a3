"""Builds a language's spaCy pipeline. What this pipeline says is the definition of a sentence and of a lemma.

The steps are spaCy's tokenizer, its lookup lemmatizer, its sentencizer, and the two corrections in `components`.
"""

import re
import sys
import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain, pairwise
from typing import Any, ClassVar

import numpy as np
import spacy
from spacy.attrs import IDX, IS_PUNCT, IS_SPACE, LANG, LEMMA, ORTH, SENT_START
from spacy.language import Language as SpacyPipeline
from spacy.tokens import Doc
from spacy.util import get_lang_class

from policytopics.corpus import limits
from policytopics.corpus.document import digest
from policytopics.corpus.errors import InputError
from policytopics.corpus.language import components
from policytopics.corpus.language.rules import rules_of
from policytopics.corpus.tokens import SENTENCE_END, Form

_TOO_LONG = re.compile(rf"(?<!\S)\S{{{limits.TOKEN_CHARACTERS + 1},}}")
# A plain word, which then needs no search for affixes; an email address; a URL.
_ONE_TOKEN = re.compile(r"[^\W\d_]+|[\w.+-]+@[\w.-]+\w|(?:https?://|www\.)\S+[\w/]")
_FULL_STOP_AFTER_URL = r"(?<=/)\."
# Where the space between two sentences was lost, as in "2020.We".
_STOP_BEFORE_CAPITAL = r"(?<=[\w)]{2})[.!?](?=[A-Z][a-z])"
_APOSTROPHE = re.compile(r"’|(?<=\w)[‘‛ʼʹ`´′＇](?=\w)")
_ZONE_LOCK = threading.Lock()


def lookup_pipeline(code: str) -> SpacyPipeline:
    """Build the language's own pipeline, in which a word's lemma does not depend on its neighbours."""
    stock: Any = get_lang_class(code)
    clitics = [f"(?i:{clitic})" for clitic in rules_of(code).clitics]

    class Defaults(stock.Defaults):  # type: ignore[misc]
        token_match = _ONE_TOKEN.fullmatch
        suffixes = (*clitics, *stock.Defaults.suffixes, _FULL_STOP_AFTER_URL)
        infixes = (*stock.Defaults.infixes, _STOP_BEFORE_CAPITAL)
        tokenizer_exceptions: ClassVar = _exceptions(code, stock.Defaults.tokenizer_exceptions)

    nlp = type(stock.__name__, (stock,), {"Defaults": Defaults})()
    # Computing a new word's other attributes would be most of the tokenizer's time.
    getters = nlp.vocab.lex_attr_getters
    nlp.vocab.lex_attr_getters = {attribute: getters[attribute] for attribute in (IS_PUNCT, IS_SPACE, LANG)}
    nlp.add_pipe(components.LEMMATIZER)
    return _completed(nlp)


def _exceptions(code: str, stock: dict[str, Any]) -> dict[str, Any]:
    """Return the strings that the tokenizer is not to cut by its rules."""
    # In a policy, "8)" is an item of a list and no smiley.
    kept = {text: tokens for text, tokens in stock.items() if text != "8)"}
    if rules_of(code).clitics:
        # spaCy's own contractions miss "DON'T", and make two words of "id".
        kept = {text: tokens for text, tokens in kept.items() if len(tokens) == 1}
    spellings = (spell(word) for word in rules_of(code).abbreviations for spell in (str.lower, str.title, str.upper))
    return kept | {f"{spelling}.": [{ORTH: f"{spelling}."}] for spelling in spellings}


@cache
def installed_pipeline(code: str, name: str) -> SpacyPipeline:
    """Load a user's pipeline, by its package's name or its folder, with the language's sentences and corrections."""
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
    """Return a hash that tells one installed pipeline from another. Saved pipelines often have one name and version."""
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
    """Tokenize a text, after replacements that leave each character's offset as it is."""
    # spaCy takes quadratic time on runs of punctuation, and no word is this long.
    text = _TOO_LONG.sub(_stand_in, text)
    return tokenizer(_APOSTROPHE.sub("'", text).replace("‑", "-"))


def _stand_in(too_long: re.Match[str]) -> str:
    return ("https://long.invalid" if "://" in too_long[0] else "-").ljust(len(too_long[0]))


def forms_by_piece(text: str, doc: Doc) -> list[list[Form]]:
    """Return the tokens of each run of the text between spaces, with a mark after each sentence."""
    spaced, strings = f" {text} ", doc.vocab.strings
    starts, lemmas, starts_sentence, is_space = doc.to_array([IDX, LEMMA, SENT_START, IS_SPACE]).T
    visible = is_space == 0
    ends_sentence = np.diff(np.cumsum(starts_sentence == 1)[visible], append=-1) != 0
    # Each token reaches from its cut to the next. A space begins one, even where no token follows it.
    cuts = {space.start(): ("", False) for space in re.finditer(" ", spaced)}
    for start, lemma, is_last in zip(
        starts[visible].tolist(), lemmas[visible].tolist(), ends_sentence.tolist(), strict=True
    ):
        cuts[start if spaced[start] == " " else start + 1] = strings[lemma], is_last
    pieces: list[list[Form]] = []
    for start, end in pairwise(sorted(cuts)):
        lemma, is_last = cuts[start]
        if spaced[start] == " ":
            pieces.append([])
        first, *further = lemma.split(" ")
        pieces[-1].append((spaced[start:end], first))
        if further:
            pieces[-1] += [("", lemma) for lemma in further if lemma]
        if is_last:
            pieces[-1].append(SENTENCE_END)
    return pieces


def installed_forms(code: str, name: str, texts: Sequence[str]) -> list[list[Form]]:
    """Return each text's tokens from a user's pipeline. A tagger reads a word's neighbours, so nothing is cached."""
    nlp = installed_pipeline(code, name)
    # A memory zone frees the new words' strings when it ends, so only one thread may be in it.
    with _ZONE_LOCK, nlp.memory_zone():
        return [list(chain(*forms_by_piece(*pair))) for pair in zip(texts, nlp.pipe(texts), strict=True)]
