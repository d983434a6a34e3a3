import math

import numpy as np
import pytest

from policytopics.explorer.topic_map import TopicMap
from policytopics.models.summary import Topic


def topics(count):
    return [Topic(id_, "a name that is much too long " * 4, [], 1 / count, None, False, []) for id_ in range(count)]


def test_near_topics_are_neighbours():
    pairs = np.random.default_rng(0).permutation(24).reshape(12, 2)
    nearness = np.full((24, 24), 0.02)
    nearness[pairs, pairs[:, ::-1]] = 0.3
    drawn = TopicMap.of(topics(24), nearness, None)
    distances = [math.dist(drawn.circles[one][1:3], drawn.circles[other][1:3]) for one, other in pairs]
    assert max(distances) < 200
    assert {frozenset(circle.topic.id for circle in link) for link in drawn.links} == set(
        map(frozenset, pairs.tolist())
    )


@pytest.mark.parametrize("count", [2, 7, 100])
def test_any_number_of_topics_fits(count):
    drawn = TopicMap.of(topics(count), np.zeros((count, count)), None)
    assert len({(circle.x, circle.y) for circle in drawn.circles}) == count
    assert all(0 < circle.x < drawn.width and 0 < circle.y < drawn.height for circle in drawn.circles)
    assert (drawn.links, {len(circle.lines) for circle in drawn.circles}) == ([], {3})
