"""Policy or not: five folds by site over the labelled pages. A held-out site is left out of all training text."""

from collections import Counter

from training.policy_classifier import POLICY, Fitter, labelled_pages, weak_examples


def main():
    pages = labelled_pages()
    fitter = Fitter(weak_examples() + pages)
    sites = sorted({page.site for page in pages})
    verdicts = Counter()
    for fold in range(5):
        held_out = frozenset(sites[fold::5])
        classifier = fitter.fit(held_out)
        for page in (page for page in pages if page.site in held_out):
            verdict = classifier.verdict(page.document)
            verdicts[page.document.language, page.kind, verdict] += 1
            if verdict is (page.kind != POLICY):
                print(f"wrong: {page.site}, {page.kind}, {page.document.words} words")
    for language, kind in sorted({key[:2] for key in verdicts}):
        yes, no, abstained = (verdicts[language, kind, verdict] for verdict in (True, False, None))
        print(f"{language} {kind}: {yes} accepted, {no} rejected, {abstained} abstained")
    accepted = sum(count for (_, _, verdict), count in verdicts.items() if verdict)
    right, missed = verdicts["en", POLICY, True], verdicts["en", POLICY, False]
    print(f"English: precision {right / accepted:.3f}, recall {right / (right + missed):.3f}")


if __name__ == "__main__":
    main()
