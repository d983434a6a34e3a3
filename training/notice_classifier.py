"""Fits the notice classifier, on model-written notices against real short texts and the openings of real pages."""

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from policytopics.corpus.document import Document
from policytopics.corpus.extraction import Notice, extract, extract_text, notice_in
from policytopics.corpus.extraction.notices import NO_NOTICE, NoticeClassifier, may_be_notice, stems
from training import datasets
from training.policy_classifier import save, written_pages

_MIN_DOCUMENTS = 2
_OPENING_CHARACTERS = 500


def examples() -> list[tuple[Document, str]]:
    written = [(page.document, page.kind if page.kind in set(Notice) else NO_NOTICE) for page in written_pages()]
    real = [extract_text(row["text"]) for row in datasets.rows("crawl.jsonl.xz") if len(row["text"]) < 2000]
    real += [extract_text(extract(page).text[:_OPENING_CHARACTERS]) for _, page in datasets.pages("site-pages")]
    return written + [(one, NO_NOTICE) for one in real if may_be_notice(one) and not notice_in(one.text)]


def fit(labelled: list[tuple[Document, str]]) -> NoticeClassifier:
    vectorizer = DictVectorizer()
    occurs = vectorizer.fit_transform(dict.fromkeys(stems(document), 1) for document, _ in labelled)
    is_common = occurs.sum(axis=0).A1 >= _MIN_DOCUMENTS
    model = LogisticRegression(C=30, class_weight="balanced", max_iter=1000)
    model.fit(normalize(occurs[:, is_common]), [kind for _, kind in labelled])
    weights = zip(vectorizer.get_feature_names_out()[is_common], model.coef_.T.round(1).tolist(), strict=True)
    return NoticeClassifier(model.classes_.tolist(), dict(weights), model.intercept_.round(2).tolist())


if __name__ == "__main__":
    save(fit(examples()), "notice-classifier.json")
