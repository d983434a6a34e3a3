import random

import numpy as np
import pytest

from policytopics.models.generations.identity import Meaning, predecessors
from tests import samples
from tests.conftest import offline_workspace, output

SUBJECTS = {
    "boats": "harbour anchor mooring sailor rudder keel mast cabin",
    "music": "violin cello concert melody chorus opera piano drum",
    "gardens": "tulip compost hedge lawn seedling orchid shovel weed",
    "chess": "bishop knight pawn rook gambit checkmate castle queen",
    "space": "rocket orbit comet planet galaxy meteor satellite telescope",
}


def rows(seeds, subjects):
    def section(generator, subject):
        words = SUBJECTS[subject].split()
        sentences = ("We note your {}, your {} and the {}.".format(*generator.sample(words, 3)) for _ in range(3))
        return f"More on {subject}\n{' '.join(sentences)}"

    generators = {seed: random.Random(seed) for seed in seeds}
    return [
        {"site": f"site{seed}.test", "text": samples.policy(extra="\n\n".join(section(g, s) for s in subjects))}
        for seed, g in generators.items()
    ]


def about(workspace, subject, model="nmf"):
    return [t for t in workspace.topics(model) if len({*SUBJECTS[subject].split()} & {*t.words}) >= 4]


@pytest.mark.parametrize("batches", [1, 8])
def test_a_name_never_passes_to_another_theme_in_one_step_or_in_many(workspace, add, batches):
    offline_workspace(workspace.path, "half_life = 6\n")
    lasting = ["boats", "music", "gardens"]
    add(rows(range(20), lasting) + rows(range(20, 26), [*lasting, "chess"]))
    workspace.update(topics=4)
    [chess], [boats] = about(workspace, "chess"), about(workspace, "boats")
    for topic in workspace.topics():
        workspace.rename_topic(topic.id, f"Mine {topic.id}")
    ended = []
    for batch in np.array_split(np.arange(100, 148), batches):
        add(rows(batch.tolist(), [*lasting, "space", "space"]))
        ended += [topic for topic in workspace.update().ended_topics if topic.model == "nmf"]
    [space] = about(workspace, "space")
    assert (space.id > 4, space.name.startswith("Mine")) == (True, False)
    assert [topic.name for topic in about(workspace, "boats")] == [f"Mine {boats.id}"]
    assert sum(topic.named for topic in ended) == 1
    assert [topic.id for topic in about(workspace, "chess")] in ([], [chess.id])


def test_update_says_which_topics_ended_in_any_model(workspace, add):
    add(rows(range(20), ["boats", "music", "chess"]))
    workspace.update(topics=3)
    before = {model: workspace.topics(model) for model in ("nmf", "lsi")}
    for model, topics in before.items():
        for topic in topics:
            workspace.rename_topic(topic.id, f"Mine {topic.id}", model=model)
    [chess] = about(workspace, "chess")
    add([row | {"date": "2025-01-01"} for row in rows(range(20), ["boats", "music", "space"])])
    said = output(workspace, "update", "--rebuild")
    [space] = about(workspace, "space")
    assert f'Topic {chess.id}, "Mine {chess.id}", has ended' in said
    assert f"{space.id} ({space.name})" in said
    assert "The lsi topic" in said
    earlier = {f"Mine {t.id}": t.words for t in before["lsi"]}
    assert all(len({*t.words} & {*earlier[t.name]}) >= 3 for t in workspace.topics("lsi") if t.name in earlier)


def test_likeness_to_the_first_meaning_decides_and_not_to_the_last_state():
    first, drifted = Meaning({"a": 0.8, "b": 0.6}), Meaning({"b": 0.6, "c": 0.8})
    nearly_unmoved = np.array([[0.99]])
    assert (predecessors([first], [first], nearly_unmoved), predecessors([drifted], [first], nearly_unmoved)) == (
        {0: 0},
        {},
    )
    assert predecessors([first], [], np.zeros((1, 0))) == {}
