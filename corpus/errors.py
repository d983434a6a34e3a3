"""The errors that users are meant to see. Each message names the cause and, where there is one, the remedy."""


class PolicyTopicsError(Exception):
    """The work could not be done. Commands exit with status 1."""


class InputError(PolicyTopicsError, ValueError):
    """The input or the usage is wrong. Commands exit with status 2."""


class TooLargeError(InputError):
    """The input is past one of the limits in `limits`."""


class TooLittleTextError(InputError):
    """The corpus cannot support the topics that were asked for."""


def missing_extra(extra: str, purpose: str) -> InputError:
    return InputError(f"{purpose} needs the '{extra}' extra: in the checkout, run pip install '.[{extra}]'")
