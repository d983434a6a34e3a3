"""Draws further sentences for a model to label: those on which the bundled practice model is least sure.

None comes from a site that is set aside, or stands word for word in a policy that is. `python -m
training.practices.uncertain FILE` writes them, each with the questions to answer; see labelling.md.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from policytopics.analysis.statements.catalogue import bundled_catalogue
from policytopics.analysis.statements.model import AFFIRMS, DENIES, bundled_model, may_deny
from policytopics.analysis.statements.questions import Question, find_mentions, questions_of
from policytopics.analysis.statements.reading import Reading
from policytopics.corpus.document import Segment, distinct_segments
from policytopics.corpus.extraction import is_policy
from policytopics.corpus.language import ENGLISH
from training.practices import policies
from training.practices.labels import TASKS, all_labels
from training.practices.sample import LONGEST_SHOWN, sentence_id, shown

_QUOTAS = {"sells": 1000, "trains-ai": 600, "honours-gpc": 250, "honours-dnt": 200, "names-parties/values": 300}
_QUOTAS |= {"retention/values": 250, "minimum-age/values": 100, "targeted-ads": 250, "automated-decisions": 200}
_FAMILY_QUOTAS = {"collects": 110, "shares": 130, "right": 100, "general": 110}
_FROM_ONE_SITE, _OPENING_CHARACTERS = 8, 70


def _pool() -> tuple[dict[Segment, str], set[str]]:
    """The segments that may be drawn from, each with a policy that has it, and the sentence ids that may not."""
    labelled = all_labels()
    set_aside = {labels.policy for labels in labelled if labels.is_set_aside}
    set_aside |= {policy for policy, part in policies.model_labelled_parts().items() if part == "test"}
    tested = ENGLISH.read(distinct_segments(map(policies.document, set_aside)))
    taken = set(map(sentence_id, tested.with_whole_rows().texts))
    taken |= {id_ for labels in labelled for id_ in labels.sentences or ()}
    fitted = {labels.policy for labels in labelled if labels.policy.startswith(("history:", "ccpa:"))} - set_aside
    pool = {}
    for policy in policies.texts():
        if (policy.startswith("further:") or policy.partition("@")[0] in fitted) and is_policy(
            policies.document(policy)
        ):
            pool |= {segment: policy for segment in policies.document(policy).segments if segment not in pool}
    return pool, taken


def _task(question: Question) -> str:
    """A kind of data is asked about both ways."""
    if question.of_values:
        return next(task for task, asked in TASKS.items() if asked == [question.id])
    data = question.id.partition(":")[2]
    return f"collects:{data} shares:{data}" if question.family in ("collects", "shares") else question.id


def main(target: Path) -> None:
    pool, taken = _pool()
    reading, questions = Reading.of(ENGLISH.read(list(pool))), questions_of(bundled_catalogue())
    found, units = find_mentions(reading, questions), list(reading.units)
    scores = bundled_model().scores(reading, found.mentions)
    # A wrong statement is worse than a missed one, so the doubt is greatest a little above even odds.
    doubts = np.exp(-np.abs(scores[:, AFFIRMS] - 0.5))
    doubts += np.exp(-np.abs(scores[:, DENIES] - 0.5)) * may_deny(reading, found.mentions)
    # Sorting by these draws without replacement, in proportion to the doubts.
    draws = np.random.default_rng(0).exponential(1 / (doubts + 1e-9))
    tasks: dict[int, dict[str, None]] = defaultdict(dict)
    for number, question in enumerate(questions):
        rows, by_site, openings = np.flatnonzero(found.asked == number), Counter[str](), set()
        for index in found.units[rows[np.argsort(draws[rows])]].tolist():
            sentence = units[index]
            site = pool[reading.units.segments[sentence.segment]].partition("@")[0]
            opening = sentence.text[:_OPENING_CHARACTERS].lower()
            is_new = sentence_id(sentence.text) not in taken and opening not in openings
            if is_new and by_site[site] < _FROM_ONE_SITE and len(sentence.text) <= LONGEST_SHOWN:
                tasks[index][_task(question)] = None
                by_site[site] += 1
                openings.add(opening)
            if by_site.total() >= (_QUOTAS.get(question.id) or _FAMILY_QUOTAS[question.family]):
                break
    with target.open("w", encoding="utf-8") as sheet:
        for index, asked in tasks.items():
            sentence = units[index]
            policy, text = pool[reading.units.segments[sentence.segment]], shown(sentence)
            sheet.writelines(f"{task}\t{policy}\t{sentence_id(sentence.text)}\t{text}\n" for task in asked)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
