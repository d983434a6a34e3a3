import pytest

from policytopics import Segment
from policytopics.analysis.themes import spelling_of
from policytopics.analysis.themes.names import Namer
from policytopics.analysis.themes.wording import Wording
from policytopics.corpus.language import ENGLISH, Language

TEXTS = [
    "We may transfer your data to third parties, who follow the EU-U.S. DPF. Names, addresses and Cookies go too.",
    "We transfer your data to third parties abroad under the EU-U.S. DPF, with cookies. You can opt out of emails.",
    "International transfers are made to third parties. Names, addresses and cookies are sent. Opt out of emails.",
]
TOKENS = ENGLISH.tokenize([Segment("INTERNATIONAL TRANSFERS", text) for text in TEXTS * 2])


@pytest.mark.parametrize(
    ("terms", "written"),
    [
        (["party", "third party", "third"], ["third parties"]),
        (["u.s. dpf", "cookie"], ["EU-U.S. DPF", "cookies"]),
        (["opt-out email"], ["opt out of emails"]),
        (["name address", "address"], ["addresses"]),
        (["unseen"], ["unseen"]),
        ([], []),
    ],
)
def test_terms_as_they_are_written(terms, written):
    assert Wording(ENGLISH, TOKENS).written(terms) == written


def test_a_name_is_a_noun_phrase_that_is_not_taken():
    namer, weights = Namer(Wording(ENGLISH, TOKENS), range(6)), {"transfer": 1, "data": 0.5, "party": 0.3}
    assert namer.name(range(6), weights, (), headings=1).lower() == "international transfers"
    assert namer.name(range(6), weights, {"international transfers"}, headings=1) == "data to third parties"
    assert namer.name(range(6), {"unseen": 1}, (), headings=1) is None
    assert Namer(Wording(ENGLISH, ENGLISH.tokenize([])), []).name([], weights, (), headings=1) is None


def name_of(language, texts, weights):
    namer = Namer(Wording(language, language.tokenize(texts)), range(len(texts)))
    return namer.name(range(len(texts)), weights, (), headings=1)


def test_a_name_does_not_end_in_an_adjective():
    texts = ["We keep your records confidential. They must be confidential. So is a medical practice."]
    texts.append(texts[0].replace("be confidential.", "be confidential too."))
    assert name_of(ENGLISH, texts * 3, {"record": 1, "confidential": 1, "medical": 0.5}) == "medical practice"


def test_a_german_name_is_in_the_nominative():
    texts = ["Wegen der gesetzlichen Pflichten."] * 12 + ["Es gibt gesetzliche Pflichten."] * 2
    assert name_of(Language("de"), texts, {"gesetzlich": 1, "pflicht": 1}) == "gesetzliche Pflichten"


@pytest.mark.parametrize(
    ("lemmas", "text", "written"),
    [
        ("regard the collection", "Ask us (regarding the collection).", "regarding the collection"),
        ("opt-out of sale", "Opt Out of Sales\nYou may opt out of sales.", "opt out of sales"),
        ("party cookie", "We set third-party cookies, too.", "third-party cookies"),
        ("transfer to the u.s.", "It is “transferred to the U.S.”, alas.", "transferred to the U.S."),
        ("not there", "Something else.", "not there"),
    ],
)
def test_a_run_of_lemmas_as_it_is_spelt(lemmas, text, written):
    assert spelling_of(lemmas, ENGLISH.tokenize([text])) == written


def name_among(texts, weights, taken=(), **options):
    wording = Wording(ENGLISH, ENGLISH.tokenize([Segment("", text) for text in texts]))
    return Namer(wording, range(len(texts))).name(range(len(texts)), weights, taken, 1, **options)


def test_a_name_is_not_another_in_other_words():
    texts = ["See the links to other websites. We vouch for no outside content."] * 3
    weights = {"link": 1, "website": 1, "link website": 1, "content": 0.2}
    assert name_among(texts, weights) == "links to other websites"
    assert name_among(texts, weights, ["Links to Other Sites"]) != "links to other websites"


@pytest.mark.parametrize("opening", ["There is no", "That holds unless a"])
def test_a_name_is_not_what_its_sentence_denies(opening):
    weights = {"long retention": 1, "retention period": 1, "storage limit": 0.5}
    assert (
        name_among(["There is a longer retention period. See the storage limit."] * 3, weights)
        == "longer retention period"
    )
    assert name_among([f"{opening} longer retention period. See the storage limit."] * 3, weights) == "storage limit"


def test_a_name_is_not_narrower_than_its_passages():
    texts = ["See the Colorado Privacy Act."] * 2 + ["This is for Colorado."] * 3
    weights = {"colorado": 1, "colorado privacy": 1}
    assert (name_among(texts, weights), name_among(texts, weights, least_share=0.6)) == (
        "Colorado Privacy Act",
        "Colorado",
    )


def test_a_sentence_that_many_copy_does_not_cut_a_name_short():
    texts = ["We use neural data for advertising."] * 9 + ["We never sell our neural data. See the headset."] * 3
    assert name_among(texts, {"neural data": 1, "headset": 0.8}) == "neural data"


def test_a_name_has_a_required_term():
    texts, weights = ["See the UK Extension. See the privacy framework."] * 3, {"uk extension": 1, "framework": 0.3}
    assert (name_among(texts, weights), name_among(texts, weights, required=["framework"])) == (
        "UK Extension",
        "privacy framework",
    )
