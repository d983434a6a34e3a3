"""Reads dates as people write them, and refuses those that can be read in two ways."""

import re
import warnings
from datetime import UTC, date, datetime, timedelta

from policytopics.corpus.errors import InputError

_THREE_NUMBERS = re.compile(r"(?<![\d:])(\d{4}|\d\d?) ?([-/., ]) ?(\d\d?) ?[-/., ] ?(\d{4}|\d\d?)(?![\d:])")
_MONTH_NAME = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)


def parse_time(value: str, day_first: bool | None = None) -> str:
    """Return the time in UTC, in ISO 8601. A time without a zone is taken to be UTC."""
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

    text = value
    if (numbers := _THREE_NUMBERS.search(value)) and not _MONTH_NAME.search(value):
        text = value.replace(numbers[0], _numeric_day(numbers, day_first).isoformat())
    # dateutil would take GMT+2 for two hours behind, as POSIX does.
    text = re.sub(r"(?:GMT|UTC)(?=[+-]\d)", "", text)
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # An unknown time zone is only a warning.
        # Parts that the value lacks come from the default, so two defaults reveal them.
        readings = {parser.parse(text, default=datetime(year, year % 4 + 1, year % 4 + 1)) for year in (2000, 2002)}
    if len(readings) > 1:
        raise InputError(f"the date {value[:40]!r} lacks its day, month or year; write it as 2024-05-31")
    moment: datetime = readings.pop()
    return moment


def _numeric_day(numbers: re.Match[str], day_first: bool | None) -> date:
    """Return the one day that three numbers can mean. dateutil would swap any two until they make a date."""
    first, mark, second, third = numbers.groups()
    by_day, by_month, by_year = _day(third, second, first), _day(third, first, second), _day(first, second, third)
    if len(first) == 4:
        days = {by_year}
    elif day_first is not None:
        days = {by_day if day_first else by_month}
        if days == {None} and (by_day or by_month or by_year):
            flag = "--day-first" if day_first else "--month-first"
            raise InputError(f"the date {numbers[0]!r} contradicts {flag}; write it as 2024-05-31")
    else:
        days = {by_day, None if by_day and mark == "." else by_month}
        if by_year and by_year <= date.today():
            days.add(by_year)
    possible = list(filter(None, days))
    if len(possible) > 1:
        condition = ", if it ends with the year," * (by_year in possible)
        raise InputError(
            f"the date {numbers[0]!r} is ambiguous, and can be read in two ways; write it as 2024-05-31 "
            f"or{condition} import with --day-first or --month-first"
        )
    if not possible:
        raise ValueError(numbers[0])
    return possible[0]


def _day(year: str, month: str, day: str) -> date | None:
    try:
        return datetime.strptime(f"{year} {month} {day}", "%Y %m %d" if len(year) == 4 else "%y %m %d").date()
    except ValueError:
        return None


def parse_bound(value: str | None, *, end: bool = False) -> str | None:
    """Return the start or the `end` of a year, a month or a day, or a time, comparable with stored times."""
    if value is None:
        return None
    if re.fullmatch(r"\d{4}(?:-(?:0[1-9]|1[0-2]))?", value := value.strip()):
        return value + ("-12-31T24" if end else "-01-01")[len(value) - 4 :]
    time = _checked(value, None).isoformat(timespec="seconds")
    return f"{time[:10]}T24" if end and ":" not in value else time
