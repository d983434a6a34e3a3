"""Fits the category model on all of OPP-115."""

from policytopics.analysis.categories import Examples, cross_validate, fit_categories
from policytopics.corpus.sources import read_labelled
from policytopics.models.generations import save_arrays
from training import datasets


def main() -> None:
    examples = Examples.of(read_labelled(datasets.OPP115))
    evaluation = cross_validate(examples)
    model = fit_categories(examples, (evaluation.micro_f1, evaluation.macro_f1))
    save_arrays(datasets.ROOT / "analysis" / "categories" / "data" / "categories.npz", model, small=True)


if __name__ == "__main__":
    main()
