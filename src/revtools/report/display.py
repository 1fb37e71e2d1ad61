"""Users' text and our own messages, made fit to stand in a report."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from revtools.text.escaping import for_terminal
from revtools.text.normalise import repaired

_LONGEST_QUOTE = 500


def one_line(value: object) -> str:
    """Text with nothing in it that a terminal would act on."""
    return for_terminal(" ".join(repaired(str(value)).split()))


def several_lines(text: str) -> str:
    return "\n".join(map(one_line, text.strip().splitlines()))


def shortened(text: str, limit: int = _LONGEST_QUOTE) -> str:
    return text if len(text) <= limit else f"{text[:limit].rsplit(' ', 1)[0]} …"


def without_paths(message: str, paths: Iterable[object] = ()) -> str:
    """A message without the folders above the paths that the user named, and without the ids that we made."""
    for path in paths:
        if len(parts := PurePath(str(path)).parts) > 1:
            message = message.replace(str(path), parts[-1])
    message = re.sub(r"(?<![^\s(])/(?:[^\s/]+/)+(?=[^\s/])", "", message)
    message = re.sub(r"^[0-9a-f]{12}: ", "", message)
    return one_line(re.sub(r"(?<=\S):(\d{1,4})-(\d{1,4})\b", r" (drafts \1 and \2)", message))
