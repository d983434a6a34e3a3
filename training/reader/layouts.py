"""Makes labelled tables and lists. Their meaning lies in their layout, which has more forms than can be written out."""

import random
from collections.abc import Iterator

_DATA = {
    "email": ("Email", "Email address", "Email addresses"),
    "phone": ("Phone number", "Telephone", "Mobile number"),
    "postal-address": ("Postal address", "Home address"),
    "address-book": ("Address book", "Phone contacts"),
    "age": ("Age", "Date of birth"),
    "gender": ("Gender",),
    "location": ("Location", "Geolocation data", "Approximate location"),
    "precise-location": ("Precise location", "GPS position"),
    "ip-address": ("IP address",),
    "device-id": ("Device ID", "Device identifiers"),
    "advertising-id": ("Advertising ID",),
    "financial": ("Payment details", "Financial information", "Card number"),
    "health": ("Health data", "Medical information"),
    "biometric": ("Biometric information", "Fingerprints"),
    "activity": ("Browsing history", "Commercial information", "Internet activity"),
    "inferences": ("Inferences",),
    "other": ("Identifiers", "Employment information", "Education records"),
}
_COLUMNS = {
    "collects": ("Collected", "Collected", "Do we collect it", "We collect", "Collected in the last 12 months"),
    "shares": ("Shared", "Shared", "Disclosed", "Do we share it", "Disclosed for a business purpose"),
    "sells": ("Sold", "Sold", "Do we sell it", "We sell", "Sold in the last 12 months"),
    "keeps": ("Stored", "Retained"),
    "trains-ai": ("Used for AI training", "Used to train models"),
}
_FIRST_COLUMNS = ("Data", "Category", "Type of data", "Information", "Category of personal information")
_MARKS = (("No", "Yes"), ("No", "Yes"), ("NO", "YES"), ("✗", "✓"))
_INTRODUCTIONS = {
    "We collect:": "collects+",
    "We never collect:": "collects-",
    "We do not ask for:": "collects-",
    "We share the following with advertisers:": "shares+ d.general{the following} p.advertiser{advertisers}",
    "We give these to our vendors:": "shares+ p.service-provider{our vendors}",
    "We may disclose the following:": "shares+ d.general{the following}",
    "We do not share:": "shares-",
    "We may sell:": "sells+",
}
_TABLES, _LISTS = 2000, 300


def layout_rows() -> Iterator[dict[str, str]]:
    """Yield texts with their labels, in the form of written.tsv."""
    generator = random.Random(0)
    for number in range(_TABLES):
        header, row, label = _table(generator)
        yield {"text": f"{header} ¶ {row}", "label": label}
        if number % 5 == 0:
            yield {"text": header, "label": "-"}
    for _ in range(_LISTS):
        # An introduction says nothing of the list above it.
        first, second = generator.sample(list(_INTRODUCTIONS), 2)
        items = (f"• your {generator.choice(names).lower()}" for names in generator.sample(list(_DATA.values()), 2))
        yield {"text": " ¶ ".join([first, *items, second]), "label": _INTRODUCTIONS[second]}


def _table(generator: random.Random) -> tuple[str, str, str]:
    """Return a header, a row, and the row's label."""
    kind, marks = generator.choice(list(_DATA)), generator.choice(_MARKS)
    data = generator.choice(_DATA[kind])
    heads = generator.sample(list(_COLUMNS)[: generator.choice((3, 3, 3, 5))], generator.choice((2, 3, 3)))
    if generator.random() < 0.6:
        heads.sort(key=list(_COLUMNS).index)
    names, cells, statements = [generator.choice(_FIRST_COLUMNS)], [data], []
    for head in heads:
        is_affirmed = generator.random() < 0.5
        names.append(generator.choice(_COLUMNS[head]))
        cells.append(f"{names[-1]}: {marks[is_affirmed]}")
        phrase = f"q{{{names[-1]}}}" if head == "trains-ai" else f"d.{kind}{{{data}}}"
        statements.append(f"{head}{'-+'[is_affirmed]} {phrase}")
    return " | ".join(names), " | ".join(cells), " ; ".join(statements)
