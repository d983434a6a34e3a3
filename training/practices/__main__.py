"""Fits the practice model, measures it, and writes both into analysis/statements/data."""

import json
from collections import defaultdict

import numpy as np

from policytopics.analysis.statements.catalogue import NO, YES, bundled_catalogue
from policytopics.analysis.statements.model import PracticeModel
from policytopics.analysis.statements.questions import questions_of
from policytopics.models.generations import save_arrays
from training.practices import evaluation
from training.practices.companies import DATA, write_companies
from training.practices.fitting import fit_weights
from training.practices.instances import instances
from training.practices.labels import all_labels


def main() -> None:
    write_companies()
    questions = questions_of(bundled_catalogue())
    data = instances(all_labels(), questions)
    folds = evaluation.cross_validated(data)
    thresholds = evaluation.thresholds_from([one for fold in folds for one in fold])
    table = fit_weights(data, [case for case in data.cases if not case.labels.is_set_aside]).astype(np.float16)
    slots = np.flatnonzero(table.any(axis=1)).astype(np.int32)
    by_question = np.array([[thresholds.get((one.id, stance), 0) for stance in (YES, NO)] for one in questions])
    model = PracticeModel(slots, table[slots], tuple(one.id for one in questions), by_question)
    save_arrays(DATA / "practices.npz", model, small=True)

    set_aside = [case for case in data.cases if case.labels.is_set_aside]
    tested = evaluation.decided(list(evaluation.judgements(data, set_aside, data.features @ model.table)), thresholds)
    has_test_part = {case.labels.data_set for case in set_aside}
    by_folds = [
        pair for pair in evaluation.decided_by_folds(folds) if pair[0].case.labels.data_set not in has_test_part
    ]
    accuracy = defaultdict(list)
    for (data_set, question, stance), (right, said, true) in sorted(evaluation.counts(tested + by_folds).items()):
        practice, _, values = question.partition("/")
        if said or true:
            accuracy[practice].append([data_set, values or stance, right, said, true])
    lines = (f"{json.dumps(practice)}: {json.dumps(rows)}" for practice, rows in sorted(accuracy.items()))
    (DATA / "accuracy.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
