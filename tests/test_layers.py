"""Imports run one way, SQL lives in the store, and only the commands print (which ruff checks)."""

import ast
import re

import pytest

from training.datasets import ROOT

MAY_IMPORT = {
    "corpus": {"corpus"},
    "crawler": {"crawler", "corpus"},
    "models": {"models", "corpus"},
    "analysis": {"analysis", "models", "corpus"},
}


def imported(source):
    """The parts of policytopics that some source imports, wherever in it the import stands."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "imports are absolute"
            for alias in node.names:
                package, part, *_ = f"{getattr(node, 'module', '')}.{alias.name}.service".strip(".").split(".")
                if package == "policytopics":
                    yield part


def test_the_check_sees_every_form_of_import():
    source = "import policytopics\nfrom policytopics import folder\ndef f():\n from policytopics.models.lda import Lda"
    assert list(imported(source)) == ["service", "folder", "models"]


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    found = {(path.name, part) for path in (ROOT / layer).rglob("*.py") for part in imported(path.read_text())}
    assert found
    assert [pair for pair in found if pair[1] not in MAY_IMPORT[layer]] == []


def test_sql_lives_in_the_store():
    paths = (path for layer in (*MAY_IMPORT, "service") for path in (ROOT / layer).rglob("*.py"))
    speaking = {
        path.parent
        for path in paths
        if re.search(r"store\.(execute|value|column|connection|db)\w*[(.]", path.read_text())
    }
    assert speaking == {ROOT / "corpus" / "store"}
