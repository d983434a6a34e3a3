"""Brings the labels of all the data sets to one form: what some passages of a policy say about a question."""

import csv
import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from policytopics.analysis.statements.catalogue import NEITHER, NO, YES, bundled_catalogue
from policytopics.analysis.statements.questions import questions_of
from training import datasets
from training.practices import policies

MODEL_LABELLED = "model-labelled"
# Single sentences, which are learnt from and never scored: those of which an earlier model was unsure, the catalogue's
# examples, and fictional ones.
UNCERTAIN, EXAMPLES, WRITTEN = SINGLE_SENTENCES = ("uncertain", "examples", "written")
# Not to be learnt from either way: one annotator of three marked it.
DOUBTFUL = "doubtful"
APP350 = {
    "email": "Contact_E_Mail_Address",
    "phone": "Contact_Phone_Number",
    "postal-address": "Contact_Postal_Address",
    "address-book": "Contact_Address_Book",
    "age": "Demographic_Age",
    "gender": "Demographic_Gender",
    "location": "Location.*",
    "precise-location": "Location_(GPS|WiFi|Cell_Tower|Bluetooth)",
    "ip-address": "Identifier_IP_Address",
    "device-id": "Identifier_(Device_ID|IMEI|MAC)",
    "advertising-id": "Identifier_Ad_ID",
    "cookies": "Identifier_Cookie_or_similar_Tech",
}
GDPR = {
    "right:access": "Right to Access",
    "right:delete": "Right to Erasure",
    "right:correct": "Right to Rectification",
    "right:portability": "Right to Portability",
    "right:object": "Right to Object",
    "right:restrict": "Right to Restrict",
    "right:withdraw-consent": "Right to Withdraw Consent",
    "right:complain": "Right to Lodge Complaint",
    "retention": "Data Retention Period",
    "legal-basis": "Legal Basis for Processing",
    "transfers-abroad": "Third-country Transfers",
    "automated-decisions": "Automated Decision-Making",
    "data-protection-officer": "DPO Contact",
}
CCPA = {
    "right:access": "Description of Right to Know PI Collected",
    "right:delete": "Description of Right to Delete",
    "right:correct": "Description of Right to Correct Information",
    "right:opt-out-of-sale": "Description of Right to Opt-out of sale of PI",
    "right:limit": "Description of Right to Limit use of PI",
    "right:non-discrimination": "Description of Right to Non-discrimination on exercising rights",
}
# A category, an attribute and its value.
OPP115 = {
    "law-enforcement": ("Third Party Sharing/Collection", "Purpose", "Legal requirement"),
    "business-transfer": ("Third Party Sharing/Collection", "Purpose", "Merger/Acquisition"),
}
TASKS = {
    "sale": ["sells"],
    "ai": ["trains-ai"],
    "signals": ["honours-gpc", "honours-dnt"],
    "ads": ["targeted-ads"],
    "sensitive": [f"{act}:{data}" for data in ("financial", "health", "biometric") for act in ("collects", "shares")],
    "decisions": ["automated-decisions"],
    "periods": ["retention/values"],
    "ages": ["minimum-age/values"],
    "parties": ["names-parties/values"],
}
_LETTERS = {"y": [YES], "n": [NO], "m": [YES, NO], "-": []}
_MODALITIES = {"PERFORMED": YES, "NOT_PERFORMED": NO}


@dataclass
class Labels:
    """What one data set says of one question in one policy.

    `truth` has the stances, or the values, of the whole policy. `passages` pairs a text with its stance, and all other
    text says nothing. A model's labels are `sentences` instead: stances or values by id, for those that it read.
    """

    data_set: str
    policy: str
    question: str
    is_set_aside: bool = False
    truth: set[str] = field(default_factory=set)
    passages: list[tuple[str, str]] = field(default_factory=list)
    sentences: dict[str, list[str]] | None = None

    def add(self, text: str, stance: str) -> None:
        self.passages.append((text, stance))
        self.truth |= {stance} - {DOUBTFUL}


def all_labels() -> list[Labels]:
    return [*_app350(), *_gdpr(), *_ccpa(), *_opp115(), *_model_labelled(), *_examples(), *_written()]


def _app350() -> Iterator[Labels]:
    for row in datasets.rows("practices/app350.jsonl.xz"):
        marked = [
            (one, mark) for segment in row["segments"] for one in segment["sentences"] for mark in one["annotations"]
        ]
        of_segments = [mark for segment in row["segments"] for mark in segment["annotations"]]
        for data, name in APP350.items():
            for act, party in (("collects", "1stParty"), ("shares", "3rdParty")):
                labels = Labels("APP-350", f"app350:{row['policy_id']}", f"{act}:{data}", row["policy_type"] == "TEST")
                is_meant = re.compile(f"{name}_{party}").fullmatch
                for sentence, mark in marked:
                    if is_meant(mark["practice"]):
                        labels.add(sentence["sentence_text"], _MODALITIES[mark["modality"]])
                labels.truth = {_MODALITIES[mark["modality"]] for mark in of_segments if is_meant(mark["practice"])}
                yield labels


def _gdpr() -> Iterator[Labels]:
    for row in datasets.rows("practices/gdpr.jsonl.xz"):
        for question, requirement in GDPR.items():
            labels = Labels("GDPR", f"gdpr:{row['policy_id']}", question)
            for passage in row["passages"]:
                for performed in {
                    one["performed"] for one in passage["annotations"] if one["requirement"] == requirement
                }:
                    labels.add(passage["passage"], YES if performed else NO)
            yield labels


def _ccpa() -> Iterator[Labels]:
    """Only the policies that had three annotators. A right is given if two of them marked it, anywhere."""
    for row in datasets.rows("practices/ccpa.jsonl.xz"):
        if len({one["annotator"] for one in row["annotations"]}) != 3:
            continue
        for question, name in CCPA.items():
            labels = Labels("CCPA", f"ccpa:{row['policy']}", question)
            marked = [one for one in row["annotations"] if one["label"] == name]
            stance = YES if len({one["annotator"] for one in marked}) >= 2 else DOUBTFUL
            for text in dict.fromkeys(one["text"] for one in marked):
                labels.add(text, stance)
            yield labels


def _opp115() -> Iterator[Labels]:
    with zipfile.ZipFile(datasets.OPP115) as archive:
        paths = (Path(name) for name in sorted(archive.namelist()))
        for path in (path for path in paths if path.parent.name == "annotations" and path.suffix == ".csv"):
            policy = f"opp115:{path.name.partition('_')[0]}"
            rows = list(csv.reader(io.StringIO(archive.read(path.as_posix()).decode(errors="replace"), newline="")))
            for question, (category, attribute, value) in OPP115.items():
                voters = defaultdict(set)
                for _, _, annotator, _, segment, its_category, attributes, *_ in rows:
                    if its_category == category and json.loads(attributes)[attribute]["value"] == value:
                        voters[int(segment)].add(annotator)
                labels = Labels("OPP-115", policy, question)
                for position, annotators in voters.items():
                    labels.add(
                        policies.document(policy).segments[position].text, YES if len(annotators) >= 2 else DOUBTFUL
                    )
                yield labels


def _model_labelled() -> Iterator[Labels]:
    found: dict[tuple[str, str, str], Labels] = {}
    for row in _own_rows("labels.tsv"):
        for column, question in enumerate(TASKS.get(row["task"]) or row["task"].split()):
            data_set = UNCERTAIN if row["part"] == "extra" else MODEL_LABELLED
            empty = Labels(data_set, row["policy"], question, row["part"] == "test", sentences={})
            labels = found.setdefault((data_set, row["policy"], question), empty)
            if row["sentence"] and labels.sentences is not None:
                labels.sentences[row["sentence"]] = _answers(row["task"], row["label"], column)
                labels.truth.update(labels.sentences[row["sentence"]])
    return iter(found.values())


def _answers(task: str, label: str, column: int) -> list[str]:
    if task not in ("periods", "ages", "parties"):
        return _LETTERS[label.split()[column]]
    return [] if label == "-" else [value.strip() for value in label.split(";" if task == "parties" else None)]


def _examples() -> Iterator[Labels]:
    for question in questions_of(bundled_catalogue()):
        for text, stance in question.practice.examples:
            yield _one_sentence(EXAMPLES, question.id, text, [] if stance == NEITHER else [stance])


def _written() -> Iterator[Labels]:
    for row in _own_rows("written.tsv"):
        yield _one_sentence(WRITTEN, row["practice"], row["sentence"].replace(" ¶ ", "\n"), _LETTERS[row["label"]])


def _one_sentence(data_set: str, question: str, text: str, stances: list[str]) -> Labels:
    return Labels(data_set, f"{policies.TEXT}{text}", question, passages=[(text, stance) for stance in stances])


def _own_rows(name: str) -> list[dict[str, str]]:
    return datasets.read_tsv(Path(__file__).parent / name)
