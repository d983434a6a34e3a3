"""Reads dates as people write them, and refuses those that can be read in two ways."""

import re
import warnings
from datetime import UTC, datetime, timedelta

from policytopics.corpus.errors import InputError


def parse_time(value: str, day_first: bool | None = None) -> str:
    """The time in UTC, in ISO 8601. A time without a zone is taken to be UTC."""
    moment = _checked(value.strip(), day_first)
    if moment.year < 1990 or moment > datetime.now(UTC) + timedelta(days=2):
        raise InputError(f"the date {value[:40]!r} is before 1990 or in the future")
    return moment.isoformat(timespec="seconds")


def _checked(value: str, day_first: bool | None) -> datetime:
    try:
        moment = _parse(value, day_first)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except InputError:
        raise
    except (ValueError, OverflowError, Warning):
        raise InputError(f"{value[:40]!r} is not a date; write it as 2024-05-31") from None


def _parse(value: str, day_first: bool | None) -> datetime:
    if re.fullmatch(r"\d{9,10}(?:\.\d+)?|\d{13}", value):
        return datetime.fromtimestamp(float(value) / (1000 if value.isdigit() and len(value) == 13 else 1), UTC)
    if re.fullmatch(r"\d{4}-\d\d-\d\d(?:[T ][\d:.]+(?:Z|[+-][\d:]+)?)?", value):
        return datetime.fromisoformat(value)
    if re.fullmatch(r"[\d.]{1,7}", value) and value.count(".") < 2:
        raise ValueError(value)
    from dateutil import parser

    if re.match(r"\d{4}", value):
        day_first = False
    elif day_first is None and re.match(r"\d\d?\.\d\d?\.\d", value):
        day_first = True
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # An unknown time zone is only a warning.
        # Parts that the value lacks come from the default, so two defaults reveal them.
        readings = [
            {
                parser.parse(value, dayfirst=first, default=datetime(year, year % 4 + 1, year % 4 + 1))
                for year in (2000, 2002)
            }
            for first in ((True, False) if day_first is None else (day_first,))
        ]
    if len(readings[0]) > 1:
        raise InputError(f"the date {value[:40]!r} lacks its day, month or year; write it as 2024-05-31")
    if readings[0] != readings[-1]:
        raise InputError(
            f"the date {value[:40]!r} can be read in two ways; write it as 2024-05-31, "
            "or import with --day-first or --month-first"
        )
    moment: datetime = readings[0].pop()
    return moment


def parse_bound(value: str | None, *, end: bool = False) -> str | None:
    """The start or the `end` of a year, a month or a day, or a time, as a string that compares with stored times."""
    if value is None:
        return None
    if re.fullmatch(r"\d{4}(?:-(?:0[1-9]|1[0-2]))?", value := value.strip()):
        return value + ("-12-31T24" if end else "-01-01")[len(value) - 4 :]
    time = _checked(value, None).isoformat(timespec="seconds")
    return f"{time[:10]}T24" if end and ":" not in value else time
