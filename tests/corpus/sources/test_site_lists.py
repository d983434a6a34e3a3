import pytest
from hypothesis import given
from hypothesis import strategies as st

from policytopics import InputError
from policytopics.corpus.site_names import parse_address, site_name
from policytopics.corpus.sources import Problem, read_site_list
from tests import samples


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "sites.csv").write_bytes(text.encode(encoding))
    return list(read_site_list(tmp_path / "sites.csv"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "a.test\nbücher.test",
        "# Our sites, for now\r\n\r\n  WWW.A.test.  # the big one\r\nhttps://BÜCHER.test/\r\n",
        "a.test\rxn--bcher-kva.test\r",
        "1,a.test\n2,bücher.test\n",
        "1 a.test\n2\tbücher.test\n",
        "Survey of shops\n;\nRank;Domain\n1;a.test\n;\n2;bücher.test\n",
        'url\tsector\n"http://a.test:80"\tnews, local\nbücher.test\t\n',
    ],
)
def test_lists_as_people_save_them(tmp_path, text, encoding):
    assert [site.name for site in read(tmp_path, text, encoding)] == ["a.test", "xn--bcher-kva.test"]


def test_lists_as_their_publishers_offer_them(tmp_path):
    (tmp_path / "top.csv.zip").write_bytes(samples.zipped({"top-1m.csv": "1,a.test\r\n2,b.test\r\n"}))
    crux = read(tmp_path, "origin,rank\nhttps://www.a.test,1\nhttp://b.test,2\n")
    for listed in (read_site_list(tmp_path / "top.csv.zip"), crux):
        assert [(site.name, site.columns) for site in listed] == [("a.test", {"rank": "1"}), ("b.test", {"rank": "2"})]
    assert read(tmp_path, "domain,origin\na.test,Peru")[0].columns == {"origin": "Peru"}
    (tmp_path / "two.zip").write_bytes(samples.zipped({"a.csv": "a.test", "b.csv": "b.test"}))
    assert "must hold one table" in next(read_site_list(tmp_path / "two.zip")).cause


def test_columns_with_other_names(tmp_path):
    (tmp_path / "sites.csv").write_text("Company,Web address\nAcme,www.a.test\n")
    [site] = read_site_list(tmp_path / "sites.csv", {"url": "web address", "site": "Company"})
    assert (site.name, site.home_url) == ("Acme", "https://www.a.test/")


def test_columns_and_policy_addresses(tmp_path):
    first, second = read(tmp_path, "site,Policy URL,Sector\na.test:8080,https://b.test/p,news\nc.test/privacy,,\n")
    assert (first.name, first.policy_url, first.columns) == ("a.test:8080", "https://b.test/p", {"sector": "news"})
    assert (second.home_url, second.policy_url) == ("https://c.test/", "https://c.test/privacy")
    assert read(tmp_path, "7,a.test")[0].columns == {"rank": "7"}


@pytest.mark.parametrize(
    "row", ["file:///etc/passwd", "not a domain", "me@a.test", "a.test:99999", "a..test", "javascript:1"]
)
def test_a_bad_row_is_named(tmp_path, row):
    good, bad = read(tmp_path, f"a.test\n{row}\n")
    assert good.name == "a.test"
    assert isinstance(bad, Problem)
    assert bad.row == 2


@given(
    st.text() | st.from_regex(r"(https?://)?(www\.)?[a-zü.-]{1,12}\.(de|test)(:\d{1,5})?(/\S{0,5})?", fullmatch=True)
)
def test_a_site_name_is_stable_or_refused(text):
    try:
        site, url = parse_address(text)
    except InputError:
        return
    assert site == site.lower() == parse_address(url)[0]
    assert site.isascii()
    assert site_name(url).partition("/")[0].partition("?")[0] == site
    assert site_name(site_name(url)) == site_name(url)


def test_a_spreadsheet_error_is_no_comment(tmp_path):
    assert [site.name for site in read(tmp_path, "rank,domain\n#N/A,a.test\n# 2,b.test\n")] == ["a.test"]
