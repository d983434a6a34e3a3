"""`check`: reads all of a workspace, and names any damage with its remedy. It changes nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from policytopics.corpus.errors import PolicyTopicsError
from policytopics.corpus.runtime import Progress
from policytopics.corpus.store import Migration, Store, generations, integrity, wiping
from policytopics.models.generations import DamagedModelError
from policytopics.operations.practice_accuracy import kept_samples
from policytopics.storage import DamagedStoreError, Folder


@dataclass(frozen=True)
class CheckResult:
    """The state of a workspace.

    :ivar ok: Whether there is no problem.
    :ivar problems: What is wrong, each with its remedy.
    :ivar notes: What is odd, but does no harm.
    """

    ok: bool
    problems: list[str]
    notes: list[str]


def check(folder: Folder) -> CheckResult:
    readers: list[Callable[[], object]] = [folder.categories, folder.practice_finder, lambda: kept_samples(folder)]
    problems = [problem for read in readers for problem in _failure(read)]
    notes: list[str] = []
    try:
        folder.require_store()
        with Progress("Checking"), folder.reading(Migration.IN_A_COPY) as store:
            if fault := integrity.first_fault(store):
                raise DamagedStoreError(folder.database, f"is damaged: {fault}")
            problems += _damaged_generations(folder, store)
            if wiping.is_pending(store):
                problems.append("a removal has not finished, so its text may be on the disk; run `policytopics update`")
            notes += _foreign_generations(folder, store)
    except PolicyTopicsError as error:
        problems.insert(0, str(error))
    return CheckResult(not problems, problems, notes)


def _failure(read: Callable[[], object]) -> Iterator[str]:
    try:
        read()
    except PolicyTopicsError as error:
        yield str(error)


def _damaged_generations(folder: Folder, store: Store) -> Iterator[str]:
    for id_ in generations.kept_ids(store):
        try:
            folder.stored_generation(store, id_).load_all()
        except DamagedModelError as error:
            # An update beside this check may have pruned it.
            with folder.reading(Migration.IN_A_COPY) as later:
                if id_ == generations.current_id(later):
                    yield str(error)
                elif id_ in generations.kept_ids(later):
                    yield f"{error.damage}; that generation is not in use, and `policytopics models prune` deletes it"


def _foreign_generations(folder: Folder, store: Store) -> Iterator[str]:
    for id_ in folder.foreign_generations(store):
        yield (
            f"{folder.generation_path(id_)} is a generation that the store does not know, so it is not used. "
            "If the store was put back from a backup, you may delete it"
        )
