"""Hands out the models, their texts and their corpora in the forms that gensim takes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from policytopics.corpus.arrays import offsets_of, owners_of
from policytopics.corpus.characters import visible
from policytopics.corpus.document import Segment
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import extract_text
from policytopics.corpus.language import Language, is_prose
from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.runtime import batched
from policytopics.corpus.store import Store, admissions
from policytopics.corpus.streams import DOCUMENTS_PER_CHUNK, SEGMENTS_PER_CHUNK, document_lemmas, segment_terms
from policytopics.models.algorithms import Reiterable, Vector, gensim_bridge, gensim_vectors
from policytopics.models.generations import FittedModels
from policytopics.operations.topics import check_model, listed_topics, topics_by_row
from policytopics.storage import Folder


def gensim_model(folder: Folder, store: Store, model: str) -> Any:
    rows = {topic.id: row for row, topic in enumerate(topics_by_row(folder, store, model))}
    order = [rows[topic.id] for topic in listed_topics(folder, store, model)]
    models = folder.required_generation(store).models
    dictionary = gensim_bridge.gensim_dictionary(models.terms_of(model), models.sums_of(model))
    return gensim_bridge.to_gensim(models.model(model), dictionary, order)


def gensim_texts(folder: Folder, store: Store, model: str, texts: Iterable[str] | None) -> Reiterable[list[str]]:
    source = _source(folder, store, model, texts)
    vocabulary = source.models.terms_of(model)
    return Reiterable(lambda: map(vocabulary.find, source.chunks()), source.rows)


def gensim_corpus(folder: Folder, store: Store, model: str, texts: Iterable[str] | None) -> Reiterable[Vector]:
    source = _source(folder, store, model, texts)

    def vectors(chunk: Lemmas) -> list[Vector]:
        counts = source.models.terms_of(model).count(chunk)
        return gensim_vectors(source.models.weighted(model, counts))

    return Reiterable(lambda: map(vectors, source.chunks()), source.rows)


@dataclass(frozen=True)
class _Source:
    """The texts as a model reads them: whole policies for LSI, and segments for the others."""

    models: FittedModels
    chunks: Callable[[], Iterator[Lemmas]]
    rows: int


def _source(folder: Folder, store: Store, model: str, texts: Iterable[str] | None) -> _Source:
    check_model(store, model)
    # In memory, since the generation may be pruned while the user still iterates.
    models = folder.required_generation(store).models.subset("terms", "segment_sums", "weighting", "policy_sums")
    language, whole = folder.generation_language(store), model == "lsi"
    size = DOCUMENTS_PER_CHUNK if whole else SEGMENTS_PER_CHUNK
    if texts is not None:
        given = _checked(texts)
        read = _new_policies if whole else _new_segments
        return _Source(models, lambda: (read(language, chunk) for chunk in batched(given, size)), len(given))
    selection = admissions.current(store)
    ids = selection.documents if whole else selection.segments
    read_stored = document_lemmas if whole else segment_terms

    def stored_chunks() -> Iterator[Lemmas]:
        for chunk in batched(ids, size):
            with folder.reading() as later:
                lemmas = read_stored(later, language, chunk)
            yield lemmas

    return _Source(models, stored_chunks, len(ids))


def _checked(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str | bytes):
        raise InputError("`texts` takes a list of strings; for one text, pass [text]")
    listed = list(texts)
    for number, text in enumerate(listed):
        if not isinstance(text, str):
            raise InputError(f"`texts` takes strings, and item {number} is {type(text).__name__}")
    return listed


def _new_segments(language: Language, texts: Sequence[str]) -> Lemmas:
    return language.terms(language.topic_lemmas([Segment("", visible(text)) for text in texts]))


def _new_policies(language: Language, texts: Sequence[str]) -> Lemmas:
    by_text = [_prose(language, extract_text(text).segments) for text in texts]
    lemmas = language.topic_lemmas([segment for segments in by_text for segment in segments])
    return lemmas.joined(owners_of(offsets_of([len(segments) for segments in by_text])), len(texts))


def _prose(language: Language, segments: Sequence[Segment]) -> Sequence[Segment]:
    """Return the segments that are prose. As in `analyze`, a text with none is taken for what it has."""
    return list(compress(segments, is_prose(language.code, language.tokenize(segments)))) or segments
