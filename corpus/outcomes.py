"""The named outcomes of a crawl attempt."""

from enum import StrEnum

from policytopics.corpus.errors import InputError


class Outcome(StrEnum):
    FOUND = "found"
    NO_LINK = "no_link"
    ROBOTS = "robots"
    BLOCKED = "blocked"
    NEEDS_SCRIPT = "needs_script"
    NOT_A_POLICY = "not_a_policy"
    TOO_LARGE = "too_large"
    DNS = "dns"
    TLS = "tls"
    TIMEOUT = "timeout"
    HTTP_ERROR = "http_error"
    CONNECTION = "connection"
    PRIVATE_ADDRESS = "private_address"
    UNREADABLE = "unreadable"
    CONSENT_WALL = "consent_wall"
    UNAVAILABLE = "unavailable"
    REGION = "region"
    PARKED = "parked"
    UNCONFIRMED = "unconfirmed"


# These often pass by themselves, so they are tried again sooner.
TRANSIENT = (
    Outcome.DNS,
    Outcome.TIMEOUT,
    Outcome.HTTP_ERROR,
    Outcome.CONNECTION,
    Outcome.UNAVAILABLE,
    Outcome.UNCONFIRMED,
)
# What `sites` shows for a site that no crawl has attempted.
UNATTEMPTED = ("pending", "imported")


def outcome_named(name: str) -> str:
    """Return an outcome that is given as a user typed it, in any case and with spaces or hyphens."""
    known, plain = (*Outcome, *UNATTEMPTED), "_".join(name.lower().replace("-", " ").split())
    if plain not in known:
        raise InputError(f"there is no outcome {name!r}; the outcomes are {', '.join(known)}")
    return plain
