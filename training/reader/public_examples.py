"""Examples from the training parts of two data sets in which people marked phrases. Each knows only some outputs."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from policytopics.analysis.statements import outputs
from policytopics.analysis.statements.outputs import ACT_HEADS, ROLES
from policytopics.analysis.statements.vocabulary import ReaderVocabulary
from policytopics.corpus.arrays import Flags, offsets_of
from policytopics.corpus.document import Segment
from training import datasets
from training.reader import policies
from training.reader.examples import Encoded, Example

_HEADS = {
    "COLLECT": ("collects", "yes"),
    "NOT_COLLECT": ("collects", "no"),
    "SHARE": ("shares", "yes"),
    "NOT_SHARE": ("shares", "no"),
}
# PI-Extract takes no tracker for data, and has no acts of selling or keeping.
_LABELLED_OTHERWISE = re.compile(r"(?i)cookie|beacon|pixel|technolog|\b(sell|sold|rent|stor|retain|keep|kept)")


def public_examples(vocabulary: ReaderVocabulary) -> list[Example]:
    data, parties = (
        [row for row in datasets.rows(f"statements/{name}.jsonl.xz") if row["split"] == "train"]
        for name in ("piextract", "policyie")
    )
    return [*_data_examples(data, vocabulary), *_party_examples(parties, vocabulary)]


def _data_examples(rows: Sequence[datasets.Row], vocabulary: ReaderVocabulary) -> Iterator[Example]:
    """Yield PI-Extract's sentences, with the data that each says is collected or shared, or is not."""
    rows = [row for row in rows if not _LABELLED_OTHERWISE.search(row["text"])]
    heads = [ACT_HEADS.index(head) for head in _HEADS.values()]
    for example, spans in _marked(rows, vocabulary):
        is_data = np.any([np.zeros(len(example.words), bool), *(words for _, words in spans)], axis=0)
        example.word_targets[:, outputs.HAS_ROLE.start + ROLES.index(outputs.DATA)] = is_data
        belongs = example.word_targets[:, outputs.BELONGS]
        belongs[np.ix_(is_data, heads)] = 0
        for label, words in spans:
            head = ACT_HEADS.index(_HEADS[label])
            belongs[words, head] = example.passage_targets[head] = 1
        yield example


def _party_examples(rows: Sequence[datasets.Row], vocabulary: ReaderVocabulary) -> Iterator[Example]:
    """Yield PolicyIE's sentences, with who gets data in each."""
    for example, spans in _marked(rows, vocabulary):
        parties = (words for label, words in spans if label.startswith("data-receiver"))
        is_party = np.any([np.zeros(len(example.words), bool), *parties], axis=0)
        example.word_targets[:, outputs.HAS_ROLE.start + ROLES.index(outputs.PARTIES)] = is_party
        yield example


def _marked(
    rows: Sequence[datasets.Row], vocabulary: ReaderVocabulary
) -> Iterator[tuple[Example, list[tuple[str, Flags]]]]:
    """Yield each row that is one passage to us, with the label and the words of each of its spans."""
    passages = policies.passages_of([Segment("", row["text"]) for row in rows])
    encoded, owners = Encoded(passages, vocabulary), passages.units.owners
    starts, _ = passages.tokens.character_spans(passages.places, passages.places + 1)
    for index in np.flatnonzero(np.bincount(owners)[owners] == 1).tolist():
        row, own = rows[owners[index]], starts[slice(*passages.offsets[index : index + 2])]
        offsets = offsets_of([len(token) + 1 for token in row["text"].split(" ")])
        spans = [
            (span["label"], (own >= offsets[span["start"]]) & (own < offsets[span["end"]])) for span in row["spans"]
        ]
        yield encoded.unlabelled(index), spans
