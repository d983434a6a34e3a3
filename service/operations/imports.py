"""`import`: adds the policies in files and folders."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from policytopics.corpus.site_names import site_name
from policytopics.corpus.sources import (
    ROLES,
    Defaults,
    ImportResult,
    checked_roles,
    import_records,
    parse_time,
    read_records,
)
from policytopics.corpus.stages import Reextraction
from policytopics.storage import Folder


def import_files(
    folder: Folder,
    paths: Sequence[Path],
    site: str | None,
    date: str | None,
    day_first: bool | None,
    columns: Mapping[str, str] | None,
    scheduler: str | None = None,
) -> ImportResult:
    defaults = Defaults(
        site and site_name(site), date and parse_time(date, day_first), day_first, checked_roles(columns, ROLES)
    )
    with folder.writing() as store, folder.workers(scheduler) as workers:
        Reextraction().run(store, workers)
        records = (record for path in paths for record in read_records(path, defaults))
        return import_records(store, workers, records, [str(path.absolute()) for path in paths])
