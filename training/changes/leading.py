"""Writes sheets on which to label the edits that the model now puts first, with the changes that they belong to.

Usage: python -m training.changes.leading WORKSPACE FOLDER. Each line of a file `N.edits` begins with the edit's key in
edits.tsv.
"""

import random
import sys
from pathlib import Path

from policytopics import Workspace
from policytopics.analysis.changes.differences import marks
from policytopics.analysis.changes.edits import SentenceEdit
from policytopics.analysis.changes.pairs import VersionPair
from policytopics.analysis.changes.ranking import edit_scores, varied_scores
from policytopics.analysis.changes.records import marked
from training.changes.labels import edit_key, fitting_pairs, read_rows
from training.changes.sample import write_sheets

_CHANGES, _EDITS = 400, 5
_LEAST_SCORE = 0.25


def _line(pair: VersionPair, edit: SentenceEdit) -> str:
    sentence = edit.sentence
    heading = pair.sides(edit)[0].text.document.segments[sentence.position].heading.rpartition("\n")[2]
    introduction = f" [I {sentence.lead.text[-120:]}]" if sentence.lead else ""
    return f"{edit_key(edit)}\t[H {heading[:70]}]{introduction} {marked(marks(*edit.texts()))[:900]}\n"


def main(workspace: Workspace, folder: Path) -> None:
    sheets, labelled = [], {row["edit"] for row in read_rows("edits.tsv") if row["seen"] == "whole"}
    for step, pair in fitting_pairs(workspace):
        scores = varied_scores(pair, edit_scores(pair))
        first = sorted(range(len(scores)), key=lambda index: -scores[index])[:_EDITS]
        if first and scores[first[0]] >= _LEAST_SCORE and edit_key(pair.edits[first[0]]) not in labelled:
            lines = [_line(pair, pair.edits[index]) for index in sorted(first)]
            sheets.append(((step.new.site, step.new.number, step.old.number), lines))
    drawn = random.Random(0).sample(sheets, min(_CHANGES, len(sheets)))
    write_sheets(workspace, folder, (step for step, _ in drawn))
    for number, (_, lines) in enumerate(drawn, 1):
        (folder / f"{number}.edits").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main(Workspace(sys.argv[1]), Path(sys.argv[2]))
