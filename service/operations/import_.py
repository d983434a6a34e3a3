"""`import`: adds the policies in files and folders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from policytopics.corpus.sources import (
    ROLES,
    Defaults,
    ImportResult,
    Origin,
    checked_encoding,
    checked_roles,
    import_records,
    parse_time,
    read_records,
)
from policytopics.corpus.stages import Reextraction
from policytopics.corpus.store import imports, sites
from policytopics.storage import Folder


@dataclass(frozen=True)
class ImportOptions:
    """The options as the user gave them. `Workspace.import_` explains each field."""

    site: str | None = None
    date: str | None = None
    day_first: bool | None = None
    columns: Mapping[str, str] | None = None
    encoding: str | None = None

    def defaults(self) -> Defaults:
        return Defaults(
            Origin.of_name(self.site) if self.site else None,
            parse_time(self.date, self.day_first) if self.date else None,
            self.day_first,
            checked_roles(self.columns, ROLES),
            checked_encoding(self.encoding),
        )


def import_files(folder: Folder, paths: Sequence[Path], options: ImportOptions, scheduler: str | None) -> ImportResult:
    if not folder.database.exists():
        # Bad options must not leave a new workspace behind.
        options.defaults()
    with folder.writing(may_create=True) as store:
        # Before anything can fail, so that `remove --import last` never means the import before this one.
        import_id = imports.begin(store, [str(path.absolute()) for path in paths])
        defaults = options.defaults()
        with folder.workers(scheduler) as workers:
            Reextraction(folder.settings.language).run(store, workers)
            records = (record for path in paths for record in read_records(path, defaults))
            result = import_records(store, workers, records, import_id, folder.settings.language)
        for offer in folder.offers():
            if sites.id_of(store, offer.stem):
                offer.unlink()
    return result
