"""`practices list`, `practices evaluate` and `practices audit`: how far each practice can be trusted."""

import json
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from policytopics.analysis.statements import (
    SILENT,
    STANCES,
    Accuracy,
    Practice,
    PracticeFinder,
    audited_accuracy,
    bundled_accuracy,
    closeness,
    is_experimental,
    labelled_accuracy,
    overall_accuracy,
    stated_practices,
)
from policytopics.corpus.document import digest
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import extract_text
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.sources import CheckedSample, read_checked_samples, read_labelled_stances
from policytopics.corpus.stages import stored_sentences
from policytopics.corpus.store import Store, documents
from policytopics.operations.practices import (
    current_versions,
    practice_ids,
    ready_finder,
    stance_table,
    stored_practices,
)
from policytopics.storage import Folder, replacing, write_table_file

_QUOTED_SENTENCES = 5
# The checksums in users' sheets and in their audits.json were made with this, so it must not change.
_VERSION_SALT = bytes.fromhex("4255640b27c3111989c2b69cdabc54b2")


@dataclass(frozen=True)
class PracticeInfo:
    """A practice that the workspace looks for.

    :ivar id: Such as `sells`.
    :ivar definition: What it means.
    :ivar is_own: Whether it comes from your `practices.toml`.
    :ivar experimental: Whether its precision for `yes`, or for its values, is under 0.8 or has not been measured.
    :ivar accuracy: What has been measured.
    :ivar sites: The number of sites with each stance, or None before the first update.
    """

    id: str
    definition: str
    is_own: bool
    experimental: bool
    accuracy: list[Accuracy]
    sites: dict[str, int] | None


@dataclass(frozen=True)
class AuditRow:
    """One site's stance, for a person to check.

    :ivar site, practice, stance: As in a `SitePractice`.
    :ivar true_stance: Empty, for that person to fill in.
    :ivar evidence: The sentences behind the stance or, for a silent site, those that come closest.
    :ivar url: The policy's address.
    :ivar definition: What the practice means.
    :ivar sites_with_stance, all_sites, practice_version: What `read_audit` needs to weigh the row and to know its
        practice.
    """

    site: str
    practice: str
    stance: str
    true_stance: str
    evidence: str
    url: str | None
    definition: str
    sites_with_stance: int
    all_sites: int
    practice_version: str


def list_practices(folder: Folder, store: Store) -> list[PracticeInfo]:
    finder = folder.practice_finder()
    table = stance_table(store, finder)
    ids = [version.document for version in current_versions(store)] if table.by_document else []
    counts = {practice: table.counts(practice, ids) for practice in table.by_document}
    return [practice_info(folder, finder, practice, counts.get(practice.id)) for practice in finder.practices]


def practice_info(
    folder: Folder, finder: PracticeFinder, practice: Practice, sites: dict[str, int] | None = None
) -> PracticeInfo:
    is_own = practice in finder.own
    accuracy = _kept_audit(folder, practice) if is_own else overall_accuracy(practice.id)
    return PracticeInfo(practice.id, practice.definition, is_own, is_experimental(accuracy), accuracy, sites)


def evaluate(folder: Folder, path: Path | None) -> list[Accuracy]:
    finder = folder.practice_finder()
    if path is None:
        return [
            accuracy
            for practice in finder.practices
            for accuracy in (_kept_audit(folder, practice) if practice in finder.own else bundled_accuracy(practice.id))
        ]
    pairs: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for text, labels in read_labelled_stances(path).items():
        ours = {
            stated.practice: stated.stance
            for stated in stated_practices(finder, ENGLISH.read(extract_text(text).segments))
        }
        for name, true in labels.items():
            for id_ in practice_ids(finder, [name]):
                pairs[id_].append((ours.get(id_, SILENT), true))
    return [accuracy for id_, own in pairs.items() for accuracy in labelled_accuracy(id_, path.name, own)]


def draw_audit(folder: Folder, store: Store, names: Sequence[str], size: int, output: Path | None) -> list[AuditRow]:
    """Draw up to `size` sites for each stance on each practice. The same corpus gives the same sample."""
    if output and output.exists():
        raise InputError(
            f"{output} exists, and may hold answers; to read those, run `policytopics practices audit {output}`"
        )
    finder = ready_finder(folder, store)
    ids, versions, table = practice_ids(finder, names), current_versions(store), stance_table(store, finder)
    rows = []
    for practice in (practice for practice in finder.practices if practice.id in ids):
        stances = table.stances(practice.id, [version.document for version in versions])
        practice_version = _version(practice)
        for stance in STANCES:
            having = [version for version, taken in zip(versions, stances, strict=True) if taken == stance]
            for drawn in random.Random(folder.settings.seed).sample(having, min(size, len(having))):
                evidence = _sentences_to_check(store, finder, drawn.document, practice)
                facts = (evidence, drawn.url, practice.definition, len(having), len(versions), practice_version)
                rows.append(AuditRow(drawn.site, practice.id, stance, "", *facts))
    if output:
        write_table_file(
            output, None, ([field.name for field in fields(AuditRow)], (vars(row).values() for row in rows))
        )
    return rows


def _sentences_to_check(store: Store, finder: PracticeFinder, document: int, practice: Practice) -> str:
    """Return our evidence or, where we found none, the sentences that come closest to the practice."""
    [stated] = stored_practices(store, document, [practice.id])
    quoted = [evidence.introduced() for evidence in stated.evidence]
    if not quoted:
        rows = stored_sentences(store, ENGLISH, documents.segment_ids(store, document)).with_whole_rows()
        scores = closeness(finder.own, rows)[:, finder.practices.index(practice)]
        quoted = [rows.texts[row] for row in (-scores).argsort(kind="stable") if scores[row] > 0]
    return "\n".join(list(dict.fromkeys(quoted))[:_QUOTED_SENTENCES])


def read_audit(folder: Folder, path: Path) -> list[Accuracy]:
    """Score a checked sample. That of a user's own practice is kept, for as long as the practice stays as it is."""
    samples = read_checked_samples(path)
    kept = kept_samples(folder)
    own_versions = {_version(practice) for practice in folder.practice_finder().own}
    kept |= {sample.version: sample for sample in samples if sample.version in own_versions}
    if own_versions & kept.keys():
        with replacing(folder.audits) as temporary:
            temporary.write_text(json.dumps(kept, default=vars, indent=1))
    return [accuracy for sample in samples for accuracy in audited_accuracy(sample)]


def _version(practice: Practice) -> str:
    """Return the checksum under which a practice's audits are known. It changes with an edit, and with no upgrade."""
    written = (
        f"(Practice(id={practice.id!r}, definition={practice.definition!r}, patterns={practice.patterns!r}, "
        f"examples={practice.examples!r}),)"
    )
    # The letter keeps a spreadsheet from taking it for a number.
    return f"v{digest(_VERSION_SALT, written.encode()).hex()[:12]}"


def kept_samples(folder: Folder) -> dict[str, CheckedSample]:
    if not folder.audits.exists():
        return {}
    try:
        stored = dict(json.loads(folder.audits.read_bytes()))
        return {version: CheckedSample(**sample) for version, sample in stored.items()}
    except (ValueError, TypeError) as error:
        raise InputError(f"{folder.audits} is damaged ({error}); delete it, and read the audits again") from None


def _kept_audit(folder: Folder, practice: Practice) -> list[Accuracy]:
    kept = kept_samples(folder).get(_version(practice))
    return audited_accuracy(kept) if kept else []
