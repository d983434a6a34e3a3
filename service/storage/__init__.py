"""A workspace on the disk. Start at `Folder`, which every operation is given."""

from policytopics.storage.damage import DamagedStoreError
from policytopics.storage.files import refuse_workspace_file, replacing, temporary_for, write_if_changed
from policytopics.storage.folder import ADD_POLICIES, Folder
from policytopics.storage.tables import Table, csv_text, write_table, write_table_file

__all__ = [
    "ADD_POLICIES",
    "DamagedStoreError",
    "Folder",
    "Table",
    "csv_text",
    "refuse_workspace_file",
    "replacing",
    "temporary_for",
    "write_if_changed",
    "write_table",
    "write_table_file",
]
