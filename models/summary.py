"""What a generation says of itself in JSON. Reading it needs no NumPy."""

from dataclasses import dataclass, field
from typing import Any, Self

MODELS = ("nmf", "lda", "lsi", "guided")
# The NMF topics' subtopics are listed beside the models, and share the NMF topics' series of ids.
SUBTOPICS = "subtopics"
DEFAULT_TOPICS = 24
MAX_TOPICS = 500


def owning_model(listing: str) -> str:
    """Return the model in whose series of ids, and among whose names, the topics listed under this key stand."""
    return "nmf" if listing == SUBTOPICS else listing


@dataclass(frozen=True)
class Topic:
    """A topic or a subtopic.

    :ivar id: Its number, which is never given to another topic.
    :ivar name: The name that you gave it, or else a phrase from its passages. For LSI, it names both ends.
    :ivar words: Its ten strongest terms, as lemmas.
    :ivar weight: Its share of the text or, for LSI, its singular value.
    :ivar moved: 1 minus its cosine with the same topic in the generation before, if that had it.
    :ivar new: Whether it first appeared in this generation. It is false throughout the first.
    :ivar phrases: The `words` as the policies write them, without repeats.
    :ivar parent: For a subtopic, its topic's id.
    :ivar stability: How nearly fresh fits on samples of the sites find it again, from 0 to 1. It is None for a
        subtopic, and with fewer than ten distinct current policies.
    :ivar opposite_words, opposite_phrases: For LSI, the terms at the direction's other end, if it has one.
    """

    id: int
    name: str
    words: list[str]
    weight: float
    moved: float | None
    new: bool
    phrases: list[str]
    parent: int | None = None
    stability: float | None = None
    opposite_words: list[str] = field(default_factory=list)
    opposite_phrases: list[str] = field(default_factory=list)


def direction_label(topic: Topic) -> str:
    """Return an LSI direction's id, with its name if that says more than its terms do, as the user's own does."""
    is_default = all(phrase in topic.name for phrase in topic.phrases[:2])
    return str(topic.id) if is_default else f"{topic.id}. {topic.name}"


@dataclass(frozen=True)
class Fit:
    """How well the models suit some text.

    :ivar explained_variance: The share that NMF explains.
    :ivar perplexity: LDA's perplexity.
    :ivar unknown_share: The share of the words that are not terms.
    """

    explained_variance: float
    perplexity: float
    unknown_share: float


@dataclass(frozen=True)
class Announcement:
    """A new theme that an update has mentioned."""

    name: str
    words: list[str]


@dataclass(frozen=True)
class Summary:
    """A generation's sizes, quality and topics.

    `kind` is `rebuild` for a fit from nothing and `update` for one that builds on its parent.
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
    # By the updates that made this generation and its ancestors, so that none is mentioned twice.
    announced: list[Announcement] = field(default_factory=list)
    # It is None for topics from before there was a choice of weighting.
    is_damped: bool | None = None
    # How many segments had been learnt when the topics' stability was last measured.
    segments_at_stability: int = 0

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        nested: dict[str, Any] = {
            "baseline": Fit(**data["baseline"]),
            "announced": [Announcement(**theme) for theme in data.get("announced", [])],
            "drift": data["drift"] and Fit(**data["drift"]),
            "topics": {SUBTOPICS: []} | {model: list(map(_topic, topics)) for model, topics in data["topics"].items()},
        }
        return cls(**data | nested)


def _topic(data: dict[str, Any]) -> Topic:
    """Read a topic from JSON. A generation of format 1 has no phrases."""
    return Topic(**{"phrases": data["words"]} | data)
