"""Reads again the pages that an earlier release extracted, so that a better extractor is no site's change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from policytopics.corpus.document import EXTRACTOR_VERSION, Document, PackedPage, Segment
from policytopics.corpus.errors import InputError
from policytopics.corpus.stages.stage import Stage
from policytopics.corpus.store import Store, documents, observations

# A document with the classifier's verdict, or None for pages that can no longer be read.
_Judged = tuple[Document, bool | None] | None


@dataclass(frozen=True)
class Reextraction(Stage):
    """Makes an observation's document again, after a change of the extractor or of the workspace's `language`."""

    language: str

    name = "extraction"
    activity = "Reading stored pages again"
    chunk_size = 50
    item_kind = "observation"
    version = str(EXTRACTOR_VERSION)

    def missing(self, store: Store) -> Sequence[int]:
        return observations.outdated(store, self.language)

    def read(self, store: Store, ids: Sequence[int]) -> list[list[PackedPage]]:
        return [observations.pages(store, id_) for id_ in ids]

    def compute(self, chunk: list[list[PackedPage]]) -> list[_Judged]:
        return [_judged(pages, self.language) for pages in chunk]

    def save(self, store: Store, ids: Sequence[int], computed: list[_Judged]) -> None:
        observations.replace_documents(store, list(zip(ids, computed, strict=True)))


def load_structured(store: Store, ids: Sequence[int]) -> dict[int, Document]:
    """Load documents by id. Until an earlier release's pages are read again, their text must show the lists."""
    loaded = {id_: documents.load(store, id_) for id_ in ids}
    if not observations.outdated(store):
        return loaded
    from policytopics.corpus.extraction import passage

    def with_blocks(segment: Segment) -> Segment:
        return segment if segment.blocks else passage(segment.text, segment.heading)

    return {id_: replace(own, segments=tuple(map(with_blocks, own.segments))) for id_, own in loaded.items()}


def _judged(pages: list[PackedPage], language: str) -> _Judged:
    from policytopics.corpus.extraction import extract_pages, is_policy

    try:
        document = extract_pages([page.unpack() for page in pages], language)
    except InputError:
        return None
    return document, is_policy(document)
