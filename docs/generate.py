"""Writes the manual's pages that come from the code: the Python reference, the results' fields and the glossary."""

import dataclasses
import inspect
import pkgutil
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import policytopics
from policytopics.explorer.wording import definitions

_NOTICE = "<!-- `make docs` writes this page from {source}. -->"
# A docstring's `:param name: meaning`, or `:ivar first, second: meaning`, with any further lines.
_ENTRY = re.compile(r"^:(param|ivar|returns|raises) ?([^:]*): (.*(?:\n {4}.*)*)", re.MULTILINE)
_MODULE_PREFIX = re.compile(r"\b(?:[a-z_0-9]+\.)+(?=[A-Z])")


def _entries(documented: Any) -> list[tuple[str, str, str]]:
    found = _ENTRY.findall(inspect.getdoc(documented) or "")
    return [(kind, name, " ".join(meaning.split())) for kind, name, meaning in found]


def _prose_and_example(documented: Any) -> tuple[str, str]:
    text, _, example = (inspect.getdoc(documented) or "").partition("Example::")
    return re.sub(r"\n{3,}", "\n\n", _ENTRY.sub("", text)).strip(), textwrap.dedent(example).strip()


def _type_name(annotation: Any) -> str:
    return _MODULE_PREFIX.sub("", annotation if isinstance(annotation, str) else inspect.formatannotation(annotation))


def _table(titles: list[str], rows: Iterable[list[str]]) -> str:
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in (titles, *rows)]
    return "\n".join([f"| {lines[0]} |", "|---" * len(titles) + "|", *(f"| {line} |" for line in lines[1:])])


@cache
def _dataclasses() -> dict[str, type]:
    """By name, which no two share. A stream is only iterated over, and has no fields to explain."""
    names = [found.name for found in pkgutil.walk_packages(policytopics.__path__, "policytopics.")]
    modules = [import_module(name) for name in names if not name.endswith("__main__")]
    classes = (kind for module in modules for _, kind in inspect.getmembers(module, inspect.isclass))
    return {
        kind.__name__: kind for kind in classes if dataclasses.is_dataclass(kind) and not issubclass(kind, Iterable)
    }


def _results_in(type_name: str) -> list[str]:
    return [name for name in re.findall(r"\w+", type_name) if name in _dataclasses()]


def functions() -> dict[str, Callable[..., Any]]:
    exported = {name: getattr(policytopics, name) for name in policytopics.__all__}
    methods = {f"Workspace.{name}": method for name, method in vars(policytopics.Workspace).items() if name[0] != "_"}
    plain = {name: value for name, value in exported.items() if inspect.isfunction(value)}
    return plain | {"Workspace": policytopics.Workspace} | methods


def _returned(function: Callable[..., Any]) -> str:
    return _type_name(inspect.signature(function).return_annotation)


def _signature(name: str, function: Callable[..., Any]) -> str:
    parts = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and not any(part.startswith("*") for part in parts):
            parts.append("*")
        stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
        if parameter.name != "self":
            parts.append(f"{stars}{parameter.name}: {_type_name(parameter.annotation)}{default}")
    result = "" if inspect.isclass(function) else f" -> {_returned(function)}"
    line = f"{name}({', '.join(parts)}){result}"
    return line if len(line) <= 100 else f"{name}(\n" + "".join(f"    {part},\n" for part in parts) + f"){result}"


def _function_section(name: str, function: Callable[..., Any]) -> Iterator[str]:
    prose, example = _prose_and_example(function)
    yield from (f"## {name}", f"```pyi\n{_signature(name, function)}\n```", prose)
    leads = {"param": "`{}`:", "returns": "Returns:", "raises": "Raises `{}`:"}
    items = [f"- {leads[kind].format(subject)} {meaning}" for kind, subject, meaning in _entries(function)]
    items += [f"- Returns: see [{result}](results.md#{result.lower()})." for result in _results_in(_returned(function))]
    if items:
        yield "\n".join(items)
    if example:
        yield f"```python\n{example}\n```"


def reference() -> Iterator[str]:
    yield from ("# Python reference", _NOTICE.format(source="the docstrings"))
    yield (
        "These are the functions of `policytopics` and the methods of its `Workspace`. "
        "[The Python interface](python.md) introduces them.\n"
        "`Place` is a path, as a string or a `Path`. `Where` is a [condition](data.md#columns-and-subsets) "
        "as a string, a list of them,\na dict of columns and values, or None. "
        "The examples take `workspace` to be the demo's."
    )
    for name, function in functions().items():
        yield from _function_section(name, function)


def documented_types(result: type) -> dict[str, Any]:
    """Return the type of each public field, and of each property that the docstring describes."""
    types = {field.name: field.type for field in dataclasses.fields(result) if not field.name.startswith("_")}
    subjects = (subject for owner in result.__mro__ for _, subject, _ in _entries(owner))
    properties = (name for subject in subjects for name in subject.split(", ") if name not in types)
    return types | {name: _property_type(result, name) for name in properties}


def _field_rows(result: type) -> Iterator[list[str]]:
    """Yield the rows of a result's table. It fails on a field without a meaning, and on a meaning without a field."""
    types = documented_types(result)
    left = set(types)
    for _, subject, meaning in (entry for owner in reversed(result.__mro__) for entry in _entries(owner)):
        names = subject.split(", ")
        own_types = dict.fromkeys(_type_name(types[name]) for name in names)
        left -= set(names)
        yield [", ".join(f"`{name}`" for name in names), "; ".join(map(_linked, own_types)), meaning]
    if left:
        raise ValueError(f"the docstring of {result.__name__} has no `:ivar` for {sorted(left)}")


def _property_type(result: type, name: str) -> Any:
    computed = getattr(result, name)
    return inspect.signature(computed.fget if isinstance(computed, property) else computed.func).return_annotation


def _linked(type_name: str) -> str:
    return next((f"[`{type_name}`](#{result.lower()})" for result in _results_in(type_name)), f"`{type_name}`")


def result_classes() -> dict[str, type]:
    """Return, by name, the dataclasses that the functions return, and those in their fields."""
    waiting = [name for function in functions().values() for name in _results_in(_returned(function))]
    found = {}
    while waiting:
        name = waiting.pop()
        if name not in found:
            found[name] = _dataclasses()[name]
            waiting += (
                inner for type_ in documented_types(found[name]).values() for inner in _results_in(_type_name(type_))
            )
    return found


def results() -> Iterator[str]:
    yield from ("# Results", _NOTICE.format(source="the docstrings"))
    yield (
        "The [functions and methods](reference.md) return these dataclasses. Their fields are also the keys that "
        "a command gives\nwith `--json`. Times are ISO 8601 strings in UTC. Versions are counted from 1, and "
        "a segment's `position` from 0."
    )
    for name, result in sorted(result_classes().items()):
        yield from (f"## {name}", _prose_and_example(result)[0])
        yield _table(["field", "type", "meaning"], _field_rows(result))


def glossary() -> Iterator[str]:
    yield from ("# Glossary", _NOTICE.format(source="service/explorer/data/definitions.toml"))
    yield "The [explorer](explorer.md) shows these same definitions."
    for term in sorted(definitions()["terms"].values(), key=lambda term: term["name"]):
        yield from (f"## {term['name']}", textwrap.fill(f"{term['line']} {term['more']}", 120, break_on_hyphens=False))
    yield from (
        "## The twelve categories",
        _table(["category", "covers"], map(list, definitions()["categories"].items())),
    )


def pages() -> dict[str, str]:
    return {f"{page.__name__}.md": "\n\n".join(page()) + "\n" for page in (reference, results, glossary)}


if __name__ == "__main__":
    for file_name, page_text in pages().items():
        (Path(__file__).parent / file_name).write_text(page_text, "utf-8")
