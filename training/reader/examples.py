"""Turns the labels into examples: a passage's words, with a target for each of the network's outputs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from policytopics.analysis.statements import outputs
from policytopics.analysis.statements.outputs import ACT_HEADS, ACTS, HEADS, ROLE_KINDS, ROLES, WORD_OUTPUTS
from policytopics.analysis.statements.passages import OWN, ReaderPassages
from policytopics.analysis.statements.vocabulary import ReaderVocabulary
from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.document import Segment
from policytopics.corpus.extraction import passage
from training import datasets
from training.reader import policies
from training.reader.layouts import layout_rows
from training.reader.notation import OWN_PRACTICE, LabelledPhrase, LabelledStatement, parse_label

_STANCES = {"+": "yes", "-": "no"}
_POLARITIES = {"+": (0, 0), "-": (1, 0), "?": (0, 1)}
# Whether a sentence affirms, and whether it denies.
_ONE_PRACTICE = {"y": (1, 0), "n": (0, 1), "m": (1, 1), "-": (0, 0)}
# Those labels took a denial for children or for one product as none.
_NARROWLY_DENIED = ("sells", "trains-ai", "targeted-ads", "automated-decisions")
_YES_OR_NO = re.compile(r"yes|no|✓|✗", re.IGNORECASE)


class Example(NamedTuple):
    """`word_targets` has a row for each word. A target is a probability, or NaN where it is not known."""

    words: Ints
    tags: Ints
    word_targets: Floats
    passage_targets: Floats
    is_written: bool = False


class Encoded:
    """Some passages, with the numbers and the tags of their words."""

    def __init__(self, passages: ReaderPassages, vocabulary: ReaderVocabulary) -> None:
        self.passages = passages
        self.words, self.tags = vocabulary.encode(passages)

    def unlabelled(self, index: int, *, is_written: bool = False) -> Example:
        own = slice(*self.passages.offsets[index : index + 2])
        word_targets = np.full((own.stop - own.start, WORD_OUTPUTS), np.nan, np.float16)
        passage_targets = np.full(len(HEADS), np.nan, np.float16)
        return Example(self.words[own].copy(), self.tags[own].copy(), word_targets, passage_targets, is_written)

    def labelled(self, index: int, label: str, *, is_written: bool = False) -> Example:
        example = self.unlabelled(index, is_written=is_written)
        example.word_targets[:, outputs.HAS_ROLE] = example.passage_targets[:] = 0
        for statement in parse_label(label, self.passages, index):
            _mark(example, statement)
        # A part of the context from which the label quotes nothing is only mentioned.
        parts, is_only_mentioned = example.tags // 2, example.word_targets[:, outputs.POLARITY.stop - 1]
        is_only_mentioned[~np.isin(parts, [OWN, *parts[~np.isnan(is_only_mentioned)]])] = 1
        return example


def _mark(example: Example, statement: LabelledStatement) -> None:
    """Set the targets of one statement."""
    follows_opt_out = any("opt-out" in phrase.kinds for phrase in statement.phrases)
    for name, sign in statement.heads:
        # A sentence such as "Ads will no longer be personalised" seldom names the opt-out that limits it. So it is
        # learnt as no denial of the practice.
        is_left_out = follows_opt_out and sign == "-" and name not in ACTS
        if name != OWN_PRACTICE and sign in _STANCES and not is_left_out:
            example.passage_targets[HEADS.index((name, _STANCES[sign]))] = 1
        for phrase in statement.phrases:
            if phrase.role == "cue" and name == "minimum-age":
                _mark_phrase(example, phrase._replace(role=outputs.AGE))
            elif phrase.role != "cue":
                _mark_phrase(example, phrase)
            targets = example.word_targets[phrase.start : phrase.end]
            if name in ACTS and sign in _STANCES and phrase.role != "cue":
                targets[:, outputs.BELONGS.start + ACT_HEADS.index((name, _STANCES[sign]))] = 1
            if phrase.role in ("cue", outputs.DATA):
                # What is both affirmed and denied, such as data that is collected but not sold, is affirmed.
                targets[:, outputs.POLARITY] = np.fmin(targets[:, outputs.POLARITY], _POLARITIES[sign])


def _mark_phrase(example: Example, phrase: LabelledPhrase) -> None:
    targets = example.word_targets[phrase.start : phrase.end]
    targets[:, outputs.HAS_ROLE.start + ROLES.index(phrase.role)] = 1
    targets[:, outputs.BEGINS] = np.arange(len(targets))[:, None] == 0
    targets[:, outputs.BELONGS] = np.nan_to_num(targets[:, outputs.BELONGS])
    for column, (role, kind) in enumerate(ROLE_KINDS, outputs.HAS_KIND.start):
        if role == phrase.role:
            targets[:, column] = kind in phrase.kinds


def real_examples(pool: ReaderPassages, vocabulary: ReaderVocabulary) -> list[Example]:
    """Return the labelled passages of the pool. One that extraction now cuts otherwise has lost its label."""
    labels = {row["passage"]: row["label"] for row in datasets.read_tsv(policies.LABELS / "statements.tsv")}
    sentences = {id_[:8] for id_ in labels}
    candidates = (index for index, text in enumerate(pool.units.texts) if policies.text_id(text) in sentences)
    found = {id_: index for index in candidates if (id_ := policies.passage_id(pool, index)) in labels}
    print(f"{len(found):,} of {len(labels):,} labelled passages were found")
    encoded = Encoded(pool, vocabulary)
    return [encoded.labelled(index, labels[id_]) for id_, index in found.items()]


def written_passages(texts: Sequence[str]) -> ReaderPassages:
    """Return the last passage of each written text."""
    passages = policies.passages_of(list(map(_segment, texts)))
    return passages.take(np.searchsorted(passages.units.owners, range(len(texts)), side="right") - 1)


def _segment(text: str) -> Segment:
    lines = text.split(" ¶ ")
    heading = lines.pop(0).removeprefix("# ") if lines[0].startswith("# ") else ""
    return passage("\n".join(lines), heading)


def _as_extracted(text: str) -> str:
    """Return a written table as extraction gives it, with the column's name before each yes and no."""
    *above, last = text.split(" ¶ ")
    header = next((line.split(" | ") for line in above if " | " in line), [])
    if len(header) != len(cells := last.split(" | ")):
        return text
    named = (
        f"{name}: {cell}" if _YES_OR_NO.fullmatch(cell) else cell for name, cell in zip(header, cells, strict=True)
    )
    return " ¶ ".join([*above, " | ".join(named)])


def written_rows() -> list[dict[str, str]]:
    return [*datasets.read_tsv(policies.LABELS / "written.tsv"), *layout_rows()]


def written_examples(vocabulary: ReaderVocabulary) -> list[Example]:
    rows = written_rows()
    labelled = {text: row["label"] for row in rows for text in (row["text"], _as_extracted(row["text"]))}
    encoded = Encoded(written_passages(list(labelled)), vocabulary)
    return [encoded.labelled(index, label, is_written=True) for index, label in enumerate(labelled.values())]


def one_practice_examples(vocabulary: ReaderVocabulary) -> Iterator[Example]:
    """Yield the sentences that were labelled for one practice or two, and say nothing of the other outputs."""
    rows = datasets.read_tsv(policies.LABELS / "one_practice.tsv")
    by_sentence = defaultdict(list)
    for row in rows:
        by_sentence[row["sentence"]].append(row)
    documents = map(policies.document, dict.fromkeys(row["policy"] for row in rows))
    real = Encoded(policies.passages_of([one for document in documents for one in document.segments]), vocabulary)
    for index, text in enumerate(real.passages.units.texts):
        if own_rows := by_sentence.pop(policies.text_id(text), None):
            yield _with_practices(real.unlabelled(index), own_rows)
    rows = datasets.read_tsv(policies.LABELS / "one_practice_written.tsv")
    written = Encoded(written_passages([row["text"] for row in rows]), vocabulary)
    for index, row in enumerate(rows):
        yield _with_practices(written.unlabelled(index, is_written=True), [row])


def _with_practices(example: Example, rows: Sequence[dict[str, str]]) -> Example:
    for row in rows:
        affirms, denies = _ONE_PRACTICE[row["label"]]
        column = HEADS.index((row["practice"], "yes"))
        example.passage_targets[column] = affirms
        example.passage_targets[column + 1] = np.nan if row["practice"] in _NARROWLY_DENIED and not denies else denies
    return example
