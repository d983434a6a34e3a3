import json
import logging
import random
from types import SimpleNamespace
from urllib.parse import urljoin

import numpy as np
import pytest
from lxml import html

from policytopics import InputError
from policytopics.analysis.themes import Adoption, Window, theme_sentence
from policytopics.analysis.themes.emerging import _grown
from policytopics.analysis.themes.rises import Contrast
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.runtime import Workers
from policytopics.corpus.store import documents
from policytopics.operations import emerging
from policytopics.storage import Folder
from tests import samples
from tests.conftest import offline_workspace, output
from tests.service.explorer.pages import ROOT, client_for, from_files, from_server, words

DRONES = [
    "When a delivery drone brings your order, we record its flight path over your garden.",
    "We keep the camera footage of each delivery drone for thirty days after it has landed.",
    "You can ask that no delivery drone flies to your home, and we will then send a van.",
    "The flight path of a drone is shared with the aviation authority if it asks us for it.",
]
PETS = "We record the name and the microchip of your pet, and we may tell your veterinary surgeon what the pet eats."


def drones(seed):
    return "Drones\n" + " ".join(random.Random(seed).sample(DRONES, 3))


def rows(seeds, date=None, extra=lambda seed: ""):
    dated = (lambda seed: {"date": date(seed)}) if date else (lambda seed: {})
    return [{"site": f"site{n}.test", "text": samples.own_policy(n, extra(n)), **dated(n)} for n in seeds]


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """In 2024 ten sites take up drones. One site writes much on bees, one company's sites on boats, and some sites
    that join have always had pets.
    """
    folder = tmp_path_factory.mktemp("watched")
    workspace = offline_workspace(folder / "workspace")
    bees = "\n\n".join(
        f"We note in the apiary ledger which beehive you {verb}, and we may show the apiary ledger to your {whom}."
        for verb in ("buy", "sell", "paint", "move", "open", "insure", "weigh", "clean", "rent", "mend")
        for whom in ("bank", "agent", "uncle", "doctor", "mayor", "tenant", "lawyer", "baker", "guide", "rival")
    )
    boats = "We record the mooring of your sailing boat, and we tell the harbour master when the boat has left it."

    def company(date, extra):
        return [{"site": f"boat{n}.test", "date": date, "text": samples.own_policy(99, extra)} for n in range(9)]

    first = rows(range(30), lambda _: "2022-03-01") + company("2022-03-01", "")
    second = [
        *rows(range(10), lambda seed: f"2024-{12 - seed:02}-01", drones),
        *rows([10], lambda _: "2024-06-01", lambda _: bees),
        *company("2024-06-01", boats),
        *rows(range(40, 52), lambda _: "2024-06-01", lambda _: PETS),
        *rows([52], lambda _: "2024-12-02", drones),
    ]
    results = []
    for batch in (first, second, rows([11], lambda _: "2024-12-20", drones)):
        workspace.import_(samples.write_jsonl(folder / "rows.jsonl", batch))
        results.append(output(workspace, "update", "--topics", 8))
    return workspace, results


def test_only_what_many_families_took_up_is_a_theme(watched):
    [theme] = watched[0].emerging(since="2023")
    assert (theme.name, theme.words[0], theme.since) == ("flight path", "delivery drone", "2023-01-01")
    assert theme.sites == [f"site{n}.test" for n in (*range(9, -1, -1), 11, 52)]
    assert (theme.first_seen[:10], theme.joined, theme.earlier_sites) == ("2024-03-01", ["site52.test"], [])
    assert [(point.count, point.sites) for point in (theme.curve[0], theme.curve[-1])] == [(0, 39), (12, 52)]
    assert all(passage.sentence in DRONES and passage.site in theme.sites for passage in theme.passages)
    assert len({passage.site for passage in theme.passages}) == len(theme.passages) > 0


def test_sites_that_had_it_before_are_no_adopters(watched):
    [theme] = watched[0].emerging(since="2024-04")
    assert (theme.earlier_sites, theme.sites[0]) == (["site9.test"], "site8.test")


def test_an_update_announces_a_theme_once(watched):
    assert ["New themes: flight path." in said for said in watched[1]] == [False, True, False]


def test_the_command_and_the_report(watched):
    workspace = watched[0]
    [theme] = json.loads(output(workspace, "topics", "emerging", "--json"))
    assert {"name", "words", "sites", "first_seen", "passages"} <= theme.keys()
    said = output(workspace, "topics", "emerging", "--since", "2023")
    assert ("First to add it: site9.test, 2024-03-01." in said, "when first seen: site52.test." in said) == (True, True)
    assert ">flight path</a></h3>" in workspace.report().read_text()


def test_a_reader_can_choose_the_year_served_and_saved(watched):
    workspace = watched[0]
    for read in (from_files(workspace.report().parent), from_server(client_for(workspace))):
        choices = html.fromstring(read(f"{ROOT}themes.html")).find_class("sections")[0]
        assert [words(choice) for choice in choices] == ["Lately", "Since 2024", "Since 2023"]
        year = urljoin(ROOT, choices[2].get("href"))
        theme = urljoin(year, html.fromstring(read(year)).find(".//h2/a").get("href"))
        assert "12 sites took it up since 2023-01-01. The first to add it was site9.test" in words(read(theme))
        page = html.fromstring(read(theme))
        assert {words(cell) for cell in page.xpath("//td[@class='quote']")} <= set(DRONES)
        assert "theme,flight path,2024" in read(urljoin(theme, page.xpath("//a[. = 'CSV']/@href")[0]))
    assert client_for(workspace).get("/themes/since-1990.html").status_code == 404


def test_the_workers_find_each_years_themes_as_the_command_does(watched, monkeypatch):
    monkeypatch.setattr(emerging, "_POLICIES_FOR_WORKERS", 0)
    folder = Folder(watched[0].path)
    with folder.reading() as store, Workers(2) as workers:
        found = emerging.themes_by_year(folder, store, [2024, 2023], workers)
    assert list(found) == [2024, 2023]
    for year, [followed] in found.items():
        assert [followed.theme] == watched[0].emerging(since=str(year))


def test_a_word_with_an_older_sense_does_not_make_the_theme_by_itself(workspace, add):
    british = "The UK addendum covers exports."

    def other(seed):
        return f"Read the addendum for {['pilots', 'nurses', 'farmers', 'miners', 'judges'][seed % 5]}."

    add(rows(range(30), lambda _: "2022-03-01", lambda seed: other(seed) * (seed >= 20)))
    add(rows(range(16), lambda _: "2024-06-01", lambda _: british) + rows(range(16, 19), lambda _: "2024-06-01", other))
    workspace.update(topics=8)
    with Folder(workspace.path).reading() as store:
        contrast = Contrast.of(store, ENGLISH, Window.at_date(store, "2023"), lambda ids: range(len(ids)))
    seed, free = contrast.vocabulary.columns["addendum"], np.ones(len(contrast.new.segments), bool)
    assert [_grown(contrast, seed, free, is_sure=is_sure).members.sum() for is_sure in (True, False)] == [19, 16]


def test_a_site_that_joined_with_a_theme_is_not_the_first_to_add_it():
    def versions(site, *documents):
        return [SimpleNamespace(site=site, document=id_, first_seen=f"2024-0{id_}") for id_ in documents]

    since = {"joiner": versions("joiner", 1), "late": versions("late", 2, 5), "adder": versions("adder", 3)}
    window = Window("2024", "2024", {"adder": versions("adder", 9)}, since)
    adoption = Adoption.of(window, {1, 3, 5})
    assert ([version.site for version in adoption.versions], adoption.joined) == (
        ["adder", "late", "joiner"],
        ["joiner"],
    )
    assert (adoption.first_added, Adoption.of(window, {1}).first_added) == ("2024-03", None)


def test_the_quoted_sentence_is_the_one_with_the_themes_words(workspace, add):
    opening = "We may tell our partners abroad how often you visit, and we keep a note of those that we have told"
    wanted = "transfers from Britain rest on the UK Addendum."
    add(
        rows(
            range(8),
            extra=lambda seed: f"{opening}. {opening}, and {opening.lower()}, and {opening.lower()}, but {wanted}",
        )
    )
    workspace.update(topics=2)
    with Folder(workspace.path).reading() as store:
        segment = documents.segment_ids(store, 1)[-1]
        sentence = theme_sentence(store, ENGLISH, segment, {"uk addendum": 1, "partner": 0.1})
    assert (sentence.startswith("… "), sentence.endswith(wanted), len(sentence) < 200) == (True, True, True)


def test_without_dates_it_looks_at_what_the_last_update_learnt(workspace, add, caplog):
    add(rows(range(60)))
    workspace.update(topics=8)
    with caplog.at_level(logging.WARNING):
        assert workspace.emerging() == workspace.emerging(since="2020") == []
    assert ("nothing to compare" in caplog.text, "use --generation" in caplog.text) == (True, True)
    add(rows(range(60, 70)) + rows(range(70, 80), extra=drones))
    assert workspace.update().new_themes == ["flight path"]
    workspace.update(rebuild=True)
    [theme] = workspace.emerging()
    assert (theme.since, theme.first_seen, len(theme.sites)) == ("generation 1", None, 10)
    assert [(point.period, point.count) for point in theme.curve[:2]] == [("generation 1", 0), ("generation 2", 10)]
    add(rows(range(80, 100)))
    assert (workspace.update().new_themes, workspace.emerging()) == ([], [])
    assert [theme.name for theme in workspace.emerging(generation=1)] == ["flight path"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"generation": 9}, "no generation 9"), ({"generation": 1, "since": "2020"}, "not both"), ({"since": "x"}, "'x'")],
)
def test_wrong_options(fitted, options, cause):
    with pytest.raises(InputError, match=cause):
        fitted.emerging(**options)
