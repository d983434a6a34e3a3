"""Fits the screen, which passes the passages in which the reader may find a statement."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from policytopics.analysis.statements.outputs import ACT_HEADS
from policytopics.analysis.statements.passages import ReaderPassages
from policytopics.analysis.statements.reader import Screen, bags_of_words
from policytopics.analysis.statements.vocabulary import ReaderVocabulary
from policytopics.corpus.arrays import Floats, Ints, offsets_of
from policytopics.models.terms import Matrix
from training.reader.examples import Example

_HIDDEN, _EPOCHS, _BATCH = 16, 3, 512
# Most statements affirm that data is collected. To miss one of the others, or a written example, costs this much more.
_RARE_WEIGHT, _WRITTEN_WEIGHT = 5, 8
# The threshold lets through this share of the stating passages of one site in ten, which are not learnt from.
_RECALL, _HELD_OUT = 0.985, 10


def screen_for(
    pool: ReaderPassages,
    sites: Ints,
    scores: Floats,
    written: Sequence[Example],
    vectors: Tensor,
    vocabulary: ReaderVocabulary,
) -> Screen:
    """Learn from the reader's `scores` for the pool, and from the written examples, whose wording is more varied."""
    known, is_held_out = len(vocabulary.words), sites % _HELD_OUT == 0
    of_pool = bags_of_words(*vocabulary.encode(pool), pool.offsets, known)
    words, tags = (np.concatenate([example[field] for example in written]) for field in range(2))
    of_written = bags_of_words(words, tags, offsets_of([len(example.words) for example in written]), known)
    states, written_states = scores.max(axis=1) > 0, np.array([one.passage_targets.max() > 0 for one in written])
    is_rare = scores[:, ACT_HEADS.index(("collects", "no")) :].max(axis=1) > 0
    weights = [np.where(is_rare, _RARE_WEIGHT, 1)[~is_held_out], np.where(written_states, _WRITTEN_WEIGHT, 1)]
    bags = sparse.vstack([of_pool[~is_held_out], of_written], format="csr")
    targets = np.concatenate([states[~is_held_out], written_states])
    screen = _fitted(bags, targets, np.concatenate(weights), vectors, vocabulary)

    held_out = screen.scores(of_pool[is_held_out])
    threshold = float(np.quantile(held_out[states[is_held_out]], 1 - _RECALL))
    passed = np.average(held_out >= threshold, weights=np.diff(pool.offsets)[is_held_out])
    print(f"The screen passes {passed:.0%} of the words")
    return replace(screen, threshold=threshold)


def _fitted(bags: Matrix, targets: Floats, weights: Floats, vectors: Tensor, vocabulary: ReaderVocabulary) -> Screen:
    """Learn which passages state something. The `threshold` of the result is at even odds."""
    projection, corrections = nn.Linear(vectors.shape[1], 2 * _HIDDEN, bias=False), torch.zeros(bags.shape[1], _HIDDEN)
    biases, output = torch.zeros(_HIDDEN), nn.Linear(_HIDDEN, 1)
    groups = [{"params": projection.parameters(), "lr": 2e-4}, {"params": output.parameters()}]
    groups.append({"params": [corrections.requires_grad_(), biases.requires_grad_()]})
    projection.weight.data *= 0.1
    optimizer = torch.optim.AdamW(groups, lr=5e-3, weight_decay=0.1, fused=True)
    batches = [batch.numpy() for _ in range(_EPOCHS) for batch in torch.randperm(len(targets)).split(_BATCH)]
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))

    def rows(columns: Tensor) -> Tensor:
        in_context, words = columns // len(vectors), columns % len(vectors)
        return (
            projection(vectors[words]).view(-1, 2, _HIDDEN)[torch.arange(len(words)), in_context] + corrections[columns]
        )

    for batch in batches:
        own = bags[batch]
        used, columns = torch.from_numpy(own.indices).long().unique(return_inverse=True)
        sums = nn.functional.embedding_bag(columns, rows(used), torch.from_numpy(own.indptr[:-1]).long(), mode="sum")
        wanted, weight = (torch.from_numpy(column[batch]).float() for column in (targets, weights))
        nn.functional.binary_cross_entropy_with_logits(output((sums + biases).relu())[:, 0], wanted, weight).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    learnt = (rows(torch.arange(bags.shape[1])), biases, output.weight[0])
    return Screen(vocabulary.words, *(tensor.detach().numpy() for tensor in learnt), -output.bias.item())
