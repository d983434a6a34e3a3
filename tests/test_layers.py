"""Imports run one way, packages are used through their `__init__`, and SQL lives in the store."""

import ast
import re
from collections import Counter
from importlib import import_module

import pytest

from training.datasets import ROOT

MAY_IMPORT = {
    "corpus": ("corpus",),
    "crawler": ("crawler", "corpus"),
    # Neither the store nor a language.
    "models": ("models", "corpus.arrays", "corpus.errors", "corpus.lemmas", "corpus.runtime"),
    "analysis": ("analysis", "models", "corpus"),
}
# Within `service`, each may import only those after it. `run` and the demo end with a report, so they are no operations.
SERVICE = ("commands", "workspace", "run", "demo", "explorer", "operations", "storage", "settings")
SOURCES = [path for layer in (*MAY_IMPORT, "service") for path in sorted((ROOT / layer).rglob("*.py"))]


def package_of(path):
    return ".".join(path.parent.relative_to(ROOT).parts).removeprefix("service").strip(".")


def imported(source):
    """The dotted names below `policytopics` that some source imports, wherever in it the import stands."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "imports are absolute"
            for alias in node.names:
                package, _, name = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").partition(".")
                if package == "policytopics":
                    yield name


def is_within(name, packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def test_the_check_sees_every_form_of_import():
    source = (
        "import policytopics\nfrom policytopics import demo\ndef f():\n from policytopics.models.terms import Matrix"
    )
    assert list(imported(source)) == ["", "demo", "models.terms.Matrix"]


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    found = {(path.name, name) for path in (ROOT / layer).rglob("*.py") for name in imported(path.read_text())}
    assert found
    assert [pair for pair in found if not is_within(pair[1], MAY_IMPORT[layer])] == []


def test_imports_run_one_way_within_the_service():
    backwards = []
    for path in (ROOT / "service").rglob("*.py"):
        part = path.relative_to(ROOT / "service").with_suffix("").parts[0]
        earlier = () if part.startswith("__") else SERVICE[: SERVICE.index(part)]
        backwards += [(path.name, name) for name in imported(path.read_text()) if is_within(name, earlier)]
    assert backwards == []


def test_a_package_that_lists_its_names_is_used_through_them():
    """The store's modules are imported whole, and the bridge only when it is needed, because gensim is slow to load."""
    packages = {package_of(path) for path in SOURCES if path.name == "__init__.py" and "__all__ =" in path.read_text()}
    packages -= {"", "corpus.store"}
    offered = {f"{package}.{name}" for package in packages for name in import_module(f"policytopics.{package}").__all__}
    offered.add("models.algorithms.gensim_bridge")
    uses = [(path, name) for path in SOURCES for name in imported(path.read_text())]
    foreign = {path: {one for one in packages if not is_within(package_of(path), {one})} for path in SOURCES}
    from_outside = [(path.name, name) for path, name in uses if is_within(name, foreign[path])]
    assert len(from_outside) > 100
    assert [use for use in from_outside if use[1] not in offered] == []


def test_each_package_says_what_it_is_for_and_is_installed():
    listed = (ROOT / "pyproject.toml").read_text()
    for folder in {path.parent for path in SOURCES}:
        assert ast.get_docstring(ast.parse((folder / "__init__.py").read_text()))
        name = f"policytopics.{package_of(folder / '__init__.py')}".strip(".")
        assert f'"{name}",' in listed


def test_no_two_classes_share_a_public_name():
    classes = (node for path in SOURCES for node in ast.parse(path.read_text()).body if isinstance(node, ast.ClassDef))
    counts = Counter(node.name for node in classes if not node.name.startswith("_"))
    assert [name for name, count in counts.items() if count > 1] == []


def test_sql_lives_in_the_store():
    query = re.compile(r"store\.(execute|value|column|connection|db)\w*[(.]")
    assert {path.parent for path in SOURCES if query.search(path.read_text())} == {ROOT / "corpus" / "store"}


def test_the_sql_needs_nothing_after_sqlite_3_32():
    later = re.compile(
        r"\breturning \w|\bmaterialized\b|\bdrop column\b|->>|\bsqlite_schema\b|\b(right|full) join\b|\) strict"
    )
    files = [path for suffix in ("py", "sql") for path in (ROOT / "corpus" / "store").glob(f"*.{suffix}")]
    assert len(files) > 20
    assert [path.name for path in files if later.search(path.read_text())] == []
