"""`remove`: takes sites, a version or an import out of the workspace."""

from collections.abc import Sequence
from dataclasses import dataclass

from policytopics.corpus.errors import InputError
from policytopics.corpus.runtime import log
from policytopics.corpus.store import Store, generations, imports, observations, removals, sites
from policytopics.operations.policies import stored_version
from policytopics.operations.traces import RenewReports, finish_removal
from policytopics.storage import Folder


@dataclass(frozen=True)
class Removal(removals.Detached):
    """What a removal took away, or would take away.

    :ivar import_id: The import that was undone, if any.
    :ivar columns_restored: The number of sites whose columns are again as before that import.
    :ivar rebuild_due: Whether the models have learnt any of the removed text.
    :ivar dry_run: Whether this is only a preview.
    :ivar passed_on: The number of the import's observations that stay, because a later import gave them too.
    """

    import_id: int | None
    columns_restored: int
    rebuild_due: bool
    dry_run: bool
    passed_on: int


def remove(
    folder: Folder,
    renew_reports: RenewReports,
    names: Sequence[str],
    version: int | None,
    undo_import: int | str | None,
    dry_run: bool,
) -> Removal:
    if bool(names) == (undo_import is not None):
        raise InputError("name some sites or --import ID, and not both; `policytopics imports` lists the imports")
    if version is not None and len(names) != 1:
        raise InputError("--version needs exactly one site")
    folder.require_store()
    with folder.writing() as store:
        finish_removal(folder, store, renew_reports, must_succeed=False)
        with store.trial() if dry_run else store.transaction():
            import_id = None if undo_import is None else _import_id(store, undo_import)
            restored = imports.undo_columns(store, import_id) if import_id else set()
            imported, passed_on = imports.withdraw(store, import_id) if import_id else ([], 0)
            observation_ids, site_ids = _what_goes(store, names, version)
            detached = removals.detach(store, imported + observation_ids, site_ids)
            columns_restored = sites.count_among(store, restored)
            if not dry_run:
                removals.delete_unused(store)
        finish_removal(folder, store, renew_reports)
        for path in map(folder.generation_path, [] if dry_run else folder.foreign_generations(store)):
            log.warning("%s is unknown to the store and may hold removed words; delete it yourself", path)
        rebuild_due = generations.hold_removed_text(store)
    return Removal(
        **vars(detached),
        import_id=import_id,
        columns_restored=columns_restored,
        rebuild_due=rebuild_due,
        dry_run=dry_run,
        passed_on=passed_on,
    )


def _import_id(store: Store, wanted: int | str) -> int:
    known = {str(record.id): record.id for record in imports.listing(store)}
    if wanted == "last" and (last := imports.last_id(store)):
        if str(last) not in known:
            raise InputError(
                "the last import stored nothing that is left to undo; to undo an earlier one, give its id from "
                "`policytopics imports`"
            )
        return last
    if str(wanted) not in known:
        raise InputError(f"there is no import {wanted!r}; `policytopics imports` lists those that can be undone")
    return known[str(wanted)]


def _what_goes(store: Store, names: Sequence[str], version: int | None) -> tuple[list[int], list[int]]:
    """Return the ids of single observations, and those of whole sites."""
    site_ids = [sites.require(store, name) for name in names]
    if version is None:
        return [], site_ids
    return observations.of_version(store, site_ids[0], stored_version(store, names[0], version)), []
