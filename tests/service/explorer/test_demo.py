"""The demo has a page of every kind, so the explorer is tested on it as a whole, served and saved."""

import csv
import re
import shutil
from urllib.parse import urldefrag, urljoin

import pytest
from axe_playwright_python.sync_playwright import Axe
from lxml import html

from policytopics import InputError, Workspace
from policytopics.explorer import addresses
from tests.service.explorer.pages import ROOT, client_for, from_files, from_server, row_count, served, walk, words

SITE = "stridewell.example"
SAVED_KINDS = (
    *(addresses.FRONT, addresses.SITES, addresses.CHANGES, *addresses.OVERVIEWS),
    *(addresses.site(SITE), addresses.version(SITE, 1), addresses.change(SITE, 2)),
    addresses.site("hermit-forum.example"),
    addresses.page("practices", "sells") + "?stance=no",
    addresses.page("categories", "Data Security"),
    addresses.page("topics", 1),
    addresses.page("themes", "chat assistant"),
    addresses.trend("measure", "words"),
    addresses.trend("prevalence", 1),
)
SERVED_KINDS = (
    *("analyze", "search?q=sell", "lexicon", "related?word=cookie"),
    *(f"policy?site={SITE}", f"compare?site={SITE}&from=1&to=2"),
)
# The other pages differ from their saved selves only in the menu.
DIFFERENT_WHEN_SERVED = (
    *(addresses.FRONT, addresses.SITES, addresses.site(SITE), addresses.change(SITE, 2)),
    addresses.page("topics", 1),
)


@pytest.fixture(scope="module")
def demo(demo_folder, tmp_path_factory):
    return Workspace(shutil.copytree(demo_folder, tmp_path_factory.mktemp("demo"), dirs_exist_ok=True))


@pytest.fixture(scope="module")
def roots(demo):
    with served(demo) as address:
        yield {"served": address, "saved": f"{(demo.path / 'reports').as_uri()}/"}


@pytest.fixture(scope="module")
def live(demo):
    return from_server(client_for(demo))


@pytest.fixture(scope="module")
def saved(demo):
    return walk(from_files(demo.path / "reports"))


def test_the_front_page_shows_a_reversal_a_theme_practices_and_a_failure(saved):
    front = saved[f"{ROOT}index.html"]
    story = front.find_class("story")[0]
    assert (SITE in words(story), story.findtext(".//del"), story.findtext(".//ins")) == (True, "do not", "may")
    assert all(part in words(front) for part in ("fictional", "chat assistant 14 sites took it up", "blocked"))
    shares = [[words(cell) for cell in row.find_class("number")] for row in front.find_class("shares")[0][1:]]
    assert all(yes != "0%" for yes, *_ in shares)


def test_links_lead_to_every_saved_page_and_to_nothing_else(demo, saved):
    files = {path.relative_to(demo.path / "reports").as_posix() for path in demo.path.glob("reports/**/*.html")}
    assert {address.removeprefix(ROOT).partition("?")[0] for address in saved} == files


def test_the_server_has_every_saved_page_and_no_dead_link(saved, live):
    paths = [{address.partition("?")[0] for address in pages} for pages in (walk(live), saved)]
    assert paths[0] - paths[1] == {ROOT + kind.partition("?")[0] for kind in SERVED_KINDS}
    assert paths[1] <= paths[0]


def test_a_figure_opens_into_as_many_rows_as_it_counts(saved, live):
    few_trends = (addresses.trend("measure", "words"), addresses.trend("theme", "chat assistant"))
    counts = {
        (urldefrag(urljoin(address, link.get("href"))).url, int(link.get("data-rows")))
        for address, page in saved.items()
        if "/trends/" not in address or address.endswith(few_trends)
        for link in page.xpath("//a[@data-rows]")
    }
    assert len(counts) > 500
    assert [(address, rows) for address, rows in counts if row_count(live(address)) != rows] == []


def test_a_quotation_leads_to_the_passage_that_has_it(saved):
    checked = 0
    for address, page in saved.items():
        for link in page.xpath("//td[@class='quote']/a[contains(@href, '#passage-')]"):
            target, anchor = urldefrag(urljoin(address, link.get("href")))
            assert words(link).removesuffix(" …").removeprefix("… ") in words(
                saved[target].get_element_by_id(anchor)
            ), address
            checked += 1
    assert checked > 500


def test_every_percentile_opens_a_list_with_the_sites_own_figure(saved, live):
    address = ROOT + addresses.site(SITE)
    cards = saved[address].find_class("score")
    assert len(cards) == 5
    for card in cards:
        [link] = card.xpath(".//a[contains(., '% of policies')]")
        listed = html.fromstring(live(urldefrag(urljoin(address, link.get("href"))).url))
        cells = listed.xpath(f"//tr[td/a = '{SITE}']/td")
        assert words(card.find_class("big")[0]) in map(words, cells)


def test_a_chart_has_the_figures_of_the_trends_command(demo, live):
    points = [point for point in demo.trends(by="month").points if (point.kind, point.name) == ("practice", "sells")]
    text = live(ROOT + addresses.trend("practice", "sells", "csv"))
    rows = list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))[: len(points)]
    assert [(row["period"], int(row["count"])) for row in rows] == [(one.period, one.count) for one in points]
    assert len({point.count for point in points}) > 1


def test_no_count_of_one_has_a_plural(saved):
    texts = {text for page in saved.values() for text in page.xpath("//main//text()[contains(., '1 ')]")}
    nouns = {noun for text in texts for noun in re.findall(r"(?<![\w.,–-])1 (\w+)", text)}
    assert ("site" in nouns, {noun for noun in nouns if noun.endswith("s")} - {"is", "minus"}) == (True, set())


@pytest.mark.parametrize("way", ["served", "saved"])
def test_each_kind_of_page_on_a_phone(roots, tab, way):
    faults, root = [], roots[way]
    tab.on("console", lambda message: faults.append((tab.url, message.text)))
    tab.on("pageerror", lambda error: faults.append((tab.url, error.message)))
    tab.on("request", lambda request: request.url.startswith(root) or faults.append((tab.url, request.url)))
    tab.set_viewport_size({"width": 390, "height": 800})
    for path in SAVED_KINDS + SERVED_KINDS * (way == "served"):
        assert tab.goto(root + path).ok
        tab.evaluate("document.querySelectorAll('details').forEach(section => section.open = true)")
        assert tab.evaluate("document.documentElement.scrollWidth") <= 390, path
        widths = tab.eval_on_selector_all("td.quote:not(:empty)", "cells => cells.map(cell => cell.clientWidth)")
        assert min(widths, default=390) > 300, path
        assert tab.eval_on_selector_all("td .tag", "tags => tags.filter(tag => tag.clientHeight > 30).length") == 0, (
            path
        )
        if way == "served" and path not in (*SERVED_KINDS, *DIFFERENT_WHEN_SERVED):
            continue
        # Its preloading would fetch the style sheet a second time, which neither a file nor our policy allows.
        found = Axe().run(tab, options={"preload": False, "resultTypes": ["violations"]}).response["violations"]
        faults += [(path, one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] != "minor"]
    assert faults == []


def press_on(tab, selector):
    """Tabs to an element, which must show that it has the focus."""
    target = tab.locator(selector).first
    for _ in range(80):
        tab.keyboard.press("Tab")
        if target.evaluate("element => element.matches(':focus')"):
            assert target.evaluate("element => getComputedStyle(element).outlineStyle") != "none"
            return tab.keyboard.press("Enter")
    pytest.fail(f"the keyboard does not reach {selector}")


@pytest.mark.parametrize("way", ["served", "saved"])
def test_from_a_share_to_its_passage_in_two_steps_by_keyboard(roots, tab, way):
    tab.goto(roots[way] + addresses.FRONT)
    press_on(tab, "a[href*='sells.html?stance=yes']")
    tab.wait_for_selector("option:checked:text-is('yes')", state="attached")
    press_on(tab, f"tr:has-text('{SITE}') .quote a")
    assert "We may sell your health and location data" in tab.inner_text(":target")


def test_print_has_all_of_a_page(roots, tab):
    tab.set_viewport_size({"width": 700, "height": 1000})
    tab.goto(roots["saved"] + addresses.site(SITE))
    last = tab.locator(".ambiguities li").last
    assert not last.evaluate("item => item.checkVisibility()")
    tab.emulate_media(media="print")
    assert last.evaluate("item => item.checkVisibility()")
    for path in ("categories.html", addresses.trend("measure", "words"), "definitions.html"):
        tab.goto(roots["saved"] + path)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 700, path


def test_the_demo_leaves_real_sites_alone(trained):
    with pytest.raises(InputError, match="real sites"):
        trained.demo()
    assert trained.status().sites == 40
