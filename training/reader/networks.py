"""The teacher and the student. Both turn a batch of words and tags into the outputs of `statements.outputs`."""

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from policytopics.analysis.statements.outputs import HEADS, WORD_OUTPUTS
from policytopics.analysis.statements.vocabulary import NAME, TAGS, UNKNOWN, ReaderVocabulary
from policytopics.corpus.lemmas import EMAIL, NUMBER, URL

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
# What the pretrained model reads in place of our marks, and of the signs that it lacks.
_STAND_INS = {UNKNOWN: "[UNK]", NAME: "nokia", NUMBER: "123", URL: "www", EMAIL: "@", "✓": "yes", "✗": "no"}
_FROZEN_LAYERS, _MOST_PIECES, _POSITIONS = 2, 4, 510
# Most of the time of reading goes into products with the layers' inputs, so those are kept narrow.
_LAYER_INPUT, _STATE = 60, 80
# The log-odds at which the outputs start.
_RARE_IN_PASSAGE, _RARE_IN_CORPUS = -2.0, -4.0


def pretrained_words() -> list[str]:
    return [word for word in AutoTokenizer.from_pretrained(PRETRAINED).get_vocab() if word.isalpha()]


def _pieces(vocabulary: ReaderVocabulary) -> list[list[int]]:
    tokenizer = AutoTokenizer.from_pretrained(PRETRAINED)
    pieces = tokenizer([_STAND_INS.get(word, word) for word in vocabulary.words], add_special_tokens=False).input_ids
    return [own[:_MOST_PIECES] or [tokenizer.unk_token_id] for own in pieces]


def _padded(rows: list[list[int]]) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)


@torch.no_grad()
def word_vectors(vocabulary: ReaderVocabulary) -> Tensor:
    """Return the pretrained model's embedding of each word by itself, scaled to unit variance."""
    model = AutoModel.from_pretrained(PRETRAINED)
    tokenizer = AutoTokenizer.from_pretrained(PRETRAINED)
    texts = _padded([[tokenizer.cls_token_id, *own, tokenizer.sep_token_id] for own in _pieces(vocabulary)])
    sums = [(model(batch, batch > 0)[0] * (batch > 0)[..., None]).sum(1) for batch in texts.split(512)]
    vectors = nn.functional.normalize(torch.cat(sums))
    return (vectors - vectors.mean(0)) / vectors.std()


class _Outputs(nn.Module):
    """Reads the outputs off the words' states. A passage says a thing if any of its words does."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.of_words = nn.Linear(width, WORD_OUTPUTS)
        self.heads = nn.Linear(width, len(HEADS))
        nn.init.constant_(self.of_words.bias, _RARE_IN_PASSAGE)
        nn.init.constant_(self.heads.bias, _RARE_IN_CORPUS)

    def of_passages(self, states: Tensor, word_axis: int) -> Tensor:
        return self.heads(states).amax(word_axis)

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        return self.of_words(states), self.of_passages(states, 1)


class Teacher(nn.Module):
    """A pretrained transformer, which is too slow to ship. Its lowest layers stay as they are."""

    batch_words = 400

    def __init__(self, vocabulary: ReaderVocabulary) -> None:
        super().__init__()
        tokenizer = AutoTokenizer.from_pretrained(PRETRAINED)
        self.ends = [tokenizer.cls_token_id], [tokenizer.sep_token_id]
        self.pieces = _pieces(vocabulary)
        self.encoder = AutoModel.from_pretrained(PRETRAINED, attention_probs_dropout_prob=0)
        self.tags = nn.Embedding(TAGS, self.encoder.config.hidden_size)
        nn.init.normal_(self.tags.weight, std=0.1)
        self.outputs = _Outputs(self.encoder.config.hidden_size)

    def parameter_groups(self) -> list[dict[str, object]]:
        return [
            {"params": self.encoder.encoder.layer[_FROZEN_LAYERS:].parameters(), "lr": 3e-4},
            {"params": [*self.tags.parameters(), *self.outputs.parameters()], "lr": 3e-3},
        ]

    def forward(self, words: Tensor, tags: Tensor) -> tuple[Tensor, Tensor]:
        pieces, firsts = [], []
        for row in words.tolist():
            own, starts = list(self.ends[0]), []
            for word in row:
                starts.append(min(len(own), _POSITIONS))
                own += self.pieces[word]
            pieces.append(own[: _POSITIONS + 1] + self.ends[1])
            firsts.append(starts)
        pieces, firsts = _padded(pieces), torch.tensor(firsts)
        mask = (pieces > 0)[:, None, None, :]
        layers = self.encoder.encoder.layer
        with torch.no_grad():
            states = self.encoder.embeddings(pieces)
            for layer in layers[:_FROZEN_LAYERS]:
                states = layer(states, mask)
        places = firsts[..., None].expand(-1, -1, states.shape[-1])
        states = states.scatter_add(1, places, self.tags(tags))
        for layer in layers[_FROZEN_LAYERS:]:
            states = layer(states, mask)
        return self.outputs(states.gather(1, places))


class Student(nn.Module):
    """Two bidirectional LSTM layers. Embeddings start from the `vectors`, so rare words learn from like ones."""

    batch_words = 800

    def __init__(self, vectors: Tensor, dropout: float = 0) -> None:
        super().__init__()
        self.register_buffer("vectors", vectors)
        self.projection = nn.Linear(vectors.shape[1], _LAYER_INPUT, bias=False)
        self.corrections = nn.Embedding(len(vectors), _LAYER_INPUT)
        self.tags = nn.Embedding(TAGS, _LAYER_INPUT)
        nn.init.zeros_(self.corrections.weight)
        nn.init.normal_(self.tags.weight, std=0.3)
        self.layers = nn.ModuleList(nn.LSTM(_LAYER_INPUT, _STATE, bidirectional=True) for _ in range(2))
        self.bottleneck = nn.Linear(2 * _STATE, _LAYER_INPUT, bias=False)
        for layer in self.layers:
            # The gates that forget begin open, so that a negation reaches far from the first step.
            nn.init.ones_(layer.bias_hh_l0[_STATE : 2 * _STATE])
            nn.init.ones_(layer.bias_hh_l0_reverse[_STATE : 2 * _STATE])
        self.dropout = nn.Dropout1d(dropout)
        self.outputs = _Outputs(2 * _STATE)

    def parameter_groups(self) -> list[dict[str, object]]:
        others = [*self.corrections.parameters(), *self.tags.parameters(), *self.layers.parameters()]
        return [
            {"params": [*self.projection.parameters(), *self.bottleneck.parameters()], "lr": 1.5e-3},
            {"params": [*others, *self.outputs.parameters()], "lr": 6e-3},
        ]

    def embedded(self, words: Tensor) -> Tensor:
        return self.projection(self.vectors[words]) + self.corrections(words)

    def states(self, embedded: Tensor, tags: Tensor) -> Tensor:
        first, second = self.layers
        lower, _ = first(self._dropped(embedded + self.tags(tags)).transpose(0, 1))
        lower = lower.transpose(0, 1)
        upper, _ = second(self.bottleneck(self._dropped(lower)).transpose(0, 1))
        return self._dropped(lower + upper.transpose(0, 1))

    def _dropped(self, states: Tensor) -> Tensor:
        return self.dropout(states.transpose(1, 2)).transpose(1, 2)

    def forward(self, words: Tensor, tags: Tensor) -> tuple[Tensor, Tensor]:
        return self.outputs(self.states(self.embedded(words), tags))
