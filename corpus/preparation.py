"""Brings the store's derived text up to date: documents from pages, and lemmas from segments."""

from collections.abc import Sequence

from policytopics.corpus.document import LEMMATIZER_VERSION, Document, PackedPage
from policytopics.corpus.errors import InputError
from policytopics.corpus.runtime import Progress, Workers, batched
from policytopics.corpus.store import Stage, Store, documents, observations

LEMMAS = Stage("lemmas", str(LEMMATIZER_VERSION), ("segment_lemmas", "document_counts", "templates"))
SEGMENTS_PER_CHUNK = 4000
DOCUMENTS_PER_CHUNK = 250

_Remade = tuple[int, tuple[Document, bool | None] | None]


def remake_documents(store: Store, workers: Workers) -> None:
    """Read again the pages that an earlier release extracted, so that a better extractor is no site's change."""
    outdated = observations.outdated(store)
    if not outdated:
        return
    chunks = ([(id_, observations.pages(store, id_)) for id_ in ids] for ids in batched(outdated, 50))
    with Progress("Reading stored pages again", len(outdated)) as progress:
        for remade in workers.map(_remake, chunks):
            observations.replace_documents(store, remade)
            progress.advance(len(remade))


def _remake(chunk: Sequence[tuple[int, list[PackedPage]]]) -> list[_Remade]:
    from policytopics.corpus.extraction import extract_pages, is_policy

    remade: list[_Remade] = []
    for observation_id, pages in chunk:
        try:
            document = extract_pages([page.unpack() for page in pages])
            remade.append((observation_id, (document, is_policy(document))))
        except InputError:
            remade.append((observation_id, None))
    return remade


def lemmatize_admitted(store: Store, workers: Workers) -> int:
    """Lemmatize each admitted segment that has no lemmas yet, and return how many they were."""
    pending = LEMMAS.pending(store)
    if not pending:
        return 0
    from policytopics.corpus.language import lemmatize_segments
    from policytopics.corpus.store import lemmas

    missing = LEMMAS.missing_segments(store, pending)
    chunks = (documents.segments(store, ids) for ids in batched(missing, SEGMENTS_PER_CHUNK))
    with Progress("Lemmatizing segments", len(missing)) as progress:
        for ids, result in zip(
            batched(missing, SEGMENTS_PER_CHUNK), workers.map(lemmatize_segments, chunks), strict=True
        ):
            lemmas.add(store, ids, result)
            progress.advance(len(ids))
    for ids in batched(pending, DOCUMENTS_PER_CHUNK):
        with store.transaction():
            lemmas.add_counts(store, ids)
            LEMMAS.advance(store, ids[-1])
    return len(missing)
