"""Writes sheets on which to check a random draw of the history's findings against both versions.

Usage: python -m training.changes.findings WORKSPACE FOLDER {fit|test}
"""

import random
import sys
from pathlib import Path

from policytopics import Workspace
from training.changes.sample import set_aside_sites, write_sheets

_FINDINGS = 200


def main(workspace: Workspace, folder: Path, part: str) -> None:
    set_aside = set_aside_sites(workspace)
    changes = [change for change in workspace.changes(limit=0) if (change.site in set_aside) == (part == "test")]
    found = [(change, rank, finding) for change in changes for rank, finding in enumerate(change.findings, 1)]
    drawn = random.Random(0).sample(found, _FINDINGS)
    write_sheets(workspace, folder, ((change.site, change.version, change.previous) for change, _, _ in drawn))
    for number, (_, rank, finding) in enumerate(drawn, 1):
        lines = (f"{finding.kind} {rank}", finding.summary, f"BEFORE {finding.before}", f"AFTER {finding.after}")
        (folder / f"{number}.finding").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main(Workspace(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
