"""What a format's reader finds in a file, and how its comments are tied to the finished text."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from revtools.text.sentences import split

# Google Docs lists these among the comments of a thread.
_EVENT = re.compile(r"^_?(Marked as resolved|Re-opened)_? *$", re.MULTILINE)


class MarginComment(NamedTuple):
    """Its place is counted in `visible` characters, so that trimming and joining paragraphs cannot shift it."""

    text: str
    start: int | None = None
    """None where the file gives only the end of the passage."""
    end: int | None = None


class Content(NamedTuple):
    paragraphs: list[str]
    comments: Sequence[MarginComment] = ()
    unread: Sequence[str] = ()
    """The kinds of text that are there but could not be read, such as "an embedded object"."""


def visible(text: str) -> int:
    return sum(map(len, text.split()))


def anchored(text: str, comments: Sequence[MarginComment]) -> list[dict[str, Any]]:
    """The comments as `given.comments` has them, in reading order. Those on the very same passage are one thread."""
    if not comments:
        return []
    offsets = [match.start() for match in re.finditer(r"\S", text)]
    openings = [sentence["start"] for sentence in split(text)]
    threads: dict[tuple[int, int], list[str]] = {}
    general = []
    for said, start, end in comments:
        if not (said := _EVENT.sub("", said).strip()):
            continue
        if end is None or not offsets:
            general.append({"text": said})
            continue
        stop = offsets[min(max(end, 1), len(offsets)) - 1] + 1
        if start is not None and start < min(end, len(offsets)):
            first = offsets[start]
        else:  # The passage is its sentence up to the mark.
            first = openings[bisect_left(openings, stop) - 1]
        threads.setdefault((first, stop), []).append(said)
    placed = [{"text": "\n".join(said), "start": start, "end": end} for (start, end), said in sorted(threads.items())]
    return placed + general
