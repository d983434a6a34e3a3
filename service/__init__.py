"""Streaming topic models and monitoring for large crawls of privacy policies.

The names in `__all__` are the whole Python interface. Everything in the submodules may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from policytopics.analysis.hermes import Analysis, analyze
    from policytopics.analysis.measures import vagueness
    from policytopics.corpus.document import Document, Segment
    from policytopics.corpus.errors import InputError, PolicyTopicsError
    from policytopics.corpus.extraction import extract, is_policy
    from policytopics.crawler.discovery import find_policy_links
    from policytopics.workspace import Workspace

__all__ = [
    "Analysis",
    "Document",
    "InputError",
    "PolicyTopicsError",
    "Segment",
    "Workspace",
    "analyze",
    "extract",
    "find_policy_links",
    "is_policy",
    "vagueness",
]

# Each name is imported when it is first used, so that `status` does not wait for NumPy.
_HOMES = {
    "Analysis": "analysis.hermes",
    "Document": "corpus.document",
    "InputError": "corpus.errors",
    "PolicyTopicsError": "corpus.errors",
    "Segment": "corpus.document",
    "Workspace": "workspace",
    "analyze": "analysis.hermes",
    "extract": "corpus.extraction",
    "find_policy_links": "crawler.discovery",
    "is_policy": "corpus.extraction",
    "vagueness": "analysis.measures",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
