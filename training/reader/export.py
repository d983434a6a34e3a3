"""Writes a fitted student as the network that the product runs."""

import io
from pathlib import Path

import torch
from torch import Tensor, nn

from policytopics.analysis.statements import reader
from policytopics.analysis.statements.outputs import HEADS
from training.reader.networks import Student

# The labels have far more denials than policies do, so a denial's log-odds are lowered by this much.
_DENIAL_SHIFT = 0.7


class _Shipped(nn.Module):
    """The student with its embeddings as one table in half precision. Its inputs have a column for each passage."""

    def __init__(self, student: Student) -> None:
        super().__init__()
        self.student = student
        self.table = nn.Embedding.from_pretrained(student.embedded(torch.arange(len(student.vectors))).detach().half())
        self.shifts = torch.tensor([_DENIAL_SHIFT * (stance == "no") for _, stance in HEADS])

    def forward(self, words: Tensor, tags: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        first, second = self.student.layers
        lower, _ = first(self.table(words).float() + self.student.tags(tags))
        states = lower + second(self.student.bottleneck(lower))[0]
        of_passages = self.student.outputs.of_passages(states, 0) - self.shifts
        return of_passages, self.student.outputs.of_words(states), states


def write_network(student: Student, folder: Path) -> None:
    inputs, written = torch.zeros((2, 5, 3), dtype=torch.int32).unbind(), io.BytesIO()
    by_word = {name: {0: "length", 1: "passages"} for name in ("words", "tags", reader.OF_WORDS, reader.STATES)}
    torch.onnx.export(
        _Shipped(student).eval(),
        inputs,
        written,
        input_names=["words", "tags"],
        output_names=[reader.OF_PASSAGES, reader.OF_WORDS, reader.STATES],
        dynamic_axes=by_word | {reader.OF_PASSAGES: {0: "passages"}},
        dynamo=False,
    )
    (folder / reader.NETWORK).write_bytes(written.getvalue())
