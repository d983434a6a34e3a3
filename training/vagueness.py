"""Fits the vagueness model."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from policytopics.analysis.categories.training import shared_terms
from policytopics.analysis.measures.vagueness_model import VaguenessModel, sentence_features
from policytopics.corpus.arrays import Floats
from policytopics.corpus.extraction import plain_words
from policytopics.corpus.language import ENGLISH
from policytopics.models.generations import save_arrays
from training import datasets

_ALPHA = 20
# Each term is given this many more uses without a mark, so that a rare one cannot score high.
_UNMARKED_USES, _UNMARKED_USES_ALONE = 40, 10


def untokenised(sentence: str) -> str:
    return re.sub(r" (?=[.,;:!?)]|n't|'s\b)|(?<=\() ", "", re.sub("`` | ''", '"', sentence))


def rated() -> list[datasets.Row]:
    return [row | {"sentence": untokenised(row["sentence"])} for row in datasets.rows("vagueness.jsonl.gz")]


def fit(rows: list[datasets.Row]) -> VaguenessModel:
    """Ridge regression with one more feature: how often the raters marked the sentence's terms as vague."""
    sentences = ENGLISH.lemmatize([row["sentence"] for row in rows])
    terms = shared_terms(sentences, np.unique([row["doc"] for row in rows], return_inverse=True)[1], 2)
    features = sentence_features(sentences, terms)
    marked = ["\n".join(phrase for phrase, votes in row["vague_phrases"].items() for _ in range(votes)) for row in rows]
    votes, uses = (np.asarray(terms.count(texts).sum(axis=0))[0] for texts in (ENGLISH.lemmatize(marked), sentences))
    rates = np.append(votes / (uses + _UNMARKED_USES), 0)
    model = Ridge(alpha=_ALPHA).fit(
        sparse.hstack([features, (features @ rates)[:, None]]), [row["mean"] for row in rows]
    )
    weights = (model.coef_[:-1] + model.coef_[-1] * rates).astype(np.float32)
    return VaguenessModel(
        hashlib.sha256(weights.tobytes()).hexdigest()[:12],
        terms.names,
        weights,
        float(model.intercept_),
        _marks_alone(rows, terms.names),
    )


def _marks_alone(rows: list[datasets.Row], terms: Sequence[str]) -> Floats:
    """A word in a marked phrase, as "material" in "promotional material", need not be what makes it vague."""
    votes, uses = Counter[str](), Counter[str]()
    for row in rows:
        votes.update({phrase.lower(): count for phrase, count in row["vague_phrases"].items()})
        uses.update(set(plain_words(row["sentence"])))
    return np.array(
        [bool(uses[term]) * votes[term] / (uses[term] + _UNMARKED_USES_ALONE) for term in terms], np.float32
    )


def main() -> None:
    save_arrays(datasets.ROOT / "analysis" / "measures" / "data" / "vagueness.npz", fit(rated()), small=True)


if __name__ == "__main__":
    main()
