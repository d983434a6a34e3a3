import pytest

from policytopics import InputError
from tests import samples
from tests.conftest import offline_workspace


def terms(workspace, model="nmf"):
    return set(workspace.gensim_model(model).id2word.values())


def test_own_stop_words_and_phrases_rebuild_the_topics_and_leave_the_labels(trained, add):
    categories = trained.analyze("site1.test").categories
    offline_workspace(trained.path, 'stop_words = ["Cookies", "privacy policy"]\nphrases = ["Third-Parties"]\n')
    assert list(trained.gensim_texts(texts=["cookies"])) == [["cookie"]]
    assert trained.update().rebuilt
    for model in ("nmf", "lda", "lsi"):
        assert not any("cookie" in term.split() or term == "privacy policy" for term in terms(trained, model))
    assert {"third_party", "third party", "policy"} & terms(trained) == {"third_party", "policy"}
    [sharing] = (topic for topic in trained.topics() if "third_party" in topic.words[:3])
    assert any("third part" in phrase for phrase in sharing.phrases)
    assert list(trained.gensim_texts(texts=["Our privacy policy: cookies of third parties"])) == [["third_party"]]
    assert trained.related("third parties")[0].source == "third_party"
    assert trained.analyze("site1.test").categories == categories

    offline_workspace(trained.path, 'stop_words = ["privacy policies", "cookie"]\nphrases = ["third party"]\n')
    add(samples.rows([77]))
    assert not trained.update().rebuilt
    trained.rollback(1)
    assert list(trained.gensim_texts(texts=["cookies"])) == [["cookie"]]


def test_a_phrase_may_hold_stop_words_and_the_longer_of_two_wins(trained):
    offline_workspace(trained.path, 'phrases = ["do not", "do not track", "not track"]\n')
    trained.update()
    assert list(trained.gensim_texts(texts=["Do Not Track", "do not", "do", "not"])) == [
        ["do_not_track"],
        ["do_not"],
        [],
        [],
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('stop_words = "cookie"', "square brackets"),
        ("phrases = [1]", "text in quotes"),
        ('phrases = ["!"]', "'!' in policytopics.toml must be words"),
        ('stop_words = ["www.a.test"]', "without addresses"),
        (f"stop_words = {['a'] * 2001}", "may have 2,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_list_is_named_and_costs_nothing(trained, text, cause):
    before = trained.topics()
    offline_workspace(trained.path, f"{text}\n")
    with pytest.raises(InputError, match=cause):
        trained.update()
    assert offline_workspace(trained.path).topics() == before
