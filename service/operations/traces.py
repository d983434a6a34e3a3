"""The second half of a removal, which clears its traces from the reports and the disk. An update finishes it too."""

import sqlite3
from collections.abc import Callable

from policytopics.corpus.errors import PolicyTopicsError
from policytopics.corpus.runtime import Progress, log
from policytopics.corpus.store import Store, wiping
from policytopics.storage import Folder

# Makes the saved reports agree with the store. The explorer does that, and the caller hands it down.
RenewReports = Callable[[Folder], None]


def finish_removal(folder: Folder, store: Store, renew_reports: RenewReports, *, must_succeed: bool = True) -> None:
    """Clear the reports and the store's file of what was removed, if that is still to do. Call it under the lock.

    Unless it `must_succeed`, a failure is only a warning, so that it stops no other work.
    """
    if not wiping.is_pending(store):
        return
    try:
        folder.remove_leftovers(store)
        if folder.reports.exists():
            renew_reports(folder)
        with Progress("Wiping the store's file"):
            if not wiping.wipe(store):
                raise PolicyTopicsError("another program is reading the store")
    except (PolicyTopicsError, OSError, sqlite3.OperationalError) as error:
        message = (
            f"what was removed has left the store, but not yet the disk: {error}. "
            "The next `policytopics update` tries again"
        )
        if must_succeed:
            raise PolicyTopicsError(message) from None
        log.warning("%s", message)
