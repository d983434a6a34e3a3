"""Whether the stored labels or stances can be used. A stage's version is the only rule."""

from policytopics.corpus.errors import InputError
from policytopics.corpus.stages import Stage
from policytopics.corpus.store import Store, eligible
from policytopics.operations.languages import require_english
from policytopics.storage import Folder


def is_ready(store: Store, stage: Stage) -> bool:
    """Say whether the store has the results of this version of a stage that reads English."""
    return eligible.is_english(store) and stage.has_run(store)


def require_ready(folder: Folder, store: Store, stage: Stage, subject: str) -> None:
    """Refuse to go on without those results. `subject` names them, in the plural."""
    require_english(store, f"the {subject}")
    if not stage.has_run(store):
        folder.require_models(store)
        raise InputError(f"the policies have not been read for the present {subject} yet: run `policytopics update`")
