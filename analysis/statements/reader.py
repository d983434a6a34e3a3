"""The reader: a cheap screen that passes the passages which may state something, and the network that reads those."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from policytopics.analysis.statements.passages import COLUMN, ReaderPassages
from policytopics.analysis.statements.vocabulary import ReaderVocabulary
from policytopics.corpus.arrays import Flags, Floats, Ints
from policytopics.models.generations import load_arrays
from policytopics.models.terms import Matrix

FOLDER = Path(__file__).parent / "data"
NETWORK, SCREEN = "reader.onnx", "screen.npz"
# The network's results. The first two are the log-odds of `outputs`, and the last is what it makes of each word.
OF_PASSAGES, OF_WORDS, STATES = "of_passages", "of_words", "states"
_BATCH_WORDS = 1500


@dataclass(frozen=True)
class Screen:
    """A network with one hidden layer on a bag of words. `words` is the vocabulary, which the reader shares."""

    words: tuple[str, ...]
    hidden_weights: Floats
    hidden_biases: Floats
    weights: Floats
    threshold: float

    def scores(self, bags: Matrix) -> Floats:
        scores: Floats = (np.maximum(bags @ self.hidden_weights + self.hidden_biases, 0) * self.weights).sum(axis=1)
        return scores


def bags_of_words(words: Ints, tags: Ints, offsets: Ints, known: int) -> Matrix:
    """Return a row for each passage, in which a word of the sentence has another column than a word of its context."""
    columns = words + known * (tags // 2 < COLUMN)
    return sparse.csr_matrix((np.ones(len(words), np.float32), columns, offsets), (len(offsets) - 1, 2 * known))


@dataclass(frozen=True)
class Reader:
    """The reader whose files are in a folder. It gives a passage the same scores in any batch."""

    folder: Path

    @cached_property
    def _screen(self) -> Screen:
        return load_arrays(self.folder / SCREEN, Screen)

    @cached_property
    def vocabulary(self) -> ReaderVocabulary:
        return ReaderVocabulary(self._screen.words)

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # Each worker has a core of its own.
        options.intra_op_num_threads = 1
        # It would plan its memory anew for each shape of batch, and keep every plan.
        options.enable_mem_pattern = False
        onnxruntime.disable_telemetry_events()
        return onnxruntime.InferenceSession(self.folder / NETWORK, options, providers=["CPUExecutionProvider"])

    def screened(self, passages: ReaderPassages) -> Flags:
        """Return whether each passage is worth reading."""
        bags = bags_of_words(*self.vocabulary.encode(passages), passages.offsets, len(self.vocabulary.words))
        return self._screen.scores(bags) >= self._screen.threshold

    def read(self, passages: ReaderPassages, results: Sequence[str] = (OF_PASSAGES, OF_WORDS)) -> list[Floats]:
        """Return some of the network's results, with a row for each passage or each word."""
        words, tags = (numbers.astype(np.int32) for numbers in self.vocabulary.encode(passages))
        widths = {result.name: result.shape[-1] for result in self._session.get_outputs()}
        found = [
            np.empty((len(passages if name == OF_PASSAGES else words), widths[name]), np.float32) for name in results
        ]
        lengths = np.diff(passages.offsets)
        # A batch has passages of one length, so there is no padding that could change an answer.
        for length in np.unique(lengths).tolist():
            equal = np.flatnonzero(lengths == length)
            for batch in np.array_split(equal, min(len(equal), 1 + len(equal) * length // _BATCH_WORDS)):
                positions = passages.offsets[batch] + np.arange(length)[:, None]
                computed = self._session.run(results, {"words": words[positions], "tags": tags[positions]})
                for name, rows, values in zip(results, found, computed, strict=True):
                    rows[batch if name == OF_PASSAGES else positions] = values
        return found


@cache
def bundled_reader() -> Reader:
    return Reader(FOLDER)
