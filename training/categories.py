"""Fits the category model on all of OPP-115."""

from policytopics.analysis.category_training import Examples, fit
from policytopics.analysis.evaluation import cross_validate
from policytopics.corpus.files.labelled import read_labelled
from policytopics.models import storage
from training import datasets


def main() -> None:
    examples = Examples.of(read_labelled(datasets.OPP115))
    evaluation = cross_validate(examples)
    model = fit(examples, (evaluation.micro_f1, evaluation.macro_f1))
    storage.save(datasets.ROOT / "analysis" / "data" / "categories.npz", model, small=True)


if __name__ == "__main__":
    main()
