"""Both drafts as one text, in which rejecting every change gives the old draft and accepting every one the new."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from revtools.alignment.gaps import partners_of
from revtools.records import Record, grouped
from revtools.report.marks import WORD, MarkKind, readable_diff
from revtools.text.normalise import LINE_BREAKS

BREAK = "\n"
_TOKEN = re.compile(rf"\s+|{WORD}")


class Piece(NamedTuple):
    kind: MarkKind
    text: str
    """BREAK alone ends a paragraph."""
    old: int | None
    new: int | None
    """The sentence of each draft that it is part of. The space between two sentences is part of none."""


def tracked(record: Record) -> list[Piece]:
    """A move is a deletion and an insertion, which every word processor can show."""
    (old, old_extents), (new, new_extents) = _draft(record, "old"), _draft(record, "new")
    pieces: list[Piece] = []
    done_old = done_new = 0
    for olds, news in _links(record):
        start_old, end_old = old_extents[olds[0]].start, old_extents[olds[-1]].stop
        start_new, end_new = new_extents[news[0]].start, new_extents[news[-1]].stop
        pieces += _unlinked(old[done_old:start_old], new[done_new:start_new])
        pieces += _linked(old[start_old:end_old], new[start_new:end_new])
        done_old, done_new = end_old, end_new
    return [*pieces, *_unlinked(old[done_old:], new[done_new:])]


def _draft(record: Record, side: str) -> tuple[list[Piece], list[range]]:
    """A draft's words and spaces, all removed or all added, and where among them each sentence lies."""

    def piece(text: str, index: int | None) -> Piece:
        return Piece("removed", text, index, None) if side == "old" else Piece("added", text, None, index)

    text, spans = record[side], record[f"{side}_sentences"]
    pieces, extents = [], []
    for index, span in enumerate(spans):
        if index and span["paragraph"] != spans[index - 1]["paragraph"]:
            pieces.append(piece(BREAK, None))
        elif index and (gap := text[spans[index - 1]["end"] : span["start"]]):
            pieces.append(piece(_unwrapped(gap), None))
        words = _TOKEN.findall(_unwrapped(text[span["start"] : span["end"]]))
        extents.append(range(len(pieces), len(pieces) + len(words)))
        pieces += [piece(word, index) for word in words]
    return pieces, extents


def _unwrapped(text: str) -> str:
    return re.sub(r"\s+", lambda space: " " if re.search(f"[{LINE_BREAKS}]", space[0]) else space[0], text)


def _links(record: Record) -> Iterator[tuple[list[int], tuple[int, ...]]]:
    """The groups of sentences that stand in the same order in both drafts."""
    partners = partners_of(record)
    last_old = last_new = -1
    for news, olds in grouped(sorted(partners), lambda old: tuple(partners[old])).items():
        if olds[0] > last_old and news[0] > last_new:
            yield olds, news
            last_old, last_new = olds[-1], news[-1]


def _linked(old: list[Piece], new: list[Piece]) -> Iterator[Piece]:
    for same, removed, added in readable_diff([each.text for each in old], [each.text for each in new]):
        yield from map(_kept, old[removed], new[added]) if same else old[removed] + new[added]


def _unlinked(old: list[Piece], new: list[Piece]) -> Iterator[Piece]:
    """All that lies between two links. A paragraph break is kept where both drafts have one."""
    olds, news = ([number for number, each in enumerate(own) if each.text == BREAK] for own in (old, new))
    done_old = done_new = 0
    for old_break, new_break in zip(olds, news, strict=False):
        yield from _between(old[done_old:old_break], new[done_new:new_break])
        yield Piece("kept", BREAK, None, None)
        done_old, done_new = old_break + 1, new_break + 1
    if olds and news:
        # The paragraphs that one draft has over the other go whole, each with its own break.
        yield from old[done_old : olds[-1] + 1] + new[done_new : news[-1] + 1]
        done_old, done_new = olds[-1] + 1, news[-1] + 1
    yield from _between(old[done_old:], new[done_new:])


def _between(old: list[Piece], new: list[Piece]) -> Iterator[Piece]:
    """A space that both sides open or close with is no change."""

    def is_same_space(at: int) -> bool:
        return old[at].text == new[at].text and old[at].old is None and new[at].new is None

    head = int(bool(old and new) and is_same_space(0))
    tail = int(min(len(old), len(new)) > head and is_same_space(-1))
    yield from map(_kept, old[:head], new[:head])
    yield from old[head : len(old) - tail] + new[head : len(new) - tail]
    yield from map(_kept, old[len(old) - tail :], new[len(new) - tail :])


def _kept(old: Piece, new: Piece) -> Piece:
    return Piece("kept", new.text, old.old, new.new)
