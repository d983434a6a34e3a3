import random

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
