"""The errors that users see, and the channels for other messages. A message names the cause, then the fix."""

import logging
from collections.abc import Collection

log = logging.getLogger("revtools")
"""Notes (info) and warnings. The library prints nothing; the command line shows these on stderr."""
log.addHandler(logging.NullHandler())

progress = log.getChild("progress")
"""Info lines that replace one another, shown only on a terminal."""


class RevtoolsError(Exception):
    """The work cannot go on. Commands exit 1."""


class UsageError(RevtoolsError, ValueError):
    """The call itself is wrong. Commands exit 2."""


class RecordError(RevtoolsError):
    """One record is bad. Filters mark it and carry on."""


def require_choice(option: str, value: object, choices: Collection[str]) -> None:
    """Accept None, which stands for the default, or one of the choices."""
    if value is not None and value not in choices:
        raise UsageError(f"{option} cannot be {value!r}. Choose from: {', '.join(choices)}.")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
