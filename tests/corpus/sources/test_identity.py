"""One rule says which site a row, a file or a page belongs to."""

import itertools
import unicodedata

import pytest

from policytopics import InputError
from policytopics.corpus.store import observations
from tests import samples

APPS = {name: f"https://apps.test/view/{name}/privacy" for name in ("chess", "tides", "yoga")}
NAMES = ["apps.test", "apps.test/view/tides/privacy", "apps.test/view/yoga/privacy"]


def versions(workspace):
    return {site.site: site.versions for site in workspace.sites()}


def app_rows(dates, column="url"):
    return [
        {column: url, "date": date, "text": samples.policy(1, name), "app": name}
        for (name, url), date in zip(APPS.items(), dates, strict=True)
    ]


def listed(workspace, path, text):
    """Reads a site list, and fetches nothing."""
    path.write_text(text)
    return workspace.crawl(path, budget=0)


@pytest.mark.parametrize("column", ["url", "site"])
@pytest.mark.parametrize("dates", [["2024-03-01"] * 3, ["2020-01-01", "2022-01-01", "2024-01-01"], [None] * 3])
def test_the_operators_on_one_host_are_a_site_each(workspace, add, column, dates):
    add(app_rows(dates, column))
    assert [(site.site, site.columns["app"]) for site in workspace.sites()] == list(zip(NAMES, APPS, strict=True))
    assert workspace.changes(all_changes=True) == []
    assert add(app_rows(dates, column)[::-1]).added == 0
    for row in app_rows(["2025-01-01"] * 3, column)[::-1]:
        add([row | {"text": f"{row['text']}\n\nWe keep nothing."}])
    assert versions(workspace) == dict.fromkeys(NAMES, 2)


def test_a_policy_that_moves_stays_one_site(workspace, add):
    history = [
        ("2020-01-01", "http://www.a.test/privacy.html", samples.policy(1)),
        ("2020-01-02", "https://a.test/en/legal/privacy-policy/?utm_source=x", samples.policy(1, extra="We log it.")),
        ("2022-01-01", "https://a.test/privacy/2022-01-01", samples.policy(2)),
        ("2023-01-01", "https://a.test/help/article/17", samples.policy(2, extra="We log it.")),
        ("2024-01-01", "https://a.test/help/article/17", samples.policy(3)),
    ]
    add({"date": date, "url": url, "text": text} for date, url, text in history)
    assert versions(workspace) == {"a.test": 5}


@pytest.mark.parametrize(
    "locations", [("/privacy?id=1", "/privacy?id=2"), ("/privacy", "/uk/privacy"), ("/privacy", "/legal/cookies")]
)
def test_two_policies_side_by_side_are_two_sites(workspace, add, locations):
    add(
        {"url": f"https://a.test{at}", "date": "2024-01-01", "text": samples.policy(n)}
        for n, at in enumerate(locations)
    )
    assert versions(workspace) == {"a.test": 1, f"a.test{locations[1]}": 1}


def test_a_table_an_archive_and_a_list_agree(workspace, add, tmp_path):
    add(app_rows(["2020-01-01"] * 3))
    records = (samples.warc_record(url, samples.policy_page(n).encode()) for n, url in enumerate(APPS.values()))
    (tmp_path / "a.warc").write_bytes(b"".join(list(records)[::-1]))
    workspace.import_(tmp_path / "a.warc")
    listed(workspace, tmp_path / "sites.txt", "\n".join(reversed(APPS.values())))
    assert versions(workspace) == dict.fromkeys(NAMES, 2)
    assert [workspace.show(url).text.count(name) for name, url in APPS.items()] == [0, 0, 0]
    assert all(name in workspace.show(url, version=1).text for name, url in APPS.items())
    with pytest.raises(InputError, match="no site"):
        workspace.remove("apps.test/view/tydes/privacy")


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("a.test", ["A.Test", "a.test.", "a.test:443", "www.a.test/", "http://WWW.a.test:80", "a.test/privacy"]),
        ("xn--bcher-kva.test", ["bücher.test", "BÜCHER.test.", unicodedata.normalize("NFD", "www.bücher.test")]),
        ("Café Straße", ["CAFÉ STRASSE", " café  straße ", unicodedata.normalize("NFD", "Café Straße")]),
    ],
)
def test_the_spellings_of_a_name_are_one_site(workspace, add, tmp_path, name, spellings):
    add({"site": site, "date": f"201{n}-01-01", "text": samples.policy(n)} for n, site in enumerate([name, *spellings]))
    (tmp_path / f"{spellings[0]}.md").write_text(samples.policy(20))
    workspace.import_(tmp_path / f"{spellings[0]}.md", date="2024-01-01")
    listed(workspace, tmp_path / "sites.csv", f"site,url\n{spellings[1]},https://a.test/\n")
    assert versions(workspace) == {name: len(spellings) + 2}
    assert {workspace.show(spelling).text for spelling in spellings} == {workspace.show(name).text}


@pytest.mark.parametrize("mark", ["NA", "N/A", "#N/A", "null", "None", "nan", "-"])
def test_a_missing_value_is_no_name(workspace, add, tmp_path, mark):
    rows = [{"site": mark, "url": f"https://{n}.test/", "text": samples.policy(), "region": mark} for n in "ab"]
    result = add([*rows, {"site": "c.test", "url": mark, "date": mark, "text": mark}, {"site": mark, "text": "Hi."}])
    assert (result.added, result.empty, result.failed) == (2, 1, 1)
    listed(workspace, tmp_path / "sites.csv", f"url,site,policy_url\nd.test,{mark},{mark}\ne.test,{mark},\n")
    assert list(versions(workspace)) == ["a.test", "b.test", "d.test", "e.test"]
    assert workspace.sites()[0].columns == {"region": mark}


def written(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize(("as_folders", "together"), list(itertools.product([False, True], repeat=2)))
def test_two_folders_files_of_one_name_are_two_sites(workspace, tmp_path, as_folders, together):
    for year in (2023, 2024):
        files = [written(tmp_path / app / str(year) / "privacy.md", samples.policy(year, app)) for app in APPS]
        paths = [file.parent if as_folders else file for file in files][:: 1 if year == 2023 else -1]
        for some in [paths] if together else paths:
            workspace.import_(some, date=f"{year}-01-01")
    assert versions(workspace) == {"privacy": 2, "tides/privacy": 2, "yoga/privacy": 2}


def test_a_file_that_names_its_site_may_lie_anywhere(workspace, tmp_path):
    for number, folder in enumerate(["spring", "autumn"]):
        workspace.import_(written(tmp_path / folder / "acme.md", samples.policy(number)))
    assert versions(workspace) == {"acme": 2}
    workspace.import_(written(tmp_path / app / "shop.md", samples.policy(1, app)) for app in ("chess", "tides"))
    assert versions(workspace) == {"acme": 2, "shop": 1, "tides/shop": 1}


@pytest.mark.parametrize("form", ["{}", "policy_url\n{}", "domain,policy_url\n{}"])
def test_a_list_with_several_policies_on_one_host_crawls_each(workspace, server, tmp_path, form):
    paths = [url.removeprefix("https://apps.test") for url in APPS.values()]
    server.add("apps.test", pages={path: samples.policy_page(n) for n, path in enumerate(paths)})
    rows = [f"{server.name('apps.test')}," * ("domain" in form) + server.url("apps.test", path) for path in paths]

    def crawl(rows):
        (tmp_path / "sites.csv").write_text(form.format("\n".join(rows)))
        return workspace.crawl(tmp_path / "sites.csv", allow_private=True, force=True).outcomes

    assert crawl(rows) == crawl(rows[::-1]) == {"found": 3}
    assert crawl(rows[1:]) == {"found": 2}
    assert list(versions(workspace).values()) == [1, 1, 1]


def test_a_lists_rows_are_named_alike_across_its_chunks(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr("policytopics.operations.crawl._LISTED_CHUNK", 1, raising=False)
    listed(workspace, tmp_path / "sites.txt", "\n".join([*APPS.values(), "b.test", "www.b.test/privacy", "B.test."]))
    assert list(versions(workspace)) == [*NAMES, "b.test"]


def test_one_name_for_two_policies_is_refused(workspace, tmp_path):
    result = listed(
        workspace, tmp_path / "s.csv", f"site,domain,policy_url\nA,a.test,{APPS['chess']}\nA,a.test,{APPS['yoga']}"
    )
    assert (result.failed, "row 3: A is listed already" in result.problems[0]) == (1, True)


def test_a_corrected_address_keeps_the_site(workspace, tmp_path):
    for text in ("a.test", "a.test/help/17/privacy", "domain,policy_url\na.test,/help/18", "a.test"):
        listed(workspace, tmp_path / "sites.txt", text)
        assert list(versions(workspace)) == ["a.test"]


@pytest.mark.parametrize(
    "locations", [("/chess/privacy", "/golf/privacy"), ("/privacy", "/golf/privacy"), ("/#/chess", "/#/golf")]
)
def test_two_operators_with_one_template_do_not_share_a_change(workspace, add, locations):
    first, second = (f"https://a.test{location}" for location in locations)
    texts = [samples.policy(1), samples.policy(1, extra="We sell your email.")]
    rows = [(first, "2020-01-01", 0), (second, "2020-01-01", 0), (second, "2021-01-01", 1), (first, "2021-01-02", 0)]
    add({"url": url, "date": date, "text": texts[text]} for url, date, text in rows)
    assert (versions(workspace)["a.test"], "We sell your email" in workspace.show(second).text) == (1, True)


@pytest.mark.parametrize("name", ["README.md", "privacy.fr.md", "privacy_policy_android.md"])
def test_a_files_name_may_say_nothing_in_many_ways(workspace, tmp_path, name):
    for seed, folder in enumerate(["app", "website", "app-2021"]):
        workspace.import_(written(tmp_path / folder / name, samples.policy(seed)), date=f"202{seed}-01-01")
    assert versions(workspace) == {name[:-3]: 2, f"website/{name[:-3]}": 1}


def test_two_lists_do_not_take_turns_at_one_site(workspace, tmp_path):
    for name in ("chess", "tides", "chess"):
        listed(workspace, tmp_path / f"{name}.csv", f"url,policy_url\napps.test,{APPS[name]}")
    assert list(versions(workspace)) == NAMES[:2]


def test_a_long_history_at_one_address_is_looked_through_only_once(workspace, add, monkeypatch):
    calls, plain = [], observations.located_sightings
    monkeypatch.setattr(observations, "located_sightings", lambda *given: calls.append(1) or plain(*given))
    add({"url": APPS["chess"], "date": f"2020-01-{day:02}", "text": samples.policy(day)} for day in range(1, 20))
    assert (versions(workspace), len(calls)) == ({"apps.test": 19}, 2)


@pytest.mark.parametrize("first", [["chess"], ["chess", "tides"]])
def test_a_hosts_home_page_does_not_take_over_an_apps_site(workspace, tmp_path, first):
    listed(workspace, tmp_path / "sites.txt", "\n".join(APPS[name] for name in first))
    result = listed(workspace, tmp_path / "sites.txt", "apps.test" + f"\n{APPS['tides']}" * (len(first) == 1))
    assert (result.failed, "row 1: apps.test is listed already" in result.problems[0]) == (1, True)
    assert listed(workspace, tmp_path / "sites.txt", "site,url\nThe host,apps.test").failed == 0
