"""A list answers a query alike on the server and, by its script, from files."""

import random

import pytest
from lxml import html

from policytopics.explorer import addresses
from policytopics.explorer.listing import PAGE_ROWS
from tests import samples
from tests.conftest import offline_workspace
from tests.service.explorer.pages import client_for, words

SITES = PAGE_ROWS + 20
QUERIES = (
    "sort=site",
    "sort=-words",
    "sort=words&page=2",
    "sort=-reason&page=7",
    "q=+ÉCOLE1&sort=-site",
    "group=a+%26+b&length=short",
    "q=nothing",
    "sort=unknown&page=x&other=1",
)


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    folder, generator = tmp_path_factory.mktemp("many"), random.Random(0)
    texts = [samples.policy(), samples.TERMS, samples.GERMAN]
    rows = [
        {"site": f"{generator.choice(['École', 'a', 'Z'])}{n}", "text": generator.choice(texts), "sector": sector}
        for n, sector in enumerate(generator.choices(["a & b", "c", ""], k=SITES))
    ]
    workspace = offline_workspace(folder / "workspace")
    workspace.import_(samples.write_jsonl(folder / "rows.jsonl", rows))
    workspace.report()
    return workspace


def shown(text):
    section = html.fromstring(text).get_element_by_id("list")
    pager = [link.get("rel") for link in section.xpath(".//nav/a[not(@hidden)]")]
    sorted_by = section.xpath(".//th[@aria-sort]/@data-key | .//th/@aria-sort")
    return words(section.find_class("total")[0]), pager, sorted_by, list(map(words, section.xpath(".//tbody/tr")))


def test_the_script_answers_as_the_server_does(many, tab):
    client, answers = client_for(many), set()
    for query in QUERIES:
        tab.goto(f"{many.path.as_uri()}/reports/{addresses.SITES}?{query}")
        tab.wait_for_selector(".total:has-text('site')")
        assert shown(tab.content()) == shown(client.get(f"/{addresses.SITES}?{query}").text), query
        answers.add(repr(shown(tab.content())))
    assert len(answers) == len(QUERIES)


def test_filtering_sorting_and_paging_by_hand(many, tab):
    tab.goto(f"{many.path.as_uri()}/reports/{addresses.SITES}")
    names = tab.locator("td.name").all_inner_texts()
    tab.click("text=Next page")
    tab.wait_for_selector(".total:has-text('page 2 of 2')")
    assert len({*names, *tab.locator("td.name").all_inner_texts()}) == SITES

    tab.select_option("[name=group]", "c")
    tab.click("button")
    tab.wait_for_selector(".total:text-matches('sites$')")
    tab.click("th >> text=Words")
    tab.wait_for_selector("[aria-sort=descending]")
    lengths = [int(cell.replace(",", "")) for cell in tab.locator("[data-label=Words]").all_inner_texts()]
    assert lengths == sorted((site.words for site in many.sites() if site.columns.get("sector") == "c"), reverse=True)
