"""Whether a revision is at the beginning, in the middle or at the end of the new draft's body."""

from collections.abc import Mapping
from typing import NamedTuple

from revtools.alignment.gaps import Gap
from revtools.labels import POSITIONS
from revtools.records import Record, paragraphs, sentences
from revtools.text.body import in_body, main_paragraphs
from revtools.text.normalise import plain

_BEG, _MID, _END = range(3)


def positions(
    record: Record, gaps: Mapping[int, Gap], old_body: list[list[int]], new_body: list[list[int]]
) -> list[str]:
    """The position of each of an aligned record's revisions."""
    by_sentence = len(new_body or old_body) == 1
    old, new = _Layout.of(old_body, by_sentence), _Layout.of(new_body, by_sentence)

    def where_it_stood(index: int) -> int:
        gap = gaps[index]
        if not new_body:
            return old.position(index)
        if gap.mate is not None and not by_sentence:
            return new.position(gap.mate)
        if gap.before <= new.start:
            return _BEG
        if gap.after >= new.finish:
            return _END
        # Among sentences that were all replaced it keeps its old position, as far as the links around it allow.
        return min(max(old.position(index), new.position(gap.after)), new.position(gap.before))

    return [
        POSITIONS[new.position(each["new_index"][0]) if each["new_index"] else where_it_stood(each["old_index"][0])]
        for each in record["revisions"]
    ]


class _Layout(NamedTuple):
    """Indices of sentences: the body's first and last, and the last at the beginning and before the end."""

    start: int
    last_of_beg: int
    last_before_end: int
    finish: int

    @classmethod
    def of(cls, paragraphs: list[list[int]], by_sentence: bool) -> "_Layout":
        if by_sentence or len(paragraphs) == 1:
            paragraphs = [[index] for paragraph in paragraphs for index in paragraph]
        first, *rest = paragraphs or [[0]]
        # A heading goes with the paragraph that it heads.
        return cls(first[0], first[-1], paragraphs[-2][-1] if rest else first[-1], (rest or [first])[-1][-1])

    def position(self, index: int) -> int:
        return _BEG if index <= self.last_of_beg or self.start == self.finish else _MID + (index > self.last_before_end)


class Body(NamedTuple):
    """What is left of a draft without its titles, headings, greetings, sign-offs and references."""

    sentences: set[int]
    paragraphs: list[list[int]]
    """The sentences of those that positions count in."""


def body_of(record: Record, side: str) -> Body:
    texts = [" ".join(plain(text).split()) for text in sentences(record, side)]
    runs = paragraphs(record, side)
    flags = in_body([[texts[index] for index in run] for run in runs])
    runs = [kept for run in runs if (kept := [index for index in run if flags[index]])] or runs
    main = main_paragraphs([" ".join(texts[index] for index in run) for run in runs])
    return Body({index for index, flag in enumerate(flags) if flag}, [runs[number] for number in main])
