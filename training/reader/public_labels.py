"""The stances that people gave whole policies in four public data sets, under our practices' ids."""

import csv
import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from policytopics.analysis.statements import NO, YES
from training import datasets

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
_MODALITIES = {"PERFORMED": YES, "NOT_PERFORMED": NO}


class Truth(NamedTuple):
    """What a data set says of one practice in one policy: its stances or, if `of_values`, its values."""

    data_set: str
    policy: str
    practice: str
    answers: set[str]
    of_values: bool = False


def app350(part: str) -> Iterator[Truth]:
    for row in (row for row in datasets.rows("practices/app350.jsonl.xz") if row["policy_type"] == part):
        marks = [mark for segment in row["segments"] for mark in segment["annotations"]]
        for data, name in APP350.items():
            for act, party in (("collects", "1stParty"), ("shares", "3rdParty")):
                meant = (mark for mark in marks if re.fullmatch(f"{name}_{party}", mark["practice"]))
                stances = {_MODALITIES[mark["modality"]] for mark in meant}
                yield Truth("APP-350", f"app350:{row['policy_id']}", f"{act}:{data}", stances)


def gdpr() -> Iterator[Truth]:
    for row in datasets.rows("practices/gdpr.jsonl.xz"):
        marks = [mark for passage in row["passages"] for mark in passage["annotations"]]
        for practice, requirement in GDPR.items():
            stances = {YES if mark["performed"] else NO for mark in marks if mark["requirement"] == requirement}
            yield Truth("GDPR", f"gdpr:{row['policy_id']}", practice, stances)


def ccpa() -> Iterator[Truth]:
    """Yield the policies that had three annotators. A right is given if two of them marked it, anywhere."""
    for row in datasets.rows("practices/ccpa.jsonl.xz"):
        if len({mark["annotator"] for mark in row["annotations"]}) == 3:
            for practice, name in CCPA.items():
                voters = {mark["annotator"] for mark in row["annotations"] if mark["label"] == name}
                yield Truth("CCPA", f"ccpa:{row['policy']}", practice, {YES} if len(voters) >= 2 else set())


def opp115() -> Iterator[Truth]:
    """Yield OPP-115's policies. A practice holds if two annotators marked it in one segment."""
    with zipfile.ZipFile(datasets.OPP115) as archive:
        paths = (Path(name) for name in sorted(archive.namelist()))
        for path in (path for path in paths if path.parent.name == "annotations" and path.suffix == ".csv"):
            rows = list(csv.reader(io.StringIO(archive.read(path.as_posix()).decode(errors="replace"), newline="")))
            for practice, (category, attribute, value) in OPP115.items():
                voters = defaultdict(set)
                for _, _, annotator, _, segment, its_category, attributes, *_ in rows:
                    if its_category == category and json.loads(attributes)[attribute]["value"] == value:
                        voters[segment].add(annotator)
                holds = any(len(annotators) >= 2 for annotators in voters.values())
                yield Truth("OPP-115", f"opp115:{path.name.partition('_')[0]}", practice, {YES} if holds else set())
