"""What the earlier generations hand on to the next one's topics: ids, meanings and names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Self

from policytopics.models.generations.generation import Generation
from policytopics.models.summary import MODELS, Summary, Topic, owning_model


@dataclass(frozen=True)
class Lineage:
    """What ids are handed on from. For each model, `free_ids` yields unused ones and `names` has the user's.

    `listed` are the parent's topics as its summary has them, which must do if the `parent` itself cannot be read.
    `ended` are earlier ones that may come back.
    """

    parent: Generation | None
    listed: Mapping[str, Sequence[Topic]]
    ended: Mapping[str, Sequence[Topic]]
    free_ids: Mapping[str, Iterator[int]]
    names: Mapping[str, Mapping[int, str]]

    @classmethod
    def of(
        cls,
        parent: Generation | None,
        current: Summary | None,
        history: Sequence[Summary],
        names: Mapping[str, Mapping[int, str]],
        *,
        revive_named: bool,
    ) -> Self:
        """Read the `history` of all generations. No id is used twice, even after a rollback, so no name goes astray.

        With `revive_named`, the ended topics that the user had named may come back, as they last were.
        """
        listed = current.topics if current else {}
        last_ids = dict.fromkeys(MODELS, 0)
        ended: defaultdict[str, dict[int, Topic]] = defaultdict(dict)
        for summary in history:
            for model, topics in summary.topics.items():
                owner = owning_model(model)
                last_ids[owner] = max([last_ids[owner], *(topic.id for topic in topics)])
                if revive_named:
                    wanted = names[owner].keys() - {topic.id for topic in listed.get(model, ())}
                    ended[model] |= {topic.id: topic for topic in topics if topic.id in wanted and topic.words}
        free_ids = {model: count(last + 1) for model, last in last_ids.items()}
        return cls(parent, listed, {model: list(topics.values()) for model, topics in ended.items()}, free_ids, names)
