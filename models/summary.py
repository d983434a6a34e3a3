"""What a generation says of itself in JSON. Reading it needs no NumPy."""

from dataclasses import dataclass, field
from typing import Any, Self

MODELS = ("nmf", "lda", "lsi", "guided")
DEFAULT_TOPICS = 24
MAX_TOPICS = 500


@dataclass(frozen=True)
class Topic:
    """`weight` is the topic's share of the text or, for LSI, its singular value.

    `moved` is 1 minus the cosine with its predecessor. A `new` topic has none, although the generation has one.
    """

    id: int
    name: str
    words: list[str]
    weight: float
    moved: float | None
    new: bool


@dataclass(frozen=True)
class Fit:
    """How well models suit some text: NMF's explained variance, LDA's perplexity, and the words that are no terms."""

    explained_variance: float
    perplexity: float
    unknown_share: float


@dataclass(frozen=True)
class Summary:
    """`kind` is `rebuild` for a fit from nothing and `update` for one that builds on its parent.

    `drift` is the parent's fit to this generation's new text, and `baseline` the last rebuild's fit to its own.
    """

    kind: str
    parent: int | None
    topic_count: int
    terms: int
    policies: int
    segments: int
    new_policies: int
    new_segments: int
    new_terms: int
    segments_at_rebuild: int
    baseline: Fit
    drift: Fit | None
    rebuild_due: list[str]
    coherence: dict[str, float]
    diversity: dict[str, float]
    topics: dict[str, list[Topic]]
    # What the generation was made from. A change in any of these calls for another.
    inputs: dict[str, str] = field(default_factory=dict)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        nested: dict[str, Any] = {
            "baseline": Fit(**data["baseline"]),
            "drift": data["drift"] and Fit(**data["drift"]),
            "topics": {model: [Topic(**topic) for topic in topics] for model, topics in data["topics"].items()},
        }
        return cls(**data | nested)
