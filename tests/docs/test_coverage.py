"""The manual leaves nothing out, agrees with the code, and has no dead link."""

import re
import tomllib
from dataclasses import fields

import pytest
import yaml

from docs import generate
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.stages import Stage
from policytopics.corpus.store import Store
from policytopics.crawler.settings import CrawlSettings
from policytopics.operations import fitting  # noqa: F401 - It imports every stage.
from policytopics.settings import Settings
from tests.docs.manual import PAGES
from tests.test_interface import commands
from tests.test_layers import SOURCES
from training.datasets import ROOT


def test_the_generated_pages_are_current():
    assert [name for name, text in generate.pages().items() if PAGES[f"docs/{name}"] != text] == [], "run `make docs`"


def test_the_map_has_every_package_and_stage():
    page, folders = PAGES["docs/how-it-works.md"], {path.parent for path in SOURCES}
    assert [folder for folder in folders if f"{folder.name}/ " not in page] == []
    stages = [stage for kind in (Stage, *Stage.__subclasses__()) for stage in kind.__subclasses__()]
    own = {stage.__name__ for stage in stages if stage.__module__.startswith("policytopics") and hasattr(stage, "name")}
    assert len({stage.name for stage in stages if stage.__name__ in own}) == len(own) > 10
    assert [name for name in own if f"`{name}`" not in page] == []


def test_every_command_setting_outcome_and_view_is_documented():
    for name, flags in commands().items():
        assert f"`{name}" in PAGES["docs/commands.md"]
        assert all(f"`{flag}" in PAGES["docs/commands.md"] for flag in flags if flag.startswith("--"))
    assert all(f"`{one.name}`" in PAGES["docs/settings.md"] for one in (*fields(CrawlSettings), *fields(Settings)[1:]))
    assert all(f"`{outcome}`" in PAGES["docs/crawling.md"] for outcome in Outcome)
    store = Store(None)
    for view in store.column("select name from sqlite_master where type = 'view'"):
        columns = ", ".join(column[0] for column in store.execute(f"select * from {view}").description)
        assert f"| `{view}` | {columns} |" in PAGES["docs/data.md"]


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGES[name]):
        path = (ROOT / name).parent / target if target else ROOT / name
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), (target, anchor)


def test_the_readme_leads_to_every_page():
    assert [name for name in PAGES if f"]({name}" not in PAGES["README.md"]] == ["README.md"]


def test_the_citation_is_of_this_release():
    release = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == release
