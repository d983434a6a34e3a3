"""Fits a network to examples, and has a fitted one label passages."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from policytopics.analysis.statements import outputs
from policytopics.corpus.runtime import batched
from training.reader.examples import Example
from training.reader.networks import Student, Teacher

# A step takes several batches, so that it sees passages of several lengths. A thread for each batch is faster than
# PyTorch's own threads, which share each small product.
_STEP_BATCHES, _THREADS = 4, 2
_LONGEST = 260
_WARM_UP = 0.05
# A passage's output counts as much as this many words' outputs.
_PASSAGE_WEIGHT = 6
# A few words of a limit or a purpose decide whether a denial is the policy's, so in a denial they count this much.
_NARROWING_WEIGHT = 8
_NARROWING = [outputs.HAS_ROLE.start + outputs.ROLES.index(role) for role in (outputs.LIMITS, outputs.PURPOSES)]
_DENIALS = [column for column, (_, stance) in enumerate(outputs.HEADS) if stance == "no"]
# What a teacher says of a phrase's kinds is learnt only where it gives the phrase at least this probability.
_LIKELY_PHRASE = 0.15


def _batches(examples: Sequence[Example], words: int) -> list[list[Example]]:
    """Group examples of one length, since the reader is given no padding either."""
    by_length = defaultdict(list)
    for example in examples:
        by_length[len(example.words)].append(example)
    return [batch for length, own in by_length.items() for batch in batched(own, max(1, words // length))]


def _stacked(batch: Sequence[Example], field: int) -> Tensor:
    return torch.from_numpy(np.stack([example[field] for example in batch]))


def _logits(network: Teacher | Student, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """Run a network. Half precision makes the teacher three times as fast, on a processor that has it."""
    with torch.autocast("cpu", enabled=isinstance(network, Teacher) and torch.cpu._is_avx512_bf16_supported()):
        of_words, of_passages = network(_stacked(batch, 0).long(), _stacked(batch, 1).long())
    return of_words.float(), of_passages.float()


def _loss(logits: Tensor, targets: Tensor, weights: Tensor | float) -> Tensor:
    targets = targets.float()
    known = (~targets.isnan()).float()
    return binary_cross_entropy_with_logits(logits, targets.nan_to_num(), weights * known, reduction="sum")


def _word_weights(passage_targets: Tensor) -> Tensor:
    """Return the weight of each word output, which is the same for all words of a passage."""
    denies = (passage_targets[:, _DENIALS] > 0.5).any(dim=1)
    weights = torch.ones(len(denies), 1, outputs.WORD_OUTPUTS)
    weights[..., _NARROWING] = torch.where(denies, _NARROWING_WEIGHT, 1.0)[:, None, None]
    return weights


def _threads() -> ThreadPoolExecutor:
    def prepare() -> None:
        torch.set_num_threads(1)
        # Tiny numbers slow the processor manyfold.
        torch.set_flush_denormal(True)

    prepare()
    return ThreadPoolExecutor(_THREADS, initializer=prepare)


def _add_gradients(network: Teacher | Student, batch: Sequence[Example]) -> float:
    word_logits, passage_logits = _logits(network, batch)
    word_targets, passage_targets = _stacked(batch, 2), _stacked(batch, 3)
    loss = _loss(word_logits, word_targets, _word_weights(passage_targets))
    loss += _loss(passage_logits, passage_targets, _PASSAGE_WEIGHT)
    (loss / (network.batch_words * _STEP_BATCHES)).backward()
    return loss.item()


def fit(network: Teacher | Student, draw_epoch: Callable[[], list[Example]], epochs: int, pace: float = 1) -> None:
    """Fit with AdamW, at a rate that rises briefly to `pace` times the network's own, and then falls to nothing."""
    optimizer = torch.optim.AdamW(network.parameter_groups(), betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    rates = [pace * group["lr"] for group in optimizer.param_groups]
    shuffler, started = random.Random(0), time.monotonic()
    network.train()
    with _threads() as threads:
        for epoch in range(epochs):
            examples = [example for example in draw_epoch() if len(example.words) <= _LONGEST]
            shuffler.shuffle(examples)
            batches = _batches(examples, network.batch_words)
            shuffler.shuffle(batches)
            steps, total = list(batched(batches, _STEP_BATCHES)), 0.0
            for number, step in enumerate(steps):
                total += sum(threads.map(partial(_add_gradients, network), step))
                progress = (epoch + number / len(steps)) / epochs
                for group, rate in zip(optimizer.param_groups, rates, strict=True):
                    group["lr"] = rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
                optimizer.step()
                optimizer.zero_grad()
            print(
                f"epoch {epoch + 1}: loss {total / len(examples):.2f}, {time.monotonic() - started:.0f} s", flush=True
            )
    network.eval()


def labelled_by(teacher: Teacher, examples: Sequence[Example]) -> list[Example]:
    """Return the examples, in another order, with the teacher's probabilities wherever they have no target."""
    batches = _batches([example for example in examples if len(example.words) <= _LONGEST], teacher.batch_words)
    with _threads() as threads:
        return list(chain.from_iterable(threads.map(partial(_labelled, teacher), batches)))


@torch.no_grad()
def _labelled(teacher: Teacher, batch: Sequence[Example]) -> list[Example]:
    of_words, of_passages = (part.sigmoid().half().numpy() for part in _logits(teacher, batch))
    is_likely = of_words[..., outputs.HAS_ROLE] >= _LIKELY_PHRASE
    roles = [outputs.ROLES.index(role) for role, _ in outputs.ROLE_KINDS]
    of_words[..., outputs.HAS_KIND][~is_likely[..., roles]] = np.nan
    for columns in (outputs.BEGINS, outputs.BELONGS):
        of_words[..., columns][~is_likely.any(axis=-1)] = np.nan
    known = np.stack([example.passage_targets for example in batch])
    of_passages = np.where(np.isnan(known), of_passages, known)
    return [
        example._replace(word_targets=word_targets, passage_targets=passage_targets)
        for example, word_targets, passage_targets in zip(batch, of_words, of_passages, strict=True)
    ]
