"""Retention periods are values in ISO 8601, such as `P90D`. This reads them back."""

import re

DURATIONS = {"minute": "PT{}M", "hour": "PT{}H", "day": "P{}D", "week": "P{}W", "month": "P{}M", "year": "P{}Y"}
INDEFINITELY = "indefinitely"
_UNITS = {form: unit for unit, form in DURATIONS.items()}
_NUMBER = re.compile(r"[\d.]+")


def parsed_duration(duration: str) -> tuple[float, str]:
    """The number and its unit."""
    [number] = _NUMBER.findall(duration)
    return float(number), _UNITS[duration.replace(number, "{}")]


def spoken_duration(duration: str) -> str:
    """Return a period as in "90 days"."""
    if duration == INDEFINITELY:
        return duration
    number, unit = parsed_duration(duration)
    return f"{number:,g} {unit}{'s' * (number != 1)}"
