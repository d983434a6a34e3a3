"""A search answers the question that was asked: these words, in these policies, at this place."""

import unicodedata

import pytest
from lxml import html

from policytopics.corpus import language
from policytopics.explorer import addresses
from tests import samples
from tests.conftest import offline_workspace, output
from tests.service.explorer.pages import client_for

SENTENCES = {
    "general": "In general, the generation of reports is generous.",
    "generative": "Generative tools write our letters.",
    "sold": "Your trinkets were sold to a Café in Zürich or İzmir.",
    "selling": "We are selling trinkets, and anonymizing the chatbots.",
    "organ": "An organ donor of the university may feed geotagged IPs by http.",
    "parted": "We write to pen friends. Yaks carry the post.\nGnus do not.",
    "joined": "Each of our pen-friend yaks, and the post, gnus and all, is known to us.",
    "news": "Our news on the kids' marketing is made for the organization.",
}


@pytest.fixture(scope="module")
def worded(tmp_path_factory):
    workspace = offline_workspace(tmp_path_factory.mktemp("worded"))
    rows = [
        {"site": site, "date": "2022-01-01", "text": samples.policy(extra=text)} for site, text in SENTENCES.items()
    ]
    workspace.import_(samples.write_jsonl(workspace.path / "rows.jsonl", rows))
    return workspace


@pytest.mark.parametrize(
    ("phrase", "sites"),
    [
        ("generative", "generative"),
        ("generous", "general"),
        ("generate", ""),
        ("organs", "organ"),
        ("universe", ""),
        ("https", ""),
        ("our new on", ""),
        ("trinket is sell", "sold"),
        ("sold trinket", "selling"),
        ("anonymized the chatbot", "selling"),
        ("fee", ""),
        ("geotag IP", "organ"),
        ("İzmir", "sold"),
        ("pen friend yak", "joined"),
        ("post gnus", "joined"),
        ("pen friends. Yaks carry", "parted"),
        ("CAFÉ in zurich", "sold"),
        (unicodedata.normalize("NFD", "Café in Zürich"), "sold"),
    ],
)
def test_a_word_matches_its_inflections_and_nothing_else(worded, phrase, sites):
    assert " ".join(hit.site for hit in worded.search(f'"{phrase}"')) == sites
    assert [point.count for point in worded.trends(phrase).points] == [len(sites.split())]


def test_an_unwanted_word_leaves_out_only_its_inflections(worded):
    assert [hit.site for hit in worded.search("letters -general")] == ["generative"]


@pytest.mark.parametrize(
    ("query", "sites"),
    [
        ('yaks -"friends yaks"', "parted"),
        ('"friends yaks" OR carry', "joined parted"),
        ('"friends yaks" OR "post. Gnus do"', "joined parted"),
        ('"friends yaks" carry', ""),
    ],
)
def test_a_phrase_stands_within_a_sentence_in_every_kind_of_query(worded, query, sites):
    assert " ".join(sorted(hit.site for hit in worded.search(query))) == sites


def test_a_hit_leads_to_the_current_version_on_each_of_its_sites(workspace, add):
    shared = "Quaggas\nWe keep a quagga for every visitor, and feed it well."
    texts = [samples.policy(1, extra=shared), f"{shared}\n\n{samples.policy(2)}"]
    add(
        {"site": site, "date": f"202{n}-01-01", "text": text}
        for site in ("a.test", "b.test")
        for n, text in enumerate(texts)
    )
    [hit] = workspace.search("quagga", current=True)
    assert (hit.site, hit.version, hit.position, hit.first_seen[:4]) == ("a.test", 2, 0, "2020")
    assert "Also on b.test" in output(workspace, "search", "quagga", "--current")
    client = client_for(workspace)
    for query in ("q=quagga", "q=quagga&current=yes"):
        links = html.fromstring(client.get(f"/search?{query}").text).xpath("//article//a/@href")
        assert links == [f"{addresses.site(site)}#passage-0" for site in ("a.test", "b.test")]


def test_a_replaced_versions_page_says_so(workspace, add):
    add(samples.rows([1], date="2020-01-01"))
    for number, year in enumerate((2021, 2022), 2):
        add(samples.rows([1], date=f"{year}-01-01", text=samples.policy(year)))
        reports = workspace.report().parent
        earlier, current = ((reports / addresses.version("site1.test", n)).read_text() for n in (number - 1, number))
        assert (f"It was replaced on {year}-01-01." in earlier, "current policy" in current) == (True, False)


def test_what_is_no_policy_is_not_searched(workspace, add):
    add(
        [
            {"site": "terms.test", "text": samples.TERMS},
            {"site": "a.test", "text": samples.policy(extra="Ohio is home.")},
        ]
    )
    add([{"site": "de.test", "text": f"{samples.GERMAN}\n\nWir sitzen in Ohio."}])
    assert sorted(hit.site for hit in workspace.search("Ohio")) == ["a.test", "de.test"]
    workspace.overrule("terms.test")
    assert workspace.count_matches("Ohio").sites == 3


@pytest.mark.parametrize(
    ("code", "word", "forms", "others"),
    [
        ("en", "setting", "settings set", "settle"),
        ("en", "io", "io", "ios"),
        ("de", "löschen", "gelöscht gelöschte löschte", "löschung"),
        ("de", "weitergeben", "weitergegeben", "weiter"),
        ("de", "cookie", "cookies", "cook"),
        ("fr", "vendre", "vendu vendue vendons", "vendeur"),
        ("es", "informacion", "informaciones", "informar"),
    ],
)
def test_the_forms_of_a_word(code, word, forms, others):
    found = set(language.inflections(code, word))
    assert (set(forms.split()) - found, set(others.split()) & found) == (set(), set())
