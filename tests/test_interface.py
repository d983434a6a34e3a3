"""Pins what users may rely on. `interface.txt` only ever gains lines: `python -m tests.test_interface` adds them."""

import dataclasses
import inspect
import json
import typing
from importlib import import_module
from pathlib import Path

import pytest
import typer

import policytopics
from policytopics import Workspace
from policytopics.commands import app
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.store import Store
from policytopics.explorer.server import create_app
from policytopics.operations.export import TABLES
from policytopics.storage import Folder
from tests.conftest import command

HERE = Path(__file__).parent
RESULTS = {
    "analysis.categories.alignment": ["Alignment"],
    "analysis.changes": ["Change"],
    "analysis.categories.evaluation": ["Evaluation"],
    "analysis.trends.families": ["Family"],
    "analysis.hermes": ["Analysis"],
    "analysis.hermes.relations": ["Relation"],
    "analysis.trends.trends": ["Trends"],
    "operations.models": ["GenerationInfo"],
    "corpus.document": ["Document"],
    "corpus.sources.importing": ["ImportResult"],
    "corpus.store.imports": ["Import"],
    "corpus.store.search": ["Match", "MatchCount"],
    "corpus.store.sites": ["Site"],
    "models.generations.comparison": ["Comparison"],
    "operations.backup": ["BackupResult"],
    "operations.checking": ["CheckResult"],
    "operations.columns": ["ColumnsResult"],
    "operations.contrasts": ["Contrasts"],
    "operations.removal": ["Removal"],
    "operations.emerging": ["EmergingTheme"],
    "operations.topic_detail": ["TopicDetail"],
    "operations.practice_accuracy": ["AuditRow", "PracticeInfo"],
    "operations.practices": ["SitePractice"],
    "operations.run": ["RunResult"],
    "operations.status": ["Status"],
}


def commands(group=None, path=()):
    """Each command with its flags and arguments."""
    found = {}
    for name, one in (group or typer.main.get_command(app)).commands.items():
        found[" ".join((*path, name))] = [flag for param in one.params for flag in (*param.opts, *param.secondary_opts)]
        if hasattr(one, "commands"):
            found |= commands(one, (*path, name))
    return found


def _keys(kind, path):
    if dataclasses.is_dataclass(kind):
        for name, inner in typing.get_type_hints(kind).items():
            yield f"{path}.{name}"
            yield from _keys(inner, f"{path}.{name}")
    for inner in typing.get_args(kind):
        yield from _keys(inner, path)


def interface():
    yield from (f"name {name}" for name in policytopics.__all__)
    yield from (f"outcome {outcome}" for outcome in Outcome)
    yield from (f"table {table}" for table in TABLES)
    yield from (f"command {name} {flag}" for name, flags in commands().items() for flag in flags)
    functions = [getattr(policytopics, name) for name in policytopics.__all__]
    for function in filter(inspect.isfunction, [*functions, *vars(Workspace).values()]):
        if not function.__name__.startswith("_"):
            for place, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
                yield f"function {function.__qualname__} {name}{'' if parameter.kind is parameter.KEYWORD_ONLY else f' at {place}'}"
    for module, names in RESULTS.items():
        for name in names:
            yield from _keys(getattr(import_module(f"policytopics.{module}"), name), f"key {name}")
    for rule in create_app(Folder(HERE / "absent"), offers=False, local=True).url_map.iter_rules():
        yield f"route {'POST' if 'POST' in rule.methods else 'GET'} {rule.rule}"
    store = Store(None)
    for view in store.column("select name from sqlite_master where type = 'view'"):
        yield from (f"view {view} {column[0]}" for column in store.execute(f"select * from {view}").description)


def test_nothing_is_lost_and_nothing_slips_in():
    assert set(interface()) == set((HERE / "interface.txt").read_text().splitlines())


@pytest.mark.parametrize(
    ("arguments", "keys"),
    [
        (["status"], "sites documents segments generation"),
        (["sites"], "site outcome policy_url versions"),
        (["topics"], "id name words"),
        (["align"], "categories topics jaccard mappings"),
        (["analyze", "site1.test"], "typicality signature_score ambiguities neighbours categories"),
        (["related", "cookie"], "word similarity"),
        (["show", "site1.test"], "site language text segments"),
        (["practices", "site1.test"], "site practice stance values evidence"),
        (["report"], "report"),
    ],
    ids=lambda value: value[0],
)
def test_json_keys(trained, arguments, keys):
    result = json.loads(command(trained, *arguments, "--json").stdout)
    assert set(keys.split()) <= (result[0] if isinstance(result, list) else result).keys()


if __name__ == "__main__":
    pinned = HERE / "interface.txt"
    pinned.write_text("".join(f"{line}\n" for line in sorted({*pinned.read_text().splitlines(), *interface()})))
