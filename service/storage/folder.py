"""A workspace's folder: its store, its lock, its generations and its category model."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from policytopics.corpus.errors import InputError, PolicyTopicsError
from policytopics.corpus.store import Condition, Migration, Store, access, documents, eligible, generations, subsets
from policytopics.models.summary import Summary
from policytopics.settings import Settings, read_settings
from policytopics.storage.damage import looking_for_damage, naming_corruption, refuse_lost_store
from policytopics.storage.files import replacing

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from policytopics.analysis.categories import CategoryModel
    from policytopics.analysis.statements import PracticeFinder
    from policytopics.corpus.language import Language
    from policytopics.corpus.runtime import Workers
    from policytopics.models.generations import Generation

ADD_POLICIES = "add policies with `policytopics crawl SITES` or `policytopics import PATH`, or try `policytopics demo`"
_REBUILD = "run `policytopics update --rebuild` to fit the models again, which keeps your names for topics"


@dataclass(frozen=True)
class _Inside:
    """An attribute of `Folder` that gives a path within it."""

    name: str

    def __get__(self, folder: "Folder", owner: type) -> Path:
        return folder.path / self.name


@dataclass(frozen=True)
class Folder:
    """A workspace for one operation. It reads the settings once, and its readers see only the sites in `where`.

    A `finder` takes the place of the one that practices.toml describes.
    """

    path: Path
    where: tuple[Condition, ...] = ()
    finder: "PracticeFinder | None" = None

    database = _Inside("policies.db")
    settings_file = _Inside("policytopics.toml")
    own_practices = _Inside("practices.toml")
    audits = _Inside("audits.json")
    own_categories = _Inside("models/categories.npz")
    scratch = _Inside("models/.scratch")
    reports = _Inside("reports")
    subset_reports = _Inside("reports/subsets")
    inbox = _Inside("inbox")

    def __post_init__(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"the workspace {self.path} is a file; it must be a folder")

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.settings_file)

    def check_settings(self) -> Settings:
        """Read the settings, so that the next command names a mistyped one whether or not it uses it."""
        return self.settings

    def offers(self) -> list[Path]:
        return sorted(self.inbox.glob("offered-*.txt"))

    def generation_path(self, generation: int) -> Path:
        return self.path / "models" / str(generation)

    def stored_generations(self) -> set[int]:
        return {int(path.name) for path in self.path.glob("models/*") if path.name.isdecimal()}

    def foreign_generations(self, store: Store) -> list[int]:
        """List the generations that have a folder, and that the store does not know."""
        known = {record.id for record in generations.entries(store)} | {generations.unfinished_id(store)}
        return sorted(self.stored_generations() - known)

    def next_generation(self, store: Store) -> int:
        """Return the next id, past any folder that the store does not know, as after an older store was put back."""
        return max({generations.last_id(store), *self.stored_generations()}) + 1

    def workers(self, scheduler: str | None = None) -> "Workers":
        from policytopics.corpus.runtime import Workers

        return Workers(self.settings.workers, scheduler)

    def require_workspace(self) -> None:
        """Refuse a path that is no workspace, where a misspelt one would pass for one with no results.

        An empty folder, or one with settings, is a workspace that has yet to be filled.
        """
        refuse_lost_store(self.database)
        is_empty = self.path.is_dir() and not any(self.path.iterdir())
        if not (is_empty or self.database.exists() or self.settings_file.exists() or self.inbox.exists()):
            raise InputError(f"there is no workspace at {self.path}: name it with --workspace, or {ADD_POLICIES}")

    def require_store(self) -> None:
        refuse_lost_store(self.database)
        if not self.database.exists():
            raise InputError(f"{self.path} has no store: name the workspace with --workspace, or {ADD_POLICIES}")

    def require_writable(self) -> None:
        if not access.can_write(self.database):
            raise PolicyTopicsError(
                f"{self.path} is read-only for this user, and this command writes to it; run it as the workspace's "
                "owner, or on a copy from `policytopics backup FOLDER`"
            )

    @contextmanager
    def reading(self, migration: Migration = Migration.IN_PLACE) -> Iterator[Store]:
        """Open the store at one moment. It takes no lock, and creates nothing."""
        with self.opened(migration) as store, store.snapshot():
            if self.where:
                subsets.narrow(store, self.where)
            yield store

    @contextmanager
    def writing(self, *, may_create: bool = False) -> Iterator[Store]:
        """Open the store under the writer's lock. Only a command that adds something `may_create` the workspace."""
        self.check_settings()
        refuse_lost_store(self.database)
        if not self.database.exists() and self.stored_generations():
            raise InputError(f"{self.scratch.parent} holds other files and there is no store; choose another workspace")
        if not may_create:
            self.require_workspace()
        with self.locked():
            if not self.database.exists():
                with replacing(self.database) as temporary:
                    Store(temporary).close()
            with self.opened() as store:
                yield store

    @contextmanager
    def opened(self, migration: Migration = Migration.IN_PLACE) -> Iterator[Store]:
        """Open the store without the lock or a snapshot, and report an error that comes of damage as such."""
        self.check_settings()
        refuse_lost_store(self.database)
        connected = access.opened(self.database, migration) if self.database.exists() else closing(Store(None))
        with naming_corruption(self.database), connected as store, looking_for_damage(self.database, store):
            yield store

    @cached_property
    def _locks(self) -> dict[str, "BaseFileLock"]:
        return {}

    @contextmanager
    def locked(self, name: str = "writer", holder: str = "crawl, import or update") -> Iterator[None]:
        """Hold a lock, which the system frees when its process ends, however it ends."""
        from filelock import FileLock, Timeout

        self.require_writable()
        self.path.mkdir(parents=True, exist_ok=True)
        lock = self._locks.setdefault(name, FileLock(self.path / f"{name}.lock", timeout=0))
        try:
            lock.acquire()
        except Timeout:
            raise PolicyTopicsError(
                f"another {holder} is running in {self.path} and holds its lock; try again later"
            ) from None
        try:
            yield
        finally:
            lock.release()

    def generation(self, store: Store) -> "Generation | None":
        current = generations.current_id(store)
        return None if current is None else self.stored_generation(store, current)

    def stored_generation(self, store: Store, id_: int) -> "Generation":
        from policytopics.models.generations import DamagedModelError, Generation

        path = self.generation_path(id_)
        generation = Generation.read(path, _REBUILD)
        if generation.summary.topics != Summary.from_json(generations.summary(store, id_)).topics:
            raise DamagedModelError(path, "it is not the generation that the store describes", _REBUILD)
        return generation

    def language(self, store: Store) -> "Language":
        """Return the language, the spaCy pipeline and the word lists that the next generation is to be fitted with."""
        language = self._language(store, self.settings.pipeline, pinned="")
        return language.with_lists(self.settings.stop_words, self.settings.phrases)

    def generation_language(self, store: Store) -> "Language":
        """Return the language that the current generation was fitted with, in which its models must read any text."""
        summary = generations.current_summary(store)
        return self.language_of(store, summary["inputs"]) if summary else self.language(store)

    def language_of(self, store: Store, inputs: Mapping[str, str]) -> "Language":
        """Return the language of any generation, by its summary's `inputs`."""
        pipeline = inputs.get("pipeline", "")
        language = self._language(store, pipeline, pinned=inputs["lemmatizer"] if pipeline else "")
        stop_words, phrases = (tuple(inputs.get(name, "").splitlines()) for name in ("stop_words", "phrases"))
        return replace(language, own_stop_words=stop_words, own_phrases=phrases)

    def _language(self, store: Store, pipeline: str, pinned: str) -> "Language":
        from policytopics.corpus.language import Language

        folder = self.path / Path(pipeline).expanduser()
        is_folder = pipeline and (folder / "config.cfg").is_file()
        return Language(eligible.language(store), str(folder.resolve()) if is_folder else pipeline, pinned)

    def require_models(self, store: Store) -> int:
        """Return the current generation's id, or say how to get one."""
        current = generations.current_id(store)
        if current is None:
            has_text = documents.totals(store)["documents"]
            step = "run `policytopics update`" if has_text else f"{ADD_POLICIES}; then `update`"
            raise InputError(f"{self.path} has no models yet: {step}")
        return current

    def required_generation(self, store: Store) -> "Generation":
        return self.stored_generation(store, self.require_models(store))

    def categories(self) -> "CategoryModel":
        from policytopics.analysis.categories import CategoryModel, bundled_categories
        from policytopics.models.generations import load_arrays

        if not self.own_categories.exists():
            return bundled_categories()
        return load_arrays(self.own_categories, CategoryModel, "train it again, or delete it")

    def practice_finder(self) -> "PracticeFinder":
        from policytopics.analysis.statements import PracticeFinder

        return self.finder or PracticeFinder.of_file(self.own_practices)

    def as_last_updated(self, store: Store) -> "Folder":
        """Return the folder with the practices that the stored stances are of. Pages show those until an update."""
        from policytopics.analysis.statements import DocumentPractices

        return replace(self, finder=DocumentPractices.last_finder(store))

    def remove_leftovers(self, store: Store) -> None:
        """Delete pruned generations, and what an interrupted update left. Call it under the lock."""
        leftovers = filter(None, (*generations.pruned_ids(store), generations.unfinished_id(store)))
        for path in (self.scratch, *map(self.generation_path, leftovers)):
            if path.exists():
                shutil.rmtree(path)
