"""The labelled edits in edits.tsv, which names each by a hash and holds no text."""

from collections.abc import Iterator
from pathlib import Path

from policytopics import Workspace
from policytopics.analysis.changes.diffs import step_id
from policytopics.analysis.changes.edits import SentenceEdit
from policytopics.analysis.changes.pairs import VersionPair
from policytopics.analysis.changes.steps import Step, version_steps
from policytopics.corpus.document import digest
from policytopics.corpus.runtime import batched
from policytopics.operations.changes import diffs_for
from policytopics.storage import Folder
from training import datasets
from training.changes.sample import set_aside_sites


def edit_key(edit: SentenceEdit) -> str:
    return digest(*(text.encode() for text in edit.texts())).hex()[:12]


def read_rows(name: str) -> list[dict[str, str]]:
    return datasets.read_tsv(Path(__file__).parent / name)


def fitting_pairs(workspace: Workspace) -> Iterator[tuple[Step, VersionPair]]:
    """The history's changes on the sites that are not set aside."""
    folder, set_aside = Folder(workspace.path), set_aside_sites(workspace)
    diffs = diffs_for(folder)
    with folder.reading() as store:
        steps = [step for step in version_steps(store) if step.new.site not in set_aside and not step.cosmetic_reason]
        for batch in batched(steps, diffs.chunk_size):
            compared = diffs.compared(diffs.read(store, list(map(step_id, batch))))
            yield from zip(batch, compared, strict=True)
