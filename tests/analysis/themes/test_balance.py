import random

import pytest

from policytopics.storage import Folder
from tests import samples

ANIMALS = "otter badger heron lynx bison camel eagle ferret gecko hyena jackal koala lemur moose newt owl panda quail"


def on_animals(count, seed):
    generator = random.Random(seed)
    form = "We keep a record of your {}, of the {} that you feed, and of any {} or {} that you have with us."
    return "\n\n".join(f"Part {n}\n{form.format(*generator.sample(ANIMALS.split(), 4))}" for n in range(count))


def own(seeds):
    return [{"site": f"site{seed}.test", "text": samples.own_policy(seed)} for seed in seeds]


def learnt(workspace, add, rows):
    add(rows)
    for row in rows:
        workspace.overrule(row["site"])
    return workspace.update(topics=8).new_segments


def test_one_site_is_learnt_only_up_to_its_due_however_often_it_changes(workspace, add):
    learnt(workspace, add, own(range(20)))
    versions = [[{"site": "zoo.test", "date": f"202{n}-01-01", "text": on_animals(600, n)}] for n in range(3)]
    first, second, third = (learnt(workspace, add, version) for version in versions)
    assert 90 < first < 150
    assert first > second > third > 0


def test_the_sites_of_a_family_share_one_due(workspace, add):
    learnt(workspace, add, own(range(20)))
    family = [{"site": f"zoo{n}.test", "text": on_animals(100, n)} for n in range(6)]
    assert 90 < learnt(workspace, add, family) < 150


def test_a_word_that_is_nearly_all_one_sites_is_no_term(workspace, add):
    mention = "You may sign in with Hondaro, and we keep the token that you get for as long as you use it."
    rows = [row | {"text": f"{row['text']}\n\n{mention}"} for row in samples.rows(range(5))]
    brand = "\n\n".join(f"Part {n}\nWe use Hondaro when you ask us to do so with your data." for n in range(30))
    add([*rows, *samples.rows(range(5, 20)), {"site": "hondaro.test", "text": samples.policy(21, extra=brand)}])
    workspace.update(topics=8)
    assert {"token", "hondaro"} & {*workspace.gensim_model().id2word.values()} == {"token"}


def lsi_weight(workspace):
    """The sum of the weights of the policies that LSI has learnt."""
    folder = Folder(workspace.path)
    with folder.reading() as store:
        return folder.generation(store).models.lsi.energy.sum()


def test_the_versions_of_a_site_and_the_sites_of_a_family_count_once_in_lsi(workspace, add):
    versions = [{"site": "zoo.test", "date": f"201{n}-01-01", "text": samples.own_policy(40 + n)} for n in range(10)]
    family = [{"site": f"zoo{n}.test", "text": on_animals(30, n)} for n in range(30)]
    learnt(workspace, add, own(range(20)) + versions + family)
    assert lsi_weight(workspace) == pytest.approx(20 + 1 + 1, abs=0.01)
    assert set(workspace.topics("lsi")[0].words).isdisjoint(ANIMALS.split())


def test_later_copies_of_a_template_count_in_lsi_only_for_what_they_add(workspace, add):
    template = on_animals(19, 0)
    learnt(workspace, add, own(range(20)) + [{"site": f"zoo{n}.test", "text": template} for n in range(3)])
    before = lsi_weight(workspace)
    for n in range(3, 7):
        learnt(workspace, add, [{"site": f"zoo{n}.test", "text": f"{template}\n\n{on_animals(1, n)}"}])
    assert lsi_weight(workspace) - before == pytest.approx(4 / 20, abs=0.01)
