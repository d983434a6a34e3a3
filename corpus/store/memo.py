"""Keeps the results of functions for as long as the data that they read cannot change."""

from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol, TypeVar, TypeVarTuple, cast


class CacheOwner(Protocol):
    """A `Store`, or anything else that holds `caches` and empties them when its data changes."""

    @property
    def caches(self) -> defaultdict[str, dict[Any, Any]]: ...

    @property
    def is_frozen(self) -> bool: ...


_Owner = TypeVar("_Owner", bound=CacheOwner)
_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")


def memoized(function: Callable[[_Owner, *_Arguments], _Result]) -> Callable[[_Owner, *_Arguments], _Result]:
    """Cache a function's results on its first argument, while that is frozen. Callers must not change a result."""

    @wraps(function)
    def cached(owner: _Owner, /, *arguments: *_Arguments) -> _Result:
        results = owner.caches[f"{function.__module__}.{function.__name__}"] if owner.is_frozen else {}
        if arguments not in results:
            results[arguments] = function(owner, *arguments)
        return cast("_Result", results[arguments])

    return cached
