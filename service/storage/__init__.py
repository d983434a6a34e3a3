"""A workspace on the disk. Start at `Folder`, which every operation is given."""

from policytopics.storage.files import replacing, write_if_changed
from policytopics.storage.folder import ADD_POLICIES, Folder

__all__ = ["ADD_POLICIES", "Folder", "replacing", "write_if_changed"]
