"""Pins what the manual shows users, so that no change to it passes unseen.

`python -m tests.test_interface` writes `interface.txt` again. A line that it loses needs a row in CHANGELOG.md.
"""

import inspect
import json
from pathlib import Path

import pytest
import typer

import policytopics
from docs import generate
from policytopics.commands import app
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.store import Store
from policytopics.explorer.server import create_app
from policytopics.operations.export import TABLES
from policytopics.storage import Folder
from tests.conftest import output
from tests.docs.manual import PAGES

HERE = Path(__file__).parent


def commands(group=None, path=()):
    """Each command with its flags and arguments."""
    found = {}
    for name, one in (group or typer.main.get_command(app)).commands.items():
        found[" ".join((*path, name))] = [flag for param in one.params for flag in (*param.opts, *param.secondary_opts)]
        if hasattr(one, "commands"):
            found |= commands(one, (*path, name))
    return found


def interface():
    yield from (f"name {name}" for name in policytopics.__all__)
    yield from (f"outcome {outcome}" for outcome in Outcome)
    yield from (f"table {table}" for table in TABLES)
    yield from (f"command {name} {flag}" for name, flags in commands().items() for flag in flags)
    for name, function in generate.functions().items():
        for place, parameter in enumerate(inspect.signature(function).parameters.values()):
            if parameter.name != "self":
                yield f"function {name} {parameter.name}" + f" at {place}" * (parameter.kind != parameter.KEYWORD_ONLY)
    for name, result in generate.result_classes().items():
        yield from (f"key {name}.{key}" for key in generate.documented_types(result))
    for rule in create_app(Folder(HERE / "absent"), offers=False, local=True).url_map.iter_rules():
        route = f"{'POST' if 'POST' in rule.methods else 'GET'} {rule.rule}"
        if f"`{route}" in PAGES["docs/explorer.md"]:
            yield f"route {route}"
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
    result = json.loads(output(trained, *arguments, "--json"))
    assert set(keys.split()) <= (result[0] if isinstance(result, list) else result).keys()


if __name__ == "__main__":
    (HERE / "interface.txt").write_text("".join(f"{line}\n" for line in sorted(set(interface()))))
