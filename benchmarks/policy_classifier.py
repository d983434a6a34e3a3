"""Policy or not. A company that is scored is left out of all training text."""

import sys
from collections import Counter
from html import escape
from pathlib import Path

from policytopics.corpus.document import HTML, Page
from policytopics.corpus.extraction import extract_text
from policytopics.crawler.discovery import Candidate
from policytopics.crawler.replies import Reply
from policytopics.crawler.urls import owner
from training import datasets
from training.grouping import company_of, groups
from training.policy_classifier import POLICY, Fitter, collected_policies, crawl_labels, labelled_pages, weak_examples

DATA = Path(__file__).parent / "data"


def report(verdicts):
    """`verdicts` counts each (language, kind, verdict)."""
    for language, kind in sorted({key[:2] for key in verdicts}):
        yes, no, abstained = (verdicts[language, kind, verdict] for verdict in (True, False, None))
        print(f"{language} {kind}: {yes} accepted, {no} rejected, {abstained} abstained")
    accepted = sum(count for (_, _, verdict), count in verdicts.items() if verdict)
    right, missed = verdicts["en", POLICY, True], verdicts["en", POLICY, False]
    print(f"English: precision {right / accepted:.3f}, recall {right / (right + missed):.3f}")


def fit_without(fitter, companies):
    return fitter.fit(frozenset(one.site for one in fitter.examples if company_of(one.site) in companies))


def saved_pages():
    """Five folds by company. Sites whose texts share many sentences count as one company too."""
    pages = labelled_pages()
    examples = pages + collected_policies()
    companies = [company_of(one.site) for one in examples]
    group_of = dict(zip(companies, groups([one.document for one in examples], companies), strict=True))
    fitter, verdicts = Fitter(weak_examples() + pages), Counter()
    for fold in range(5):
        held_out = {company for company, group in group_of.items() if group % 5 == fold}
        classifier = fit_without(fitter, held_out)
        for page in (page for page in pages if company_of(page.site) in held_out):
            verdict = classifier.verdict(page.document)
            verdicts[page.document.language, page.kind, verdict] += 1
            if verdict is (page.kind != POLICY):
                print(f"wrong: {page.site}, {page.kind}, {page.document.words} words")
    report(verdicts)


def crawl_sample():
    """A model-labelled random sample of the large crawl."""
    labels = crawl_labels(DATA)
    sample = [(labels[number], row) for number, row in enumerate(datasets.rows("crawl.jsonl.xz")) if number in labels]
    companies = {company_of(owner(row["url"].strip("\0"))) for _, row in sample}
    classifier = fit_without(Fitter(weak_examples() + labelled_pages()), companies)
    report(Counter(("en", kind, classifier.verdict(extract_text(row["text"]))) for kind, row in sample))


def short_pages():
    """Model-written short policies and stand-ins, judged as the crawler judges a page that a site links to."""
    judged = Counter()
    for row in datasets.read_tsv(DATA / "short_pages.tsv"):
        markup = "".join(f"<p>{escape(line)}</p>" for line in row["text"].split(" | "))
        page = Candidate.of(Reply("https://a.test/privacy", 200, {}, Page(markup.encode(), f"{HTML}; charset=utf-8")))
        if page.is_policy(linked=True):
            result = "accepted"
        elif notice := page.likely_notice():
            result = "rightly named" if notice == row["kind"] else "wrongly named"
        else:
            result = "rejected with no name"
        language = "English" if row["language"] == "en" else "other languages"
        judged["policies" if row["kind"] == POLICY else "stand-ins", language, result] += 1
    for (kind, language, result), count in sorted(judged.items()):
        print(f"{kind}, {language}: {count} {result}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (saved_pages, crawl_sample, short_pages)}
    for name in sys.argv[1:] or parts:
        parts[name]()
