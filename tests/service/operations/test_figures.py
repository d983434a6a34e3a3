"""`trends` and `compare`: what each figure rests on, and that anyone can have it again from the views."""

import csv
import json
import sqlite3
from contextlib import closing

import numpy as np
import pypdfium2
import pytest
from scipy import stats

from policytopics import InputError
from tests.conftest import command, output
from tests.service.explorer.pages import words

IN_FORCE = """
select p.*, seen < :start as carried from v_policies p join v_sites s using (site)
join (select site, version, max(time) as seen from v_sightings where time < :end group by 1, 2) using (site, version)
where p.first_seen < :end and (p.replaced is null or p.replaced >= :end)
and (:group is null or coalesce(json_extract(s.columns, '$.sector'), '(none)') = :group)
and (:days is null or seen >= date(:start, -:days || ' days'))
and (not :once or p.site not in (
    select site from (
        select site, row_number() over (partition by family order by min(first_seen), lower(site)) as seniority
        from v_families join v_policies using (site) group by site)
    where seniority > 1))
"""
OWN = "site = p.site and version = p.version"
VALUES = {
    "category": f"exists (select 1 from v_labels where {OWN} and category = :name)",
    "topic": f"exists (select 1 from v_leading_topics where {OWN} and topic = cast(:name as integer))",
    "practice": f"exists (select 1 from v_practices where {OWN} and practice = :name and stance in ('yes', 'mixed'))",
    "stance": f"""(select :name = coalesce(max(practice || ' (' || stance || ')'), 'sells (silent)') from v_practices
        where {OWN} and practice = 'sells')""",
    "phrase": f"""exists (select 1 from v_segments where {OWN} and segment in (
        select rowid from segments_fts where segments_fts match '"' || replace(:name, ' OR ', '" OR "') || '"'))""",
}


def from_views(connection, kind, name, year, same_years=(), **options):
    def rows(column, year):
        given = {"group": None, "days": None, "once": False, "start": f"{year}-01-01", "end": f"{int(year) + 1}-01-01"}
        sql = f"select site, {column}, carried from ({IN_FORCE}) p"
        return connection.execute(sql, given | options | {"name": name}).fetchall()

    others = [{row[0] for row in rows(1, other)} for other in same_years]
    found = rows(name if kind == "measure" else VALUES["stance" if name.startswith("sells (") else kind], year)
    return np.array([row[1:] for row in found if all(row[0] in sites for sites in others)]).T


def expected_point(kind, values, carried):
    figures = {"sites": len(values), "carried": carried.sum(), "value": values.mean()}
    if kind != "measure":
        low, high = stats.binomtest(int(values.sum()), len(values)).proportion_ci(method="wilson")
        return figures | {"count": values.sum(), "low": low, "high": high}
    names = ("low", "high", "median_low", "median_high", "lower_quartile", "median", "upper_quartile")
    margin = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values) if len(values) > 1 else np.nan
    numbers = (
        *(values.mean() - margin, values.mean() + margin),
        *stats.quantile_test(values).confidence_interval(),
        *stats.scoreatpercentile(values, [25, 50, 75]),
    )
    return figures | {name: None if np.isnan(number) else number for name, number in zip(names, numbers, strict=True)}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"carry_days": 400, "one_per_family": True},
        {"only": ["words", "sells", "1"], "group_by": "sector", "carry_days": 0},
        {"phrase": ["privacy shield", "AI OR machine learning"], "group_by": "sector"},
        {"practice": "sells"},
    ],
    ids=str,
)
def test_every_figure_can_be_had_again_from_the_views(study, options):
    trends = study.trends(**options)
    rules = {"days": options.get("carry_days"), "once": options.get("one_per_family", False)}
    same_years = sorted({point.period for point in trends.same_sites})
    assert trends.points
    with closing(sqlite3.connect(study.path / "policies.db")) as connection:
        for points, years in ((trends.points, ()), (trends.same_sites, same_years)):
            for point in (point for point in points if point.kind != "prevalence"):
                found = from_views(connection, point.kind, point.name, point.period, years, group=point.group, **rules)
                expected = expected_point(point.kind, *found)
                assert {name: getattr(point, name) for name in expected} == pytest.approx(expected, abs=1e-4), point
        for moved in trends.rising + trends.fading:
            for year, side in ((moved.start, "before"), (moved.end, "after")):
                point = expected_point(
                    "phrase", *from_views(connection, "phrase", moved.written, year, same_years, **rules)
                )
                given = [moved.sites, *(getattr(moved, f"{name}_{side}") for name in ("share", "low", "high"))]
                assert given == pytest.approx([point[name] for name in ("sites", "value", "low", "high")], abs=1e-4)
    assert bool(trends.rising and trends.fading) == (
        "only" not in options and not trends.points[0].name.startswith(("privacy", "sells"))
    )


def counts(points):
    return [(point.period, point.count, point.sites, point.carried) for point in points]


def test_who_counts_and_who_is_carried_forward(study):
    trends = study.trends("privacy shield")
    assert counts(trends.points) == [("2020", 12, 12, 0), ("2021", 12, 12, 12), ("2022", 2, 19, 1)]
    assert counts(trends.same_sites) == [("2020", 11, 11, 0), ("2021", 11, 11, 11), ("2022", 2, 11, 1)]
    assert study.trends("privacy shield", constant_panel=True).points == trends.same_sites
    assert counts(study.trends("privacy shield", carry_days=0).points)[1:] == [("2022", 1, 18, 0)]
    cut_short = study.trends("privacy shield", until="2022-02")
    assert (counts(cut_short.points)[-1], "ends on 2022-02-28" in cut_short.method) == (("2022", 11, 11, 11), True)
    assert "leaves out 1 site." in trends.method
    assert "2022 rests on 19 sites, with 1 carried forward" in trends.method


def test_one_definition_serves_trends_practices_topics_and_the_report(own_study):
    # The undated site is in no period.
    current = own_study.trends("data").points[-1].sites + 1
    assert len(own_study.practices(practice="sells")) == own_study.topic(1).sites == current == 20
    reports = own_study.report().parent
    assert "The share of the 20 sites" in words((reports / "practices.html").read_text())
    assert "Share of the same 11 sites" in words((reports / "trends.html").read_text())


def test_a_policy_that_is_not_read_yet_is_left_out_and_that_is_said(own_study, add, caplog):
    add([{"site": "s0.test", "date": "2022-12-01", "text": "More\n" + own_study.show("s0.test").text}])
    trends = own_study.trends(practice=["sells", "trains-ai"])
    assert ({point.sites for point in trends.points[-8:]}, len({point.name for point in trends.points})) == ({18}, 8)
    assert ("2022 rests on 18 sites" in trends.method, "policytopics update" in caplog.text) == (True, True)
    assert own_study.trends("data").points[-1].sites == 19


def test_a_family_counts_once_by_its_first_site(study):
    [family] = study.families()
    assert sorted(family.sites) == ["s12.test", "s18.test", "s19.test"]
    last = [study.trends(phrase, one_per_family=True).points[-1] for phrase in ("we copied first", "we copy OR use AI")]
    assert [(point.count, point.sites) for point in last] == [(1, 17), (6, 17)]


def test_before_and_after(study):
    words, sells = study.compare(around="2022", only=["words", "sells"]).rows
    assert (sells.first.count, sells.second.count, sells.second.sites, sells.rose, sells.fell) == (2, 8, 11, 7, 1)
    assert (sells.test, sells.p_value) == ("McNemar", pytest.approx(stats.binomtest(7, 8).pvalue))
    before, after = ([study.show(f"s{seed}.test", version=number).words for seed in range(9)] for number in (1, 2))
    before, after = np.array([[*before, 0, 0], [*after, 0, 0]])
    assert (words.difference, words.p_value) == pytest.approx(
        ((after - before).mean(), stats.wilcoxon(after, before).pvalue), abs=1e-4
    )
    assert [words.q_value, sells.q_value] == pytest.approx(
        stats.false_discovery_control([words.p_value, sells.p_value])
    )
    assert study.compare("machine learning", around="2022", days=30).rows[0].rose == 0
    assert [row.second.sites for row in study.compare("AI", around="2022", group_by="sector").rows] == [3, 4, 4]


def test_groups(study):
    result = study.compare("privacy shield", group_by="sector")
    assert [(row.group, row.second.count, row.second.sites, row.first.sites) for row in result.rows] == [
        ("bank", 0, 5, 14),
        ("news", 1, 7, 12),
        ("shop", 1, 7, 12),
    ]
    assert "with 1 left out for lack of a value" in result.method
    [row] = study.compare(only="sells", group_by="sector", until="2021-02", where="sector!=bank").rows
    assert (row.first.group, row.second.group, row.first.count, row.first.sites) == ("news", "shop", 1, 4)
    assert (row.test, row.p_value) == ("Fisher", pytest.approx(stats.fisher_exact([[1, 3], [1, 3]]).pvalue))


def test_prevalence_is_the_mean_of_the_exported_shares(study, tmp_path):
    study.export("topics", tmp_path / "topics.jsonl")
    exported = [json.loads(line) for line in (tmp_path / "topics.jsonl").read_text().splitlines()]
    own = [row for row in exported if (row["model"], row["topic"]) == ("nmf", 2)]
    shares = {(row["site"], row["version"]): row["weight"] for row in own}
    before, after = (np.array([shares[f"s{n}.test", version if n < 9 else 1] for n in range(12)]) for version in (1, 2))

    having, prevalence = study.trends(topic=2, until="2020").points
    margin = stats.t.ppf(0.975, 11) * stats.sem(before)
    assert (having.kind, prevalence.kind, prevalence.sites, prevalence.count) == ("topic", "prevalence", 12, None)
    assert prevalence.estimate == pytest.approx([before.mean() + side * margin for side in (-1, 0, 1)], abs=1e-4)
    assert study.topic(2).prevalence_trend[0].value == prevalence.value
    overview = [point.value for point in study.trends(until="2020").points if point.kind == "prevalence"]
    assert (len(overview), sum(overview)) == (8, pytest.approx(1, abs=1e-3))

    _, change = study.compare(around="2022", topic=[2]).rows
    assert change.difference == pytest.approx((after - before)[:11].mean(), abs=1e-4)
    expected = stats.ttest_rel(after[:11], before[:11])
    assert (change.test, change.p_value) == ("paired t", pytest.approx(expected.pvalue, rel=0.01))
    _, apart = study.compare(group_by="sector", topic=2, until="2020", where="sector!=bank").rows
    sectors = {site.site: site.columns.get("sector") for site in study.sites()}
    shops, news = (before[[sectors[f"s{n}.test"] == name for n in range(12)]] for name in ("shop", "news"))
    assert apart.p_value == pytest.approx(stats.ttest_ind(shops, news, equal_var=False).pvalue, rel=0.01)


def test_prevalence_in_the_terminal_in_a_figure_and_on_the_topics_page(own_study, tmp_path):
    _, *rows = (row for row in own_study.compare(group_by="sector", topic=2).rows if row.kind == "prevalence")
    page = words((own_study.report().parent / "topics" / "2.html").read_text())
    today = own_study.topic(2).prevalence
    assert (today.sites, f"Its prevalence is {today.value:.1%}" in page) == (20, True)
    assert len(rows) == 2
    for row in rows:
        assert f"{row.group}{row.second.sites}{row.second.value:.1%}" in page
    assert f"is {today.value:.1%} (95% interval" in output(own_study, "topics", "show", 2)
    said = output(own_study, "trends", "--topic", 2, "--figure", tmp_path / "a.svg")
    assert f"{own_study.trends(topic=2).points[-1].value:.1%} (" in said.partition("mean share of a policy")[2]
    assert "Mean share of a policy" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("compare", {}, "say what to compare"),
        ("compare", {"around": "2019"}, "must lie between"),
        ("compare", {"around": "2022", "days": 0}, "--days must be"),
        ("compare", {"group_by": "sector", "where": "sector=news"}, "in 1 group"),
        ("trends", {"only": "collects"}, "one of: collects:email"),
        ("trends", {"topic": 999}, "no nmf topic 999"),
        ("trends", {"topic": 9}, "is a subtopic"),
        ("trends", {"topic": 1, "phrase": "AI"}, "--topic goes without"),
        ("trends", {"only": "999"}, "names no one figure"),
        ("trends", {"phrase": "AI OR"}, "between two phrases"),
        ("trends", {"phrase": "AI", "only": "words"}, "picks from the overview"),
        ("trends", {"phrase": "sell -never"}, "only in `search`"),
        ("trends", {"carry_days": -1}, "--carry-days must be"),
        ("trends", {"since": "2022", "until": "2021"}, "before they begin"),
        ("trends", {"phrase": "AI", "figure": "trend.jpg"}, ".png, .svg or .pdf"),
        ("trends", {"practice": "right:*", "figure": "trend.png"}, "a figure takes"),
    ],
)
def test_what_cannot_be_answered(study, method, options, message):
    with pytest.raises(InputError, match=message):
        getattr(study, method)(**options)


def test_a_figure_is_labelled_and_its_text_stays_text(study, tmp_path):
    phrases = ["privacy shield", "$5 <b> or $6"]
    for name in ("a.svg", "a.PDF"):
        trends = study.trends(phrases, figure=tmp_path / name, method=True, where="rank<1200")
    drawn = pypdfium2.PdfDocument(tmp_path / "a.PDF")
    text = drawn[0].get_textpage().get_text_range()
    for label in (
        "Share of sites",
        "Year (number of sites)",
        "$5 <b> or $6",
        "95% interval",
        "same 11 sites",
        "generation 1",
    ):
        assert label in text
    assert "the filter rank<1200 selects 12" in trends.method == drawn.get_metadata_value("Subject")
    assert "$5 &lt;b&gt; or $6" in (tmp_path / "a.svg").read_text()
    study.trends(figure=tmp_path / "a.png", group_by="sector")
    assert (tmp_path / "a.png").read_bytes()[:4] == b"\x89PNG"


def test_the_commands(study, tmp_path):
    arguments = ("privacy shield", "AI", "OR", "machine learning", "--by", "quarter", "--since", "2022")
    trends = json.loads(output(study, "trends", *arguments, "--json"))
    assert {point["name"] for point in trends["points"]} == {"privacy shield", "AI OR machine learning"}
    output(study, "export", "trends", *arguments, "--method", "-o", tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["panel"], row["period"], float(row["high"])) for row in csv.DictReader(file)]
    panels = (("all", trends["points"]), ("same", trends["same_sites"]))
    assert rows == [(panel, point["period"], point["high"]) for panel, points in panels for point in points]
    assert (tmp_path / "t.csv.method.txt").read_text() == f"{trends['method']} The table `trends` has 16 rows.\n"
    assert "words, median of the same sites" in output(study, "trends")
    assert "18.2%   72.7%  7     1     +54.5 points" in output(study, "compare", "--around", "2022", "--only", "sells")
    assert command(study, "export", "sites", "--since", "2022").returncode == 2
